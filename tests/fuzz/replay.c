/* NAME_fuzz FOLDER: gives a fuzz target each file in the folder, with no need for libFuzzer. */
#include <glob.h>
#include <sys/stat.h>

#include "base/buffer.h"
#include "tests/fuzz/fuzz.h"

static void replay(const char *path) {
  struct stat status;
  FILE *file = fopen(path, "rb");
  require(file && stat(path, &status) == 0);
  /* Exactly as large as the input, so that a sanitizer sees a read past its end. */
  size_t size = (size_t)status.st_size;
  uint8_t *data = memory_zeroed(size, 1);
  require(fread(data, 1, size, file) == size);
  fclose(file);
  fprintf(stderr, "%s\n", path);
  LLVMFuzzerTestOneInput(data, size);
  free(data);
}

int main(int count, char **words) {
  require(count == 2);
  Buffer pattern = {0};
  buffer_format(&pattern, "%s/*", words[1]);
  glob_t found;
  require(glob(buffer_string(&pattern), 0, NULL, &found) == 0);
  for (size_t i = 0; i < found.gl_pathc; i++) replay(found.gl_pathv[i]);
  globfree(&found);
  buffer_free(&pattern);
  return EXIT_SUCCESS;
}
