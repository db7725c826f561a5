/* Whether a component's actions, outputs and other names are valid. */
#include <assert.h>

#include "base/spelling.h"
#include "engine/check/checker.h"
#include "engine/query/reading.h"
#include "engine/reflect/language.h"

/* Actions and outputs. */

/* A Lua script's actions are known only in a game. */
static bool has_unknown_actions(const World *world, Entity entity) {
  each_component (component, world, entity)
    if (!world->game && component_type(world, component)->hooks.own_actions) return true;
  return false;
}

static bool may_do(const World *world, Entity entity, const char *action) {
  return action_find(world, entity, action) || has_unknown_actions(world, entity);
}

bool checker_action(Checker *checker, ProblemSite site, const Reference *action, Value with,
                    const Entity *targets, size_t count) {
  assert(targets && count > 0);
  const World *world = checker->world;
  const char *name = world_chars(world, action->name);
  size_t able = 0;
  while (able < count && !may_do(world, targets[able], name)) able++;
  if (able < count && has_unknown_actions(world, targets[able])) return true;
  Error error;
  if (action_check(world, targets[able < count ? able : 0], name, with,
                   checker_error_if_listing(checker, &error)))
    return true;
  if (able == count)
    return checker_report_missing(
        checker, (Problem){SEVERITY_ERROR, "action_not_found", .site = site}, action, &error);
  site.property = "with";
  checker_report(checker, (Problem){SEVERITY_ERROR, "bad_action_value", .site = site}, "%s",
                 error.message);
  return false;
}

/* Of all that a name means, one that has the action; else the first. */
static Entity best_target(Checker *checker, Text name, Entity from, Text action) {
  const World *world = checker->world;
  Entity first = lookup_nearest(world, from, name);
  if (!first.slot || may_do(world, first, world_chars(world, action))) return first;
  Text key = checker_cache_key(checker, "able", name, from, first, action);
  if (!map_get(&checker->answers, key)) {
    Entities nearest = {0};
    lookup_all_nearest(world, from, name, &nearest);
    array_each (entity, &nearest)
      if (may_do(world, *entity, world_chars(world, action))) first = *entity;
    map_set(&checker->answers, key, first.slot);
    array_free(&nearest);
  }
  return entity_in_slot(world, map_get(&checker->answers, key));
}

static Value value_for(const World *world, const Reference *action) {
  array_each (property, &component_type(world, action->component)->properties)
    if (property->of && strcmp(property->of, action->field->key) == 0)
      return component_get(world, action->component, property);
  return NO_VALUE;
}

/* Whether one of the actions is the wanted one. The others become suggestions. */
static bool offer_actions(Nearest *nearest, Actions actions) {
  array_each (action, &actions) {
    if (spelling_same(action->name, nearest->wanted)) return true;
    nearest_offer(nearest, action->name);
  }
  return false;
}

/* Where the game picks the targets, checks only that something has such an action. */
static void check_any_action(Checker *checker, ProblemSite site, const Reference *action) {
  const Registry *registry = checker->world->engine->registry;
  const char *name = world_chars(checker->world, action->name), *dot = strrchr(name, '.');
  Nearest nearest = {.wanted = dot ? dot + 1 : name};
  for (size_t i = 0; i < registry->type_count; i++)
    if (offer_actions(&nearest, registry->types[i]->actions)) return;
  if (offer_actions(&nearest, actions_of_every_entity)) return;
  array_each (asset, &checker_files(checker)->assets) {
    if ((*asset)->kind != ASSET_LUA) continue;
    if (!checker->game) return;
    Actions own = {0};
    registry->language->load(checker->game, (*asset)->name, &own, NULL);
    if (offer_actions(&nearest, own)) return;
  }
  Error error;
  error_fill(&error, ERROR_NOT_FOUND, "No component has an action \"%.100s\".", name);
  nearest_explain(&nearest, &error);
  checker_report_missing(checker, (Problem){SEVERITY_ERROR, "action_not_found", .site = site},
                         action, &error);
}

static void check_component_action(Checker *checker, ProblemSite site, const Reference *action) {
  const World *world = checker->world;
  if (!action->field->of) {
    check_any_action(checker, site, action);
    return;
  }
  TextSpan names =
      text_items(world->texts, names_make(world->texts, reference_owner(world, action)).items);
  Entities targets = {0};
  bool are_there = true; /* a missing target is reported elsewhere, or is spawned later */
  array_each (name, &names) {
    array_push(&targets, best_target(checker, *name, site.entity, action->name));
    are_there = are_there && array_last(&targets).slot;
  }
  if (!names.count) array_push(&targets, site.entity);
  if (are_there)
    checker_action(checker, site, action, value_for(world, action), targets.items, targets.count);
  array_free(&targets);
}

