/* Sounds in WAV, Ogg, MP3 or FLAC, or written as JSON. A browser plays them; the server checks and
 * serves them, and makes the samples of those that are written. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* "audio/wav" and so on, by the name's ending; NULL for any other. */
const char *sound_file_type(const char *name);

/* Decodes it, to learn whether it will play to its end. `name` is for errors. */
bool sound_file_check(const char *name, const Buffer *bytes, Error *error);

/* Appends what a browser plays, whose type is `sound_file_type`. */
bool sound_file_playable(const char *name, const Buffer *bytes, Buffer *out, Error *error);
