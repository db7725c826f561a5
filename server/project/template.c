#include "project/template.h"

#include "base/embedded.h"
#include "engine/edit/edit.h"
#include "engine/format/scene_file.h"
#include "engine/format/writer.h"
#include "project/files/pack.h"
#include "project/journal/packed_scene.h"
#include "project/reach.h"

extern const EmbeddedFiles embedded_scenes, embedded_presets;

static void list_top_level(const EmbeddedFiles *files, const char *ending, Arena *arena,
                           NameArray *names) {
  array_each (file, files)
    if (!strchr(file->path, '/') && path_ends_with(file->path, ending))
      array_push(names, arena_copy(arena, file->path, strlen(file->path) - strlen(ending)));
}

void templates_list(Arena *arena, NameArray *names) {
  list_top_level(&embedded_scenes, SCENE_ENDING, arena, names);
}

void presets_list(Arena *arena, NameArray *names) {
  list_top_level(&embedded_presets, ".json", arena, names);
}

/* Frees the array. */
static const char *choose(NameArray *names, const char *what, const char *name, Error *error) {
  Nearest nearest = {.wanted = name};
  const char *found = NULL;
  array_each (known, names) {
    if (spelling_same(*known, name)) found = *known;
    nearest_offer(&nearest, *known);
  }
  array_free(names);
  if (found) return found;
  error_fill(error, ERROR_NOT_FOUND, "There is no %s \"%.100s\".", what, name);
  nearest_explain(&nearest, error);
  return NULL;
}

const char *template_find(Arena *arena, const char *name, Error *error) {
  NameArray names = {0};
  templates_list(arena, &names);
  return choose(&names, "template", spelling_same(name, "Cards") ? "Duel" : name, error);
}

json_t *preset_find(const char *name, Error *error) {
  Arena arena = {0};
  NameArray names = {0};
  presets_list(&arena, &names);
  name = choose(&names, "preset", name, error);
  const EmbeddedFile *file =
      name ? embedded_find(&embedded_presets, arena_format(&arena, "%s.json", name)) : NULL;
  arena_free(&arena);
  return file ? json_loadb(file->bytes, file->length, 0, NULL) : NULL;
}

/* Gathering what a template needs. */

typedef struct {
  Project *project;
  const char *template, *scene;
  TemplatePlan *plan;
  Arena arena;
  Content *needed;
} Gathering;

static Buffer bytes_of(const EmbeddedFile *file) {
  return buffer_copy(&(Buffer){(char *)file->bytes, file->length});
}

/* A scene has only its `source`, and no picture or sound is decoded: ours are known to be whole. */
static Content *parse_examples(const Engine *engine, Arena *arena) {
  Content *content = content_create();
  array_each (file, &embedded_scenes) {
    Asset *asset;
    if (path_ends_with(file->path, SCENE_ENDING)) {
      size_t length = strlen(file->path) - strlen(SCENE_ENDING);
      asset = asset_create(ASSET_SCENE, arena_copy(arena, file->path, length));
      pack_bytes(&asset->source, file->bytes, file->length);
    } else if (asset_identify(file->path, &(AssetKind){0}, (char[PATH_SIZE]){0})) {
      Buffer bytes = bytes_of(file);
      asset = asset_parse(engine, file->path, &bytes);
      if (asset->kind == ASSET_MEDIA) asset->media_info = memory_zeroed(1, sizeof(MediaInfo));
    } else {
      continue;
    }
    content_add(content, asset);
    asset_release(asset);
  }
  content_read_prefabs(engine, content);
  return content;
}

static void plan_file(Gathering *gathering, const char *path, Buffer bytes, bool exists) {
  Buffer own = {0};
  bool is_there = folder_read(&gathering->project->folder, path, &own, NULL, NULL);
  bool is_same = is_there && buffer_equal(&own, &bytes);
  buffer_free(&own);
  exists |= is_there || folder_stamp(&gathering->project->folder, path).exists;
  array_push(&gathering->plan->files,
             (PlannedFile){memory_copy_string(path), bytes, exists, exists && !is_same});
}

