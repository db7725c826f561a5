/* Replaces and deletes a project's files so that nothing is lost: what was there is first kept
 * under .diorama, as a numbered version. Old versions go when there are too many. */
#pragma once

#include "project/files/folder.h"

typedef struct Project Project;

enum { VERSIONS_OF_A_FILE = 20, VERSION_LIMIT = 1000, VERSION_BYTE_LIMIT = 256 << 20 };

typedef struct {
  const char *path;
  int64_t number; /* from 1, and growing across the project */
  uint64_t size;
} FileVersion;

typedef struct {
  Array(FileVersion) items; /* newest first */
  Listing listing;
} FileVersions;

/* Of one file, or with NULL of all. It creates nothing. */
void versions_list(const Folder *project, const char *path, FileVersions *versions);
void versions_free(FileVersions *versions);

/* A `number` of 0 is the file's newest version. */
bool versions_read(const Folder *project, const char *path, int64_t number, Buffer *bytes,
                   Error *error);

/* Whether `bytes` differ from what `versions_change` last wrote there, if it ever did. */
bool versions_was_changed_outside(const Folder *project, const char *path, const Buffer *bytes);

/* For a write that is taken back, after which the file would seem changed by another program. */
void versions_forget_last_write(const Folder *project, const char *path);

/* Keeps `before`, which is NULL for a new file, as version `*kept`; then writes `after`, or with
 * NULL deletes the file. After a failure nothing has changed. */
bool versions_change(Project *project, const char *path, const Buffer *before, const Buffer *after,
                     int64_t *kept, Error *error);

/* An open project keeps its versions mapped, so that it can write them again if they are deleted.
 * `versions_map` takes in those that earlier servers left. */
void versions_map(Project *project);
bool versions_restore(Project *project);

/* Unless it `looks_at_all`, it costs one `stat`, of the newest. */
bool versions_are_missing(const Project *project, bool looks_at_all);
