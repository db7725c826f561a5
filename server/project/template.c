#include "project/template.h"

#include "base/embedded.h"
#include "engine/edit/edit.h"
#include "engine/format/lua_source.h"
#include "engine/format/scene_file.h"
#include "engine/format/writer.h"
#include "project/names.h"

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
  Content *examples;           /* every embedded asset but the scenes */
  NameArray scenes;            /* that are needed, by their embedded names */
  Array(const Asset *) assets; /* that are needed */
  World *world;                /* the one whose names are being followed */
} Gathering;

static Buffer bytes_of(const EmbeddedFile *file) {
  Buffer bytes = {0};
  buffer_add(&bytes, file->bytes, file->length);
  return bytes;
}

static Content *parse_examples(const Engine *engine) {
  Content *content = content_create();
  Array(Asset *) prefabs = {0};
  array_each (file, &embedded_scenes) {
    AssetKind kind;
    char name[PATH_SIZE];
    if (!asset_identify(file->path, &kind, name)) continue;
    Buffer bytes = bytes_of(file);
    Asset *asset = asset_parse(engine, file->path, &bytes);
    buffer_free(&bytes);
    if (kind == ASSET_PREFAB) {
      array_push(&prefabs, asset);
    } else {
      content_add(content, asset);
      asset_release(asset);
    }
  }
  asset_add_prefabs(engine, content, prefabs.items, prefabs.count);
  array_each (prefab, &prefabs) asset_release(*prefab);
  array_free(&prefabs);
  return content;
}

static const EmbeddedFile *example_scene(Gathering *gathering, const char *name) {
  return embedded_find(&embedded_scenes, arena_format(&gathering->arena, "%s" SCENE_ENDING, name));
}

static void need_scene(Gathering *gathering, const char *name) {
  array_each (known, &gathering->scenes)
    if (strcmp(*known, name) == 0) return;
  if (example_scene(gathering, name)) array_push(&gathering->scenes, name);
}

static void need_asset(Gathering *gathering, const Asset *asset) {
  array_each (known, &gathering->assets)
    if (*known == asset) return;
  if (asset) array_push(&gathering->assets, asset);
}

static Text need_named(void *context, const Reference *reference) {
  Gathering *gathering = context;
  const char *name = world_chars(gathering->world, reference->name);
  AssetKind kind;
  if (reference->kind == NAMES_SCENE)
    need_scene(gathering, name);
  else if (name_kind_is_asset(reference->kind, &kind))
    need_asset(gathering, content_find(gathering->examples, kind, name, NULL));
  if (reference->kind == NAMES_SCRIPT)
    array_each (asset, &gathering->examples->assets)
      array_each (script, &(*asset)->scripts)
        if (script->name == reference->name) need_asset(gathering, *asset);
  return reference->name;
}

static void need_prefab(void *context, const char *name) {
  Gathering *gathering = context;
  need_asset(gathering, content_find(gathering->examples, ASSET_PREFAB, name, NULL));
}

static void follow_world(Gathering *gathering, World *world) {
  gathering->world = world;
  references_in_world(world, (Visitor){need_named, gathering});
  array_each (node, &world->nodes)
    if (node->prefab) need_prefab(gathering, world_chars(world, node->prefab));
}

static void need_file(void *gathering, const Asset *file) { need_asset(gathering, file); }

/* No schema says what a table's cells or a Lua script's strings name, so any of them may. */
static void follow_mentions(Gathering *gathering, const Asset *asset) {
  if (asset->kind == ASSET_LUA)
    lua_source_each_file(gathering->examples, asset, need_file, gathering);
  array_each (other, &gathering->examples->assets) {
    const char *name = (*other)->name;
    for (int row = 0; asset->table && row < table_row_count(asset->table); row++)
      for (int column = 0; column < table_column_count(asset->table); column++)
        if (strcmp(table_cell(asset->table, row, column), name) == 0) need_asset(gathering, *other);
  }
}

static void plan_file(Gathering *gathering, const char *path, Buffer bytes, bool exists) {
  Buffer own = {0};
  bool is_there = folder_read(&gathering->project->folder, path, &own, NULL, NULL);
  bool is_same = is_there && own.length == bytes.length &&
                 (!own.length || memcmp(own.bytes, bytes.bytes, own.length) == 0);
  buffer_free(&own);
  exists |= is_there || folder_stamp(&gathering->project->folder, path).exists;
  array_push(&gathering->plan->files,
             (PlannedFile){memory_copy_string(path), bytes, exists, exists && !is_same});
}

static void plan_asset(Gathering *gathering, const Asset *asset) {
  if (asset->prefab) follow_world(gathering, asset->prefab);
  gathering->world = world_create(gathering->project->engine);
  array_each (script, &asset->scripts)
    references_in_script(gathering->world, *script, (Visitor){need_named, gathering});
  world_destroy(gathering->world);
  follow_mentions(gathering, asset);
  /* The user's Cards.tsv is the table "Cards" as much as a Cards.csv would be. */
  Error miss;
  bool is_taken =
      content_find(assets_content(gathering->project->assets), asset->kind, asset->name, &miss) ||
      miss.code != ERROR_NOT_FOUND;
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
  Edit edit = {world, .prefabs = gathering->examples};
  edit_begin(&edit);
  array_each (name, &gathering->scenes) {
    EditResult result = {0};
    edit_rename(&edit, NAMES_SCENE, *name, new_name(gathering, *name), &result, NULL);
    array_free(&result.rewrote);
  }
  edit_free(&edit);
}

static bool plan_scene(Gathering *gathering, const char *name, Error *error) {
  const EmbeddedFile *file = example_scene(gathering, name);
  Buffer bytes = bytes_of(file);
  World *world = scene_file_read(gathering->project->engine, gathering->examples, file->path,
                                 &bytes, 0, error);
  buffer_free(&bytes);
  if (!world) return false;
  follow_world(gathering, world);
  relink(gathering, world);
  scene_write(&bytes, gathering->examples, world);
  world_destroy(world);
  char path[PATH_SIZE];
  name = new_name(gathering, name);
  plan_file(gathering, arena_format(&gathering->arena, "%s" SCENE_ENDING, name), bytes,
            !project_new_scene_path(gathering->project, name, path, NULL));
  return true;
}

static bool gather(Gathering *gathering, Error *error) {
  gathering->examples = parse_examples(gathering->project->engine);
  need_scene(gathering, gathering->template);
  size_t scenes = 0, assets = 0;
  while (scenes < gathering->scenes.count || assets < gathering->assets.count) {
    if (scenes == gathering->scenes.count)
      plan_asset(gathering, gathering->assets.items[assets++]);
    else if (!plan_scene(gathering, gathering->scenes.items[scenes++], error))
      return false;
  }
  return true;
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
  content_release(gathering.examples);
  array_free(&gathering.scenes);
  array_free(&gathering.assets);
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
