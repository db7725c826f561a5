/* asset_write and asset_delete. */
#include <strings.h>

#include "base/base64.h"
#include "engine/edit/retarget.h"
#include "engine/format/scene_file.h"
#include "host/retry.h"
#include "project/import/asset_check.h"
#include "tools/asset/asset_tools.h"
#include "tools/asset/text_patch.h"
#include "tools/handlers.h"
#include "tools/scene/transaction.h"

/* A scene takes a change to its file as it would one from outside, which is how a broken one is
 * mended. But its unsaved edits would then be in conflict with the file. */
static bool check_scene_is_saved(Call *call, const char *path) {
  if (!path_ends_with(path, SCENE_ENDING)) return true;
  SceneList list = {0};
  bool ok = project_list_scenes(call->workspace->project, &list, &call->error);
  array_each (scene, &list.entries)
    if (scene->is_unsaved &&
        strcmp(arena_format(&call->arena, "%s" SCENE_ENDING, scene->name), path) == 0)
      ok = call_fail(call, ERROR_CONFLICT,
                     "%.300s is the file of a scene with unsaved edits. First scene_save or "
                     "scene_revert it.",
                     path);
  scene_list_free(&list);
  return ok;
}

/* `file` is the call's arguments, or one of its `files`. So it is for the other functions here. */
static bool changeable_path(Call *call, const json_t *file, char path[PATH_SIZE]) {
  const char *given = argument_string(file, "path");
  char resolved[PATH_SIZE];
  if (!given)
    return call_fail(call, ERROR_INVALID_ARGUMENT, "asset_write needs \"path\", or \"files\".");
  if (!call_asset_path(call, given, path) ||
      !folder_resolve(&call->workspace->project->folder, path, resolved, &call->error))
    return false;
  if (strcmp(path, resolved) != 0 && path_ends_with(resolved, SCENE_ENDING))
    return call_fail(call, ERROR_REFUSED, "%.300s leads to the scene %.300s. Name that itself.",
                     path, resolved);
  if (!check_scene_is_saved(call, path)) return false;
  return (*path && given[strlen(given) - 1] != '/') ||
         call_fail(call, ERROR_INVALID_ARGUMENT,
                   "\"%.300s\" is a folder. Name a file, such as Tables/Cards.csv.", given);
}

/* `before` is NULL where there is no file. */
static bool check_hash(Call *call, const json_t *file, const char *path, const Buffer *before) {
  const char *expected = argument_string(file, "ifHash");
  if (!expected || (before && strcasecmp(expected, call_hash_bytes(call, before)) == 0))
    return true;
  return call_fail(call, ERROR_CONFLICT,
                   "%.300s has been %s since that hash was read. Read it again, and make the "
                   "change on what is there now.",
                   path, before ? "changed" : "deleted");
}

static void warn_if_changed_outside(Call *call, const char *path, const Buffer *before,
                                    json_t *warnings) {
  if (versions_was_changed_outside(&call->workspace->project->folder, path, before))
    json_array_insert_new(warnings, 0,
                          json_sprintf("Another program had changed %s. Its version is kept: "
                                       "asset_write with restore brings it back.",
                                       path));
}

/* Makes the change, and ends the reply. */
static bool commit(Call *call, const char *path, const Buffer *before, const Buffer *after,
                   json_t *warnings) {
  bool is_change = !before || !after || !buffer_equal(before, after);
  if (is_change && before) warn_if_changed_outside(call, path, before, warnings);
  int64_t kept = 0;
  call_write_sentences(call, warnings);
  if (call_flag(call, "dryRun"))
    write_boolean(&call->reply, "dryRun", true);
  else if (is_change &&
           (!retry_announce(call, path, after) ||
            !versions_change(call->workspace->project, path, before, after, &kept, &call->error)))
    return false;
  if (kept) write_number(&call->reply, "version", (double)kept);
  return true;
}

static bool take_entity(Call *call, const char *path, Buffer *bytes, json_t *warnings) {
  AssetKind kind;
  char name[PATH_SIZE];
  if (!asset_identify(path, &kind, name) || kind != ASSET_PREFAB)
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "fromEntity makes a prefab, so its path must be like "
                     "Prefabs/Card.prefab.json, not \"%.300s\".",
                     path);
  Target target;
  if (!call_read_target(call, &target)) return false;
  int64_t expected = call_integer(call, "ifRevision", -1);
  if (expected >= 0 && !target.document)
    return call_fail(call, ERROR_INVALID_ARGUMENT, "ifRevision is for a scene; a run has none.");
  if (expected >= 0 && !transaction_check_revision(call, target.document)) return false;
  Entity entity = lookup_entity(target.world, call_string(call, "fromEntity"), &call->error);
  if (!entity.slot) return false;
  if (entity_is_root(entity))
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "fromEntity must name one entity, not the whole scene.");
  Sentences unkept = {0};
  prefab_write_portable(bytes, target.prefabs, target.world, entity, name, &unkept);
  array_each (sentence, &unkept)
    json_array_append_new(warnings, json_string_nocheck(world_chars(target.world, *sentence)));
  array_free(&unkept);
  call_write_target(call, &target);
  return true;
}

