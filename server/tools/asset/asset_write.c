/* asset_write and asset_delete. */
#include <strings.h>

#include "base/base64.h"
#include "engine/edit/retarget.h"
#include "engine/format/scene_file.h"
#include "host/retry.h"
#include "project/import/asset_check.h"
#include "tools/asset/asset_tools.h"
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

static bool changeable_path(Call *call, char path[PATH_SIZE]) {
  char resolved[PATH_SIZE];
  if (!call_asset_path(call, path) ||
      !folder_resolve(&call->workspace->project->folder, path, resolved, &call->error))
    return false;
  if (strcmp(path, resolved) != 0 && path_ends_with(resolved, SCENE_ENDING))
    return call_fail(call, ERROR_REFUSED, "%.300s leads to the scene %.300s. Name that itself.",
                     path, resolved);
  if (!check_scene_is_saved(call, path)) return false;
  const char *given = call_string(call, "path");
  return (*path && given[strlen(given) - 1] != '/') ||
         call_fail(call, ERROR_INVALID_ARGUMENT,
                   "\"%.300s\" is a folder. Name a file, such as Tables/Cards.csv.", given);
}

/* `before` is NULL where there is no file. */
static bool check_hash(Call *call, const char *path, const Buffer *before) {
  const char *expected = call_string(call, "ifHash");
  if (!expected || (before && strcasecmp(expected, call_hash_bytes(call, before)) == 0))
    return true;
  return call_fail(call, ERROR_CONFLICT,
                   "%.300s has been %s since that hash was read. Read it again, and make the "
                   "change on what is there now.",
                   path, before ? "changed" : "deleted");
}

/* Makes the change, and ends the reply. */
static bool commit(Call *call, const char *path, const Buffer *before, const Buffer *after,
                   json_t *warnings) {
  const Folder *folder = &call->workspace->project->folder;
  bool is_change = !before || !after || !buffer_equal(before, after);
  if (is_change && before && versions_was_changed_outside(folder, path, before))
    json_array_insert_new(warnings, 0,
                          json_sprintf("Another program had changed %s. Its version is kept: "
                                       "asset_write with restore brings it back.",
                                       path));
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

static bool take_base64(Call *call, Buffer *bytes) {
  const char *text = call_string(call, "base64"), *comma = strchr(text, ',');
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

static bool take_contents(Call *call, const char *path, Buffer *bytes, json_t *warnings) {
  const json_t *text = call_json(call, "text");
  bool has_base64 = call_json(call, "base64"), has_entity = call_json(call, "fromEntity"),
       restores = call_flag(call, "restore");
  if ((text != NULL) + has_base64 + has_entity + restores != 1)
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "asset_write takes exactly one of text, base64, fromEntity and restore.");
  if (!has_entity &&
      (call_json(call, "scene") || call_json(call, "run") || call_json(call, "ifRevision")))
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "scene, run and ifRevision go with fromEntity. A file belongs to the whole "
                     "project; ifHash guards against a change to it.");
  if (!restores && call_json(call, "version"))
    return call_fail(call, ERROR_INVALID_ARGUMENT, "version goes with restore.");
  if (has_entity) return take_entity(call, path, bytes, warnings);
  if (has_base64) return take_base64(call, bytes);
  if (restores)
    return versions_read(&call->workspace->project->folder, path, call_integer(call, "version", 0),
                         bytes, &call->error);
  take_text(text, bytes);
  return true;
}

static bool check_contents(Call *call, const char *path, const Buffer *bytes, json_t *warnings) {
  AssetCheck check = {.warnings = warnings};
  bool ok = asset_check(call->workspace->project, path, bytes, &check, &call->error);
  if (ok && check.asset) call_write_table_shape(call, check.asset);
  asset_release(check.asset);
  if (ok || !call_flag(call, "restore")) return ok;
  /* What was there may come back even if it was broken. */
  json_array_append_new(warnings, json_string_nocheck(call->error.message));
  return true;
}

bool tool_asset_write(Call *call) {
  char path[PATH_SIZE];
  Buffer *after = call_buffer(call), *before = call_buffer(call);
  json_t *warnings = call_keep(call, json_array());
  if (!changeable_path(call, path) || !take_contents(call, path, after, warnings)) return false;
  if (!folder_read(&call->workspace->project->folder, path, before, NULL, &call->error)) {
    if (call->error.code != ERROR_NOT_FOUND) return false;
    before = NULL;
  }
  call_write_asset_kind(call, path);
  write_number(&call->reply, "size", (double)after->length);
  write_string(&call->reply, "hash", call_hash_bytes(call, after));
  return check_hash(call, path, before) && check_contents(call, path, after, warnings) &&
         commit(call, path, before, after, warnings);
}

bool tool_asset_delete(Call *call) {
  char path[PATH_SIZE];
  Buffer *before = call_buffer(call);
  if (!changeable_path(call, path) || !call_read_file(call, path, before) ||
      !check_hash(call, path, before))
    return false;
  json_t *warnings = call_keep(call, json_array());
  asset_find_users(call->workspace->project, path, warnings);
  call_write_asset_kind(call, path);
  return commit(call, path, before, NULL, warnings);
}
