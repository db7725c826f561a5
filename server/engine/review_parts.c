/* Whether a component's actions, outputs and other names are sound. */
#include "base/spelling.h"
#include "engine/language.h"
#include "engine/reading.h"
#include "engine/review.h"

/* Actions and outputs. */

/* A Lua script's actions are known only in a game. */
static bool has_unknown_actions(const World *world, Entity entity) {
  each_part (part, world, entity)
    if (!world->game && part_type(world, part)->hooks.own_actions) return true;
  return false;
}

static bool may_do(const World *world, Entity entity, const char *action) {
  return action_find(world, entity, action) || has_unknown_actions(world, entity);
}

bool review_action(Review *review, Site site, const Reference *action, Value with,
                   const Entity *targets, size_t count) {
  const World *world = review->world;
  const char *name = world_chars(world, action->name);
  size_t able = 0;
  while (able < count && !may_do(world, targets[able], name)) able++;
  if (able < count && has_unknown_actions(world, targets[able])) return true;
  Error error;
  if (action_check(world, targets[able < count ? able : 0], name, with,
                   review_if_listing(review, &error)))
    return true;
  if (able == count)
    return review_miss(review, (Problem){SEVERITY_ERROR, "action_not_found", .site = site}, action,
                       &error);
  site.property = "with";
  review_report(review, (Problem){SEVERITY_ERROR, "bad_action_value", .site = site}, "%s",
                error.message);
  return false;
}

