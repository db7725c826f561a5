#include "engine/check/checker.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "engine/format/unknown.h"
#include "engine/game/component_api.h"
#include "engine/query/reading.h"
#include "engine/steps/script.h"

void checker_report(Checker *checker, Problem problem, const char *format, ...) {
  assert(checker->sink && problem.code);
  char sentence[2 * ERROR_MESSAGE_SIZE] = "";
  va_list arguments;
  va_start(arguments, format);
  if (checker_is_listing(checker)) vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  checker->reported++;
  checker->sink->add(checker->sink, &problem, sentence);
  json_decref(problem.fix);
}

ProblemSite checker_site_of(const Checker *checker, const Component *component,
                            const char *property) {
  return (ProblemSite){checker->world, component->entity, component, .property = property};
}

void site_print_component(Buffer *out, const ProblemSite *site) {
  assert(site->world && site->component);
  if (component_id_type(site->component->id))
    component_print_name(out, site->world, site->component);
  else
    buffer_add_string(out, component_type_name(site->world, site->component));
}

bool site_has_entity(const ProblemSite *site) {
  return site->entity.slot && !entity_is_root(site->entity);
}

void problem_print(Buffer *out, const Problem *problem, const char *sentence) {
  const ProblemSite *site = &problem->site;
  if (site->line)
    buffer_format(out, "%s:%d: ", site->file, site->line);
  else if (site->file)
    buffer_format(out, "%s: ", site->file);
  if (site_has_entity(site) && !site->script) {
    entity_print_path(out, site->world, site->entity);
    buffer_add_string(out, site->component ? ", " : ": ");
  }
  if (site->step) {
    buffer_format(out, "In %s: ", site->step);
  } else if (site->component) {
    site_print_component(out, site);
    buffer_format(out, "%s%s: ", site->property ? "." : "", site->property ? site->property : "");
  } else if (site->property && !site->script && !site->entity.slot) {
    buffer_format(out, "The scene's %s: ", site->property);
  }
  buffer_add_string(out, sentence);
}

Game *checker_preview(Checker *checker, const char *scene) {
  Game *game = checker->game;
  const Asset *asset = game ? content_find(game->content, ASSET_SCENE, scene, NULL) : NULL;
  if (!asset) return NULL;
  Text name = text_of(game->texts, asset->name);
  if (name == game->world->scene.name) return game;
  if (!map_get(&checker->previews_by_name, name)) {
    array_push(&checker->previews, game_preview(game->engine, game->content, asset));
    map_set(&checker->previews_by_name, name, (uint32_t)checker->previews.count);
  }
  return checker->previews.items[map_get(&checker->previews_by_name, name) - 1];
}

Text checker_cache_key(const Checker *checker, const char *topic, Text name, Entity from,
                       Entity first, Text detail) {
  const World *world = checker->world;
  /* What a name finds is settled by the lowest entity that holds both the asker and a match. */
  while (from.slot && !entity_is_inside(world, first, from)) from = entity_parent(world, from);
  return text_format(world->texts, "%s %u %u %u", topic, name, from.slot, detail);
}

/* Fixes. */

json_t *checker_fix_component(const Checker *checker, const Component *component, json_t *values) {
  Buffer name = {0};
  component_print_name(&name, checker->world, component);
  json_t *operation = json_pack("{s:s, s:o, s:s, s:o}", "op", "component_set", "entity",
                                json_sprintf("#%u", component->entity.id), "component",
                                buffer_string(&name), "values", values);
  buffer_free(&name);
  return operation;
}

json_t *checker_fix_script(const char *script, json_t *steps) {
  return json_pack("{s:s, s:s, s:o}", "op", "script_set", "name", script, "steps", steps);
}

typedef struct {
  const Reference *old;
  Text name;
} Swap;

static Text swap_name(void *context, const Reference *reference) {
  const Swap *swap = context;
  bool is_match = reference->kind == swap->old->kind && reference->name == swap->old->name;
  return is_match ? swap->name : reference->name;
}

static json_t *json_of_lines(const World *world, Text list) {
  json_t *json = json_array();
  TextSpan lines = text_items(world->texts, list);
  array_each (line, &lines) json_array_append_new(json, json_string(world_chars(world, *line)));
  return json;
}

json_t *checker_fix_name(const Checker *checker, ProblemSite site, const Reference *reference,
                         const char *name) {
  if (!name || site.file || !checker->game) return NULL;
  const World *world = checker->world;
  Visitor visitor = {swap_name, &(Swap){reference, text_of(world->texts, name)}};
  json_t *operation;
  if (reference->component) {
    Value value = references_in_property(world, reference->component, reference->field, visitor);
    if (value_equal(value, component_get(world, reference->component, reference->field)))
      return NULL;
    json_t *fixed = value.kind == VALUE_TEXT ? json_string(world_chars(world, value.text))
                                             : json_of_lines(world, value.text);
    operation = checker_fix_component(checker, reference->component,
                                      json_pack("{s:o}", reference->field->key, fixed));
  } else if (reference->script) {
    const SceneScript *script = script_find(world, NULL, reference->script, NULL);
    Text steps = references_in_script(world, *script, visitor);
    if (steps == script->steps) return NULL;
    operation = checker_fix_script(site.script, json_from_text(world->texts, steps));
  } else {
    operation = json_pack("{s:s, s:s}", "op", "scene_set", site.property, name);
  }
  return json_pack("[o]", operation);
}

