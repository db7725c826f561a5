/* Whether each kind of name finds something. */
#include "base/spelling.h"
#include "engine/language.h"
#include "engine/review.h"
#include "engine/script.h"

static const char *slip_among(const Error *error, const char *wanted) {
  Nearest nearest = {.wanted = wanted};
  for (size_t i = 0; i < error->choice_count; i++) nearest_offer(&nearest, error->choices[i]);
  return nearest_slip(&nearest);
}

/* Reports a name that found nothing, with a fix where it is a slip of the hand. */
static bool miss(Review *review, Problem problem, const Reference *reference, const Error *error) {
  const char *slip = slip_among(error, game_chars(review->game, reference->name));
  if (review_is_listing(review))
    problem.fix = review_fix_name(review, problem.site, reference, slip);
  /* A script in a file may have been written with another scene in mind. */
  if (problem.site.file && problem.site.script) problem.severity = SEVERITY_WARNING;
  review_report(review, problem, "%s", error->message);
  return false;
}

/* The error to fill, or NULL where nobody will read it. */
static Error *if_listing(const Review *review, Error *error) {
  error->message[0] = '\0';
  error->choice_count = 0;
  return review_is_listing(review) ? error : NULL;
}

static void offer_declared(const Review *review, const Map *names, Text wanted, Error *error) {
  if (!error) return;
  Nearest nearest = {.wanted = game_chars(review->game, wanted)};
  each_entry (entry, names) nearest_offer(&nearest, game_chars(review->game, entry->value));
  nearest_explain(&nearest, error);
}

static bool review_declared(Review *review, Site site, const Reference *reference) {
  if (review_is_declared(review, reference->kind, reference->name)) return true;
  Error error, *filled = if_listing(review, &error);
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
  offer_declared(review, &review->declared[reference->kind], reference->name, filled);
  return miss(review, (Problem){SEVERITY_WARNING, code, .site = site}, reference, &error);
}

/* To be on a team is not enough for it to have a turn. */
static void review_membership(Review *review, Part *part, const Field *property) {
  const World *world = review->game->world;
  Reference team = {NAMES_TEAM, false, entity_team(world, part->entity), part, .field = property};
  if (!review->lineups.count || map_get(&review->lineups, text_folded(world->texts, team.name)))
    return;
  Error error, *filled = if_listing(review, &error);
  error_fill(filled, ERROR_NOT_FOUND,
             "It is on the team \"%.100s\", which no TurnOrder lists, so it never has a turn.",
             world_chars(world, team.name));
  offer_declared(review, &review->lineups, team.name, filled);
  miss(review,
       (Problem){SEVERITY_WARNING, "team_not_found",
                 .site = review_site_of(review, part, property->key)},
       &team, &error);
}

static bool review_asset(Review *review, Site site, const Reference *reference, AssetKind kind,
                         const char *code) {
  const Content *content = review->game->content;
  const char *name = game_chars(review->game, reference->name);
  if (content_find(content, kind, name, NULL)) return true;
  Error error;
  content_find(content, kind, name, if_listing(review, &error));
  return miss(review, (Problem){SEVERITY_ERROR, code, .site = site}, reference, &error);
}

static bool review_script(Review *review, Site site, const Reference *reference) {
  Game *game = review->game;
  Text key = text_format(game->texts, "script %u", reference->name);
  if (map_get(&review->answers, key) || script_is_null(game->texts, reference->name)) return true;
  Error error;
  if (!script_find(game->world, game->content, reference->name, if_listing(review, &error)))
    return miss(review, (Problem){SEVERITY_ERROR, "script_not_found", .site = site}, reference,
                &error);
  map_set(&review->answers, key, 1);
  return true;
}

