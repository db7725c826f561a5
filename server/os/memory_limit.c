#include "os/memory_limit.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SPARED_SHARE = 5, SMALLEST_MAPPED_BLOCK = 512 << 10 };

static size_t limit_on(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) || limit.rlim_cur == RLIM_INFINITY ? SIZE_MAX : limit.rlim_cur;
}

size_t memory_limit(void) {
  size_t space = limit_on(RLIMIT_AS), data = limit_on(RLIMIT_DATA);
  return MIN(space, data);
}

static size_t bytes_mapped(void) {
  char line[32] = "";
  FILE *file = fopen("/proc/self/statm", "re");
  if (!file) return 0;
  size_t pages = fgets(line, sizeof line, file) ? strtoul(line, NULL, 10) : 0;
  fclose(file);
  return pages * (size_t)sysconf(_SC_PAGESIZE);
}

bool memory_has_room(size_t bytes) {
  size_t limit = memory_limit();
  if (limit == SIZE_MAX) return true;
  size_t wanted = bytes_mapped() + bytes + limit / SPARED_SHARE;
  /* Adding up the allocator's free blocks is slow, so it comes last. */
  return wanted <= limit || wanted - limit <= mallinfo2().fordblks;
}

/* Each arena maps 64 MB, and a block that is not mapped by itself may never be given back. */
void memory_respect_limit(void) {
  if (memory_limit() == SIZE_MAX) return;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, SMALLEST_MAPPED_BLOCK);
}