static void check_output(Checker *checker, ProblemSite site, const Reference *output) {
  const World *world = checker->world;
  const char *name = world_chars(world, output->name);
  Text source = reference_owner(world, output);
  Entity first = source ? lookup_nearest(world, site.entity, source) : site.entity;
  Nearest nearest = {.wanted = name};
  if (!first.slot) return;
  for (Entity at = first; at.slot; at = source ? NO_ENTITY : entity_parent(world, at)) {
    Output found;
    if (output_find(world, at, name, &found)) {
      if (found.field->by == NAMES_KEY) checker_script_value(checker, site, &found);
      return;
    }
    each_component (component, world, at)
      array_each (other, &component_type(world, component)->outputs)
        nearest_offer(&nearest, other->key);
  }
  Error error;
  error_fill(&error, ERROR_NOT_FOUND, "\"%.100s\" has no output \"%.100s\"%s.",
             entity_name(world, first), name, source ? "" : ", nor has anything that it is inside");
  nearest_explain(&nearest, &error);
  checker_report_missing(checker, (Problem){SEVERITY_ERROR, "output_not_found", .site = site},
                         output, &error);
}

static void check_driven(Checker *checker, ProblemSite site, const Reference *input) {
  Component *component;
  const Field *field;
  Error error;
  if (!has_unknown_actions(checker->world, site.entity) &&
      !reading_find_driven(checker->world, site.entity, world_chars(checker->world, input->name),
                           &component, &field, &error))
    checker_report_missing(checker, (Problem){SEVERITY_ERROR, "action_not_found", .site = site},
                           input, &error);
}

/* Components. */

/* To be on a team is not enough for it to have a turn. */
static void check_membership(Checker *checker, Component *component, const Field *property) {
  Reference team = {NAMES_TEAM, false, entity_team(checker->world, component->entity), component,
                    .field = property};
  Error error;
  if (checker_has_turn(checker, team.name, checker_error_if_listing(checker, &error))) return;
  checker_report_missing(checker,
                         (Problem){SEVERITY_WARNING, "team_not_found",
                                   .site = checker_site_of(checker, component, property->key)},
                         &team, &error);
}

typedef struct {
  Checker *checker;
  bool is_valid;
} InComponent;

static bool is_driven_by_actions(Checker *checker, const Component *component) {
  const World *world = checker->world;
  array_each (action, &component_type(world, component)->actions)
    if (checker_is_declared(checker, NAMES_ACTION, text_of(world->texts, action->name), NULL))
      return true;
  return false;
}

/* A default that nobody chose is no problem where it merely goes unused. */
static bool is_harmless_default(Checker *checker, const Reference *reference) {
  const World *world = checker->world;
  if (!value_equal(component_get(world, reference->component, reference->field),
                   component_default(world, reference->component, reference->field)))
    return false;
  if (reference->kind == NAMES_MESSAGE) return is_driven_by_actions(checker, reference->component);
  return reference->kind == NAMES_TEAM || reference->kind == NAMES_COLUMN ||
         reference->name == TEXT_PLAYER;
}

bool checker_reference(Checker *checker, const Reference *reference) {
  if (!reference->component) return checker_name(checker, (ProblemSite){0}, reference, WORLD_ROOT);
  ProblemSite site = checker_site_of(checker, reference->component, reference->field->key);
  if (reference->declares || !reference_applies(site.world, reference) ||
      is_harmless_default(checker, reference))
    return true;
  if (reference->field->is_team)
    check_membership(checker, reference->component, reference->field);
  else if (reference->kind == NAMES_ACTION)
    check_component_action(checker, site, reference);
  else if (reference->kind == NAMES_ACTION_OR_PROPERTY)
    check_driven(checker, site, reference);
  else if (reference->kind == NAMES_OUTPUT)
    check_output(checker, site, reference);
  else
    return checker_name(checker, site, reference, site.entity) ||
           !(checker_is_global_kind(reference->kind) || reference->kind == NAMES_ROW ||
             reference->kind == NAMES_COLUMN);
  return true;
}

/* A team that is left empty is inherited, so `checker_component` sees to every membership. */
static Text check_in_component(void *context, const Reference *reference) {
  InComponent *in = context;
  if (!reference->field->is_team && !checker_reference(in->checker, reference))
    in->is_valid = false;
  return reference->name;
}

typedef struct {
  Check check;
  Checker *checker;
  const Component *component;
} ComponentCheck;

static void report_warning(Check *check, const char *code, const char *property,
                           const char *sentence) {
  const ComponentCheck *of = CONTAINER_OF(check, ComponentCheck, check);
  ProblemSite site = checker_site_of(of->checker, of->component, property);
  checker_report(of->checker, (Problem){SEVERITY_WARNING, code, .site = site}, "%s", sentence);
}

void checker_component(Checker *checker, Component *component) {
  assert(checker->game);
  Game *game = checker->game;
  const ComponentType *type = component_type(game->world, component);
  InComponent in = {checker, .is_valid = true};
  arena_reset(game->scratch);
  references_in_component(game->world, component, (Visitor){check_in_component, &in});
  array_each (property, &type->properties)
    if (property->is_team && !property->declares) check_membership(checker, component, property);

  if (!in.is_valid || !type->hooks.check) return;
  Error error;
  ComponentCheck of = {game_check(game, &error), checker, component};
  if (!checker->sink->skips_decoding) of.check.warn = report_warning;
  if (!type->hooks.check(game, component, &of.check))
    checker_report(checker,
                   (Problem){SEVERITY_ERROR, "bad_value",
                             .site = checker_site_of(checker, component, of.check.property)},
                   "%s", error.message);
}
