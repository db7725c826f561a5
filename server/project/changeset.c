#include "project/changeset.h"

#include "base/base64.h"
#include "os/secret.h"
#include "project/file_versions.h"
#include "project/files/private_folder.h"
#include "project/journal/blob_store.h"
#include "project/project.h"

#define PENDING "changing"

/* The id of the latest that was committed. */
static const BlobKey COMMITTED = {"changeset", "committed", 0};

FileChange *changeset_find(const Changeset *changeset, const char *path) {
  array_each (change, changeset)
    if (strcmp(change->path, path) == 0) return change;
  return NULL;
}

static bool read_state(const Folder *folder, const char *path, FileState *state, Error *error) {
  Error fault;
  state->exists = folder_read(folder, path, &state->bytes, NULL, &fault);
  if (state->exists || fault.code == ERROR_NOT_FOUND) return true;
  if (error) *error = fault;
  buffer_free(&state->bytes);
  return false;
}

FileChange *changeset_open(Changeset *changeset, const Folder *folder, const char *path,
                           Error *error) {
  FileChange *known = changeset_find(changeset, path);
  if (known) return known;
  FileState now = {0};
  if (!read_state(folder, path, &now, error)) return NULL;
  array_push(changeset,
             (FileChange){memory_copy_string(path), now, {now.exists, buffer_copy(&now.bytes)}});
  return &array_last(changeset);
}

void file_change_set(FileChange *change, const Buffer *bytes) {
  buffer_free(&change->after.bytes);
  change->after = bytes ? (FileState){true, buffer_copy(bytes)} : (FileState){0};
}

void changeset_free(Changeset *changeset) {
  array_each (change, changeset) {
    free(change->path);
    buffer_free(&change->before.bytes);
    buffer_free(&change->after.bytes);
  }
  array_free(changeset);
}

/* As JSON */

void changeset_write(JsonWriter *writer, const char *key, const Changeset *changeset) {
  write_array(writer, key);
  array_each (change, changeset) {
    const FileState *before = &change->before, *after = &change->after;
    write_object(writer, NULL);
    write_string(writer, "path", change->path);
    if (before->exists) write_base64(writer, "before", before->bytes.bytes, before->bytes.length);
    if (after->exists) write_base64(writer, "after", after->bytes.bytes, after->bytes.length);
    write_object_end(writer);
  }
  write_array_end(writer);
}

static bool decode_state(FileState *state, const json_t *json) {
  state->exists = json;
  return !json || (json_is_string(json) &&
                   base64_decode(&state->bytes, json_string_value(json), json_string_length(json)));
}

bool changeset_read(Changeset *changeset, const json_t *json) {
  for (size_t i = 0; i < json_array_size(json); i++) {
    const json_t *item = json_array_get(json, i);
    const char *path = json_string_value(json_object_get(item, "path"));
    if (!path) return false;
    array_push(changeset, (FileChange){memory_copy_string(path)});
    if (!decode_state(&array_last(changeset).before, json_object_get(item, "before")) ||
        !decode_state(&array_last(changeset).after, json_object_get(item, "after")))
      return false;
  }
  return json_is_array(json);
}

/* Committing */

static bool open_private(const Project *project, Folder *private, Error *error) {
  Buffer path = {0};
  buffer_format(&path, "%s/" PRIVATE_FOLDER, folder_path(&project->folder).chars);
  bool ok = private_folder_make(&project->folder, error) &&
            folder_open(private, buffer_string(&path), error);
  buffer_free(&path);
  return ok;
}

/* A file that is neither as it was nor as it would be is someone else's by now. */
static bool put_back(const Folder *folder, const Changeset *changeset, Error *error) {
  bool ok = true;
  array_each (change, changeset) {
    const FileState *before = &change->before;
    FileState now = {0};
    if (read_state(folder, change->path, &now, NULL) && !file_state_equal(&now, before) &&
        file_state_equal(&now, &change->after)) {
      versions_forget_last_write(folder, change->path);
      ok &= before->exists ? folder_write(folder, change->path, before->bytes.bytes,
                                          before->bytes.length, error)
                           : folder_remove(folder, change->path, error);
    }
    if (!before->exists) folder_prune(folder, change->path);
    buffer_free(&now.bytes);
  }
  return ok;
}

