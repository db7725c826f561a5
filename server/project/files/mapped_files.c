#include "project/files/mapped_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void mapped_files_add(MappedFiles *files, const Folder *folder, const char *path) {
  int file = openat(folder->descriptor, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return;
  struct stat status;
  if (fstat(file, &status) == 0) {
    size_t size = (size_t)status.st_size;
    void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    if (bytes != MAP_FAILED) array_push(files, (MappedFile){memory_copy_string(path), bytes, size});
  }
  close(file);
}

static void unmap(MappedFile *file) {
  if (file->bytes) munmap(file->bytes, file->size);
  free(file->path);
}

void mapped_files_remove(MappedFiles *files, const char *path) {
  for (size_t i = files->count; i--;) {
    if (strcmp(files->items[i].path, path) != 0) continue;
    unmap(&files->items[i]);
    array_remove(files, i);
  }
}

void mapped_files_free(MappedFiles *files) {
  array_each (file, files) unmap(file);
  array_free(files);
}
