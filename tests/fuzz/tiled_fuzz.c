/* Any bytes, as a Tiled map. */
#include "tests/fuzz/map_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_map("Maps/map", data, size);
  return 0;
}