/* Of all that a name means, one that has the action; else the first. */
static Entity best_target(Review *review, Text name, Entity from, Text action) {
  const World *world = review->world;
  Entity first = lookup_nearest(world, from, name);
  if (!first.slot || may_do(world, first, world_chars(world, action))) return first;
  Text key = review_key(review, "able", name, from, first, action);
  if (!map_get(&review->answers, key)) {
    Entities equals = {0};
    lookup_all_nearest(world, from, name, &equals);
    array_each (entity, &equals)
      if (may_do(world, *entity, world_chars(world, action))) first = *entity;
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
  const Registry *registry = review->world->engine->registry;
  const char *name = world_chars(review->world, action->name), *dot = strrchr(name, '.');
  Nearest nearest = {.wanted = dot ? dot + 1 : name};
  for (size_t i = 0; i <= registry->type_count; i++)
    array_each (other, i < registry->type_count ? &registry->types[i]->actions
                                                : &actions_of_every_entity) {
      if (spelling_same(other->name, nearest.wanted)) return;
      nearest_offer(&nearest, other->name);
    }
  array_each (asset, &review_files(review)->assets) {
    if ((*asset)->kind != ASSET_LUA) continue;
    if (!review->game) return;
    Actions own = {0};
    registry->language->load(review->game, (*asset)->name, &own, NULL);
    array_each (other, &own) {
      if (spelling_same(other->name, nearest.wanted)) return;
      nearest_offer(&nearest, other->name);
    }
  }
  Error error;
  error_fill(&error, ERROR_NOT_FOUND, "No component has an action \"%.100s\".", name);
  nearest_explain(&nearest, &error);
  review_miss(review, (Problem){SEVERITY_ERROR, "action_not_found", .site = site}, action, &error);
}

static void review_part_action(Review *review, Site site, const Reference *action) {
  const World *world = review->world;
  const Field *owner;
  TextSpan names =
      text_items(world->texts, names_make(world->texts, review_owner(world, action, &owner)).items);
  if (!owner) {
    review_any_action(review, site, action);
    return;
  }
  Entities targets = {0};
  bool are_there = true; /* one that is not is reported already, or yet to be made */
  array_each (name, &names) {
    array_push(&targets, best_target(review, *name, site.entity, action->name));
    are_there = are_there && array_last(&targets).slot;
  }
  if (!names.count) array_push(&targets, site.entity);
  if (are_there)
    review_action(review, site, action, value_for(world, action), targets.items, targets.count);
  array_free(&targets);
}

static void review_output(Review *review, Site site, const Reference *output) {
  const World *world = review->world;
  const char *name = world_chars(world, output->name);
  const Field *owner;
  Text source = review_owner(world, output, &owner);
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
  review_miss(review, (Problem){SEVERITY_ERROR, "output_not_found", .site = site}, output, &error);
}

static void review_driven(Review *review, Site site, const Reference *input) {
  Part *part;
  const Field *field;
  Error error;
  if (!has_unknown_actions(review->world, site.entity) &&
      !reading_find_driven(review->world, site.entity, world_chars(review->world, input->name),
                           &part, &field, &error))
    review_miss(review, (Problem){SEVERITY_ERROR, "action_not_found", .site = site}, input, &error);
}

/* Components. */

/* To be on a team is not enough for it to have a turn. */
static void review_membership(Review *review, Part *part, const Field *property) {
  Reference team = {NAMES_TEAM, false, entity_team(review->world, part->entity), part,
                    .field = property};
  Error error;
  if (review_has_turn(review, team.name, review_if_listing(review, &error))) return;
  review_miss(review,
              (Problem){SEVERITY_WARNING, "team_not_found",
                        .site = review_site_of(review, part, property->key)},
              &team, &error);
}

typedef struct {
  Review *review;
  bool is_sound;
} InPart;

static bool is_driven_by_actions(Review *review, const Part *part) {
  const World *world = review->world;
  array_each (action, &part_type(world, part)->actions)
    if (review_is_declared(review, NAMES_ACTION, text_of(world->texts, action->name), NULL))
      return true;
  return false;
}

/* A default that nobody chose is no mistake where it merely goes unused. */
static bool is_harmless_default(Review *review, const Reference *reference) {
  const World *world = review->world;
  if (!value_equal(part_get(world, reference->part, reference->field),
                   part_default(world, reference->part, reference->field)))
    return false;
  if (reference->kind == NAMES_MESSAGE) return is_driven_by_actions(review, reference->part);
  return reference->kind == NAMES_TEAM || reference->kind == NAMES_COLUMN ||
         reference->name == TEXT_PLAYER;
}

bool review_reference(Review *review, const Reference *reference) {
  if (!reference->part) return review_name(review, (Site){0}, reference, WORLD_ROOT);
  Site site = review_site_of(review, reference->part, reference->field->key);
  if (reference->declares || !reference_applies(site.world, reference) ||
      is_harmless_default(review, reference))
    return true;
  if (reference->field->is_team)
    review_membership(review, reference->part, reference->field);
  else if (reference->kind == NAMES_ACTION)
    review_part_action(review, site, reference);
  else if (reference->kind == NAMES_ACTION_OR_PROPERTY)
    review_driven(review, site, reference);
  else if (reference->kind == NAMES_OUTPUT)
    review_output(review, site, reference);
  else
    return review_name(review, site, reference, site.entity) ||
           !(review_is_of_project(reference->kind) || reference->kind == NAMES_ROW ||
             reference->kind == NAMES_COLUMN);
  return true;
}

/* A team that is left empty is inherited, so `review_part` sees to every membership. */
static Text review_in_part(void *context, const Reference *reference) {
  InPart *in = context;
  if (!reference->field->is_team && !review_reference(in->review, reference)) in->is_sound = false;
  return reference->name;
}

typedef struct {
  Check check;
  Review *review;
  const Part *part;
} PartCheck;

static void report_warning(Check *check, const char *code, const char *property,
                           const char *sentence) {
  const PartCheck *of = CONTAINER_OF(check, PartCheck, check);
  Site site = review_site_of(of->review, of->part, property);
  review_report(of->review, (Problem){SEVERITY_WARNING, code, .site = site}, "%s", sentence);
}

void review_part(Review *review, Part *part) {
  Game *game = review->game;
  const ComponentType *type = part_type(game->world, part);
  InPart in = {review, .is_sound = true};
  arena_reset(game->scratch);
  references_in_part(game->world, part, (Visitor){review_in_part, &in});
  array_each (property, &type->properties)
    if (property->is_team && !property->declares) review_membership(review, part, property);

  if (!in.is_sound || !type->hooks.check) return;
  Error error;
  PartCheck of = {game_check(game, &error), review, part};
  if (!review->findings->is_in_a_hurry) of.check.warn = report_warning;
  if (!type->hooks.check(game, part, &of.check))
    review_report(review,
                  (Problem){SEVERITY_ERROR, "bad_value",
                            .site = review_site_of(review, part, of.check.property)},
                  "%s", error.message);
}
