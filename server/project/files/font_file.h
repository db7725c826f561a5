/* Fonts in TrueType or OpenType. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* "font/ttf" or "font/otf", by the name's ending; NULL for any other. */
const char *font_file_type(const char *name);

/* Whether it is one whole font, with the tables that browsers insist on, and each of its glyphs can
 * be read. `name` is for errors. */
bool font_file_check(const char *name, const Buffer *bytes, Error *error);