/* Checking a whole scene. */

static void check_slot(Checker *checker, const char *key, Text script) {
  if (script)
    checker_name(checker, (ProblemSite){.property = key},
                 &(Reference){NAMES_SCRIPT, .name = script}, WORLD_ROOT);
}

void checker_words(Checker *checker, ProblemSite site, const char *words, const char *font) {
  ProblemSink *sink = checker->sink;
  Error error;
  if (sink->can_draw && !sink->can_draw(sink, words, font, &error))
    checker_report(checker, (Problem){SEVERITY_WARNING, "missing_character", .site = site}, "%s",
                   error.message);
}

static void run_lint_hooks(Checker *checker, Entity entity) {
  each_component (component, checker->world, entity) {
    const Hooks *hooks = &component_type(checker->world, component)->hooks;
    if (hooks->lint) hooks->lint(checker->game, component, checker);
  }
}

typedef struct {
  Checker *checker;
  const Asset *prefab;
} InPrefab;

/* What a prefab's other names mean depends on where a copy is put. */
static Text check_in_prefab(void *context, const Reference *reference) {
  const InPrefab *in = context;
  const World *world = in->prefab->prefab;
  if ((checker_is_global_kind(reference->kind) || reference->kind == NAMES_FLAG) &&
      reference->component) {
    ProblemSite site = {world, reference->component->entity, reference->component,
                        reference->field->key, .file = in->prefab->path};
    Reference own = *reference;
    own.name = text_of(in->checker->game->texts, world_chars(world, reference->name));
    checker_name(in->checker, site, &own, WORLD_ROOT);
  }
  return reference->name;
}

static void report_unknown(void *context, const Unknown *unknown) {
  const InPrefab *in = context;
  ProblemSite site = {in->prefab->prefab, unknown->entity, unknown->component, unknown->key,
                      .file = in->prefab->path};
  if (!unknown_is_fatal(unknown)) /* or else the prefab is reported as broken */
    checker_report(in->checker, (Problem){SEVERITY_WARNING, unknown->code, .site = site}, "%s",
                   unknown->error->message);
}

static void check_prefab(Checker *checker, const Asset *asset) {
  InPrefab in = {checker, asset};
  const Content *prefabs = checker->game->content;
  references_in_world(asset->prefab, (Visitor){check_in_prefab, &in});
  each_inside (entity, asset->prefab, WORLD_ROOT)
    if (entity_has_unknown(prefabs, asset->prefab, entity))
      unknown_visit(prefabs, asset->prefab, entity, report_unknown, &in);
}

void checker_free(Checker *checker) {
  file_names_free(&checker->files);
  map_free(&checker->answers);
  map_free(&checker->previews_by_name);
  array_each (preview, &checker->previews) game_destroy(*preview);
  array_free(&checker->previews);
  game_destroy(checker->game);
}

static const Content *files_of_game(Checker *checker, AssetKind kind) {
  return checker->game->content;
}

Checker *checker_project_create(const Engine *engine, Content *content) {
  static const NameCounts NO_NAMES;
  Checker *project = memory_zeroed(1, sizeof *project);
  Game *game = game_create(engine, content);
  *project =
      (Checker){game_create_world(game), &NO_NAMES, NULL, files_of_game, game, .project = project};
  return project;
}

void checker_project_destroy(Checker *project) {
  if (!project) return;
  world_destroy(project->world);
  checker_free(project);
  free(project);
}

void checker_scene(Checker *project, const Asset *scene, ProblemSink *sink) {
  assert(project->project == project && scene->kind == ASSET_SCENE);
  /* Games start often, and a project's content never changes. */
  Text is_clean = text_format(project->world->texts, "clean %s", scene->name);
  if (sink->skips_decoding && map_get(&project->answers, is_clean)) return;
  Game *game = game_preview(project->game->engine, project->game->content, scene);
  World *world = game->world;
  NameCounts counts = {0};
  name_counts_build(&counts, world);
  Checker checker = {world, &counts, sink, files_of_game, game, .project = project};
  check_slot(&checker, "onLoad", world->scene.on_load);
  check_slot(&checker, "onTick", world->scene.on_tick);
  run_lint_hooks(&checker, WORLD_ROOT);

  /* What is switched off may be switched on, so its names count like any others. */
  each_inside (entity, world, WORLD_ROOT)
    if (!entity_node(world, entity)->active)
      entity_set(world, entity, ENTITY_ACTIVE, value_boolean(true));
  each_inside (entity, world, WORLD_ROOT) {
    each_component (component, world, entity) checker_component(&checker, component);
    if (!entity_is_root(entity)) run_lint_hooks(&checker, entity);
  }
  array_each (asset, &checker_files(&checker)->assets)
    if ((*asset)->prefab) check_prefab(&checker, *asset);
  checker_lua_files(&checker);
  if (sink->skips_decoding && !checker.reported) map_set(&project->answers, is_clean, 1);
  checker_free(&checker);
  name_counts_free(&counts);
}