static bool write_pending(const Folder *private, const Changeset *changeset, int64_t id,
                          Error *error) {
  size_t size = 0;
  array_each (change, changeset) size += change->before.bytes.length + change->after.bytes.length;
  if (size > CHANGESET_BYTE_LIMIT)
    return error_set(error, ERROR_LIMIT,
                     "The files of one edit may hold %d MB, before and after it together.",
                     CHANGESET_BYTE_LIMIT >> 20);
  Buffer text = {0};
  JsonWriter writer = {.out = &text};
  write_object(&writer, NULL);
  write_number(&writer, "id", (double)id);
  changeset_write(&writer, "files", changeset);
  write_object_end(&writer);
  bool ok = folder_write(private, PENDING, text.bytes, text.length, error);
  buffer_free(&text);
  return ok;
}

static bool write_files(Project *project, const Changeset *changeset, Error *error) {
  array_each (change, changeset) {
    const FileState *before = &change->before, *after = &change->after;
    int64_t version;
    if (!file_state_equal(before, after) &&
        !versions_change(project, change->path, before->exists ? &before->bytes : NULL,
                         after->exists ? &after->bytes : NULL, &version, error))
      return false;
  }
  return true;
}

bool changeset_commit(Project *project, const Changeset *changeset,
                      bool (*write)(void *context, Error *error), void *context, Error *error) {
  Journal *journal = project->journal;
  Folder private;
  changeset_recover(project);
  if (folder_stamp(&project->folder, PRIVATE_FOLDER "/" PENDING).exists)
    return error_set(error, ERROR_IO,
                     "An earlier edit of several files is still to be taken back: see the notices "
                     "of project_info.");
  if (!open_private(project, &private, error)) return false;
  int64_t id = (int64_t)secret_number();
  bool has_begun = write_pending(&private, changeset, id, error);
  bool ok = has_begun && write_files(project, changeset, error) && journal_begin(journal, error) &&
            journal_end(journal,
                        write(context, error) &&
                            blob_store_put(journal, COMMITTED, &id, sizeof id, error),
                        error);
  if (has_begun && (ok || put_back(&project->folder, changeset, NULL)))
    folder_remove(&private, PENDING, NULL);
  folder_close(&private);
  return ok;
}

static bool was_committed(Journal *journal, int64_t id) {
  Buffer latest = {0};
  bool is_latest = blob_store_get(journal, COMMITTED, &latest, NULL) &&
                   latest.length == sizeof id && memcmp(latest.bytes, &id, sizeof id) == 0;
  buffer_free(&latest);
  return is_latest;
}

void changeset_recover(Project *project) {
  Folder private;
  if (!folder_stamp(&project->folder, PRIVATE_FOLDER "/" PENDING).exists ||
      !open_private(project, &private, NULL))
    return;
  Buffer text = {0};
  Changeset changeset = {0};
  Error error;
  bool ok = folder_read(&private, PENDING, &text, NULL, &error);
  json_t *json = ok ? json_loadb(text.bytes, text.length, 0, NULL) : NULL;
  ok = ok && (changeset_read(&changeset, json_object_get(json, "files")) ||
              error_set(&error, ERROR_IO,
                        PRIVATE_FOLDER "/" PENDING " is damaged: check the files, and delete it."));
  ok = ok && (was_committed(project->journal, json_integer_value(json_object_get(json, "id"))) ||
              put_back(&project->folder, &changeset, &error));
  if (ok)
    folder_remove(&private, PENDING, NULL);
  else
    journal_notify(project->journal,
                   "An edit of several files was cut short, and could not be taken back. %s",
                   error.message);
  changeset_free(&changeset);
  json_decref(json);
  buffer_free(&text);
  folder_close(&private);
}
