/* Files that are mapped into memory, so that their bytes outlive their names. A mapping takes
 * neither a descriptor nor resident memory. */
#pragma once

#include "project/files/folder.h"

typedef struct {
  char *path;
  void *bytes; /* only for system calls, which fail where a read of a shortened file would crash */
  size_t size;
} MappedFile;

typedef Array(MappedFile) MappedFiles;

/* A file that can't be mapped is left out. */
void mapped_files_add(MappedFiles *files, const Folder *folder, const char *path);
void mapped_files_remove(MappedFiles *files, const char *path);
void mapped_files_free(MappedFiles *files);