static void plan_asset(Gathering *gathering, const Asset *asset) {
  /* The user's Cards.tsv is the table "Cards" as much as a Cards.csv would be. */
  bool is_taken =
      content_lookup(assets_content(gathering->project->assets), asset->kind, asset->name);
  plan_file(gathering, asset->path, bytes_of(embedded_find(&embedded_scenes, asset->path)),
            is_taken);
}

static const char *new_name(Gathering *gathering, const char *name) {
  size_t length = strlen(gathering->template);
  if (strncmp(name, gathering->template, length) != 0 || (name[length] && name[length] != '/'))
    return name;
  return arena_format(&gathering->arena, "%s%s", gathering->scene, name + length);
}

static void relink(Gathering *gathering, World *world) {
  Edit edit = {world, .prefabs = gathering->needed};
  edit_begin(&edit);
  array_each (asset, &gathering->needed->assets) {
    if ((*asset)->kind != ASSET_SCENE) continue;
    const char *name = (*asset)->name;
    EditResult result = {0};
    edit_rename(&edit, NAMES_SCENE, name, new_name(gathering, name), &result, NULL);
    array_free(&result.rewrote);
  }
  edit_free(&edit);
}

static bool plan_scene(Gathering *gathering, const Asset *scene, Error *error) {
  World *world =
      scene_unpack(gathering->project->engine, gathering->needed, &scene->source, 0, error);
  if (!world) return false;
  relink(gathering, world);
  Buffer bytes = {0};
  scene_write(&bytes, gathering->needed, world);
  world_destroy(world);
  char path[PATH_SIZE];
  const char *name = new_name(gathering, scene->name);
  plan_file(gathering, arena_format(&gathering->arena, "%s" SCENE_ENDING, name), bytes,
            !project_new_scene_path(gathering->project, name, path, NULL));
  return true;
}

static bool gather(Gathering *gathering, Error *error) {
  const Engine *engine = gathering->project->engine;
  Content *examples = parse_examples(engine, &gathering->arena);
  const Asset *first = content_lookup(examples, ASSET_SCENE, gathering->template);
  gathering->needed = content_reachable(engine, examples, first, NULL);
  content_release(examples);
  bool ok = plan_scene(gathering, first, error);
  array_each (asset, &gathering->needed->assets) {
    if ((*asset)->kind != ASSET_SCENE)
      plan_asset(gathering, *asset);
    else if (*asset != first)
      ok = ok && plan_scene(gathering, *asset, error);
  }
  return ok;
}

static void plan_empty(Gathering *gathering, const char *path) {
  World *world = world_create(gathering->project->engine);
  Buffer bytes = {0};
  scene_write(&bytes, NULL, world);
  world_destroy(world);
  plan_file(gathering, path, bytes, false);
}

bool template_plan(Project *project, const char *template, const char *scene, TemplatePlan *plan,
                   Error *error) {
  char path[PATH_SIZE];
  *plan = (TemplatePlan){0};
  if (!project_new_scene_path(project, scene, path, error)) return false;
  Gathering gathering = {project, .plan = plan};
  gathering.scene = arena_copy(&gathering.arena, path, strlen(path) - strlen(SCENE_ENDING));
  gathering.template = template ? template_find(&gathering.arena, template, error) : NULL;
  if (!template) plan_empty(&gathering, path);
  bool ok = !template || (gathering.template && gather(&gathering, error));
  content_release(gathering.needed);
  arena_free(&gathering.arena);
  return ok && (!plan->files.items[0].exists ||
                error_set(error, ERROR_CONFLICT, "Something else is at %.300s already.", path));
}

bool template_write(Project *project, const TemplatePlan *plan, Error *error) {
  const PlannedFile *files = plan->files.items;
  for (size_t i = plan->files.count; i--;) {
    if (files[i].exists || folder_write(&project->folder, files[i].path, files[i].bytes.bytes,
                                        files[i].bytes.length, error))
      continue;
    while (++i < plan->files.count)
      if (!files[i].exists) folder_remove(&project->folder, files[i].path, NULL);
    return false;
  }
  return true;
}

void template_plan_free(TemplatePlan *plan) {
  array_each (file, &plan->files) {
    free(file->path);
    buffer_free(&file->bytes);
  }
  array_free(&plan->files);
}
