/* Wire: carries an output to an action or a property of its own entity. */
#include "generated/wire.h"

#include <assert.h>

#include "engine/query/reading.h"

static void warn_once(Game *game, Entity self, Wire *wire, const char *why) {
  if (!wire->has_warned)
    game_warn(game, self, "loose_wire", "The Wire on \"%.100s\" is loose: %s",
              entity_name(game->world, self), why);
  wire->has_warned = true;
}

static void bind_input(Game *game, Entity self, Wire *wire) {
  World *world = game->world;
  wire->bound_at = (int32_t)world->state.tree_version;
  Error error;
  Component *component;
  const Field *field;
  if (!reading_find_driven(world, self, game_chars(game, wire->input), &component, &field,
                           &error)) {
    wire->drives = WIRE_DRIVES_NOTHING;
    if (wire->input) warn_once(game, self, wire, error.message);
  } else if (!field) {
    wire->drives = WIRE_DRIVES_ACTION;
  } else if (component) {
    wire->drives = WIRE_DRIVES_PROPERTY;
    wire->driven_component = (int32_t)component->id;
    wire->driven_field = (int32_t)(field - component_type(world, component)->properties.items);
  } else {
    wire->drives = WIRE_DRIVES_ENTITY_KEY;
    wire->driven_field = (int32_t)(field - entity_fields);
  }
}

static double read_signal(Game *game, Entity self, Wire *wire) {
  Output output;
  double signal = 0;
  if (output_follow(game, self, &wire->from, wire->output, &wire->source, &output)) {
    wire->was_joined = true;
    value_as_number(output_read(game->world, output), &signal);
  } else if (!wire->was_joined) {
    warn_once(game, self, wire, "its `from` and `output` find no output.");
  }
  return signal;
}

/* The nearest that the field can hold. */
static Value fit_signal(const Field *field, double signal) {
  if (field->kind == KIND_BOOLEAN) return value_boolean(signal != 0);
  if (field->has_min) signal = MAX(signal, field->min);
  if (field->has_max) signal = MIN(signal, field->max);
  return value_number(field->kind == KIND_INTEGER ? clamp_to_int(round(signal)) : signal);
}

static void drive_field(Game *game, Entity self, const Wire *wire) {
  World *world = game->world;
  if (wire->drives == WIRE_DRIVES_ENTITY_KEY) {
    EntityKey key = (EntityKey)wire->driven_field;
    Value value = fit_signal(&entity_fields[key], wire->signal);
    if (!value_equal(entity_get(world, self, key), value)) entity_set(world, self, key, value);
    return;
  }
  Component *component = component_at(world, (ComponentId)wire->driven_component);
  assert(component);
  const Field *property = &component_type(world, component)->properties.items[wire->driven_field];
  Value value = fit_signal(property, wire->signal);
  if (!value_equal(component_get(world, component, property), value))
    component_set(world, component, property, value);
}

void wire_update(Game *game, Entity self, Wire *wire) {
  bool was_on = wire->signal != 0;
  wire->signal = read_signal(game, self, wire);
  if (!USES_CACHES || wire->bound_at != (int32_t)game->world->state.tree_version)
    bind_input(game, self, wire);
  game_note(game, "it carries %s's %s, which is %g", game_chars(game, wire->from.name),
            game_chars(game, wire->output), wire->signal);
  if (wire->drives == WIRE_DRIVES_ACTION) {
    if (!was_on && wire->signal != 0) game_do(game, self, wire->input, value_text(wire->with));
  } else if (wire->drives != WIRE_DRIVES_NOTHING) {
    drive_field(game, self, wire);
  }
}

void wire_changed(Game *game, Entity self, Wire *wire, int property) {
  wire->source = (OutputLink){0};
  wire->bound_at = 0;
  wire->has_warned = wire->was_joined = false;
}
