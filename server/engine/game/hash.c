/* The state hash. Everything goes in as 64-bit values, by reflection, so that neither the layout of
 * a struct nor the order of interning can show. */
#include <xxhash.h>

#include "engine/game/internal.h"
#include "engine/reflect/data_field.h"
#include "engine/reflect/field_storage.h"

typedef struct {
  uint64_t sum;
  const Texts *texts;
  const Heap *heap;
} Hasher;

static void add(Hasher *hasher, uint64_t bits) {
  hasher->sum = random_next(&(Random){hasher->sum ^ bits});
}

static void add_number(Hasher *hasher, double number) {
  number =
      isnan(number) ? HUGE_VAL : number + 0.0; /* the signs of NaN and 0 vary and mean nothing */
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  add(hasher, bits);
}

static void add_vector(Hasher *hasher, Vec2 vector) {
  add_number(hasher, vector.x);
  add_number(hasher, vector.y);
}

static void add_text(Hasher *hasher, Text text) { add(hasher, text_hash(hasher->texts, text)); }

static void add_value(Hasher *hasher, Value value) {
  add(hasher, value.kind);
  switch (value.kind) {
  case VALUE_NONE: break;
  case VALUE_BOOLEAN: add(hasher, value.boolean); break;
  case VALUE_NUMBER: add_number(hasher, value.number); break;
  case VALUE_VECTOR: add_vector(hasher, value.vector); break;
  case VALUE_COLOR: add(hasher, value.color); break;
  case VALUE_ENTITY: add(hasher, value.entity.id); break;
  case VALUE_LINES: {
    TextSpan lines = text_items(hasher->texts, value.text);
    add(hasher, lines.count);
    array_each (line, &lines) add_text(hasher, *line);
    break;
  }
  default: add_text(hasher, value.text);
  }
}

static void add_bytes(Hasher *hasher, const List *list) {
  add(hasher, list->count ? XXH3_64bits(list_bytes(hasher->heap, list), list->count) : 0);
}

static void add_fields(Hasher *hasher, Fields fields, const char *owner);

static void add_item(Hasher *hasher, const Field *field, const char *item) {
  switch (field->kind) {
  case KIND_CAUSE: break;
  case KIND_BYTE: add(hasher, *(const uint8_t *)item); break;
  case KIND_ENUM: add(hasher, *(const unsigned *)(const void *)item); break;
  case KIND_DATA: add(hasher, data_field_hash(hasher->heap, (const void *)item)); break;
  case KIND_RECORD: add_fields(hasher, field->record, item); break;
  default: add_value(hasher, storage_load(NULL, NULL, &(Field){.kind = field->kind}, item));
  }
}

static void add_fields(Hasher *hasher, Fields fields, const char *owner) {
  array_each (field, &fields) {
    const List *list = (const void *)(owner + field->offset);
    if (!field->is_list) {
      add_item(hasher, field, owner + field->offset);
    } else if (field->kind == KIND_BYTE) {
      add_bytes(hasher, list);
    } else {
      add(hasher, list->count);
      for (size_t i = 0; i < list->count; i++)
        add_item(hasher, field, list_items(hasher->heap, list, char) + i * field->item_size);
    }
  }
}

static void add_entity(Hasher *hasher, const World *world, Entity entity) {
  const Node *node = entity_node(world, entity);
  const Placement *placement = entity_placement(world, entity);
  add(hasher, (uint64_t)entity.id << 32 | node->child_count);
  add_text(hasher, node->name);
  add_vector(hasher, placement->position);
  if (placement->moved_at == world->state.frame) add_vector(hasher, placement->moved_from);
  add_number(hasher, node->rotation);
  add_vector(hasher, node->scale);
  add(hasher, (uint64_t)placement->facing << 2 | (uint64_t)node->active << 1 | node->visible);
}

/* In the order of its rows, which is the order of updates. */
static void add_pool(Hasher *hasher, const World *world, const ComponentType *type) {
  const Pool *pool = &world->pools[type->index];
  if (!pool->state.count) return;
  add(hasher, XXH3_64bits(type->name, strlen(type->name)));
  for (uint32_t row = 0; row < pool->rows.count; row++) {
    const Component *component = slab_at(&pool->rows, row, type->size);
    if (!component->entity.slot) continue;
    add(hasher, (uint64_t)component->entity.id << 1 | pool->meta.items[row].is_started);
    add_fields(hasher, type->properties, (const char *)component);
    add_fields(hasher, type->state, (const char *)component);
  }
}

