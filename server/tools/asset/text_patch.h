/* asset_write's `replace`: exact replacements in a text file. */
#pragma once

#include <jansson.h>

#include "base/buffer.h"
#include "base/error.h"

/* Makes each {old, new} of the array in turn, on the text as asset_read shows it, and appends the
 * result with the file's own line ends. Each `old` must then stand exactly once. */
bool text_patch(const char *path, const Buffer *file, json_t *replacements, Buffer *patched,
                Error *error);
