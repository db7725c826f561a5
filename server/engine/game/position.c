/* The position hash. A search takes one after every move, so each type's fields are first sorted
 * into runs of bytes that can be copied as they lie, and the few that need a closer look. */
#include "engine/game/position.h"

#include <xxhash.h>

#include "engine/game/internal.h"

typedef struct {
  uint32_t offset, size;
} Span;

typedef struct {
  const Field *field;
  const Field *gate; /* see `Field.matters_while` */
} Special;

typedef struct {
  bool is_made;
  Array(Span) spans;
  Array(Special) specials;
} Layout;

struct PositionHasher {
  const Engine *engine;
  Reads reads;
  Buffer bytes;
  const Game *game;
  const World *world;
  const PositionBlur *blur; /* of that World, or NULL */
  Layout layouts[];         /* by type */
};

PositionHasher *position_hasher_create(const Engine *engine, Reads reads) {
  PositionHasher *hasher =
      memory_zeroed(1, sizeof *hasher + engine->registry->type_count * sizeof(Layout));
  hasher->engine = engine;
  hasher->reads = reads;
  return hasher;
}

void position_hasher_destroy(PositionHasher *hasher) {
  if (!hasher) return;
  for (size_t i = 0; i < hasher->engine->registry->type_count; i++) {
    array_free(&hasher->layouts[i].spans);
    array_free(&hasher->layouts[i].specials);
  }
  buffer_free(&hasher->bytes);
  free(hasher);
}

/* Layouts */

bool position_has_field(Reads reads, const ComponentType *type, const Field *field) {
  if (field->matters == MATTERS_NEVER || field->kind == KIND_CAUSE) return false;
  return (!type->is_looks && field->matters != MATTERS_IF_READ) ||
         type_set_has(reads.types, type->index) || (reads.flags & READS_ALL_TYPES);
}

/* How many of an item's first bytes are its whole value; 0 where it is not that simple. */
static uint32_t plain_size(const Field *field) {
  switch (field->kind) {
  case KIND_LINK:
  case KIND_NAMES: return sizeof(Text);
  case KIND_BOOLEAN:
  case KIND_INTEGER:
  case KIND_NUMBER:
  case KIND_COLOR:
  case KIND_ENUM:
  case KIND_TEXT:
  case KIND_LINES:
  case KIND_POINTS:
  case KIND_ENTITY:
  case KIND_BYTE: return field->item_size;
  default: return 0;
  }
}

static const Field *gate_of(const Field *field, Fields beside, Fields live) {
  if (!field->matters_while) return NULL;
  const Field *gate = fields_find(beside, field->matters_while);
  if (!gate) gate = fields_find(live, field->matters_while);
  assert(gate);
  return gate;
}

static void lay_out(Layout *layout, Reads reads, const ComponentType *type, Fields fields) {
  array_each (field, &fields) {
    bool counts = position_has_field(reads, type, field);
    bool is_read = counts && field->matters == MATTERS_IF_READ;
    const Field *gate = is_read ? NULL : gate_of(field, fields, type->live);
    if (!counts && !gate) continue;
    bool is_setting = fields.items == type->properties.items && !field->group;
    uint32_t size = field->kind == KIND_VECTOR && is_setting ? sizeof(Vec2) : plain_size(field);
    if (size && !field->is_list && !gate && field->matters <= MATTERS_IF_READ)
      array_push(&layout->spans, (Span){field->offset, size});
    else
      array_push(&layout->specials, (Special){field, gate});
  }
}

static int compare_spans(const void *a, const void *b) {
  return (int)((const Span *)a)->offset - (int)((const Span *)b)->offset;
}

static const Layout *layout_of(PositionHasher *hasher, const ComponentType *type) {
  Layout *layout = &hasher->layouts[type->index];
  if (layout->is_made) return layout;
  layout->is_made = true;
  lay_out(layout, hasher->reads, type, type->properties);
  lay_out(layout, hasher->reads, type, type->state);
  if (!layout->spans.count) return layout;
  Span *spans = layout->spans.items, *last = spans;
  qsort(spans, layout->spans.count, sizeof *spans, compare_spans);
  for (Span *span = spans + 1; span < spans + layout->spans.count; span++) {
    if (span->offset == last->offset + last->size)
      last->size += span->size;
    else
      *++last = *span;
  }
  layout->spans.count = (size_t)(last - spans) + 1;
  return layout;
}

/* Fields */

static void add(PositionHasher *hasher, uint64_t bits) {
  buffer_add(&hasher->bytes, &bits, sizeof bits);
}

/* The sum is a double whose last bit is 2^-20, so the errors of adding up strides are lost. */
static Vec2 rounded(Vec2 vector) { return vec2(vector.x + 0x1.8p32, vector.y + 0x1.8p32); }

