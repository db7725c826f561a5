#include "os/files.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

struct timespec file_modified_time(const struct stat *status) {
  return status->st_mtim;
}
struct timespec file_changed_time(const struct stat *status) {
  return status->st_ctim;
}

bool file_current_path(int descriptor, char *path, size_t size) {
  char link[32];
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  ssize_t length = readlink(link, path, size - 1);
  if (length > 0) path[length] = '\0';
  return length > 0;
}

bool file_entry_is_regular(const struct dirent *entry) { return entry->d_type == DT_REG; }

bool file_write_all(int descriptor, const char *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t count = write(descriptor, bytes + done, length - done);
    if (count < 0 && errno != EINTR) return false;
    done += (size_t)MAX(count, 0);
  }
  return true;
}
