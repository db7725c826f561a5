/* Any bytes, as calls of tools. */
#include "tests/fuzz/calls.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  call_lines(scratch_create(), data, size);
  return 0;
}
