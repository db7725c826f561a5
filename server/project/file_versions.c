/* Version 12 of Tables/Cards.csv is .diorama/assets/kept/Tables/Cards.csv~12, where a person can
 * find it too. The hash of what was last written to it is in .diorama/assets/written/. */
#include "project/file_versions.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "project/files/private_folder.h"
#include "project/project.h"

#define STORE PRIVATE_FOLDER "/assets"
#define KEPT "kept"

typedef struct {
  char chars[PATH_SIZE + 40];
} StorePath;

static StorePath kept_path(const char *path, int64_t number) {
  StorePath kept;
  snprintf(kept.chars, sizeof kept.chars, KEPT "/%s~%" PRId64, path, number);
  return kept;
}

static StorePath note_path(const char *path) {
  StorePath note;
  snprintf(note.chars, sizeof note.chars, "written/%016" PRIx64,
           (uint64_t)XXH3_64bits(path, strlen(path)));
  return note;
}

static bool open_store(const Folder *project, Folder *store, Error *error) {
  Buffer path = {0};
  buffer_format(&path, "%s/" STORE, folder_path(project).chars);
  bool ok = folder_open(store, buffer_string(&path), error);
  buffer_free(&path);
  return ok;
}

static int compare_ages(const void *a, const void *b) {
  int64_t one = ((const FileVersion *)a)->number, other = ((const FileVersion *)b)->number;
  return (one < other) - (one > other);
}

void versions_list(const Folder *project, const char *path, FileVersions *versions) {
  *versions = (FileVersions){0};
  Folder store;
  if (!open_store(project, &store, NULL)) return;
  folder_list(&store, KEPT, NULL, &versions->listing, NULL);
  folder_close(&store);
  array_each (file, &versions->listing.files) {
    const char *start = file->path + strlen(KEPT "/"), *tilde = strrchr(start, '~');
    if (!tilde) continue;
    FileVersion version = {arena_copy(&versions->listing.paths, start, (size_t)(tilde - start)),
                           strtoll(tilde + 1, NULL, 10), file->stamp.size};
    bool is_ours = version.number > 0 && version.number < INT64_MAX;
    if (is_ours && (!path || strcmp(path, version.path) == 0))
      array_push(&versions->items, version);
  }
  if (versions->items.count)
    qsort(versions->items.items, versions->items.count, sizeof(FileVersion), compare_ages);
}

void versions_free(FileVersions *versions) {
  array_free(&versions->items);
  listing_free(&versions->listing);
}

static bool read_stored(const Folder *project, StorePath path, Buffer *bytes, Error *error) {
  Folder store;
  if (!open_store(project, &store, error)) return false;
  bool ok = folder_read(&store, path.chars, bytes, NULL, error);
  folder_close(&store);
  return ok;
}

bool versions_read(const Folder *project, const char *path, int64_t number, Buffer *bytes,
                   Error *error) {
  FileVersions versions;
  versions_list(project, path, &versions);
  int64_t found = 0;
  error_fill(error, ERROR_NOT_FOUND,
             versions.items.count ? "%.300s has no such version. It has"
                                  : "%.300s has no earlier version: none was replaced or deleted "
                                    "by a tool, or it was long ago",
             path);
  array_each (version, &versions.items) {
    if (!found && (!number || version->number == number)) found = version->number;
    error_append(error, "%s %" PRId64, version == versions.items.items ? "" : ",", version->number);
  }
  error_append(error, ".");
  versions_free(&versions);
  return found && read_stored(project, kept_path(path, found), bytes, error);
}

bool versions_was_changed_outside(const Folder *project, const char *path, const Buffer *bytes) {
  Buffer note = {0};
  uint64_t hash = XXH3_64bits(bytes->bytes, bytes->length);
  bool differs = read_stored(project, note_path(path), &note, NULL) && note.length == sizeof hash &&
                 memcmp(note.bytes, &hash, sizeof hash) != 0;
  buffer_free(&note);
  return differs;
}

void versions_forget_last_write(const Folder *project, const char *path) {
  Folder store;
  if (!open_store(project, &store, NULL)) return;
  folder_remove(&store, note_path(path).chars, NULL);
  folder_close(&store);
}

static void discard(Project *project, const Folder *store, const char *path, int64_t number) {
  StorePath kept = kept_path(path, number);
  mapped_files_remove(&project->versions, kept.chars);
  folder_remove(store, kept.chars, NULL);
  folder_prune(store, kept.chars);
}

