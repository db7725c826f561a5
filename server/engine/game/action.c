/* Actions and outputs by name: what lets any component drive or read any other. */
#include "base/spelling.h"
#include "engine/game/internal.h"

enum { ENTITY_DESTROY, ENTITY_HIDE, ENTITY_SHOW };

static const Action entity_actions[] = {
    [ENTITY_DESTROY] = {"Destroy", .description = "Removes it at the end of the frame."},
    [ENTITY_HIDE] = {"Hide", .description = "Stops drawing it. It still runs."},
    [ENTITY_SHOW] = {"Show", .description = "Draws it again."},
};

const Actions actions_of_every_entity = {entity_actions, COUNT_OF(entity_actions)};

/* "Health.Damage" taken apart. */
typedef struct {
  char type[64]; /* empty for any */
  const char *name;
  bool skips_new; /* it does not mean what has a `since` */
} Qualified;

static Qualified qualify(const char *name, size_t length) {
  Qualified qualified = {.name = name, .skips_new = true};
  const char *dot = memchr(name, '.', MIN(length, sizeof qualified.type));
  if (dot) {
    memcpy(qualified.type, name, (size_t)(dot - name));
    qualified.name = dot + 1;
  }
  return qualified;
}

static bool is_meant(const Qualified *qualified, const char *type) {
  return !*qualified->type || spelling_same(qualified->type, type);
}

static Actions own_actions(const World *world, Component *component) {
  const Hooks *hooks = &component_type(world, component)->hooks;
  return hooks->own_actions && world->game ? hooks->own_actions(world->game, component)
                                           : (Actions){0};
}

static const Action *action_of_component(const World *world, Component *component,
                                         const Qualified *wanted) {
  const ComponentType *type = component_type(world, component);
  if (!is_meant(wanted, type->name)) return NULL;
  Actions own = own_actions(world, component);
  array_each (action, &own)
    if (spelling_same(action->name, wanted->name)) return action;
  const Action *action = type_find_action(type, wanted->name);
  return action && wanted->skips_new && (type->since || action->since) ? NULL : action;
}

static const Action *action_of_entity(const Qualified *wanted) {
  array_each (action, &actions_of_every_entity)
    if (is_meant(wanted, "Entity") && spelling_same(action->name, wanted->name)) return action;
  return NULL;
}

static const Action *first_action(const World *world, Entity target, const Qualified *wanted) {
  each_component (component, world, target) {
    const Action *found = action_of_component(world, component, wanted);
    if (found) return found;
  }
  return action_of_entity(wanted);
}

const Action *action_find(const World *world, Entity target, const char *action) {
  Qualified wanted = qualify(action, strlen(action));
  const Action *old = first_action(world, target, &wanted);
  wanted.skips_new = false;
  return old ? old : first_action(world, target, &wanted);
}

/* An action that takes nothing ignores a value, since one Trigger may drive several kinds. */
static bool fit_value(Texts *texts, const Action *action, Value given, Value *with, Error *error) {
  const Field *takes = &action->takes;
  *with = NO_VALUE;
  if (takes->kind == KIND_NONE) return true;
  if (given.kind == VALUE_NONE || (given.kind == VALUE_TEXT && !given.text)) {
    if (!takes->default_json) {
      if (takes->kind == KIND_TEXT) *with = value_text(0);
      return true;
    }
    const char *json = takes->default_json;
    given = value_text(*json == '"' ? text_intern(texts, json + 1, strlen(json) - 2)
                                    : text_of(texts, json));
  }
  return field_convert(texts, takes, given, with, error) ||
         error_within(error, "%s's %s: ", action->name, takes->key);
}

bool action_check(const World *world, Entity target, const char *name, Value with, Error *error) {
  const Action *action = action_find(world, target, name);
  if (action) return fit_value(world->texts, action, with, &with, error);
  if (!error) return false;
  Nearest nearest = {.wanted = qualify(name, strlen(name)).name};
  each_component (component, world, target) {
    Actions own = own_actions(world, component);
    array_each (other, &own) nearest_offer(&nearest, other->name);
    array_each (other, &component_type(world, component)->actions)
      nearest_offer(&nearest, other->name);
  }
  array_each (other, &actions_of_every_entity) nearest_offer(&nearest, other->name);
  error_fill(error, ERROR_NOT_FOUND, "\"%.100s\" has no action \"%.100s\".",
             entity_name(world, target), name);
  return nearest_explain(&nearest, error);
}

static void report(Game *game, Entity target, const Action *action, Value with) {
  game->budget.steps += ACTION_COST;
  if (!game->observer) return;
  Text only_for = game->act && game->act->is_secret ? game->act->team : 0;
  game_emit(game, &(Event){EVENT_ACTION, text_of(game->texts, action->name), target, .data = with,
                           .team = only_for});
}

static void run(Game *game, Component *component, const Action *action, Value with, Cause cause) {
  TRACE_COMPONENT(game, TRACE_ACTION, component, .name = action->name, .value = with,
                  .cause = cause);
  component_wake(game->world, component);
  action->run(game, component, action, with);
  TRACE(game, .kind = TRACE_LEAVE);
}

void game_do_on_component(Game *game, Component *component, const Action *action, Value given) {
  Value with;
  Error error;
  if (!fit_value(game->texts, action, given, &with, &error)) {
    game_warn(game, component->entity, "bad_action_value", "%s", error.message);
    return;
  }
  if (action->is_deferred && game->world->deferred_actions.count >= MAX_WAITING) {
    game_warn(game, NO_ENTITY, "frame_budget",
              "2,000,000 actions wait for the next frame, so %s was dropped. Look for triggers "
              "that set each other off.",
              action->name);
    return;
  }
  report(game, component->entity, action, with);
  if (!action->is_deferred)
    run(game, component, action, with, (Cause){0});
  else if (!action->guard || action->guard(game, component, action, with))
    array_push(
        &game->world->deferred_actions,
        (DeferredAction){component->entity, component->id,
                         (uint32_t)(action - component_type(game->world, component)->actions.items),
                         with, game_cause(game)});
}

