/* scene_import. The map is read and turned into scenes off the loop; the project changes only
 * afterwards, all at once. */
#include "engine/format/reader.h"
#include "engine/format/scene_file.h"
#include "engine/format/writer.h"
#include "engine/steps/script.h"
#include "host/retry.h"
#include "project/changeset.h"
#include "project/import/map_import.h"
#include "tools/asset/asset_tools.h"
#include "tools/handlers.h"
#include "tools/scene/transaction.h"

/* The names of scenes may take this much of a reply, which leaves room for the warnings. */
enum { NAMES_SIZE = 8000 };

/* A lone scene above this size is written by itself, last, and not copied into a Changeset. */
enum { HUGE_SCENE = CHANGESET_BYTE_LIMIT / 4 };

typedef struct {
  const char *name;
  Buffer file;
  World *world; /* kept only where it may replace a scene */
  uint32_t entity_count;

  Document *document; /* that it replaces, or else NULL and the path of the new one */
  char path[PATH_SIZE];
} MadeScene;

typedef struct {
  Call *call;
  Project *project;
  Content *prefabs;
  char path[PATH_SIZE];
  const char *scene;
  MapImport map;
  Array(MadeScene) scenes;
  bool is_converted;
  Changeset files;
  size_t pictures_copied;
} Import;

/* Off the loop. */

static bool read_file(const void *folder, const char *path, Buffer *bytes, Error *error) {
  return folder_read(folder, path, bytes, NULL, error);
}

/* The one in the nearest folder above the map, or else any. NULL where there is none. */
static const char *find_tiled_project(Call *call, const Import *import) {
  Listing listing = {0};
  folder_list(&import->project->folder, "", ".tiled-project", &listing, NULL);
  const char *best = NULL;
  size_t best_score = 0;
  array_each (file, &listing.files) {
    size_t folder = (size_t)(path_last_name(file->path) - file->path);
    size_t score = strncmp(file->path, import->path, folder) == 0 ? folder + 2 : 1;
    if (score > best_score) best = arena_string(&call->arena, file->path);
    best_score = MAX(best_score, score);
  }
  listing_free(&listing);
  return best;
}

static bool make_scene(Call *call, Import *import, const ImportedScene *scene) {
  Reader reader = {.world = world_create(import->project->engine), .prefabs = import->prefabs};
  bool ok = reader_scene(&reader, scene->json, &call->error);
  reader_finish(&reader, ok ? WORLD_ROOT : NO_ENTITY);
  json_object_clear(scene->json);
  bool keeps_world = ok && (!import->scenes.count || call_flag(call, "replace"));
  if (ok) {
    MadeScene made = {scene->name, .world = keeps_world ? reader.world : NULL,
                      .entity_count = reader.world->state.entities};
    scene_write(&made.file, import->prefabs, reader.world);
    array_push(&import->scenes, made);
  }
  if (!keeps_world) world_destroy(reader.world);
  return ok || error_within(&call->error, "%.300s: ", import->path);
}

static void convert(Call *call, void *state) {
  Import *import = state;
  MapSource source = {read_file,     &import->project->folder,         import->path,
                      import->scene, find_tiled_project(call, import), import->prefabs};
  if (!map_import(import->project->engine->registry, source, &import->map, &call->error)) return;
  array_each (scene, &import->map.scenes)
    if (!make_scene(call, import, scene)) return;
  import->is_converted = true;
}

/* Planning. */

static void warn_of_missing_scripts(const Import *import) {
  const Content *content = assets_content(import->project->assets);
  const World *world = import->scenes.items->world;
  const char *name;
  json_t *owner;
  json_object_foreach (import->map.scripts, name, owner) {
    Text script = text_of(world->texts, name);
    Error error;
    if (script_is_null(world->texts, script) || script_find(world, content, script, &error))
      continue;
    error_prepend(&error, "A slot of %s does nothing yet. ", json_string_value(owner));
    json_array_append_new(import->map.warnings, json_string_nocheck(error.message));
  }
}