static bool review_input(Review *review, Site site, const Reference *reference) {
  Game *game = review->game;
  Error error;
  return input_find(game->texts, game->content, game_chars(game, reference->name),
                    if_listing(review, &error)) ||
         miss(review, (Problem){SEVERITY_ERROR, "input_not_found", .site = site}, reference,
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
    lookup_entity(world, name, if_listing(review, &error));
    return miss(review, (Problem){SEVERITY_ERROR, "entity_not_found", .site = site}, reference,
                &error);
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

/* What the property that a field is `of` holds; 0 where it is of none. */
static Text owner_text(const World *world, const Reference *reference, const Field **owner) {
  const char *key = reference->part ? reference->field->of : NULL;
  *owner = key ? fields_find(part_type(world, reference->part)->properties, key) : NULL;
  return *owner ? part_get(world, reference->part, *owner).text : 0;
}

static bool review_entity_of_scene(Review *review, Site site, const Reference *reference,
                                   Text scene) {
  Game *other = review_preview(review, game_chars(review->game, scene));
  const char *name = game_chars(review->game, reference->name);
  if (!other || lookup_nearest(other->world, WORLD_ROOT, text_of(other->texts, name)).slot)
    return true;
  Error error;
  lookup_entity(other->world, name, if_listing(review, &error));
  return miss(review, (Problem){SEVERITY_ERROR, "entity_not_found", .site = site}, reference,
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
  const Field *owner;
  switch (reference->kind) {
  case NAMES_ENTITY_OR_TEAM:
    return review_is_declared(review, NAMES_TEAM, reference->name) ||
           review_entity(review, site, reference, from);
  case NAMES_ENTITY: {
    Text scene = owner_text(review->game->world, reference, &owner);
    return scene ? review_entity_of_scene(review, site, reference, scene)
                 : review_entity(review, site, reference, from);
  }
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
  case NAMES_SOUND: return review_asset(review, site, reference, ASSET_MEDIA, "asset_not_found");
  default: return true; /* a flag may come from game_start, and `check` hooks see to rows */
  }
}

/* Actions and outputs. */

bool review_action(Review *review, Site site, const Reference *action, Value with,
                   const Entity *targets, size_t count) {
  const World *world = review->game->world;
  const char *name = world_chars(world, action->name);
  size_t able = 0;
  while (able < count && !action_find(world, targets[able], name)) able++;
  Error error;
  if (action_check(world, targets[able < count ? able : 0], name, with, if_listing(review, &error)))
    return true;
  if (able == count)
    return miss(review, (Problem){SEVERITY_ERROR, "action_not_found", .site = site}, action,
                &error);
  site.property = "with";
  review_report(review, (Problem){SEVERITY_ERROR, "bad_action_value", .site = site}, "%s",
                error.message);
  return false;
}

/* Of all that a name means, one that has the action; else the first. */
static Entity best_target(Review *review, Text name, Entity from, Text action) {
  const World *world = review->game->world;
  Entity first = lookup_nearest(world, from, name);
  if (!first.slot || action_find(world, first, world_chars(world, action))) return first;
  Text key = review_key(review, "able", name, from, first, action);
  if (!map_get(&review->answers, key)) {
    Entities equals = {0};
    lookup_all_nearest(world, from, name, &equals);
    array_each (entity, &equals)
      if (action_find(world, *entity, world_chars(world, action))) first = *entity;
    map_set(&review->answers, key, first.slot);
    array_free(&equals);
  }
  return entity_in_slot(world, map_get(&review->answers, key));
}

static Value value_for(const World *world, const Reference *action) {
  array_each (property, &part_type(world, action->part)->properties)
    if (property->of && strcmp(property->of, action->field->key) == 0)
      return part_get(world, action->part, property);
  return NO_VALUE;
}

/* Where the game picks the targets, it can only be asked whether anything has such an action. */
static void review_any_action(Review *review, Site site, const Reference *action) {
  const Registry *registry = review->game->engine->registry;
  const char *name = game_chars(review->game, action->name), *dot = strrchr(name, '.');
  Nearest nearest = {.wanted = dot ? dot + 1 : name};
  for (size_t i = 0; i <= registry->type_count; i++)
    array_each (other, i < registry->type_count ? &registry->types[i]->actions
                                                : &actions_of_every_entity) {
      if (spelling_same(other->name, nearest.wanted)) return;
      nearest_offer(&nearest, other->name);
    }
  array_each (asset, &review->assets) {
    Actions own = {0};
    if ((*asset)->kind == ASSET_LUA)
      registry->language->load(review->game, (*asset)->name, &own, NULL);
    array_each (other, &own) {
      if (spelling_same(other->name, nearest.wanted)) return;
      nearest_offer(&nearest, other->name);
    }
  }
  Error error;
  error_fill(&error, ERROR_NOT_FOUND, "No component has an action \"%.100s\".", name);
  nearest_explain(&nearest, &error);
  miss(review, (Problem){SEVERITY_ERROR, "action_not_found", .site = site}, action, &error);
}

static void review_part_action(Review *review, Site site, const Reference *action) {
  const World *world = review->game->world;
  const Field *owner;
  TextSpan names =
      text_items(world->texts, names_make(world->texts, owner_text(world, action, &owner)).items);
  if (!owner) {
    review_any_action(review, site, action);
    return;
  }
  Entity *targets = arena_new(&review->game->scratch, Entity, names.count + 1);
  targets[0] = site.entity;
  for (size_t i = 0; i < names.count; i++) {
    targets[i] = best_target(review, names.items[i], site.entity, action->name);
    if (!targets[i].slot) return; /* reported already, or yet to be made */
  }
  review_action(review, site, action, value_for(world, action), targets, MAX(names.count, 1));
}

static void review_output(Review *review, Site site, const Reference *output) {
  const World *world = review->game->world;
  const char *name = world_chars(world, output->name);
  const Field *owner;
  Text source = owner_text(world, output, &owner);
  Entity first = source ? lookup_nearest(world, site.entity, source) : site.entity;
  Nearest nearest = {.wanted = name};
  if (!first.slot) return;
  for (Entity at = first; at.slot; at = source ? NO_ENTITY : entity_parent(world, at)) {
    if (output_find(world, at, name, &(Output){0})) return;
    each_part (part, world, at)
      array_each (other, &part_type(world, part)->outputs) nearest_offer(&nearest, other->key);
  }
  Error error;
  error_fill(&error, ERROR_NOT_FOUND, "\"%.100s\" has no output \"%.100s\"%s.",
             entity_name(world, first), name, source ? "" : ", nor has anything that it is inside");
  nearest_explain(&nearest, &error);
  miss(review, (Problem){SEVERITY_ERROR, "output_not_found", .site = site}, output, &error);
}

/* Components. */

typedef struct {
  Review *review;
  bool is_sound;
} InPart;

static bool is_driven_by_actions(const Review *review, const Part *part) {
  const World *world = review->game->world;
  array_each (action, &part_type(world, part)->actions)
    if (review_is_declared(review, NAMES_ACTION, text_of(world->texts, action->name))) return true;
  return false;
}

/* A default that nobody chose is no mistake where it merely goes unused. */
static bool is_harmless_default(const Review *review, const Reference *reference) {
  const World *world = review->game->world;
  if (!value_equal(part_get(world, reference->part, reference->field),
                   part_default(world, reference->part, reference->field)))
    return false;
  if (reference->kind == NAMES_MESSAGE) return is_driven_by_actions(review, reference->part);
  return reference->kind == NAMES_TEAM || reference->name == TEXT_PLAYER;
}

static Text review_reference(void *context, const Reference *reference) {
  InPart *in = context;
  Review *review = in->review;
  Site site = review_site_of(review, reference->part, reference->field->key);
  if (reference->declares || !review_applies(site.world, site.part, reference->field) ||
      is_harmless_default(review, reference))
    return reference->name;
  if (reference->kind == NAMES_ACTION)
    review_part_action(review, site, reference);
  else if (reference->kind == NAMES_OUTPUT)
    review_output(review, site, reference);
  else if (!review_name(review, site, reference, site.entity) && reference->kind >= NAMES_SCENE)
    in->is_sound = false;
  return reference->name;
}

void review_part(Review *review, Part *part) {
  Game *game = review->game;
  const ComponentType *type = part_type(game->world, part);
  InPart in = {review, .is_sound = true};
  arena_reset(&game->scratch);
  references_in_part(game->world, part, (Visitor){review_reference, &in});
  array_each (property, &type->properties)
    if (property->is_team && !property->declares) review_membership(review, part, property);

  if (!in.is_sound || !type->hooks.check) return;
  Error error;
  Check check = game_check(game, &error);
  if (!type->hooks.check(game, part, &check))
    review_report(review,
                  (Problem){SEVERITY_ERROR, "bad_value",
                            .site = review_site_of(review, part, check.property)},
                  "%s", error.message);
}
