/* Swarm: a hashed grid of the chasers that keep a spacing, made anew in each frame. It is not the
 * spatial index because a chaser looks at only a few of a heap of others, and which ones must not
 * depend on a cache. */
#include "generated/swarm.h"

#include "components/movement/body.h"
#include "components/movement/swarm.h"
#include "components/spatial/tilemap.h"

enum { MOST_SEEN_IN_A_CELL = 12, MOST_NEIGHBOURS = 24, MOST_CELLS_ACROSS = 8, PASSES = 2 };

#define GOLDEN_ANGLE 137.50776405003785 /* its multiples spread evenly round a circle */
#define TOO_NEAR 0.999                  /* of the spacing */

static bool is_member(const Game *game, const Chase *chase) {
  return chase->spacing > 0 && entity_is_visible(game->world, chase->base.entity) &&
         !grid_movement_of(game, chase->base.entity);
}

/* How far from its position a chaser may need room in this frame. */
static double reach_of(const Game *game, const Chase *chase) {
  return chase->spacing / 2 + chase->speed * game->dt;
}

static CellRange cells_of(const Game *game, const Swarm *swarm, const Chase *chase) {
  Vec2 at = entity_world_position(game->world, chase->base.entity);
  Rect box = rect_expanded(rect_at(at), reach_of(game, chase));
  Rect cells = rect_intersection(
      rect_expanded(rect_at(vec2(0, 0)), 1 << 30),
      (Rect){vec2_scale(box.min, 1 / swarm->cell_size), vec2_scale(box.max, 1 / swarm->cell_size)});
  if (rect_is_empty(cells)) return (CellRange){0};
  int32_t left = (int32_t)floor(cells.min.x), top = (int32_t)floor(cells.min.y);
  return (CellRange){left, top, MIN((int32_t)floor(cells.max.x), left + MOST_CELLS_ACROSS) + 1,
                     MIN((int32_t)floor(cells.max.y), top + MOST_CELLS_ACROSS) + 1};
}

static uint32_t bucket_of(const Swarm *swarm, int32_t column, int32_t row) {
  uint64_t key = (uint32_t)column * UINT64_C(0x9E3779B97F4A7C15) +
                 (uint32_t)row * UINT64_C(0xC2B2AE3D27D4EB4F);
  return (uint32_t)((key >> 32) * (swarm->starts.count - 1) >> 32);
}

#define each_member(chase, game)                                                                   \
  for (const Chase *chase = chase_first(game); (chase); (chase) = chase_next(game, chase))         \
    if (is_member(game, chase))

#define each_cell(column, row, range)                                                              \
  for (int32_t row = (range).top; (row) < (range).bottom; (row)++)                                 \
    for (int32_t column = (range).left; (column) < (range).right; (column)++)

/* A counting sort by bucket. A cell is as wide as the average member needs. */
static void build(Game *game, Swarm *swarm) {
  Heap *heap = &game->world->heap;
  double total = 0, largest = 0;
  uint32_t count = 0;
  each_member (chase, game) {
    total += 2 * reach_of(game, chase);
    largest = MAX(largest, 2 * reach_of(game, chase));
    count++;
  }
  swarm->frame = (int32_t)game->world->state.frame;
  swarm->cell_size = MAX(MAX(total / MAX(count, 1), largest / MOST_CELLS_ACROSS), EPSILON);
  swarm->starts.count = 0;
  list_resize(heap, &swarm->starts, 4 * (size_t)count + 2, sizeof(int32_t));
  int32_t *starts = list_items(heap, &swarm->starts, int32_t);
  each_member (chase, game) {
    CellRange range = cells_of(game, swarm, chase);
    each_cell (column, row, range) starts[bucket_of(swarm, column, row)]++;
  }
  for (uint32_t i = 1; i < swarm->starts.count; i++) starts[i] += starts[i - 1];

  list_resize(heap, &swarm->members, (size_t)starts[swarm->starts.count - 1], sizeof(SwarmMember));
  starts = list_items(heap, &swarm->starts, int32_t);
  SwarmMember *members = list_items(heap, &swarm->members, SwarmMember);
  each_member (chase, game) {
    CellRange range = cells_of(game, swarm, chase);
    each_cell (column, row, range)
      members[--starts[bucket_of(swarm, column, row)]] =
          (SwarmMember){.entity = chase->base.entity, .radius = chase->spacing / 2};
  }
}

