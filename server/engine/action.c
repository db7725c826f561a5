/* Actions and outputs by name: what lets any component drive or read any other. */
#include "base/spelling.h"
#include "engine/inner.h"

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
} Qualified;

static Qualified qualify(const char *name, size_t length) {
  Qualified qualified = {.name = name};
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

static Actions own_actions(const World *world, Part *part) {
  const Hooks *hooks = &part_type(world, part)->hooks;
  return hooks->own_actions && world->game ? hooks->own_actions(world->game, part) : (Actions){0};
}

static const Action *action_of_part(const World *world, Part *part, const Qualified *wanted) {
  const ComponentType *type = part_type(world, part);
  if (!is_meant(wanted, type->name)) return NULL;
  Actions own = own_actions(world, part);
  array_each (action, &own)
    if (spelling_same(action->name, wanted->name)) return action;
  return type_find_action(type, wanted->name);
}

static const Action *action_of_entity(const Qualified *wanted) {
  array_each (action, &actions_of_every_entity)
    if (is_meant(wanted, "Entity") && spelling_same(action->name, wanted->name)) return action;
  return NULL;
}

const Action *action_find(const World *world, Entity target, const char *action) {
  Qualified wanted = qualify(action, strlen(action));
  each_part (part, world, target) {
    const Action *found = action_of_part(world, part, &wanted);
    if (found) return found;
  }
  return action_of_entity(&wanted);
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
  each_part (part, world, target) {
    Actions own = own_actions(world, part);
    array_each (other, &own) nearest_offer(&nearest, other->name);
    array_each (other, &part_type(world, part)->actions) nearest_offer(&nearest, other->name);
  }
  array_each (other, &actions_of_every_entity) nearest_offer(&nearest, other->name);
  error_fill(error, ERROR_NOT_FOUND, "\"%.100s\" has no action \"%.100s\".",
             entity_name(world, target), name);
  return nearest_explain(&nearest, error);
}

static void report(Game *game, Entity target, const Action *action, Value with) {
  game->budget.steps += ACTION_COST;
  if (game->observer)
    game_emit(game,
              &(Event){EVENT_ACTION, text_of(game->texts, action->name), target, .data = with});
}

static void run(Game *game, Part *part, const Action *action, Value with, Cause cause) {
  TRACE_PART(game, TRACE_ACTION, part, .name = action->name, .value = with, .cause = cause);
  part_wake(game->world, part);
  if (action->run)
    action->run(game, part, with);
  else
    part_type(game->world, part)->hooks.perform(game, part, &(Deed){action, with});
  TRACE(game, .kind = TRACE_LEAVE);
}

void game_do_on_part(Game *game, Part *part, const Action *action, Value given) {
  Value with;
  Error error;
  if (!fit_value(game->texts, action, given, &with, &error)) {
    game_warn(game, part->entity, "bad_action_value", "%s", error.message);
    return;
  }
  if (action->is_deferred && game->world->promises.count >= MAX_WAITING) {
    game_warn(game, NO_ENTITY, "frame_budget",
              "2,000,000 actions wait for the next frame, so %s was dropped. Look for triggers "
              "that set each other off.",
              action->name);
    return;
  }
  report(game, part->entity, action, with);
  if (!action->is_deferred)
    run(game, part, action, with, (Cause){0});
  else if (!action->promise || action->promise(game, part, with))
    array_push(&game->world->promises,
               (Promise){part->entity, part->id,
                         (uint32_t)(action - part_type(game->world, part)->actions.items), with,
                         game_cause(game)});
}

void game_do_action(Game *game, Part *part, int action, Value with) {
  game_do_on_part(game, part, &part_type(game->world, part)->actions.items[action], with);
}

void actions_keep_promises(Game *game) {
  World *world = game->world;
  size_t due = world->promises.count;
  for (size_t i = 0; i < due; i++) {
    Promise promise = world->promises.items[i];
    Part *part = part_at(world, promise.part);
    if (entity_equal(part->entity, promise.entity) && entity_takes_part(world, promise.entity))
      run(game, part, &part_type(world, part)->actions.items[promise.action], promise.with,
          promise.cause);
  }
  world->promises.count -= due;
  memmove(world->promises.items, world->promises.items + due,
          world->promises.count * sizeof(Promise));
  game_settle(game);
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

bool game_do(Game *game, Entity target, Text name, Value with) {
  World *world = game->world;
  if (!entity_takes_part(world, target)) return false;
  Qualified wanted = qualify(game_chars(game, name), text_length(game->texts, name));
  TypeSet done = 0;
  each_part (part, world, target) {
    const ComponentType *type = part_type(world, part);
    if (type->acts_once && (done & type_bit(type->index))) continue;
    const Action *action = action_of_part(world, part, &wanted);
    if (!action) continue;
    done |= type_bit(type->index);
    game_do_on_part(game, part, action, with);
  }
  const Action *own = done ? NULL : action_of_entity(&wanted);
  if (own) do_entity_action(game, target, own);
  return done || own;
}

bool output_find(const World *world, Entity entity, const char *name, Output *output) {
  size_t length = strcspn(name, ":");
  Qualified wanted = qualify(name, length);
  char key[64] = "";
  memcpy(key, wanted.name, MIN((size_t)(name + length - wanted.name), sizeof key - 1));
  const char *argument = name[length] ? name + length + 1 + strspn(name + length + 1, " ") : "";
  each_part (part, world, entity) {
    const ComponentType *type = part_type(world, part);
    const Field *field = is_meant(&wanted, type->name) ? fields_find(type->outputs, key) : NULL;
    if (!field || (*argument && !field->by)) continue;
    *output = (Output){part, field, text_of(world->texts, argument)};
    return true;
  }
  return false;
}

static bool find_first_output(const World *world, Entity entity, Output *output) {
  bool is_found = false;
  each_part (part, world, entity) {
    Fields outputs = part_type(world, part)->outputs;
    if (!outputs.count) continue;
    *output = (Output){part, outputs.items, 0};
    is_found = true;
    if (outputs.items->kind != KIND_ANY) break; /* a script's may well be empty */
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
  if (!USES_CACHES || link->tree_version != world->tally.tree_version) {
    *link = (OutputLink){.tree_version = world->tally.tree_version};
    if (!output_find_tracked(world, from, track, name, output)) return false;
    link->part = output->part->id;
    link->output = (uint32_t)(output->field - part_type(world, output->part)->outputs.items);
    link->argument = output->argument;
  }
  Part *part = part_at(world, link->part);
  if (part)
    *output = (Output){part, &part_type(world, part)->outputs.items[link->output], link->argument};
  return part;
}

Value output_read(const World *world, Output output) {
  return part_read(world, output.part, output.field, output.argument);
}

Value output_out_of(const World *world, Output output) {
  if (!output.field->out_of) return NO_VALUE;
  Fields properties = part_type(world, output.part)->properties;
  return part_get(world, output.part, fields_find(properties, output.field->out_of));
}
