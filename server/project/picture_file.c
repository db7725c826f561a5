#include "project/picture_file.h"

#include <endian.h>
#include <stb_image.h>

const char *picture_file_type(const Buffer *bytes) {
  static const char *const types[][2] = {{"\x89PNG", "image/png"},
                                         {"GIF8", "image/gif"},
                                         {"\xFF\xD8\xFF", "image/jpeg"},
                                         {"BM", "image/bmp"}};
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (bytes->length >= 4 && memcmp(bytes->bytes, types[i][0], strlen(types[i][0])) == 0)
      return types[i][1];
  return NULL;
}

static bool is_damaged(const char *name, Error *error) {
  return error_set(error, ERROR_INVALID_ARGUMENT, "The picture %.300s is damaged or cut short.",
                   name);
}

/* stb_image calls a PNG that is too large for it unknown, so its size is read from the header. */
static int png_side(const Buffer *bytes, size_t offset) {
  uint32_t side = 0;
  if (bytes->length >= 24 && memcmp(bytes->bytes + 12, "IHDR", 4) == 0)
    memcpy(&side, bytes->bytes + offset, sizeof side);
  return (int)MIN(be32toh(side), INT32_MAX);
}

bool picture_file_measure(const char *name, const Buffer *bytes, int *width, int *height,
                          Error *error) {
  if (!picture_file_type(bytes))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "%.300s is not a picture in PNG, GIF, JPEG or BMP.", name);
  *width = png_side(bytes, 16);
  *height = png_side(bytes, 20);
  bool is_known =
      stbi_info_from_memory((const stbi_uc *)bytes->bytes, (int)bytes->length, width, height, NULL);
  if (*height < 0 && *height > INT32_MIN) *height = -*height; /* a BMP stored from the top down */
  if (MAX(*width, *height) > PICTURE_SIDE_LIMIT)
    return error_set(error, ERROR_LIMIT,
                     "The picture %.300s is %d by %d pixels, and a side may have %d.", name, *width,
                     *height, PICTURE_SIDE_LIMIT);
  return (is_known && MIN(*width, *height) > 0) || is_damaged(name, error);
}

uint8_t *picture_file_decode(const char *name, const Buffer *bytes, int *width, int *height,
                             Error *error) {
  if (!picture_file_measure(name, bytes, width, height, error)) return NULL;
  uint8_t *pixels = stbi_load_from_memory((const stbi_uc *)bytes->bytes, (int)bytes->length, width,
                                          height, NULL, STBI_rgb_alpha);
  if (!pixels) is_damaged(name, error);
  return pixels;
}
