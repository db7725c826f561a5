/* Whether each kind of name finds something. */
#include "base/spelling.h"
#include "engine/language.h"
#include "engine/review.h"
#include "engine/script.h"

bool name_kind_is_asset(NameKind kind, AssetKind *asset) {
  switch (kind) {
  case NAMES_SCENE: *asset = ASSET_SCENE; return true;
  case NAMES_PREFAB: *asset = ASSET_PREFAB; return true;
  case NAMES_TABLE: *asset = ASSET_TABLE; return true;
  case NAMES_LUA: *asset = ASSET_LUA; return true;
  case NAMES_IMAGE:
  case NAMES_SOUND: *asset = ASSET_MEDIA; return true;
  default: return false;
  }
}

bool review_is_of_project(NameKind kind) {
  return name_kind_is_asset(kind, &(AssetKind){0}) || kind == NAMES_SCRIPT || kind == NAMES_INPUT;
}

static const char *slip_among(const Error *error, const char *wanted) {
  Nearest nearest = {.wanted = wanted};
  for (size_t i = 0; i < error->choice_count; i++) nearest_offer(&nearest, error->choices[i]);
  return nearest_slip(&nearest);
}

bool review_miss(Review *review, Problem problem, const Reference *reference, const Error *error) {
  problem.name = world_chars(review->world, reference->name);
  problem.meant = slip_among(error, problem.name);
  if (review_is_listing(review))
    problem.fix = review_fix_name(review, problem.site, reference, problem.meant);
  /* A script in a file may have been written with another scene in mind, or never get there. */
  if (problem.site.line || (problem.site.file && problem.site.script))
    problem.severity = SEVERITY_WARNING;
  review_report(review, problem, "%s", error->message);
  return false;
}

Error *review_if_listing(const Review *review, Error *error) {
  error->message[0] = '\0';
  error->choice_count = 0;
  return review_is_listing(review) ? error : NULL;
}

/* Flags and variables outlast a scene, so any scene of the project may be the one that sets them.
 */
static bool review_declared(Review *review, Site site, const Reference *reference,
                            const char *code) {
  NameKind kind = reference->kind;
  bool is_lasting = kind == NAMES_FLAG || kind == NAMES_VARIABLE;
  Review *judge = is_lasting ? review->project : review;
  if (!judge || review_is_declared(review, kind, reference->name, NULL)) return true;
  Text name = text_of(judge->world->texts, world_chars(review->world, reference->name));
  Error error;
  return review_is_declared(judge, kind, name, review_if_listing(review, &error)) ||
         review_miss(review, (Problem){SEVERITY_WARNING, code, .site = site}, reference, &error);
}

static bool review_asset(Review *review, Site site, const Reference *reference, const char *code) {
  AssetKind kind = ASSET_MEDIA;
  name_kind_is_asset(reference->kind, &kind);
  Error error;
  return content_find(review->open_files(review, kind), kind,
                      world_chars(review->world, reference->name),
                      review_if_listing(review, &error)) ||
         review_miss(review, (Problem){SEVERITY_ERROR, code, .site = site}, reference, &error);
}

static bool review_media(Review *review, Site site, const Reference *reference) {
  if (!review_asset(review, site, reference, "asset_not_found")) return false;
  Error error;
  if (review->findings->is_in_a_hurry ||
      content_find_media(review->open_files(review, ASSET_MEDIA), reference->kind,
                         world_chars(review->world, reference->name), &error))
    return true;
  Severity severity = site.line ? SEVERITY_WARNING : SEVERITY_ERROR;
  review_report(review, (Problem){severity, "asset_not_found", .site = site}, "%s", error.message);
  return false;
}

static bool review_script(Review *review, Site site, const Reference *reference) {
  const World *world = review->world;
  Text key = text_format(world->texts, "script %u", reference->name);
  if (map_get(&review->answers, key) || script_is_null(world->texts, reference->name)) return true;
  Error error;
  if (!script_find(world, review->open_files(review, ASSET_STEPS), reference->name,
                   review_if_listing(review, &error)))
    return review_miss(review, (Problem){SEVERITY_ERROR, "script_not_found", .site = site},
                       reference, &error);
  map_set(&review->answers, key, 1);
  return true;
}

static bool review_input(Review *review, Site site, const Reference *reference) {
  const World *world = review->world;
  Error error;
  return input_find(world->texts, review->open_files(review, ASSET_STEPS),
                    world_chars(world, reference->name), review_if_listing(review, &error)) ||
         review_miss(review, (Problem){SEVERITY_ERROR, "input_not_found", .site = site}, reference,
                     &error);
}

