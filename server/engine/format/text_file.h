/* Decoding text files, in the encodings and with the line ends that editors write. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Turns a file's bytes into UTF-8 with "\n" at each line's end, no byte-order mark and no NUL.
 * Takes UTF-8, UTF-16 and UTF-32 (marked or not) and Windows-1252. `name` is for errors. */
bool text_file_decode(const char *name, Buffer *bytes, Error *error);

bool text_is_utf8(const char *chars, size_t length);

/* Whether this line of NUL-terminated text opens a conflict that a merge left. If so, fills the
 * error, but for its place. */
bool text_is_merge_conflict(const char *line, Error *error);

/* Puts "NAME, line 3, column 14: " before a filled error, for the character that ends at `offset`
 * in UTF-8 text. Returns false, like `error_within`. */
bool text_file_locate_error(const char *name, const char *text, size_t offset, Error *error);
