/* Whether each kind of name finds something. */
#include "base/spelling.h"
#include "engine/language.h"
#include "engine/review.h"
#include "engine/script.h"

bool review_is_of_project(NameKind kind) {
  return kind == NAMES_SCENE || kind == NAMES_PREFAB || kind == NAMES_TABLE ||
         kind == NAMES_SCRIPT || kind == NAMES_LUA || kind == NAMES_IMAGE || kind == NAMES_SOUND ||
         kind == NAMES_INPUT;
}

static const char *slip_among(const Error *error, const char *wanted) {
  Nearest nearest = {.wanted = wanted};
  for (size_t i = 0; i < error->choice_count; i++) nearest_offer(&nearest, error->choices[i]);
  return nearest_slip(&nearest);
}

bool review_miss(Review *review, Problem problem, const Reference *reference, const Error *error) {
  const char *slip = slip_among(error, game_chars(review->game, reference->name));
  if (review_is_listing(review))
    problem.fix = review_fix_name(review, problem.site, reference, slip);
  /* A script in a file may have been written with another scene in mind. */
  if (problem.site.file && problem.site.script) problem.severity = SEVERITY_WARNING;
  review_report(review, problem, "%s", error->message);
  return false;
}

Error *review_if_listing(const Review *review, Error *error) {
  error->message[0] = '\0';
  error->choice_count = 0;
  return review_is_listing(review) ? error : NULL;
}

void review_offer(const Review *review, const Map *names, Text wanted, Error *error) {
  if (!error) return;
  Nearest nearest = {.wanted = game_chars(review->game, wanted)};
  each_entry (entry, names) nearest_offer(&nearest, game_chars(review->game, entry->value));
  nearest_explain(&nearest, error);
}

static bool review_declared(Review *review, Site site, const Reference *reference) {
  if (review_is_declared(review, reference->kind, reference->name)) return true;
  Error error, *filled = review_if_listing(review, &error);
  const char *name = game_chars(review->game, reference->name), *code;
  if (reference->kind == NAMES_MESSAGE) {
    code = "message_never_sent";
    error_fill(filled, ERROR_NOT_FOUND, "It waits for the message \"%.100s\", which nothing sends.",
               name);
  } else {
    code = reference->kind == NAMES_TEAM ? "team_not_found" : "kind_not_found";
    error_fill(filled, ERROR_NOT_FOUND, "Nothing in the scene has the %s \"%.100s\".",
               name_kind_name(reference->kind), name);
  }
  review_offer(review, &review->declared[reference->kind], reference->name, filled);
  return review_miss(review, (Problem){SEVERITY_WARNING, code, .site = site}, reference, &error);
}

static bool review_asset(Review *review, Site site, const Reference *reference, AssetKind kind,
                         const char *code) {
  const Content *content = review->game->content;
  const char *name = game_chars(review->game, reference->name);
  if (content_find(content, kind, name, NULL)) return true;
  Error error;
  content_find(content, kind, name, review_if_listing(review, &error));
  return review_miss(review, (Problem){SEVERITY_ERROR, code, .site = site}, reference, &error);
}

static bool review_media(Review *review, Site site, const Reference *reference) {
  if (!review_asset(review, site, reference, ASSET_MEDIA, "asset_not_found")) return false;
  Error error;
  if (content_find_media(review->game->content, reference->kind,
                         game_chars(review->game, reference->name), &error))
    return true;
  review_report(review, (Problem){SEVERITY_ERROR, "asset_not_found", .site = site}, "%s",
                error.message);
  return false;
}

static bool review_script(Review *review, Site site, const Reference *reference) {
  Game *game = review->game;
  Text key = text_format(game->texts, "script %u", reference->name);
  if (map_get(&review->answers, key) || script_is_null(game->texts, reference->name)) return true;
  Error error;
  if (!script_find(game->world, game->content, reference->name, review_if_listing(review, &error)))
    return review_miss(review, (Problem){SEVERITY_ERROR, "script_not_found", .site = site},
                       reference, &error);
  map_set(&review->answers, key, 1);
  return true;
}

static bool review_input(Review *review, Site site, const Reference *reference) {
  Game *game = review->game;
  Error error;
  return input_find(game->texts, game->content, game_chars(game, reference->name),
                    review_if_listing(review, &error)) ||
         review_miss(review, (Problem){SEVERITY_ERROR, "input_not_found", .site = site}, reference,
                     &error);
}

/* Entities. */

static size_t count_equals(Review *review, Text name, Entity from, Entity first,
                           const ComponentType *type) {
  Text key = review_key(review, "equals", name, from, first, type ? type->index : 0);
  if (!map_get(&review->answers, key)) {
    Entities equals = {0};
    lookup_all_nearest(review->game->world, from, name, &equals);
    uint32_t count = 0;
    array_each (entity, &equals)
      count += !type || entity_has(review->game->world, *entity, type->index);
    map_set(&review->answers, key, count + 1);
    array_free(&equals);
  }
  return map_get(&review->answers, key) - 1;
}

