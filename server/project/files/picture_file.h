/* Pictures in PNG, GIF, JPEG or BMP. `name` is for errors. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum { PICTURE_SIDE_LIMIT = 16384 };

#define PICTURE_ENDINGS ".png", ".gif", ".jpg", ".jpeg", ".bmp"

/* "image/png" and so on, by the first bytes; NULL for anything else. */
const char *picture_file_type(const Buffer *bytes);

/* As it is shown, which for a photo may be turned or mirrored from how it is stored. */
typedef struct {
  uint8_t *pixels; /* red, green, blue and alpha bytes, to `free`. Of a GIF, the first frame */
  int width, height;
} PictureFile;

/* Where it fails, `picture` still holds what could be read: nothing, the size, or pixels too. */
bool picture_file_decode(const char *name, const Buffer *bytes, PictureFile *picture, Error *error);