static void discard_oldest(Project *project, const Folder *store) {
  FileVersions versions;
  versions_list(&project->folder, NULL, &versions);
  json_t *counts = json_object();
  uint64_t bytes = 0, count = 0;
  array_each (version, &versions.items) {
    json_int_t newer = json_integer_value(json_object_get(counts, version->path));
    json_object_set_new(counts, version->path, json_integer(newer + 1));
    if (count && (newer >= VERSIONS_OF_A_FILE || count >= VERSION_LIMIT ||
                  bytes + version->size > VERSION_BYTE_LIMIT)) {
      discard(project, store, version->path, version->number);
    } else {
      count++;
      bytes += version->size;
    }
  }
  json_decref(counts);
  versions_free(&versions);
}

static int64_t next_number(const Folder *project) {
  FileVersions versions;
  versions_list(project, NULL, &versions);
  int64_t number = versions.items.count ? versions.items.items[0].number + 1 : 1;
  versions_free(&versions);
  return number;
}

static bool change(Project *project, const Folder *store, const char *path, const Buffer *before,
                   const Buffer *after, int64_t number, Error *error) {
  if (before &&
      !folder_write(store, kept_path(path, number).chars, before->bytes, before->length, error))
    return error_within(
        error, "%.300s is unchanged, since a copy of it could not be kept in " STORE ". ", path);
  if (!(after ? folder_write(&project->folder, path, after->bytes, after->length, error)
              : folder_remove(&project->folder, path, error))) {
    if (before) discard(project, store, path, number);
    return false;
  }
  /* The change is made. Without its note, only a later warning is lost. */
  uint64_t hash = after ? XXH3_64bits(after->bytes, after->length) : 0;
  if (!after || !folder_write(store, note_path(path).chars, &hash, sizeof hash, NULL))
    folder_remove(store, note_path(path).chars, NULL);
  if (!before) return true;
  mapped_files_add(&project->versions, store, kept_path(path, number).chars);
  discard_oldest(project, store);
  return true;
}

static bool make_store(const Folder *project, Folder *store, Error *error) {
  if (!private_folder_make(project, error)) return false;
  if (mkdirat(project->descriptor, STORE, 0700) && errno != EEXIST)
    return error_set(error, ERROR_IO, "Cannot make the folder " STORE ": %s.", strerror(errno));
  return open_store(project, store, error);
}

bool versions_change(Project *project, const char *path, const Buffer *before, const Buffer *after,
                     int64_t *kept, Error *error) {
  const Folder *folder = &project->folder;
  Folder store;
  versions_restore(project);
  if (!make_store(folder, &store, error)) return false;
  *kept = before ? next_number(folder) : 0;
  bool ok = change(project, &store, path, before, after, *kept, error);
  folder_close(&store);
  return ok;
}

/* Restoring */

static bool is_missing(const Project *project, const MappedFile *version) {
  char path[sizeof STORE + sizeof(StorePath)];
  snprintf(path, sizeof path, STORE "/%s", version->path);
  return !folder_stamp(&project->folder, path).exists;
}

bool versions_are_missing(const Project *project, bool looks_at_all) {
  const MappedFiles *mapped = &project->versions;
  size_t first = looks_at_all || !mapped->count ? 0 : mapped->count - 1;
  for (size_t i = first; i < mapped->count; i++)
    if (is_missing(project, &mapped->items[i])) return true;
  return false;
}

void versions_map(Project *project) {
  Folder store;
  if (!open_store(&project->folder, &store, NULL)) return;
  FileVersions versions;
  versions_list(&project->folder, NULL, &versions);
  for (size_t i = versions.items.count; i--;) {
    const FileVersion *version = &versions.items.items[i];
    mapped_files_add(&project->versions, &store, kept_path(version->path, version->number).chars);
  }
  versions_free(&versions);
  folder_close(&store);
}

bool versions_restore(Project *project) {
  Folder store;
  if (!versions_are_missing(project, true)) return true;
  if (!make_store(&project->folder, &store, NULL)) return false;
  bool ok = true;
  array_each (version, &project->versions)
    if (is_missing(project, version))
      ok &= folder_write(&store, version->path, version->bytes, version->size, NULL);
  folder_close(&store);
  return ok;
}