static void report_ambiguous(Review *review, Site site, const Reference *reference, Entity first,
                             size_t count) {
  Buffer path = {0};
  entity_print_path(&path, review->game->world, first);
  review_report(review, (Problem){SEVERITY_WARNING, "ambiguous_name", .site = site},
                "\"%.100s\" fits %zu entities that are equally near, and means only the first, #%u "
                "%.200s. Rename the others, or give a path or an id.",
                game_chars(review->game, reference->name), count, first.id, buffer_string(&path));
  buffer_free(&path);
}

static bool review_entity(Review *review, Site site, const Reference *reference, Entity from) {
  const World *world = review->game->world;
  const char *name = world_chars(world, reference->name), *needs = reference->field->needs;
  const ComponentType *type = needs ? registry_find(world->engine->registry, needs, NULL) : NULL;
  bool is_list = reference->field->kind == KIND_NAMES;
  Entity first = script_find_entity(world, from, reference->name, reference->script ? needs : NULL);
  if (!first.slot) {
    if (review_is_declared(review, NAMES_ENTITY, reference->name)) return true;
    Error error;
    lookup_entity(world, name, review_if_listing(review, &error));
    return review_miss(review, (Problem){SEVERITY_ERROR, "entity_not_found", .site = site},
                       reference, &error);
  }
  if (type && !entity_has(world, first, type->index) &&
      !(is_list && count_equals(review, reference->name, from, first, type))) {
    review_report(review, (Problem){SEVERITY_ERROR, "missing_component", .site = site},
                  "\"%.100s\" has no %s, which is needed here.", name, needs);
    return false;
  }
  size_t count =
      is_list ? 1
              : count_equals(review, reference->name, from, first, reference->script ? type : NULL);
  if (count > 1) report_ambiguous(review, site, reference, first, count);
  return true;
}

Text review_owner(const World *world, const Reference *reference, const Field **owner) {
  const char *key = reference->part ? reference->field->of : NULL;
  *owner = key ? fields_find(part_type(world, reference->part)->properties, key) : NULL;
  return *owner ? part_get(world, reference->part, *owner).text : 0;
}

static bool review_entity_of_scene(Review *review, Site site, const Reference *reference) {
  Text scene = review_owner(review->game->world, reference, &(const Field *){0});
  Game *other = review_preview(review, game_chars(review->game, scene));
  const char *name = game_chars(review->game, reference->name);
  if (!other || lookup_nearest(other->world, WORLD_ROOT, text_of(other->texts, name)).slot)
    return true;
  Error error;
  lookup_entity(other->world, name, review_if_listing(review, &error));
  return review_miss(review, (Problem){SEVERITY_ERROR, "entity_not_found", .site = site}, reference,
                     &error);
}

static bool review_lua(Review *review, Site site, const Reference *file) {
  if (!review_asset(review, site, file, ASSET_LUA, "script_not_found")) return false;
  Game *game = review->game;
  Error error;
  if (world_language(game->world)->load(game, game_chars(game, file->name), &(Actions){0}, &error))
    return true;
  review_report(review, (Problem){SEVERITY_ERROR, "script_error", .site = site}, "%s",
                error.message);
  return false;
}

bool review_name(Review *review, Site site, const Reference *reference, Entity from) {
  if (reference->declares) return true;
  switch (reference->kind) {
  case NAMES_ENTITY_OR_TEAM:
    return review_is_declared(review, NAMES_TEAM, reference->name) ||
           review_entity(review, site, reference, from);
  case NAMES_ENTITY: return review_entity(review, site, reference, from);
  case NAMES_NOTHING: return !reference->part || review_entity_of_scene(review, site, reference);
  case NAMES_MESSAGE:
  case NAMES_TEAM:
  case NAMES_CARD_KIND: return review_declared(review, site, reference);
  case NAMES_INPUT: return review_input(review, site, reference);
  case NAMES_SCRIPT: return review_script(review, site, reference);
  case NAMES_SCENE: return review_asset(review, site, reference, ASSET_SCENE, "scene_not_found");
  case NAMES_PREFAB: return review_asset(review, site, reference, ASSET_PREFAB, "prefab_not_found");
  case NAMES_TABLE: return review_asset(review, site, reference, ASSET_TABLE, "table_not_found");
  case NAMES_LUA: return review_lua(review, site, reference);
  case NAMES_IMAGE:
  case NAMES_SOUND: return review_media(review, site, reference);
  default: return true; /* a flag may come from game_start, and `check` hooks see to rows */
  }
}