static void add_vector(PositionHasher *hasher, Vec2 vector) {
  vector = rounded(vector);
  buffer_add(&hasher->bytes, &vector, sizeof vector);
}

static bool is_zero(const char *bytes, size_t size) {
  while (size && !bytes[size - 1]) size--;
  return !size;
}

static bool is_open(const PositionHasher *hasher, const Field *gate, const char *owner) {
  if (!gate->get) return !is_zero(owner + gate->offset, gate->item_size);
  /* A getter looks at the World on top. */
  return hasher->world != hasher->game->world ||
         gate->get(hasher->game, (const void *)owner, 0).boolean;
}

static void add_field(PositionHasher *hasher, Special special, const char *owner);

static void add_item(PositionHasher *hasher, const Field *field, const char *item) {
  uint32_t size = plain_size(field);
  if (field->matters == MATTERS_UNTIL_PAST) {
    add(hasher, (uint64_t)MAX(
                    *(const int32_t *)(const void *)item - (int64_t)hasher->world->state.frame, 0));
  } else if (size) {
    buffer_add(&hasher->bytes, item, size);
  } else if (field->kind == KIND_VECTOR) {
    add_vector(hasher, *(const Vec2 *)(const void *)item);
  } else if (field->kind == KIND_RECORD) {
    array_each (part, &field->record)
      if (part->matters != MATTERS_NEVER && part->kind != KIND_CAUSE)
        add_field(hasher, (Special){part, gate_of(part, field->record, (Fields){0})}, item);
  } else {
    add(hasher, hash_of_item(hasher->world, field, item));
  }
}

static void add_unordered(PositionHasher *hasher, const Field *field, const List *list) {
  const char *items = list_bytes(&hasher->world->heap, list);
  size_t start = hasher->bytes.length;
  uint64_t sum = 0;
  for (size_t i = 0; i < list->count; i++, hasher->bytes.length = start) {
    add_item(hasher, field, items + i * field->item_size);
    size_t size = hasher->bytes.length - start;
    if (!is_zero(hasher->bytes.bytes + start, size))
      sum += XXH3_64bits(hasher->bytes.bytes + start, size);
  }
  add(hasher, sum);
}

static void add_field(PositionHasher *hasher, Special special, const char *owner) {
  const Field *field = special.field;
  const List *list = (const void *)(owner + field->offset);
  if (special.gate) {
    bool counts = is_open(hasher, special.gate, owner);
    buffer_add_char(&hasher->bytes, (char)counts);
    if (!counts) return;
  }
  if (!field->is_list) {
    add_item(hasher, field, owner + field->offset);
  } else if (field->matters == MATTERS_UNORDERED) {
    add_unordered(hasher, field, list);
  } else {
    const char *items = list_bytes(&hasher->world->heap, list);
    add(hasher, list->count);
    for (size_t i = 0; i < list->count; i++) add_item(hasher, field, items + i * field->item_size);
  }
}

/* Entities and components */

static bool is_wanderer(const PositionHasher *hasher, uint32_t id) {
  if (hasher->blur)
    array_each (wanderer, &hasher->blur->wanderers)
      if (wanderer->id == id) return true;
  return false;
}

static void add_component(PositionHasher *hasher, const Layout *layout, const Component *component,
                          bool is_started) {
  add(hasher, (uint64_t)component->entity.id << 1 | is_started);
  array_each (span, &layout->spans)
    buffer_add(&hasher->bytes, (const char *)component + span->offset, span->size);
  array_each (special, &layout->specials) {
    Matters matters = special->field->matters;
    if ((matters != MATTERS_UNLESS_WANDERING && matters != MATTERS_UNTIL_PAST) ||
        !is_wanderer(hasher, component->entity.id))
      add_field(hasher, *special, (const char *)component);
  }
}

static void add_pool(PositionHasher *hasher, const ComponentType *type) {
  const Pool *pool = &hasher->world->pools[type->index];
  const Layout *layout = layout_of(hasher, type);
  if (pool->state.count) add(hasher, (uint64_t)type->index << 32 | pool->state.count);
  if (type->is_looks && !layout->spans.count && !layout->specials.count) return;
  for (uint32_t row = 0; row < pool->rows.count; row++) {
    const Component *component = slab_at(&pool->rows, row, type->size);
    if (component->entity.slot)
      add_component(hasher, layout, component, pool->meta.items[row].is_started);
  }
  /* Rows are updated in order, so it matters which a new component will get. */
  if (!(hasher->reads.flags & READS_FREE_ROWS) || !pool->state.count) return;
  for (ComponentId id = pool->state.first_free; id; id = component_meta(hasher->world, id)->next)
    add(hasher, id);
}

/* It has no padding. */
typedef struct {
  uint32_t id, parent, next;
  Text name;
  Vec2 position;
  uint64_t bits;
} EntityPart;

