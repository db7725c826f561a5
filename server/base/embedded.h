/* Files that the build puts inside the program. A Meson target that runs `embed NAME` defines
 * `const EmbeddedFiles embedded_NAME`, with the files in the order that they were listed. */
#pragma once

#include "base/memory.h"

typedef struct {
  const char *path;  /* below the folder that was embedded */
  const char *bytes; /* with a NUL after them */
  size_t length;
} EmbeddedFile;

typedef struct {
  const EmbeddedFile *items;
  size_t count;
} EmbeddedFiles;

static inline const EmbeddedFile *embedded_find(const EmbeddedFiles *files, const char *path) {
  for (size_t i = 0; i < files->count; i++)
    if (strcmp(files->items[i].path, path) == 0) return &files->items[i];
  return NULL;
}
