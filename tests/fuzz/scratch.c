#include <ftw.h>

#include "base/buffer.h"
#include "tests/fuzz/fuzz.h"

char *scratch_create(void) {
  const char *parent = getenv("TMPDIR");
  Buffer path = {0};
  buffer_format(&path, "%s/diorama-fuzz-XXXXXX", parent ? parent : "/tmp");
  char *folder = buffer_take(&path);
  require(mkdtemp(folder));
  return folder;
}

void scratch_write(const char *folder, const char *name, const void *bytes, size_t length) {
  Buffer path = {0};
  buffer_format(&path, "%s/%s", folder, name);
  FILE *file = fopen(buffer_string(&path), "wb");
  require(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
  buffer_free(&path);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  return remove(path);
}

void scratch_remove(char *folder) {
  require(nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0);
  free(folder);
}
