#include "engine/review.h"

#include <stdarg.h>
#include <stdio.h>

#include "engine/inner.h"
#include "engine/script.h"
#include "engine/unknown.h"

void review_report(Review *review, Problem problem, const char *format, ...) {
  char sentence[2 * ERROR_MESSAGE_SIZE] = "";
  va_list arguments;
  va_start(arguments, format);
  if (review_is_listing(review)) vsnprintf(sentence, sizeof sentence, format, arguments);
  va_end(arguments);
  review->reported++;
  review->findings->add(review->findings, &problem, sentence);
  json_decref(problem.fix);
}

Site review_site_of(const Review *review, const Part *part, const char *property) {
  return (Site){review->world, part->entity, part, .property = property};
}

void site_print_component(Buffer *out, const Site *site) {
  if (part_id_type(site->part->id))
    part_print_name(out, site->world, site->part);
  else
    buffer_add_string(out, part_type_name(site->world, site->part));
}

bool site_has_entity(const Site *site) {
  return site->entity.slot && !entity_is_root(site->entity);
}

void problem_print(Buffer *out, const Problem *problem, const char *sentence) {
  const Site *site = &problem->site;
  if (site->line)
    buffer_format(out, "%s:%d: ", site->file, site->line);
  else if (site->file)
    buffer_format(out, "%s: ", site->file);
  if (site_has_entity(site) && !site->script) {
    entity_print_path(out, site->world, site->entity);
    buffer_add_string(out, site->part ? ", " : ": ");
  }
  if (site->step) {
    buffer_format(out, "In %s: ", site->step);
  } else if (site->part) {
    site_print_component(out, site);
    buffer_format(out, "%s%s: ", site->property ? "." : "", site->property ? site->property : "");
  } else if (site->property && !site->script && !site->entity.slot) {
    buffer_format(out, "The scene's %s: ", site->property);
  }
  buffer_add_string(out, sentence);
}

Game *review_preview(Review *review, const char *scene) {
  Game *game = review->game;
  const Asset *asset = game ? content_find(game->content, ASSET_SCENE, scene, NULL) : NULL;
  if (!asset) return NULL;
  Text name = text_of(game->texts, asset->name);
  if (name == game->world->scene.name) return game;
  if (!map_get(&review->previews_by_name, name)) {
    array_push(&review->previews, game_preview(game->engine, game->content, asset));
    map_set(&review->previews_by_name, name, (uint32_t)review->previews.count);
  }
  return review->previews.items[map_get(&review->previews_by_name, name) - 1];
}

Text review_key(const Review *review, const char *topic, Text name, Entity from, Entity first,
                Text detail) {
  const World *world = review->world;
  /* What a name finds is settled by the lowest entity that holds both the asker and a match. */
  while (from.slot && !entity_is_inside(world, first, from)) from = entity_parent(world, from);
  return text_format(world->texts, "%s %u %u %u", topic, name, from.slot, detail);
}

/* Fixes. */

json_t *review_fix_component(const Review *review, const Part *part, json_t *values) {
  Buffer name = {0};
  part_print_name(&name, review->world, part);
  json_t *operation = json_pack("{s:s, s:o, s:s, s:o}", "op", "component_set", "entity",
                                json_sprintf("#%u", part->entity.id), "component",
                                buffer_string(&name), "values", values);
  buffer_free(&name);
  return operation;
}

json_t *review_fix_script(const char *script, json_t *steps) {
  return json_pack("{s:s, s:s, s:o}", "op", "script_set", "name", script, "steps", steps);
}

typedef struct {
  const Reference *old;
  Text name;
} Swap;

static Text swap_name(void *context, const Reference *reference) {
  const Swap *swap = context;
  bool is_it = reference->kind == swap->old->kind && reference->name == swap->old->name;
  return is_it ? swap->name : reference->name;
}

json_t *review_fix_name(const Review *review, Site site, const Reference *reference,
                        const char *name) {
  if (!name || site.file || !review->game) return NULL;
  const World *world = review->world;
  Visitor visitor = {swap_name, &(Swap){reference, text_of(world->texts, name)}};
  json_t *operation;
  if (reference->part) {
    Value value = references_in_property(world, reference->part, reference->field, visitor);
    if (value_equal(value, part_get(world, reference->part, reference->field))) return NULL;
    operation = review_fix_component(
        review, reference->part,
        json_pack("{s:s}", reference->field->key, world_chars(world, value.text)));
  } else if (reference->script) {
    const SceneScript *script = script_find(world, NULL, reference->script, NULL);
    Text steps = references_in_script(world, *script, visitor);
    if (steps == script->steps) return NULL;
    operation = review_fix_script(site.script, json_from_text(world->texts, steps));
  } else {
    operation = json_pack("{s:s, s:s}", "op", "scene_set", site.property, name);
  }
  return json_pack("[o]", operation);
}

