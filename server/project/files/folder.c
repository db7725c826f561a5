#include "project/files/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>
#include <xxhash.h>

#include "os/files.h"

#define SECOND INT64_C(1000000000)

static bool failed(const char *verb, const char *path, Error *error) {
  if (errno == ENOENT) return error_set(error, ERROR_NOT_FOUND, "There is no file %.300s.", path);
  if (errno == ENOTDIR)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "Cannot %s %.300s: a part of that path is not a folder.", verb, path);
  return error_set(error, ERROR_IO, "Cannot %s %.300s: %s.", verb, path, strerror(errno));
}

static void close_keeping_errno(int descriptor) {
  int cause = errno;
  if (descriptor >= 0) close(descriptor);
  errno = cause;
}

bool folder_open(Folder *folder, const char *path, Error *error) {
  int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  char *real = descriptor < 0 ? NULL : realpath(path, NULL);
  if (!real) {
    close_keeping_errno(descriptor);
    return error_set(error, errno == ENOENT ? ERROR_NOT_FOUND : ERROR_IO,
                     "Cannot open the project folder %.300s: %s.", path, strerror(errno));
  }
  *folder = (Folder){descriptor, real};
  return true;
}

void folder_close(Folder *folder) {
  if (folder->path) close(folder->descriptor);
  free(folder->path);
  *folder = (Folder){0};
}

FolderPath folder_path(const Folder *folder) {
  FolderPath path;
  if (!file_current_path(folder->descriptor, path.chars, sizeof path.chars))
    snprintf(path.chars, sizeof path.chars, "%s", folder->path);
  return path;
}

static int64_t nanoseconds(struct timespec time) {
  return (int64_t)((uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec);
}

/* File times move in ticks: some milliseconds, or up to two seconds where there are no fractions.
 * The change time is among them since no program can set it back. */
static FileStamp stamp_of(const struct stat *status) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  int64_t changed = nanoseconds(file_changed_time(status));
  int64_t tick = changed % SECOND ? SECOND / 50 : 2 * SECOND;
  return (FileStamp){.exists = true,
                     .is_fresh = llabs(nanoseconds(now) - changed) <= tick,
                     .inode = status->st_ino,
                     .size = (uint64_t)status->st_size,
                     .modified = nanoseconds(file_modified_time(status)),
                     .changed = changed};
}

FileStamp folder_stamp(const Folder *folder, const char *clean_path) {
  struct stat status;
  return fstatat(folder->descriptor, clean_path, &status, 0) ? (FileStamp){0} : stamp_of(&status);
}

bool stamp_is_current(const FileStamp *then, const FileStamp *now) {
  return !then->is_fresh && then->exists == now->exists && then->inode == now->inode &&
         then->size == now->size && then->modified == now->modified &&
         then->changed == now->changed;
}

static bool bad_link(const char *path, const char *where, Error *error) {
  return error_set(error, ERROR_REFUSED,
                   "%.300s goes through a symbolic link that leads %s. Put the file itself in the "
                   "project.",
                   path, where);
}

/* Whether no part of a path is a link, as far as it exists. False where that can't be told. */
static bool is_plain(const Folder *folder, const char *clean) {
  char prefix[PATH_SIZE];
  struct stat status;
  for (size_t end = 0; clean[end];) {
    end += 1 + strcspn(clean + end + 1, "/");
    snprintf(prefix, sizeof prefix, "%.*s", (int)end, clean);
    if (fstatat(folder->descriptor, prefix, &status, AT_SYMLINK_NOFOLLOW)) return errno == ENOENT;
    if (S_ISLNK(status.st_mode)) return false;
  }
  return true;
}