static bool plan_picture(Import *import, const PictureCopy *copy, Buffer *bytes, Error *error) {
  const Folder *folder = &import->project->folder;
  if (!folder_read(folder, copy->from, bytes, NULL, error)) return false;
  Buffer there = {0};
  bool is_there = folder_read(folder, copy->to, &there, NULL, NULL) && buffer_equal(&there, bytes);
  buffer_free(&there);
  if (is_there) return true;
  FileChange *change = changeset_open(&import->files, folder, copy->to, error);
  if (!change) return false;
  file_change_set(change, bytes);
  import->pictures_copied++;
  if (change->before.exists)
    json_array_append_new(
        import->map.warnings,
        json_sprintf("%s is replaced by the map's %s. asset_write with restore brings it back.",
                     copy->to, copy->from));
  return true;
}

static bool find_destination(Call *call, MadeScene *scene) {
  Project *project = call->workspace->project;
  if (project_new_scene_path(project, scene->name, scene->path, &call->error))
    return !call_integer(call, "ifRevision", 0) ||
           call_fail(call, ERROR_CONFLICT, "A scene that is yet to be made is at revision 0.");
  if (call->error.code != ERROR_CONFLICT) return false;
  if (!call_flag(call, "replace")) {
    error_append(&call->error, " Or pass `replace` to import over it.");
    return false;
  }
  scene->document = project_scene(project, scene->name, &call->error);
  return scene->document && transaction_check_revision(call, scene->document);
}

/* A scene whose file has just that clean name is found without listing the project, which would
 * otherwise be done once for each level. */
static bool find_level_destination(Call *call, MadeScene *scene) {
  Project *project = call->workspace->project;
  const char *path = arena_format(&call->arena, "%s" SCENE_ENDING, scene->name);
  if (!call_flag(call, "replace") || path_is_hidden(path) ||
      !folder_stamp(&project->folder, path).exists)
    return find_destination(call, scene);
  scene->document = project_document(project, scene->name);
  return document_refresh(scene->document, &call->error) &&
         transaction_check_revision(call, scene->document);
}

static bool is_written_alone(const Import *import, const MadeScene *scene) {
  return !scene->document && import->scenes.count == 1 && scene->file.length > HUGE_SCENE;
}

static bool plan(Call *call, Import *import) {
  array_each (scene, &import->scenes) {
    if (!find_level_destination(call, scene)) return false;
    if (scene->document || is_written_alone(import, scene)) continue;
    FileChange *change =
        changeset_open(&import->files, &import->project->folder, scene->path, &call->error);
    if (!change) return false;
    file_change_set(change, &scene->file);
  }
  Buffer *bytes = call_buffer(call);
  array_each (copy, &import->map.copies)
    if (!plan_picture(import, copy, bytes, &call->error)) return false;
  return true;
}

static void write_name(JsonWriter *reply, const char *key, const MadeScene *scene) {
  if (scene->document)
    write_string(reply, key, scene->document->name);
  else
    write_chars(reply, key, scene->path, strlen(scene->path) - strlen(SCENE_ENDING));
}

static void write_reply(Call *call, const Import *import) {
  JsonWriter *reply = &call->reply;
  const MadeScene *first = import->scenes.items;
  bool is_dry = call_flag(call, "dryRun"), is_saved = true;
  double entities = 0, listed = 0;
  write_name(reply, "scene", first);
  write_array(reply, "scenes");
  array_each (scene, &import->scenes) {
    is_saved &= !scene->document;
    entities += scene->entity_count;
    if (call->text.length > NAMES_SIZE) continue;
    write_name(reply, NULL, scene);
    listed++;
  }
  write_array_end(reply);
  if (listed < (double)import->scenes.count)
    write_number(reply, "sceneCount", (double)import->scenes.count);
  write_number(reply, "revision",
               first->document ? (double)(first->document->history.revision + !is_dry) : 0);
  write_boolean(reply, is_dry ? "dryRun" : "saved", is_dry || is_saved);
  write_number(reply, "entityCount", entities);
  write_number(reply, "picturesCopied", (double)import->pictures_copied);
  call_write_sentences(call, import->map.warnings);
}