static bool take_base64(Call *call, const char *text, Buffer *bytes) {
  const char *comma = strchr(text, ',');
  if (strncmp(text, "data:", 5) == 0 && comma) text = comma + 1;
  return base64_decode(bytes, text, strlen(text)) ||
         call_fail(call, ERROR_INVALID_ARGUMENT,
                   "\"base64\" is not base64, or is cut short. Give plain text as \"text\".");
}

/* A client may send a JSON file's contents as JSON, and not as the text of it. */
static void take_text(const json_t *text, Buffer *bytes) {
  if (json_is_string(text)) {
    buffer_add(bytes, json_string_value(text), json_string_length(text));
    return;
  }
  write_json(&(JsonWriter){.out = bytes, .pretty = true}, NULL, text);
  buffer_add_char(bytes, '\n');
}

static bool take_patched(Call *call, json_t *replacements, const char *path, Buffer *bytes) {
  Buffer *old = call_buffer(call);
  return call_read_file(call, path, old) &&
         text_patch(path, old, replacements, bytes, &call->error);
}

static bool take_contents(Call *call, const json_t *file, const char *path, Buffer *bytes,
                          json_t *warnings) {
  json_t *text = argument_json(file, "text"), *replacements = argument_json(file, "replace");
  const char *base64 = argument_string(file, "base64");
  bool has_entity = argument_json(file, "fromEntity"), restores = argument_flag(file, "restore");
  if (!!text + !!replacements + !!base64 + has_entity + restores != 1)
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "asset_write takes exactly one of text, replace, base64, fromEntity and "
                     "restore.");
  if (!has_entity &&
      (call_json(call, "scene") || call_json(call, "run") || call_json(call, "ifRevision")))
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "scene, run and ifRevision go with fromEntity. A file belongs to the whole "
                     "project; ifHash guards against a change to it.");
  if (!restores && call_json(call, "version"))
    return call_fail(call, ERROR_INVALID_ARGUMENT, "version goes with restore.");
  if (has_entity) return take_entity(call, path, bytes, warnings);
  if (base64) return take_base64(call, base64, bytes);
  if (replacements) return take_patched(call, replacements, path, bytes);
  if (restores)
    return versions_read(&call->workspace->project->folder, path, call_integer(call, "version", 0),
                         bytes, &call->error);
  take_text(text, bytes);
  return true;
}

/* Also writes what the file is. `others` are those that are written with it, or NULL. */
static bool check_contents(Call *call, const char *path, const Buffer *bytes,
                           const Changeset *others, json_t *warnings) {
  call_write_asset_kind(call, path);
  write_number(&call->reply, "size", (double)bytes->length);
  write_string(&call->reply, "hash", call_hash_bytes(call, bytes));
  AssetCheck check = {warnings, others};
  bool ok = asset_check(call->workspace->project, path, bytes, &check, &call->error);
  if (ok && check.asset) call_write_table_shape(call, check.asset);
  asset_release(check.asset);
  if (ok || !call_flag(call, "restore")) return ok;
  /* What was there may come back even if it was broken. */
  json_array_append_new(warnings, json_string_nocheck(call->error.message));
  return true;
}

/* Several files */

static bool plan_file(Call *call, json_t *file, Changeset *changes, json_t *warnings) {
  char path[PATH_SIZE];
  Buffer *bytes = call_buffer(call);
  if (!arguments_check(file, parameters_file_to_write, "A file", &call->error) ||
      !changeable_path(call, file, path) || !take_contents(call, file, path, bytes, warnings))
    return false;
  if (changeset_find(changes, path))
    return call_fail(call, ERROR_INVALID_ARGUMENT, "%.300s is given twice. Keep one.", path);
  FileChange *change =
      changeset_open(changes, &call->workspace->project->folder, path, &call->error);
  if (!change) return false;
  file_change_set(change, bytes);
  const Buffer *before = change->before.exists ? &change->before.bytes : NULL;
  if (before && !buffer_equal(before, bytes)) warn_if_changed_outside(call, path, before, warnings);
  return check_hash(call, file, path, before);
}

