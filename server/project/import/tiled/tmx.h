/* Tiled's XML (maps, tilesets and templates) in the shape of its JSON, with numbers as text. */
#pragma once

#include <jansson.h>

#include "base/buffer.h"
#include "base/error.h"

/* `text` has been through `text_file_decode`. NULL where it is not XML. */
json_t *tmx_parse(const char *path, const Buffer *text, Error *error);
