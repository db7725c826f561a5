/* scene_import. The map is read and turned into a World off the loop; the project changes only
 * afterwards, all at once. */
#include "engine/format/reader.h"
#include "engine/format/scene_file.h"
#include "engine/format/writer.h"
#include "engine/steps/script.h"
#include "host/retry.h"
#include "project/import/tiled/tiled.h"
#include "tools/asset/asset_tools.h"
#include "tools/handlers.h"
#include "tools/scene/transaction.h"

typedef struct {
  const Folder *folder;
  const Engine *engine;
  char path[PATH_SIZE];
  TiledImport tiled;
  World *world; /* NULL where the import failed */
  Buffer file;  /* of the scene */
} Import;

/* A picture to put into Assets/, and what is there now. */
typedef struct {
  const char *path;
  Buffer *before, *after; /* `before` is NULL where nothing is */
} PictureWrite;

typedef struct {
  PictureWrite *items;
  size_t count;
} PictureWrites;

static bool read_file(const void *folder, const char *path, Buffer *bytes, Error *error) {
  return folder_read(folder, path, bytes, NULL, error);
}

/* The one in the nearest folder above the map, or else any. NULL where there is none. */
static const char *find_tiled_project(Call *call, const Import *import) {
  Listing listing = {0};
  folder_list(import->folder, "", ".tiled-project", &listing, NULL);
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

static void convert(Call *call, void *state) {
  Import *import = state;
  FileSource files = {read_file, import->folder, find_tiled_project(call, import)};
  if (!tiled_import(import->engine->registry, files, import->path, &import->tiled, &call->error))
    return;
  Reader reader = {.world = world_create(import->engine)};
  bool ok = reader_scene(&reader, import->tiled.scene, &call->error);
  reader_finish(&reader, ok ? WORLD_ROOT : NO_ENTITY);
  json_object_clear(import->tiled.scene);
  if (!ok) {
    error_prepend(&call->error, "%.300s: ", import->path);
    world_destroy(reader.world);
    return;
  }
  import->world = reader.world;
  scene_write(&import->file, NULL, import->world);
}

static void warn_of_missing_scripts(Project *project, const Import *import) {
  const Content *content = assets_content(project->assets);
  const char *name;
  json_t *owner;
  json_object_foreach (import->tiled.scripts, name, owner) {
    Text script = text_of(import->world->texts, name);
    Error error;
    if (script_is_null(import->world->texts, script) ||
        script_find(import->world, content, script, &error))
      continue;
    error_prepend(&error, "A slot of %s does nothing yet. ", json_string_value(owner));
    json_array_append_new(import->tiled.warnings, json_string_nocheck(error.message));
  }
}

static bool plan_pictures(Call *call, const Import *import, PictureWrites *pictures) {
  *pictures = (PictureWrites){arena_new(&call->arena, PictureWrite, import->tiled.copies.count), 0};
  array_each (copy, &import->tiled.copies) {
    PictureWrite picture = {copy->to, call_buffer(call), call_buffer(call)};
    if (!folder_read(import->folder, copy->from, picture.after, NULL, &call->error)) return false;
    if (!folder_read(import->folder, copy->to, picture.before, NULL, &call->error)) {
      if (call->error.code != ERROR_NOT_FOUND) return false;
      picture.before = NULL;
    }
    if (picture.before && buffer_equal(picture.before, picture.after)) continue;
    if (picture.before)
      json_array_append_new(
          import->tiled.warnings,
          json_sprintf("%s is replaced by the map's %s. asset_write with restore brings it back.",
                       copy->to, copy->from));
    pictures->items[pictures->count++] = picture;
  }
  return true;
}

static void roll_back_pictures(const Folder *folder, PictureWrites copied) {
  array_each (picture, &copied) {
    if (picture->before)
      folder_write(folder, picture->path, picture->before->bytes, picture->before->length, NULL);
    else if (folder_remove(folder, picture->path, NULL))
      folder_prune(folder, picture->path);
  }
}

static bool copy_pictures(Project *project, PictureWrites pictures, Error *error) {
  for (size_t i = 0; i < pictures.count; i++) {
    const PictureWrite *picture = &pictures.items[i];
    int64_t kept;
    if (versions_change(project, picture->path, picture->before, picture->after, &kept, error))
      continue;
    roll_back_pictures(&project->folder, (PictureWrites){pictures.items, i});
    return false;
  }
  return true;
}

/* The scene to replace, or else NULL and the path of the new one. */
static bool find_destination(Call *call, Document **document, char path[PATH_SIZE]) {
  Project *project = call->workspace->project;
  const char *scene = call_string(call, "scene");
  *document = NULL;
  if (project_new_scene_path(project, scene, path, &call->error))
    return !call_integer(call, "ifRevision", 0) ||
           call_fail(call, ERROR_CONFLICT, "A scene that is yet to be made is at revision 0.");
  if (call->error.code != ERROR_CONFLICT) return false;
  if (!call_flag(call, "replace")) {
    error_append(&call->error, " Or pass `replace` to import over it.");
    return false;
  }
  *document = project_scene(project, scene, &call->error);
  return *document && transaction_check_revision(call, *document);
}

static void write_reply(Call *call, const Import *import, const Document *document,
                        const char *path, PictureWrites pictures) {
  JsonWriter *reply = &call->reply;
  bool is_dry = call_flag(call, "dryRun");
  if (document)
    write_string(reply, "scene", document->name);
  else
    write_chars(reply, "scene", path, strlen(path) - strlen(SCENE_ENDING));
  write_number(reply, "revision", document ? (double)(document->history.revision + !is_dry) : 0);
  write_boolean(reply, is_dry ? "dryRun" : "saved", is_dry || !document);
  write_number(reply, "entityCount", import->world->state.entities);
  write_number(reply, "picturesCopied", (double)pictures.count);
  call_write_sentences(call, import->tiled.warnings);
}

static bool replace_scene(Call *call, Import *import, Document *document) {
  Revision revision;
  revision_begin(&revision, document);
  revision_replace(&revision, import->world, false);
  import->world = NULL;
  const char *summary = arena_format(&call->arena, "scene_import of %s", import->path);
  return revision_commit(&revision, call->client.name, summary, retry_take(call), &call->error);
}

static bool finish(Call *call, void *state) {
  Import *import = state;
  Document *document;
  char path[PATH_SIZE];
  PictureWrites pictures;
  if (!import->world) return false;
  if (call_is_cancelled(call)) return call_fail(call, ERROR_REFUSED, "The import was cancelled.");
  warn_of_missing_scripts(call->workspace->project, import);
  if (!find_destination(call, &document, path) || !plan_pictures(call, import, &pictures))
    return false;
  write_reply(call, import, document, path, pictures);
  if (call_flag(call, "dryRun")) return true;
  if (!document && !retry_announce(call, path, &import->file)) return false;
  if (!copy_pictures(call->workspace->project, pictures, &call->error)) return false;
  bool ok = document ? replace_scene(call, import, document)
                     : folder_write(import->folder, path, import->file.bytes, import->file.length,
                                    &call->error);
  if (!ok) roll_back_pictures(import->folder, pictures);
  if (ok && !document) workspace_publish(call->workspace, TOPIC_RESOURCE_LIST);
  return ok;
}

static void free_import(Call *call, void *state) {
  Import *import = state;
  tiled_import_free(&import->tiled);
  world_destroy(import->world);
  buffer_free(&import->file);
}

bool tool_scene_import(Call *call) {
  Project *project = call->workspace->project;
  Import *import = arena_new(&call->arena, Import, 1);
  *import = (Import){.folder = &project->folder, .engine = project->engine};
  Document *document;
  char path[PATH_SIZE];
  if (!call_asset_path(call, call_string(call, "path"), import->path) ||
      !find_destination(call, &document, path))
    return false;
  if (!folder_stamp(import->folder, import->path).exists &&
      !call_read_file(call, import->path, call_buffer(call)))
    return false;
  call_at_end(call, free_import, import);
  return call_in_background(call, convert, finish, import);
}