bool folder_resolve(const Folder *folder, const char *path, char resolved[PATH_SIZE],
                    Error *error) {
  char clean[PATH_SIZE], whole[PATH_MAX + PATH_SIZE], real[PATH_MAX + PATH_SIZE];
  if (!path_clean(path, clean, error)) return false;
  if (is_plain(folder, clean)) {
    memcpy(resolved, clean, strlen(clean) + 1);
    return true;
  }
  FolderPath top = folder_path(folder);
  size_t root = strcmp(top.chars, "/") ? strlen(top.chars) : 0;
  snprintf(whole, sizeof whole, "%s/%s", root ? top.chars : "", clean);

  /* Only the part that exists can hold links. */
  struct stat status;
  while (!realpath(whole, real)) {
    if (errno == ELOOP) return bad_link(clean, "in a circle", error);
    if (errno != ENOENT || strlen(whole) <= root) return failed("reach", clean, error);
    if (lstat(whole, &status) == 0) return bad_link(clean, "nowhere", error);
    *strrchr(whole, '/') = '\0';
  }
  if (strncmp(real, top.chars, root) != 0 || (real[root] && real[root] != '/'))
    return bad_link(clean, "out of the project", error);
  size_t existing = strlen(whole) - root, length = strlen(real);
  const char *missing = existing ? clean + existing - 1 : clean;
  snprintf(real + length, sizeof real - length, "/%s", missing);
  return path_clean(real + root + strspn(real + root, "/"), resolved, NULL) ||
         bad_link(clean, "to a place that is closed to tools", error);
}

/* Opens the folder that holds a resolved path. It follows no link, so none that appeared since the
 * path was resolved leads anywhere. With `made`, it makes missing folders and counts them. */
static int open_parent(const Folder *folder, const char *resolved, int *made) {
  int parent = fcntl(folder->descriptor, F_DUPFD_CLOEXEC, 0);
  for (const char *at = resolved, *slash; parent >= 0 && (slash = strchr(at, '/'));
       at = slash + 1) {
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", (int)(slash - at), at);
    if (made && mkdirat(parent, name, 0777) == 0) {
      ++*made;
      fsync(parent);
    } else if (made && errno != EEXIST) {
      close_keeping_errno(parent);
      return -1;
    }
    int inner = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    close_keeping_errno(parent);
    parent = inner;
  }
  return parent;
}

/* The empty path is the folder itself. */
static int stat_resolved(const Folder *folder, const char *resolved, struct stat *status) {
  return fstatat(folder->descriptor, *resolved ? resolved : ".", status, 0);
}

static bool check_ordinary(const struct stat *status, const char *path, Error *error) {
  if (S_ISREG(status->st_mode)) return true;
  if (S_ISDIR(status->st_mode))
    return error_set(error, ERROR_INVALID_ARGUMENT, "\"%.300s\" is a folder. Name a file in it.",
                     path);
  return error_set(error, ERROR_REFUSED, "%.300s is a pipe, socket or device, not a file.", path);
}

static bool check_size(uint64_t size, const char *path, Error *error) {
  return size <= FILE_SIZE_LIMIT ||
         error_set(error, ERROR_LIMIT, "%.300s has %" PRIu64 " bytes, and a file may have %d MiB.",
                   path, size, FILE_SIZE_LIMIT >> 20);
}

static bool read_whole(int file, const char *path, Buffer *bytes, FileStamp *stamp, Error *error) {
  struct stat status;
  if (fstat(file, &status)) return failed("read", path, error);
  if (!check_ordinary(&status, path, error)) return false;
  if (stamp) *stamp = stamp_of(&status);
  if (!check_size((uint64_t)status.st_size, path, error)) return false;
  bytes->length = 0;
  buffer_reserve(bytes, (size_t)status.st_size + 1);
  for (;;) {
    char *end = buffer_reserve(bytes, 1);
    ssize_t count = read(file, end, bytes->capacity - bytes->length - 1);
    if (count == 0) return true;
    if (count < 0 && errno != EINTR) return failed("read", path, error);
    bytes->length += (size_t)MAX(count, 0);
    if (!check_size(bytes->length, path, error)) return false;
  }
}

