/* Pictures in PNG, GIF, JPEG or BMP. `name` is for errors. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum { PICTURE_SIDE_LIMIT = 16384 };

/* "image/png" and so on, by the first bytes; NULL for anything else. */
const char *picture_file_type(const Buffer *bytes);

/* Reads no more than its header. */
bool picture_file_measure(const char *name, const Buffer *bytes, int *width, int *height,
                          Error *error);

/* Its pixels as red, green, blue and alpha bytes, to `free`; or NULL. Of a GIF, the first frame. */
uint8_t *picture_file_decode(const char *name, const Buffer *bytes, int *width, int *height,
                             Error *error);
