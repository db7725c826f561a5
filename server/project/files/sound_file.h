/* Sounds in WAV, Ogg, MP3 or FLAC. A browser plays them; the server only checks and serves them. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* "audio/wav" and so on, by the name's ending; NULL for any other. */
const char *sound_file_type(const char *name);

/* Decodes it, to learn whether it will play to its end. `name` is for errors. */
bool sound_file_check(const char *name, const Buffer *bytes, Error *error);
