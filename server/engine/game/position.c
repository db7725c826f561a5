/* The position hash. A search takes one after every move, so each type's fields are first sorted
 * into runs of bytes that can be copied as they lie, and the few that need a closer look. */
#include "engine/game/position.h"

#include <xxhash.h>

#include "engine/game/internal.h"

typedef struct {
  uint32_t offset, size;
} Span;

typedef struct Layout Layout;

typedef struct {
  const Field *field;
  const Field *gate; /* see `Field.matters_while` */
  Layout *record;    /* of its items, where those are records */
} Special;

struct Layout {
  Array(Span) spans;
  Array(Special) specials;
};

struct PositionHasher {
  const Engine *engine;
  Reads reads;
  Buffer bytes;
  const Game *game;
  const World *world;
  const PositionBlur *blur; /* of that World, or NULL */
  Layout *layouts[];        /* by type */
};

PositionHasher *position_hasher_create(const Engine *engine, Reads reads) {
  PositionHasher *hasher =
      memory_zeroed(1, sizeof *hasher + engine->registry->type_count * sizeof(Layout *));
  hasher->engine = engine;
  hasher->reads = reads;
  return hasher;
}

static void destroy_layout(Layout *layout) {
  if (!layout) return;
  array_each (special, &layout->specials) destroy_layout(special->record);
  array_free(&layout->spans);
  array_free(&layout->specials);
  free(layout);
}

void position_hasher_destroy(PositionHasher *hasher) {
  if (!hasher) return;
  for (size_t i = 0; i < hasher->engine->registry->type_count; i++)
    destroy_layout(hasher->layouts[i]);
  buffer_free(&hasher->bytes);
  free(hasher);
}

/* Layouts */

bool position_has_field(Reads reads, const ComponentType *type, const Field *field) {
  if (field->matters == MATTERS_NEVER || field->kind == KIND_CAUSE) return false;
  return (!field_is_looks(type, field) && field->matters != MATTERS_IF_READ) ||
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

static int compare_spans(const void *a, const void *b) {
  return (int)((const Span *)a)->offset - (int)((const Span *)b)->offset;
}

static void join_spans(Layout *layout) {
  if (!layout->spans.count) return;
  Span *spans = layout->spans.items, *last = spans;
  qsort(spans, layout->spans.count, sizeof *spans, compare_spans);
  for (Span *span = spans + 1; span < spans + layout->spans.count; span++) {
    if (span->offset == last->offset + last->size)
      last->size += span->size;
    else
      *++last = *span;
  }
  layout->spans.count = (size_t)(last - spans) + 1;
}

/* Adds the fields of a type, or of one of its records. */
static void lay_out(Layout *layout, Reads reads, const ComponentType *type, Fields fields) {
  array_each (field, &fields) {
    bool counts = position_has_field(reads, type, field);
    bool is_read = counts && field->matters == MATTERS_IF_READ;
    Special special = {field, is_read ? NULL : gate_of(field, fields, type->live)};
    if (!counts && !special.gate) continue;
    uint32_t size = plain_size(field);
    if (size && !field->is_list && !special.gate && field->matters <= MATTERS_IF_READ) {
      array_push(&layout->spans, (Span){field->offset, size});
      continue;
    }
    if (field->kind == KIND_RECORD) {
      special.record = memory_zeroed(1, sizeof(Layout));
      lay_out(special.record, reads, type, field->record);
    }
    array_push(&layout->specials, special);
  }
  join_spans(layout);
}

static const Layout *layout_of(PositionHasher *hasher, const ComponentType *type) {
  Layout **layout = &hasher->layouts[type->index];
  if (*layout) return *layout;
  *layout = memory_zeroed(1, sizeof **layout);
  lay_out(*layout, hasher->reads, type, type->properties);
  lay_out(*layout, hasher->reads, type, type->state);
  return *layout;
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

static void add_fields(PositionHasher *hasher, const Layout *layout, const char *owner,
                       bool wanders);

static void add_item(PositionHasher *hasher, const Special *special, const char *item) {
  const Field *field = special->field;
  if (field->kind == KIND_VECTOR) {
    add_vector(hasher, *(const Vec2 *)(const void *)item);
  } else if (special->record) {
    add_fields(hasher, special->record, item, false);
  } else if (field->matters == MATTERS_UNTIL_PAST) {
    int64_t ahead = *(const int32_t *)(const void *)item - (int64_t)hasher->world->state.frame;
    add(hasher, (uint64_t)MAX(ahead, 0));
  } else if (plain_size(field)) {
    buffer_add(&hasher->bytes, item, plain_size(field));
  } else {
    add(hasher, hash_of_item(hasher->world, field, item));
  }
}

static void add_list(PositionHasher *hasher, const Special *special, const List *list) {
  const char *items = list_bytes(&hasher->world->heap, list);
  bool is_ordered = special->field->matters != MATTERS_UNORDERED;
  uint64_t sum = is_ordered ? list->count : 0;
  for (size_t i = 0, start = hasher->bytes.length; i < list->count; i++) {
    add_item(hasher, special, items + i * special->field->item_size);
    if (is_ordered) continue;
    size_t size = hasher->bytes.length - start;
    if (!is_zero(hasher->bytes.bytes + start, size))
      sum += XXH3_64bits(hasher->bytes.bytes + start, size);
    hasher->bytes.length = start;
  }
  add(hasher, sum);
}

static void add_fields(PositionHasher *hasher, const Layout *layout, const char *owner,
                       bool wanders) {
  array_each (span, &layout->spans) buffer_add(&hasher->bytes, owner + span->offset, span->size);
  const Field *gate = NULL;
  bool counts = true;
  array_each (special, &layout->specials) {
    const Field *field = special->field;
    if (special->gate != gate) {
      gate = special->gate;
      counts = !gate || is_open(hasher, gate, owner);
      buffer_add_char(&hasher->bytes, (char)counts);
    }
    if (!counts || (wanders && (field->matters == MATTERS_UNLESS_WANDERING ||
                                field->matters == MATTERS_UNTIL_PAST)))
      continue;
    if (field->is_list)
      add_list(hasher, special, (const void *)(owner + field->offset));
    else
      add_item(hasher, special, owner + field->offset);
  }
}

/* Entities and components */

static bool is_wanderer(const PositionHasher *hasher, uint32_t id) {
  if (hasher->blur)
    array_each (wanderer, &hasher->blur->wanderers)
      if (wanderer->id == id) return true;
  return false;
}

static void add_pool(PositionHasher *hasher, const ComponentType *type) {
  const Pool *pool = &hasher->world->pools[type->index];
  const Layout *layout = layout_of(hasher, type);
  if (pool->state.count) add(hasher, (uint64_t)type->index << 32 | pool->state.count);
  if (type->is_looks && !layout->spans.count && !layout->specials.count) return;
  for (uint32_t row = 0; row < pool->rows.count; row++) {
    const Component *component = slab_at(&pool->rows, row, type->size);
    if (!component->entity.slot) continue;
    add(hasher, (uint64_t)component->entity.id << 1 | pool->meta.items[row].is_started);
    add_fields(hasher, layout, (const char *)component, is_wanderer(hasher, component->entity.id));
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