static void add_entity(PositionHasher *hasher, const Node *node, const Placement *placement) {
  const Node *nodes = hasher->world->nodes.items;
  uint32_t reads = hasher->reads.flags;
  bool is_turned = node->rotation != 0 || node->scale.x != 1 || node->scale.y != 1;
  bool has_trail = (reads & READS_TRAILS) && placement->moved_at == hasher->world->state.frame;
  uint64_t facing = reads & READS_FACING ? placement->facing : 0;
  Vec2 position = placement->position;
  if (hasher->blur) {
    bool is_walker = node->id == hasher->blur->walker.id;
    if (is_walker) position = vec2(floor(position.x * 2 + 0.5), floor(position.y * 2 + 0.5));
    if (is_walker ? hasher->blur->omits_walker : is_wanderer(hasher, node->id)) {
      position = vec2(0, 0);
      facing = has_trail = 0;
    }
  }
  EntityPart part = {node->id,
                     nodes[node->parent].id,
                     nodes[node->next].id,
                     node->name,
                     rounded(position),
                     facing << 4 | (unsigned)(has_trail << 3 | is_turned << 2 | node->active << 1 |
                                              node->visible)};
  buffer_add(&hasher->bytes, &part, sizeof part);
  /* A walker's last stride differs with where it came from, and is as short as its blur. */
  if (has_trail && !(hasher->blur && node->id == hasher->blur->walker.id))
    add_vector(hasher, placement->moved_from);
  if (is_turned) {
    add_vector(hasher, node->scale);
    add_vector(hasher, vec2(node->rotation, 0));
  }
}

static void add_world(PositionHasher *hasher, const World *world, const PositionBlur *blur) {
  hasher->world = world;
  hasher->blur = blur;
  add(hasher, hash_of_scene(world));
  add(hasher, world->state.entities);
  for (uint32_t slot = WORLD_ROOT.slot + 1; slot < world->nodes.count; slot++)
    if (world->nodes.items[slot].is_alive)
      add_entity(hasher, &world->nodes.items[slot], &world->placements.items[slot]);
  each_type (index, world->state.pools) add_pool(hasher, engine_type(world->engine, index));
}

/* The game */

static void add_shared(PositionHasher *hasher, const Game *game) {
  GameState state = game->state;
  if (!(hasher->reads.flags & READS_CLOCK)) state.frame = 0;
  if (!(hasher->reads.flags & READS_POINTER)) {
    state.pointer = vec2(0, 0);
    state.button = (PointerButton){0};
  }
  if (state.fade.elapsed >= state.fade.frames) state.fade = (Fade){.to = state.fade.to};
  add(hasher, hash_of_shared(game, &state));
}

/* A search lets go of a direction or holds it anew as it likes, so only an edge can tell. */
static void add_inputs(PositionHasher *hasher, const Game *game) {
  uint64_t sum = 0;
  array_each (input, &game->inputs) {
    bool is_held = input->until == INT32_MAX;
    if (input->until <= game->state.frame ||
        (is_held && input_is_direction(input->action) && !(hasher->reads.flags & READS_PRESSES)))
      continue;
    uint32_t parts[] = {input->action, input->team,
                        is_held ? 0 : (uint32_t)(input->until - game->state.frame)};
    sum += XXH3_64bits(parts, sizeof parts);
  }
  add(hasher, sum);
}

PositionHash position_hash(PositionHasher *hasher, const Game *game, const PositionBlur *blur) {
  hasher->bytes.length = 0;
  hasher->game = game;
  add_shared(hasher, game);
  add_inputs(hasher, game);
  add(hasher, game->stack.count);
  array_each (world, &game->stack) add_world(hasher, *world, *world == game->world ? blur : NULL);
  /* The order in which scenes were left means nothing. */
  size_t start = hasher->bytes.length;
  uint64_t remembered = 0;
  array_each (world, &game->remembered) {
    add_world(hasher, *world, NULL);
    remembered += XXH3_64bits(hasher->bytes.bytes + start, hasher->bytes.length - start);
    hasher->bytes.length = start;
  }
  add(hasher, remembered);
  XXH128_hash_t hash = XXH3_128bits(hasher->bytes.bytes, hasher->bytes.length);
  return (PositionHash){hash.low64, hash.high64};
}

uint64_t position_hash_value(const World *world, Value value) {
  if (value.kind == VALUE_VECTOR) value.vector = rounded(value.vector);
  if (value.kind == VALUE_NUMBER && value.number != floor(value.number))
    value.number = rounded(vec2(value.number, 0)).x - rounded(vec2(0, 0)).x;
  return hash_of_item(world, &(Field){.kind = KIND_ANY}, &value);
}

uint64_t position_hash_data(const World *world, const Component *component, const Field *property) {
  return hash_of_item(world, property, (const char *)component + property->offset);
}