static bool review_row_or_column(Review *review, Site site, const Reference *reference) {
  const World *world = review->world;
  const char *table = world_chars(world, review_owner(world, reference, &(const Field *){0}));
  const Asset *asset =
      content_find(review->open_files(review, ASSET_TABLE), ASSET_TABLE, table, NULL);
  bool is_row = reference->kind == NAMES_ROW;
  Error error;
  return !asset ||
         (is_row ? table_row : table_column)(asset->table, world_chars(world, reference->name),
                                             review_if_listing(review, &error)) >= 0 ||
         review_miss(review, (Problem){SEVERITY_ERROR, "bad_value", .site = site}, reference,
                     &error);
}

/* Entities. */

static size_t count_equals(Review *review, Text name, Entity from, Entity first,
                           const ComponentType *type) {
  Text key = review_key(review, "equals", name, from, first, type ? type->index : 0);
  if (!map_get(&review->answers, key)) {
    Entities equals = {0};
    lookup_all_nearest(review->world, from, name, &equals);
    uint32_t count = 0;
    array_each (entity, &equals) count += !type || entity_has(review->world, *entity, type->index);
    map_set(&review->answers, key, count + 1);
    array_free(&equals);
  }
  return map_get(&review->answers, key) - 1;
}

static void report_ambiguous(Review *review, Site site, const Reference *reference, Entity first,
                             size_t count) {
  Buffer path = {0};
  entity_print_path(&path, review->world, first);
  review_report(review, (Problem){SEVERITY_WARNING, "ambiguous_name", .site = site},
                "\"%.100s\" fits %zu entities that are equally near, and means only the first, #%u "
                "%.200s. Rename the others, or give a path or an id.",
                world_chars(review->world, reference->name), count, first.id, buffer_string(&path));
  buffer_free(&path);
}

static bool review_entity(Review *review, Site site, const Reference *reference, Entity from) {
  const World *world = review->world;
  const char *name = world_chars(world, reference->name), *needs = reference->field->needs;
  const ComponentType *type = needs ? registry_find(world->engine->registry, needs, NULL) : NULL;
  bool is_list = reference->field->kind == KIND_NAMES;
  Entity first = script_find_entity(world, from, reference->name, reference->script ? needs : NULL);
  if (!first.slot) {
    if (review_is_declared(review, NAMES_ENTITY, reference->name, NULL)) return true;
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
  if (is_list || !review->game) return true;
  size_t count =
      count_equals(review, reference->name, from, first, reference->script ? type : NULL);
  if (count > 1) report_ambiguous(review, site, reference, first, count);
  return true;
}

Text review_owner(const World *world, const Reference *reference, const Field **owner) {
  const char *key = reference->part ? reference->field->of : NULL;
  *owner = key ? fields_find(part_type(world, reference->part)->properties, key) : NULL;
  return *owner ? part_get(world, reference->part, *owner).text : 0;
}

static bool review_entity_of_scene(Review *review, Site site, const Reference *reference) {
  Text scene = review_owner(review->world, reference, &(const Field *){0});
  Game *other = review_preview(review, world_chars(review->world, scene));
  const char *name = world_chars(review->world, reference->name);
  if (!other || lookup_nearest(other->world, WORLD_ROOT, text_of(other->texts, name)).slot)
    return true;
  Error error;
  lookup_entity(other->world, name, review_if_listing(review, &error));
  return review_miss(review, (Problem){SEVERITY_ERROR, "entity_not_found", .site = site}, reference,
                     &error);
}

static bool review_lua(Review *review, Site site, const Reference *file) {
  if (!review_asset(review, site, file, "script_not_found")) return false;
  Game *game = review->game;
  if (!game) return true;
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
    return review_is_declared(review, NAMES_TEAM, reference->name, NULL) ||
           review_entity(review, site, reference, from);
  case NAMES_ENTITY: return review_entity(review, site, reference, from);
  case NAMES_NOTHING: return !reference->part || review_entity_of_scene(review, site, reference);
  case NAMES_MESSAGE: return review_declared(review, site, reference, "message_never_sent");
  case NAMES_TEAM: return review_declared(review, site, reference, "team_not_found");
  case NAMES_CARD_KIND: return review_declared(review, site, reference, "kind_not_found");
  case NAMES_FLAG: return review_declared(review, site, reference, "flag_never_set");
  case NAMES_VARIABLE: return review_declared(review, site, reference, "variable_never_set");
  case NAMES_ROW:
  case NAMES_COLUMN: return review_row_or_column(review, site, reference);
  case NAMES_INPUT: return review_input(review, site, reference);
  case NAMES_SCRIPT: return review_script(review, site, reference);
  case NAMES_SCENE: return review_asset(review, site, reference, "scene_not_found");
  case NAMES_PREFAB: return review_asset(review, site, reference, "prefab_not_found");
  case NAMES_TABLE: return review_asset(review, site, reference, "table_not_found");
  case NAMES_LUA: return review_lua(review, site, reference);
  case NAMES_IMAGE:
  case NAMES_SOUND: return review_media(review, site, reference);
  default: return true; /* an action or an output, which only its targets can tell of */
  }
}