/* The order of a review. */

static void review_slot(Review *review, const char *key, Text script) {
  if (script)
    review_name(review, (Site){.property = key}, &(Reference){NAMES_SCRIPT, .name = script},
                WORLD_ROOT);
}

static void ask_hooks(Review *review, Entity entity) {
  each_part (part, review->world, entity) {
    const Hooks *hooks = &part_type(review->world, part)->hooks;
    if (hooks->review) hooks->review(review->game, part, review);
  }
}

typedef struct {
  Review *review;
  const Asset *prefab;
} InPrefab;

/* What a prefab's other names mean depends on where a copy is put. */
static Text review_in_prefab(void *context, const Reference *reference) {
  const InPrefab *in = context;
  const World *world = in->prefab->prefab;
  if ((review_is_of_project(reference->kind) || reference->kind == NAMES_FLAG) && reference->part) {
    Site site = {world, reference->part->entity, reference->part, reference->field->key,
                 .file = in->prefab->path};
    Reference own = *reference;
    own.name = text_of(in->review->game->texts, world_chars(world, reference->name));
    review_name(in->review, site, &own, WORLD_ROOT);
  }
  return reference->name;
}

/* A script may also show or play any file that it names. */
static void review_quoted(Review *review, const Quoted *quoted) {
  const Content *content = review->game->content;
  const char *name = world_chars(review->world, quoted->text);
  Site site = {.file = quoted->script->path, .line = quoted->line};
  Error error;
  if (quoted->kind)
    review_name(review, site, &(Reference){quoted->kind, .name = quoted->text}, WORLD_ROOT);
  else if (!review->findings->is_in_a_hurry && content_find(content, ASSET_MEDIA, name, NULL) &&
           !content_find_media(content, NAMES_NOTHING, name, &error))
    review_report(review, (Problem){SEVERITY_WARNING, "asset_not_found", .site = site}, "%s",
                  error.message);
}

void review_free(Review *review) {
  file_names_free(&review->files);
  map_free(&review->answers);
  map_free(&review->previews_by_name);
  array_each (preview, &review->previews) game_destroy(*preview);
  array_free(&review->previews);
  game_destroy(review->game);
}

static const Content *files_of_game(Review *review, AssetKind kind) {
  return review->game->content;
}

Review *review_project_create(const Engine *engine, Content *content) {
  static const Census NO_NAMES;
  Review *project = memory_zeroed(1, sizeof *project);
  Game *game = game_create(engine, content);
  *project = (Review){world_create(engine, game), &NO_NAMES, NULL, files_of_game, game,
                      .project = project};
  return project;
}

void review_project_destroy(Review *project) {
  if (!project) return;
  world_destroy(project->world);
  review_free(project);
  free(project);
}

void review_scene(Review *project, const Asset *scene, Findings *findings) {
  /* Games start often, and a project's content never changes. */
  Text is_clean = text_format(project->world->texts, "clean %s", scene->name);
  if (findings->is_in_a_hurry && map_get(&project->answers, is_clean)) return;
  Game *game = game_preview(project->game->engine, project->game->content, scene);
  World *world = game->world;
  Census census = {0};
  census_take(&census, world);
  Review review = {world, &census, findings, files_of_game, game, .project = project};
  review_slot(&review, "onLoad", world->scene.on_load);
  review_slot(&review, "onTick", world->scene.on_tick);
  ask_hooks(&review, WORLD_ROOT);

  /* What is switched off may be switched on, so its names count like any others. */
  each_inside (entity, world, WORLD_ROOT)
    if (!entity_node(world, entity)->active)
      entity_set(world, entity, ENTITY_ACTIVE, value_boolean(true));
  each_inside (entity, world, WORLD_ROOT) {
    each_part (part, world, entity) review_part(&review, part);
    if (!entity_is_root(entity)) ask_hooks(&review, entity);
  }
  array_each (asset, &review_files(&review)->assets)
    if ((*asset)->prefab)
      references_in_world((*asset)->prefab,
                          (Visitor){review_in_prefab, &(InPrefab){&review, *asset}});
  array_each (quoted, &review.files.quoted) review_quoted(&review, quoted);
  if (findings->is_in_a_hurry && !review.reported) map_set(&project->answers, is_clean, 1);
  review_free(&review);
  census_free(&census);
}
