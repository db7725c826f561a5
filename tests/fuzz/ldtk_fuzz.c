/* Any bytes, as an LDtk project. */
#include "tests/fuzz/map_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_map("Maps/world.ldtk", data, size);
  return 0;
}