bool folder_read(const Folder *folder, const char *path, Buffer *bytes, FileStamp *stamp,
                 Error *error) {
  char resolved[PATH_SIZE];
  struct stat status;
  if (!folder_resolve(folder, path, resolved, error)) return false;
  /* Opening a device can have effects of its own, so look first. */
  if (stat_resolved(folder, resolved, &status)) return failed("read", path, error);
  if (!check_ordinary(&status, path, error)) return false;
  int parent = open_parent(folder, resolved, NULL);
  int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  int file = parent < 0 ? -1 : openat(parent, path_last_name(resolved), flags);
  close_keeping_errno(parent);
  if (file < 0) return failed("read", path, error);
  bool ok = read_whole(file, path, bytes, stamp, error);
  close(file);
  return ok;
}

typedef struct {
  int parent;
  const char *name;
  const char *bytes;
  size_t length;
  mode_t mode; /* of the file that is replaced, or 0 */
  char temporary[40];
} Replacement;

static bool fill(int file, const Replacement *replacement) {
  if (replacement->mode) fchmod(file, replacement->mode & 0777); /* not every disk has modes */
  return file_write_all(file, replacement->bytes, replacement->length) && fsync(file) == 0;
}

/* Writes the temporary file in the folder `staging` and moves it into place. Sets errno. */
static bool replace_from(int staging, const Replacement *replacement) {
  unlinkat(staging, replacement->temporary, 0);
  int file = openat(staging, replacement->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return false;
  bool ok = fill(file, replacement) &&
            renameat(staging, replacement->temporary, replacement->parent, replacement->name) == 0;
  int cause = errno;
  close(file);
  if (ok)
    fsync(replacement->parent);
  else
    unlinkat(staging, replacement->temporary, 0);
  errno = cause;
  return ok;
}

/* The temporary file is made in .diorama where it can be, so that a kill leaves nothing among the
 * user's files. Its name comes from the path, so the next write clears what a kill left. */
static bool replace(const Folder *folder, const Replacement *replacement) {
  int private = openat(folder->descriptor, PRIVATE_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  bool ok = private >= 0 && replace_from(private, replacement);
  close_keeping_errno(private);
  return ok || replace_from(replacement->parent, replacement);
}

/* Takes back the `made` innermost folders that exist above a file. */
static void remove_folders(const Folder *folder, char *resolved, int made) {
  for (char *slash; made && (slash = strrchr(resolved, '/'));) {
    *slash = '\0';
    if (unlinkat(folder->descriptor, resolved, AT_REMOVEDIR) == 0) made--;
  }
}

void folder_prune(const Folder *folder, const char *path) {
  char resolved[PATH_SIZE];
  if (folder_resolve(folder, path, resolved, NULL)) remove_folders(folder, resolved, INT_MAX);
}

bool folder_write(const Folder *folder, const char *path, const void *bytes, size_t length,
                  Error *error) {
  char resolved[PATH_SIZE];
  if (!check_size(length, path, error) || !folder_resolve(folder, path, resolved, error))
    return false;
  Replacement replacement = {.name = path_last_name(resolved), .bytes = bytes, .length = length};
  struct stat status;
  if (stat_resolved(folder, resolved, &status) == 0) {
    if (!check_ordinary(&status, path, error)) return false;
    if (faccessat(folder->descriptor, resolved, W_OK, 0)) return failed("write", path, error);
    replacement.mode = status.st_mode;
  }
  snprintf(replacement.temporary, sizeof replacement.temporary, ".writing-%016" PRIx64,
           (uint64_t)XXH3_64bits(resolved, strlen(resolved)));
  int made = 0;
  replacement.parent = open_parent(folder, resolved, &made);
  bool ok = replacement.parent >= 0 && replace(folder, &replacement);
  close_keeping_errno(replacement.parent);
  if (ok) return true;
  failed("write", path, error);
  remove_folders(folder, resolved, made);
  return false;
}

bool folder_remove(const Folder *folder, const char *path, Error *error) {
  char clean[PATH_SIZE], above[PATH_SIZE], resolved[PATH_SIZE], place[2 * PATH_SIZE];
  if (!path_clean(path, clean, error) || !path_beside(clean, ".", above, error) ||
      !folder_resolve(folder, above, resolved, error))
    return false;
  snprintf(place, sizeof place, "%s%s%s", resolved, *resolved ? "/" : "", path_last_name(clean));
  int parent = open_parent(folder, place, NULL);
  bool ok = parent >= 0 && unlinkat(parent, path_last_name(place), 0) == 0;
  if (ok) fsync(parent);
  close_keeping_errno(parent);
  return ok || failed("delete", path, error);
}

typedef struct {
  const Folder *folder;
  const char *ending;
  Listing *listing;
  size_t entries_seen;
} Walk;

static void walk_folder(Walk *walk, const char *path, bool is_through_link);

static void walk_entry(Walk *walk, const char *path, bool is_regular, bool is_through_link) {
  bool is_wanted = !walk->ending || path_ends_with(path, walk->ending);
  if (is_regular && !is_wanted) return;
  char resolved[PATH_SIZE];
  struct stat status;
  int root = walk->folder->descriptor;
  if (!path_clean(path, resolved, NULL) || strcmp(path, resolved) != 0) return;
  if (fstatat(root, path, &status, AT_SYMLINK_NOFOLLOW)) return;
  bool is_link = S_ISLNK(status.st_mode);
  if (is_link && (!folder_resolve(walk->folder, path, resolved, NULL) ||
                  stat_resolved(walk->folder, resolved, &status)))
    return;
  if (S_ISREG(status.st_mode) && is_wanted) {
    ListedFile file = {arena_string(&walk->listing->paths, path), stamp_of(&status)};
    array_push(&walk->listing->files, file);
  }
  /* One link to a folder is followed on the way down, never a second, so every walk ends. */
  if (S_ISDIR(status.st_mode) && !(is_link && (is_through_link || path_is_within(path, resolved))))
    walk_folder(walk, path, is_through_link || is_link);
}

static void walk_folder(Walk *walk, const char *path, bool is_through_link) {
  int descriptor =
      openat(walk->folder->descriptor, *path ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  DIR *entries = descriptor < 0 ? NULL : fdopendir(descriptor);
  if (!entries) {
    close_keeping_errno(descriptor);
    return;
  }
  for (struct dirent *entry; (entry = readdir(entries));) {
    if (path_is_hidden(entry->d_name)) continue;
    if (++walk->entries_seen > FOLDER_ENTRY_LIMIT) break;
    char inner[PATH_SIZE];
    if (snprintf(inner, sizeof inner, "%s%s%s", path, *path ? "/" : "", entry->d_name) < PATH_SIZE)
      walk_entry(walk, inner, file_entry_is_regular(entry), is_through_link);
  }
  closedir(entries);
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(((const ListedFile *)a)->path, ((const ListedFile *)b)->path);
}

bool folder_list(const Folder *folder, const char *under, const char *ending, Listing *listing,
                 Error *error) {
  char clean[PATH_SIZE], resolved[PATH_SIZE];
  if (!path_clean(under, clean, error) || !folder_resolve(folder, clean, resolved, error))
    return false;
  Walk walk = {.folder = folder, .ending = ending, .listing = listing};
  if (*clean)
    walk_entry(&walk, clean, false, false);
  else
    walk_folder(&walk, clean, false);
  if (walk.entries_seen > FOLDER_ENTRY_LIMIT)
    return error_set(error, ERROR_LIMIT,
                     "The project's folder holds more than %d files. Give the game a folder of its "
                     "own.",
                     FOLDER_ENTRY_LIMIT);
  if (listing->files.count)
    qsort(listing->files.items, listing->files.count, sizeof(ListedFile), compare_paths);
  return true;
}

void listing_free(Listing *listing) {
  array_free(&listing->files);
  arena_free(&listing->paths);
}