static bool locate_file(Call *call, size_t index) {
  call->error.op = (int)index;
  return error_within(&call->error, "files[%zu]: ", index);
}

static bool plan_files(Call *call, Changeset *changes) {
  static const char *const single[] = {"path",    "text",       "replace", "base64",
                                       "restore", "fromEntity", "ifHash"};
  for (size_t i = 0; i < COUNT_OF(single); i++)
    if (call_json(call, single[i]))
      return call_fail(call, ERROR_INVALID_ARGUMENT,
                       "`%s` is for a single file, and does not go beside `files`.", single[i]);
  json_t *files = call_json(call, "files"), *warnings = call_keep(call, json_array());
  for (size_t i = 0; i < json_array_size(files); i++)
    if (!plan_file(call, json_array_get(files, i), changes, warnings)) return locate_file(call, i);
  size_t omitted = 0;
  write_array(&call->reply, "files");
  for (size_t i = 0; i < changes->count; i++) {
    const FileChange *change = &changes->items[i];
    JsonMark start = write_mark(&call->reply);
    write_object(&call->reply, NULL);
    if (!check_contents(call, change->path, &change->after.bytes, changes, warnings))
      return locate_file(call, i);
    write_object_end(&call->reply);
    if (call->text.length <= REPLY_LIMIT / 2) continue;
    write_undo(&call->reply, start);
    omitted++;
  }
  write_array_end(&call->reply);
  if (omitted) write_number(&call->reply, "filesOmitted", (double)omitted);
  call_write_sentences(call, warnings);
  return true;
}

static bool keep_request_key(void *context, Error *error) {
  Call *call = context;
  const KeyedRequest *request = retry_take(call);
  return !request || request_key_store(call->workspace->project->journal, request, error);
}

/* So that the next call need not parse on the loop what was written. */
static void read_back(Call *call, size_t bytes) {
  enum { QUICKLY_PARSED = 64 << 10 };
  if (bytes <= QUICKLY_PARSED || call_flag(call, "dryRun")) return;
  assets_content(call->workspace->project->assets);
}

static bool write_files(Call *call) {
  Changeset changes = {0};
  bool ok = false, is_dry = call_flag(call, "dryRun");
  with_project (call) ok = plan_files(call, &changes);
  if (is_dry) write_boolean(&call->reply, "dryRun", true);
  with_project_files (call) {
    ok = ok && (is_dry || changeset_commit(call->workspace->project, &changes, keep_request_key,
                                           call, &call->error));
    size_t bytes = 0;
    array_each (change, &changes) bytes += change->after.bytes.length;
    if (ok) read_back(call, bytes);
    changeset_free(&changes);
  }
  return ok;
}

static bool write_file(Call *call, const char *path, const Buffer *after, json_t *warnings) {
  Buffer *before = call_buffer(call);
  if (!folder_read(&call->workspace->project->folder, path, before, NULL, &call->error)) {
    if (call->error.code != ERROR_NOT_FOUND) return false;
    before = NULL;
  }
  bool ok = check_hash(call, call->arguments, path, before) &&
            check_contents(call, path, after, NULL, warnings) &&
            commit(call, path, before, after, warnings);
  if (ok) read_back(call, after->length);
  return ok;
}

bool tool_asset_write(Call *call) {
  if (!call_take_worker(call)) return false;
  if (call_json(call, "files")) return write_files(call);
  char path[PATH_SIZE];
  Buffer *after = call_buffer(call);
  json_t *warnings = call_keep(call, json_array());
  bool ok = false;
  /* An entity's scene or run can be opened only on the loop. */
  with_project_if (call,
                   !call_json(call, "fromEntity") && (call->is_large || !call_json(call, "text")))
    ok = changeable_path(call, call->arguments, path) &&
         take_contents(call, call->arguments, path, after, warnings);
  if (ok)
    with_project (call) ok = write_file(call, path, after, warnings);
  return ok;
}

static bool delete_file(Call *call) {
  char path[PATH_SIZE];
  Buffer *before = call_buffer(call);
  if (!changeable_path(call, call->arguments, path) || !call_read_file(call, path, before) ||
      !check_hash(call, call->arguments, path, before))
    return false;
  json_t *warnings = call_keep(call, json_array());
  asset_find_users(call->workspace->project, path, warnings);
  call_write_asset_kind(call, path);
  return commit(call, path, before, NULL, warnings);
}

bool tool_asset_delete(Call *call) {
  bool ok = call_need_every_scene(call) && call_take_worker(call);
  if (ok)
    with_project (call) ok = delete_file(call);
  return ok;
}
