/* Any bytes, as a PNG, GIF, JPEG or BMP. One that is refused is told why. */
#include <stb_image.h>

#include "project/files/picture_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  enum { LONGEST_SIDE = 512 }; /* more would only take time */
  int width = 0, height = 0;
  stbi_info_from_memory(data, (int)size, &width, &height, NULL);
  if (width > LONGEST_SIDE || height > LONGEST_SIDE || height < -LONGEST_SIDE) return 0;
  Buffer bytes = {.bytes = (char *)data, .length = size};
  PictureFile picture;
  Error error = {0};
  bool ok = picture_file_decode("a.png", &bytes, &picture, &error);
  require(ok ? picture.pixels && picture.width > 0 && picture.height > 0 : *error.message);
  free(picture.pixels);
  return 0;
}
