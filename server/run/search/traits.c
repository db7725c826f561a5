#include "run/search/traits.h"

#include "engine/game/component_api.h"

enum { MOST_FACTS = 256, DEPTH_OF_A_PIT = 8 };

typedef struct {
  const World *world;
  Entity steered;
  const Map *usual;
  Facts *facts;
  Traits traits;
} Sketch;

/* Small numbers, such as the parts of a direction, are told apart more finely. */
static uint64_t rough_number(double number) {
  return (uint32_t)clamp_to_int(
      floor(fabs(number) < 2 ? number * 16 : number + copysign(32, number)));
}

static uint64_t rough_value(const Texts *texts, Value value) {
  switch (value.kind) {
  case VALUE_NONE: return 0;
  case VALUE_BOOLEAN: return value.boolean;
  case VALUE_NUMBER: return rough_number(value.number);
  case VALUE_VECTOR: return rough_number(value.vector.x) << 32 | rough_number(value.vector.y);
  case VALUE_COLOR: return value.color;
  case VALUE_ENTITY: return value.entity.id;
  case VALUE_LINES: {
    uint64_t sum = 0;
    TextSpan lines = text_items(texts, value.text);
    array_each (line, &lines) sum = traits_mix(sum, text_hash(texts, *line));
    return sum;
  }
  default: return text_hash(texts, value.text);
  }
}

/* Copies that the game has made are told apart only by name, or each shot would be news. */
static uint64_t identity(const World *world, Entity entity) {
  return entity_was_spawned(world, entity)
             ? text_hash(world->texts, entity_node(world, entity)->name)
             : entity.id;
}

static void add_fact(Sketch *sketch, Entity entity, uint64_t what, uint64_t value, bool is_kept) {
  uint64_t fact = traits_mix(identity(sketch->world, entity) + (what << 32), value);
  if (entity_equal(entity, sketch->steered)) sketch->traits.pose += fact;
  bool is_usual = !is_kept && sketch->usual && map_get(sketch->usual, (uint32_t)fact | 1);
  if (is_usual || sketch->traits.fact_count == MOST_FACTS) return;
  array_push(sketch->facts, fact);
  sketch->traits.fact_count++;
}

static void add_entity(Sketch *sketch, Entity entity) {
  const Node *node = entity_node(sketch->world, entity);
  const Placement *placement = entity_placement(sketch->world, entity);
  uint64_t x = (uint32_t)clamp_to_int(floor(placement->position.x * 2 + 0.5));
  uint64_t y = (uint32_t)clamp_to_int(floor(placement->position.y * 2 + 0.5));
  add_fact(sketch, entity, 0, x << 32 | y, entity_equal(entity, sketch->steered));
  add_fact(sketch, entity, 1, entity_parent(sketch->world, entity).id, false);
  if (!entity_was_spawned(sketch->world, entity))
    sketch->traits.story += traits_mix(entity.id, (uint64_t)node->active << 1 | node->visible);
}

static void add_property(Sketch *sketch, const Component *component, const Field *property) {
  const World *world = sketch->world;
  Entity entity = component->entity;
  uint64_t what = (uint64_t)component_id_type(component->id) << 16 | property->offset;
  if (property->kind == KIND_DATA) {
    add_fact(sketch, entity, what, position_hash_data(world, component, property), false);
    return;
  }
  Value value = component_peek(world, component, property);
  double number;
  if (!property->shows_progress)
    add_fact(sketch, entity, what, rough_value(world->texts, value), false);
  else if (entity_equal(entity, sketch->steered) && value_as_number(value, &number))
    sketch->traits.own += number;
  else
    sketch->traits.story +=
        traits_mix(identity(world, entity) + (what << 32), rough_value(world->texts, value));
}

static uint64_t hash_store(const Texts *texts, const Store *store) {
  uint64_t sum = 0;
  array_each (entry, &store->entries)
    if (entry->value.kind)
      sum += traits_mix(text_hash(texts, entry->name), rough_value(texts, entry->value));
  return sum;
}

static bool is_below_everything(const Game *game, Entity steered) {
  const World *world = game->world;
  double rim = entity_world_position(world, steered).y - DEPTH_OF_A_PIT;
  bool has_any = false;
  each_inside (entity, world, WORLD_ROOT) {
    Rect bounds;
    if (entity_is_inside(world, entity, steered) || !game_bounds(game, entity, &bounds)) continue;
    if (bounds.max.y > rim) return false;
    has_any = true;
  }
  return has_any;
}

Traits traits_of(const Game *game, Reads reads, Entity steered, const Map *usual, Facts *facts) {
  const World *world = game->world;
  Sketch sketch = {world, steered, usual, facts, {.first_fact = (uint32_t)facts->count}};
  if (entity_exists(world, steered)) {
    add_entity(&sketch, steered);
    sketch.traits.has_fallen = is_below_everything(game, steered);
  }
  each_inside (entity, world, WORLD_ROOT)
    if (!entity_equal(entity, steered)) add_entity(&sketch, entity);
  each_type (index, world->state.pools) {
    const ComponentType *type = engine_type(game->engine, index);
    if (type->is_looks) continue;
    array_each (property, &type->properties) {
      if (!property->shows_progress && !position_has_field(reads, type, property)) continue;
      each_active (component, world, TYPES(index)) add_property(&sketch, component, property);
    }
  }
  sketch.traits.story += text_hash(game->texts, world->scene.name) +
                         hash_store(game->texts, &game->flags) +
                         hash_store(game->texts, &game->variables);
  return sketch.traits;
}

Map traits_list_usual(const Game *game, Reads reads) {
  Map usual = {0};
  Facts facts = {0};
  for (uint32_t count = MOST_FACTS; count == MOST_FACTS && usual.count < 64 * MOST_FACTS;) {
    facts.count = 0;
    count = traits_of(game, reads, NO_ENTITY, &usual, &facts).fact_count;
    array_each (fact, &facts) map_set(&usual, (uint32_t)*fact | 1, 1);
  }
  array_free(&facts);
  return usual;
}
