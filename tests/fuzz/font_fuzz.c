/* Any bytes, as a font. One that is refused is told why. */
#include "project/files/font_file.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer bytes = {0};
  buffer_add(&bytes, data, size);
  Error error = {0};
  require(font_file_check("a.ttf", &bytes, &error) == (error.code == ERROR_NONE));
  buffer_free(&bytes);
  return 0;
}
