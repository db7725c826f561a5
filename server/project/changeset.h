/* Changes to several of a project's files that are made all or not at all, through a kill too.
 *
 * What the files held is first written to .diorama/changing. Then they are written, and then one
 * transaction of the journal commits the whole. A server that finds that file, and no such commit,
 * puts them back. */
#pragma once

#include "base/json_writer.h"
#include "project/files/folder.h"

typedef struct Project Project;

enum { CHANGESET_BYTE_LIMIT = 128 << 20 }; /* of all that the files hold, before and after */

typedef struct {
  bool exists;
  Buffer bytes;
} FileState;

static inline bool file_state_equal(const FileState *a, const FileState *b) {
  return a->exists == b->exists && buffer_equal(&a->bytes, &b->bytes);
}

typedef struct {
  char *path;
  FileState before, after;
} FileChange;

typedef Array(FileChange) Changeset;

/* NULL where it does not have that clean path. */
FileChange *changeset_find(const Changeset *changeset, const char *path);

/* Its change to a file, good until another is added. A new one leaves the file as it is now. */
FileChange *changeset_open(Changeset *changeset, const Folder *folder, const char *path,
                           Error *error);

/* Copies the bytes. NULL deletes the file. */
void file_change_set(FileChange *change, const Buffer *bytes);

void changeset_free(Changeset *changeset);

/* `write` adds to the transaction, and sees the files as they will be. What they held is kept as
 * versions too. After a failure the files and the journal are as they were. */
bool changeset_commit(Project *project, const Changeset *changeset,
                      bool (*write)(void *context, Error *error), void *context, Error *error);

/* When a project is opened by someone who may write. It costs one `stat` where all is well. */
void changeset_recover(Project *project);

/* As JSON and back. `changeset_read` fails where that is damaged. */
void changeset_write(JsonWriter *writer, const char *key, const Changeset *changeset);
bool changeset_read(Changeset *changeset, const json_t *json);