typedef struct {
  Entity entity;
  Vec2 away;  /* of length 1 */
  double gap; /* how much nearer it may come; negative if it is too near already */
} Neighbour;

typedef struct {
  Neighbour items[MOST_NEIGHBOURS];
  size_t count;
  bool is_crowded;
} Neighbours;

static void consider(const Game *game, const Chase *chase, Vec2 position, SwarmMember other,
                     Neighbours *found) {
  Entity self = chase->base.entity;
  Vec2 away = vec2_subtract(position, entity_world_position(game->world, other.entity));
  double spacing = chase->spacing / 2 + other.radius, reach = spacing + chase->speed * game->dt;
  if (vec2_dot(away, away) >= reach * reach || entity_equal(other.entity, self) ||
      found->count == MOST_NEIGHBOURS)
    return;
  for (size_t i = 0; i < found->count; i++)
    if (entity_equal(found->items[i].entity, other.entity)) return;
  double distance = vec2_length(away);
  away =
      distance > EPSILON ? vec2_scale(away, 1 / distance) : vec2_from_angle(GOLDEN_ANGLE * self.id);
  found->items[found->count++] = (Neighbour){other.entity, away, distance - spacing};
  found->is_crowded |= distance < TOO_NEAR * spacing;
}

/* In a full cell each chaser looks at different ones, so that all of a heap come apart. */
static void find_neighbours(const Game *game, const Swarm *swarm, const Chase *chase,
                            Neighbours *found) {
  const int32_t *starts = list_items(&game->world->heap, &swarm->starts, int32_t);
  const SwarmMember *members = list_items(&game->world->heap, &swarm->members, SwarmMember);
  Vec2 position = entity_world_position(game->world, chase->base.entity);
  CellRange range = cells_of(game, swarm, chase);
  each_cell (column, row, range) {
    const int32_t *bucket = &starts[bucket_of(swarm, column, row)];
    uint32_t count = (uint32_t)(bucket[1] - bucket[0]), seen = MIN(count, MOST_SEEN_IN_A_CELL);
    uint32_t first = count > seen ? chase->base.entity.id % (count - seen + 1) : 0;
    for (uint32_t i = 0; i < seen; i++)
      consider(game, chase, position, members[(uint32_t)bucket[0] + first + i], found);
  }
}

static Vec2 move_apart(const Neighbours *near) {
  Vec2 move = {0, 0};
  for (const Neighbour *other = near->items; other < near->items + near->count; other++)
    move = vec2_add(move, vec2_scale(other->away, MAX(-other->gap, 0)));
  return move;
}

/* How much nearer to a neighbour a move would come than it may. */
static double intrusion(const Neighbour *other, Vec2 move) {
  return -vec2_dot(move, other->away) - MAX(other->gap, 0);
}

/* Turns a move so that it goes round the neighbours, and stops it where it still would not. */
static Vec2 move_round(const Neighbours *near, Vec2 move, bool can_turn) {
  const Neighbour *end = near->items + near->count;
  for (int pass = 0; can_turn && pass < PASSES; pass++)
    for (const Neighbour *other = near->items; other < end; other++)
      move = vec2_add(move, vec2_scale(other->away, MAX(intrusion(other, move), 0)));
  for (const Neighbour *other = near->items; other < end; other++) {
    double excess = intrusion(other, move), room = MAX(other->gap, 0);
    if (excess > EPSILON) move = vec2_scale(move, room / (room + excess));
  }
  return move;
}

Vec2 swarm_steer(Game *game, const Chase *chase, Vec2 wanted) {
  if (!is_member(game, chase)) return wanted;
  Swarm *swarm = world_system(game->world, TYPE_SWARM);
  if ((uint32_t)swarm->frame != game->world->state.frame) build(game, swarm);
  Neighbours near = {0};
  find_neighbours(game, swarm, chase, &near);

  bool falls = body_that_falls(game, chase->base.entity);
  Vec2 move = near.is_crowded ? move_apart(&near) : move_round(&near, wanted, !falls);
  if (falls) move.y = 0;
  double stride = chase->speed * game->dt;
  return vec2_length(move) > stride ? vec2_with_length(move, stride) : move;
}