/* Committing. */

static bool replace_scene(const Import *import, MadeScene *scene, Error *error) {
  Call *call = import->call;
  Document *document = scene->document;
  if (document->prefabs != import->prefabs) { /* one changed while the map was read */
    world_destroy(scene->world);
    scene->world = scene_file_read(import->project->engine, document->prefabs, document->path,
                                   &scene->file, 0, error);
    if (!scene->world) return false;
  }
  Revision revision;
  revision_begin(&revision, document);
  revision_replace(&revision, scene->world, false);
  scene->world = NULL;
  const char *summary = arena_format(&call->arena, "scene_import of %s", import->path);
  return revision_commit(&revision, call->client.name, summary, NULL, error);
}

static bool write_journal(void *context, Error *error) {
  Import *import = context;
  array_each (scene, &import->scenes)
    if (scene->document && !replace_scene(import, scene, error)) return false;
  const KeyedRequest *request = retry_take(import->call);
  const MadeScene *first = import->scenes.items;
  return (!request || request_key_store(import->project->journal, request, error)) &&
         (!is_written_alone(import, first) ||
          folder_write(&import->project->folder, first->path, first->file.bytes, first->file.length,
                       error));
}

static bool commit(Call *call, Import *import) {
  bool ok = changeset_commit(import->project, &import->files, write_journal, import, &call->error);
  bool has_new = false;
  array_each (scene, &import->scenes) {
    has_new |= !scene->document;
    if (!ok && scene->document) document_forget(scene->document);
  }
  if (ok && has_new) workspace_publish(call->workspace, TOPIC_RESOURCE_LIST);
  return ok;
}

static bool finish(Call *call, void *state) {
  Import *import = state;
  if (!import->is_converted) return false;
  if (call_is_cancelled(call)) return call_fail(call, ERROR_REFUSED, "The import was cancelled.");
  bool ok = false;
  with_project (call) {
    warn_of_missing_scripts(import);
    ok = plan(call, import);
    if (ok) write_reply(call, import);
  }
  if (ok && !call_flag(call, "dryRun"))
    with_project_files (call) ok = commit(call, import);
  return ok;
}

static void free_import(Call *call, void *state) {
  Import *import = state;
  off_loop_if (true) {
    array_each (scene, &import->scenes) {
      world_destroy(scene->world);
      buffer_free(&scene->file);
    }
    array_free(&import->scenes);
    map_import_free(&import->map);
    changeset_free(&import->files);
  }
  content_release(import->prefabs);
}

/* "Caves/" and "Caves.scene.json" mean "Caves", also as the folder of a project's levels. */
static bool read_scene_name(Call *call, Import *import) {
  MadeScene wanted = {call_string(call, "scene")};
  /* Only a file that surely makes one scene can be refused before it is read. */
  if (PATH_ENDS_WITH_ANY(import->path, ".tmx", ".tmj") && !find_destination(call, &wanted))
    return false;
  if (!path_clean(wanted.name, wanted.path, &call->error)) return false;
  if (path_ends_with(wanted.path, SCENE_ENDING))
    wanted.path[strlen(wanted.path) - strlen(SCENE_ENDING)] = '\0';
  import->scene = arena_string(&call->arena, wanted.path);
  return *import->scene || find_destination(call, &wanted);
}

bool tool_scene_import(Call *call) {
  Project *project = call->workspace->project;
  Import *import = arena_new(&call->arena, Import, 1);
  *import = (Import){call, project};
  bool ok = call_need_every_scene(call) && call_take_worker(call) &&
            call_asset_path(call, call_string(call, "path"), import->path);
  if (ok)
    with_project (call) ok = read_scene_name(call, import);
  if (!ok) return false;
  if (!folder_stamp(&project->folder, import->path).exists &&
      !call_read_file(call, import->path, call_buffer(call)))
    return false;
  import->prefabs = content_retain(assets_prefabs(project->assets));
  call_at_end(call, free_import, import);
  return call_in_background(call, convert, finish, import);
}