void game_do_action(Game *game, Component *component, int action, Value with) {
  game_do_on_component(game, component,
                       &component_type(game->world, component)->actions.items[action], with);
}

void actions_run_deferred(Game *game) {
  World *world = game->world;
  size_t due = world->deferred_actions.count;
  for (size_t i = 0; i < due; i++) {
    DeferredAction deferred = world->deferred_actions.items[i];
    Component *component = component_at(world, deferred.component);
    if (entity_equal(component->entity, deferred.entity) &&
        entity_is_active(world, deferred.entity))
      run(game, component, &component_type(world, component)->actions.items[deferred.action],
          deferred.with, deferred.cause);
  }
  world->deferred_actions.count -= due;
  memmove(world->deferred_actions.items, world->deferred_actions.items + due,
          world->deferred_actions.count * sizeof(DeferredAction));
  game_flush(game);
}

static void do_entity_action(Game *game, Entity target, const Action *action) {
  report(game, target, action, NO_VALUE);
  TRACE(game, .kind = TRACE_ACTION, .entity = target, .name = action->name);
  if (action == &entity_actions[ENTITY_DESTROY])
    game_destroy_entity(game, target);
  else
    entity_set(game->world, target, ENTITY_VISIBLE,
               value_boolean(action == &entity_actions[ENTITY_SHOW]));
  TRACE(game, .kind = TRACE_LEAVE);
}

static bool do_everywhere(Game *game, Entity target, Qualified wanted, Value with) {
  World *world = game->world;
  TypeSet done = {0};
  each_component (component, world, target) {
    const ComponentType *type = component_type(world, component);
    if (type->acts_once && type_set_has(done, type->index)) continue;
    const Action *action = action_of_component(world, component, &wanted);
    if (!action) continue;
    type_set_add(&done, type->index);
    game_do_on_component(game, component, action, with);
    game->act = NULL;
    if (game->is_vetoed) break;
  }
  if (!type_set_is_empty(done)) return true;
  const Action *own = action_of_entity(&wanted);
  if (own) do_entity_action(game, target, own);
  return own;
}

bool game_do(Game *game, Entity target, Text name, Value with) {
  if (!entity_is_active(game->world, target)) return false;
  Qualified wanted = qualify(game_chars(game, name), text_length(game->texts, name));
  if (do_everywhere(game, target, wanted, with)) return true;
  wanted.skips_new = false;
  return do_everywhere(game, target, wanted, with);
}

bool output_find(const World *world, Entity entity, const char *name, Output *output) {
  size_t length = strcspn(name, ":");
  Qualified wanted = qualify(name, length);
  char key[64] = "";
  memcpy(key, wanted.name, MIN((size_t)(name + length - wanted.name), sizeof key - 1));
  const char *argument = name[length] ? name + length + 1 + strspn(name + length + 1, " ") : "";
  bool is_found = false;
  each_component (component, world, entity) {
    const ComponentType *type = component_type(world, component);
    const Field *field = is_meant(&wanted, type->name) ? fields_find(type->outputs, key) : NULL;
    if (!field || (*argument && !field->by)) continue;
    bool is_new = type->since || field->since;
    if (!is_new || !is_found) *output = (Output){component, field, text_of(world->texts, argument)};
    if (!is_new) return true;
    is_found = true;
  }
  return is_found;
}

static bool find_first_output(const World *world, Entity entity, Output *output) {
  bool is_found = false;
  each_component (component, world, entity) {
    const ComponentType *type = component_type(world, component);
    const Field *first = type->outputs.items;
    bool is_new = type->outputs.count && (type->since || first->since);
    if (!type->outputs.count || (is_new && is_found)) continue;
    *output = (Output){component, first, 0};
    is_found = true;
    if (first->kind != KIND_ANY && !is_new) break; /* a script's may well be empty */
  }
  return is_found;
}

bool output_find_tracked(const World *world, Entity from, const Link *track, Text name,
                         Output *output) {
  if (track->name) {
    Entity entity = link_peek(world, from, track);
    if (!entity.slot) return false;
    return name ? output_find(world, entity, world_chars(world, name), output)
                : find_first_output(world, entity, output);
  }
  for (Entity above = from; name && above.slot; above = entity_parent(world, above))
    if (output_find(world, above, world_chars(world, name), output)) return true;
  return false;
}

bool output_follow(Game *game, Entity from, const Link *track, Text name, OutputLink *link,
                   Output *output) {
  const World *world = game->world;
  if (!USES_CACHES || link->tree_version != world->state.tree_version) {
    *link = (OutputLink){.tree_version = world->state.tree_version};
    if (!output_find_tracked(world, from, track, name, output)) return false;
    link->component = output->component->id;
    link->output =
        (uint32_t)(output->field - component_type(world, output->component)->outputs.items);
    link->argument = output->argument;
  }
  Component *component = component_at(world, link->component);
  if (component)
    *output = (Output){component, &component_type(world, component)->outputs.items[link->output],
                       link->argument};
  return component;
}

Value output_read(const World *world, Output output) {
  return component_read(world, output.component, output.field, output.argument);
}

Value output_out_of(const World *world, Output output) {
  if (!output.field->out_of) return NO_VALUE;
  Fields properties = component_type(world, output.component)->properties;
  return component_get(world, output.component, fields_find(properties, output.field->out_of));
}
