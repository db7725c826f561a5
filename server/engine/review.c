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
  review->findings->add(review->findings, &problem, sentence);
  json_decref(problem.fix);
}

Site review_site_of(const Review *review, const Part *part, const char *property) {
  return (Site){review->game->world, part->entity, part, .property = property};
}

Game *review_preview(Review *review, const char *scene) {
  Game *game = review->game;
  const Asset *asset = content_find(game->content, ASSET_SCENE, scene, NULL);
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
  const World *world = review->game->world;
  /* What a name finds is settled by the lowest entity that holds both the asker and a match. */
  while (from.slot && !entity_is_inside(world, first, from)) from = entity_parent(world, from);
  return text_format(world->texts, "%s %u %u %u", topic, name, from.slot, detail);
}

/* Fixes. */

json_t *review_fix_component(const Review *review, const Part *part, json_t *values) {
  Buffer name = {0};
  part_print_name(&name, review->game->world, part);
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
  if (!name || site.file) return NULL;
  const World *world = review->game->world;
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

static void ask_hooks(Review *review) {
  Game *game = review->game;
  for (TypeSet types = game->engine->with.review; types;) {
    const ComponentType *type = engine_type(game->engine, type_set_take(&types));
    each_of_type (part, game->world, type) type->hooks.review(game, part, review);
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
  if (review_is_of_project(reference->kind) && reference->part) {
    Site site = {world, reference->part->entity, reference->part, reference->field->key,
                 .file = in->prefab->path};
    Reference own = *reference;
    own.name = text_of(in->review->game->texts, world_chars(world, reference->name));
    review_name(in->review, site, &own, WORLD_ROOT);
  }
  return reference->name;
}

static void review_free(Review *review) {
  for (size_t kind = 0; kind < NAME_KIND_COUNT; kind++) map_free(&review->declared[kind]);
  Map *maps[] = {&review->lineups,         &review->patterns,        &review->mentioned,
                 &review->spawnable,       &review->asset_is_listed, &review->answers,
                 &review->previews_by_name};
  for (size_t i = 0; i < COUNT_OF(maps); i++) map_free(maps[i]);
  array_each (preview, &review->previews) game_destroy(*preview);
  array_free(&review->previews);
  array_free(&review->assets);
  game_destroy(review->game);
}

void review_scene(const World *document, Content *content, Findings *findings) {
  Asset *scene = asset_create(ASSET_SCENE, world_chars(document, document->scene.name));
  world_freeze(document, &scene->bytes);
  Review review = {.game = game_preview(document->engine, content, scene), .findings = findings};
  asset_release(scene);
  World *world = review.game->world;

  review_gather(&review);
  review_slot(&review, "onLoad", world->scene.on_load);
  review_slot(&review, "onTick", world->scene.on_tick);
  ask_hooks(&review);

  /* What is switched off may be switched on, so its names count like any others. */
  each_inside (entity, world, WORLD_ROOT)
    if (!entity_node(world, entity)->active)
      entity_set(world, entity, ENTITY_ACTIVE, value_boolean(true));
  each_inside (entity, world, WORLD_ROOT)
    each_part (part, world, entity) review_part(&review, part);
  array_each (asset, &review.assets)
    if ((*asset)->prefab)
      references_in_world((*asset)->prefab,
                          (Visitor){review_in_prefab, &(InPrefab){&review, *asset}});
  review_free(&review);
}