static void add_opening(Hasher *hasher, const MinigameLaunch *opening) {
  add(hasher, (uint64_t)opening->by.id << 1 | opening->pauses_below);
  add_text(hasher, opening->won_message);
  add_text(hasher, opening->lost_message);
  add_number(hasher, opening->fade);
}

static void add_scene(Hasher *hasher, const World *world) {
  add_text(hasher, world->scene.name);
  add_text(hasher, world->scene.on_load);
  add_text(hasher, world->scene.on_tick);
  add(hasher, world->state.is_forgotten);
  add_opening(hasher, &world->opening);
  array_each (script, &world->scripts) {
    add_text(hasher, script->name);
    add_text(hasher, script->steps);
  }
  array_each (deferred, &world->deferred_actions) {
    add(hasher, (uint64_t)deferred->entity.id << 32 | deferred->action);
    add_value(hasher, deferred->with);
  }
}

static void add_world(Hasher *hasher, const World *world) {
  hasher->heap = &world->heap;
  add_scene(hasher, world);
  add(hasher, world->scene.next_id);
  each_inside (entity, world, WORLD_ROOT) add_entity(hasher, world, entity);
  each_type (index, world->state.pools) add_pool(hasher, world, engine_type(world->engine, index));
}

/* A sum, so that the order in which they were set does not count. */
static void add_store(Hasher *hasher, const Store *store) {
  uint64_t total = 0;
  array_each (entry, &store->entries) {
    if (entry->value.kind == VALUE_NONE) continue;
    Hasher own = {.texts = hasher->texts};
    add_text(&own, text_folded(hasher->texts, entry->name));
    add_value(&own, entry->value);
    total += own.sum;
  }
  add(hasher, total);
}

static void add_state(Hasher *hasher, const GameState *state) {
  add(hasher, (uint64_t)state->frame << 32 | (uint32_t)state->fps << 1 | state->player_control);
  add(hasher, state->random.state);
  add_value(hasher, value_lines(state->seats));
  if (state->bots) add_value(hasher, value_lines(state->bots));
  add_text(hasher, state->warp_state);
  add_vector(hasher, state->pointer);
  if (rect_has_area(state->button.area)) {
    add_vector(hasher, state->button.area.min);
    add_vector(hasher, state->button.area.max);
  }
  if (state->button.is_down) { /* the rest of it tells only of the frame that is over */
    add_vector(hasher, state->button.pressed_at);
    add(hasher, state->button.pressed_on);
  }
  add_vector(hasher, vec2(state->fade.from, state->fade.to));
  add_vector(hasher, vec2(state->fade.elapsed, state->fade.frames));
  add(hasher, state->fade.color);
  add_text(hasher, state->change.scene);
  add_text(hasher, state->change.arrival);
  add_number(hasher, state->change.fade);
  add_number(hasher, state->change.hops);
  add(hasher, (uint64_t)state->change.kind << 32 | state->change.level);
  add(hasher, (uint64_t)state->change.ending.result << 32 | (uint32_t)state->change.ending.score);
  add_opening(hasher, &state->change.opening);
}

uint64_t hash_of_item(const World *world, const Field *field, const void *item) {
  Hasher hasher = {.texts = world->texts, .heap = &world->heap};
  add_item(&hasher, field, item);
  return hasher.sum;
}

uint64_t hash_of_scene(const World *world) {
  Hasher hasher = {.texts = world->texts, .heap = &world->heap};
  add_scene(&hasher, world);
  return hasher.sum;
}

uint64_t hash_of_shared(const Game *game, const GameState *state) {
  Hasher hasher = {.texts = game->texts};
  add_state(&hasher, state);
  add_store(&hasher, &game->flags);
  add_store(&hasher, &game->variables);
  return hasher.sum;
}

uint64_t game_hash(const Game *game) {
  Hasher hasher = {hash_of_shared(game, &game->state), game->texts};
  array_each (input, &game->inputs) {
    if (input->until <= game->state.frame) continue;
    add_text(&hasher, input->action);
    add_text(&hasher, input->team);
    add(&hasher, (uint64_t)input->until);
  }
  add(&hasher, game->stack.count);
  array_each (world, &game->stack) add_world(&hasher, *world);
  array_each (world, &game->remembered) add_world(&hasher, *world);
  return hasher.sum;
}
