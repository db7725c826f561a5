/* The files under a project's folder.
 *
 * Every path goes through `path_clean`. A symbolic link is followed only where it ends inside the
 * project and outside .diorama, and only ordinary files are opened, so no read waits on a pipe or
 * a device. */
#pragma once

#include <limits.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"
#include "engine/format/path.h"

enum { FILE_SIZE_LIMIT = 512 << 20, FOLDER_ENTRY_LIMIT = 500000 };

typedef struct {
  int descriptor;
  char *path; /* where it was opened: absolute, without links */
} Folder;

bool folder_open(Folder *folder, const char *path, Error *error);
void folder_close(Folder *folder);

typedef struct {
  char chars[PATH_MAX];
} FolderPath;

/* Where it is now. An open folder stays the same folder when it is moved or renamed. */
FolderPath folder_path(const Folder *folder);

/* What one `stat` tells of a file. Zero is the stamp of a file that does not exist. */
typedef struct {
  bool exists;
  bool is_fresh; /* taken so soon after a change that another could get the same time */
  uint64_t inode, size;
  int64_t modified, changed; /* in nanoseconds */
} FileStamp;

FileStamp folder_stamp(const Folder *folder, const char *clean_path);

/* True if the file surely has the bytes that it had at `then`. False only means that it may not:
 * read it again, keep the new stamp, and compare the bytes or their hash. */
bool stamp_is_current(const FileStamp *then, const FileStamp *now);

/* Replaces what `bytes` holds with the file. `stamp` may be NULL. No file is `not_found`. */
bool folder_read(const Folder *folder, const char *path, Buffer *bytes, FileStamp *stamp,
                 Error *error);

/* Creates or replaces a file, and the folders above it. Whenever the process dies, the file is
 * whole, old or new; after a failure nothing has changed. The caller holds the project's lock. */
bool folder_write(const Folder *folder, const char *path, const void *bytes, size_t length,
                  Error *error);

/* Removes a file. Of a link, it removes the link. */
bool folder_remove(const Folder *folder, const char *path, Error *error);

/* Removes the folders above a file that is gone, as far as they are empty. */
void folder_prune(const Folder *folder, const char *path);

/* The clean path that is left when links are followed. The file need not exist. */
bool folder_resolve(const Folder *folder, const char *path, char resolved[PATH_SIZE], Error *error);

typedef struct {
  const char *path;
  FileStamp stamp;
} ListedFile;

typedef struct {
  Array(ListedFile) files; /* sorted by `strcmp` of their paths */
  Arena paths;
} Listing;

/* Adds the files at any depth under `under` ("" is the project; a missing folder has none) whose
 * names have the `ending` (NULL is any). Leaves out hidden names, node_modules, and whatever
 * `folder_read` would refuse to open. */
bool folder_list(const Folder *folder, const char *under, const char *ending, Listing *listing,
                 Error *error);
void listing_free(Listing *listing);
