#include "components/spatial/spatial_hash.h"

#include <assert.h>

enum { FIRST_LEVEL = 0, LAST_LEVEL = 1000, FEWEST_BUCKETS = 64, FARTHEST_CELL = 1 << 30 };

/* Every query looks at every tier, so past this many a new team gets none of its own. */
enum { MOST_TIERS_BY_TEAM = 32 };

/* The shapes of one level that have the same flags and team. One with no shapes is free. */
typedef struct {
  uint32_t flags, count;
  Text team;
  int32_t level;
  double cells_per_unit;
  Vec2 widest; /* no fat box here is larger, */
  Rect bounds; /* and none reaches out of this */
} Tier;

static Tier *tiers_of(const Heap *heap, const Space *space) {
  return list_items(heap, &space->tiers, Tier);
}

/* The offset makes a cast round down, which is quicker than `floor`. */
static int32_t cell_at(const Tier *tier, double coordinate) {
  double cell = coordinate * tier->cells_per_unit + FARTHEST_CELL;
  return cell > 0 ? (int32_t)MIN(cell, INT32_MAX - 1) : 0;
}

/* Cells that are side by side get buckets that are, and so share a cache line. */
static uint32_t bucket_of(const Space *space, uint32_t tier, int32_t x, int32_t y) {
  uint64_t row = ((uint64_t)tier << 32 | (uint32_t)y) * UINT64_C(0x9E3779B97F4A7C15);
  return ((uint32_t)(row >> 32) + (uint32_t)x) & (space->buckets.count - 1);
}

static int32_t level_of(Rect fat_box) {
  Vec2 size = rect_size(fat_box);
  int32_t level = FIRST_LEVEL;
  double room = 1.5; /* a box may stick out of its cell, since queries allow for the widest */
  for (; level < LAST_LEVEL && room < MAX(size.x, size.y); level++) room *= 2;
  return level;
}

/* An index + 1. */
static uint32_t find_or_add_tier(Heap *heap, Space *space, uint32_t flags, Text team,
                                 int32_t level) {
  const Tier *tiers = tiers_of(heap, space);
  uint32_t spare = 0;
  for (uint32_t i = 0; i < space->tiers.count; i++) {
    if (tiers[i].flags == flags && tiers[i].level == level && tiers[i].team == team) return i + 1;
    if (!tiers[i].count) spare = i + 1;
  }
  if (!spare && team && space->tiers.count >= MOST_TIERS_BY_TEAM)
    return find_or_add_tier(heap, space, flags, 0, level);
  if (!spare) list_push(heap, &space->tiers, Tier);
  uint32_t number = spare ? spare : space->tiers.count;
  tiers_of(heap, space)[number - 1] =
      (Tier){flags, 0, team, level, ldexp(1, -level), .bounds = NOWHERE};
  space->flags |= (int32_t)flags;
  return number;
}

static void leave_tier(Heap *heap, Space *space, Shape *shape) {
  Tier *tiers = tiers_of(heap, space), *tier = &tiers[shape->tier - 1];
  assert(tier->count);
  shape->tier = 0;
  if (--tier->count) return;
  *tier = (Tier){0};
  space->flags = 0;
  for (uint32_t i = 0; i < space->tiers.count; i++) space->flags |= (int32_t)tiers[i].flags;
}

static uint32_t *bucket_holding(const Heap *heap, const Space *space, const Shape *shape) {
  return &list_items(heap, &space->buckets,
                     uint32_t)[bucket_of(space, shape->tier, shape->cell_x, shape->cell_y)];
}

static void link_shape(Heap *heap, Space *space, Shape *shape) {
  Shape *shapes = list_items(heap, &space->shapes, Shape);
  uint32_t *first = bucket_holding(heap, space, shape);
  shape->previous = 0;
  shape->next = *first;
  *first = (uint32_t)(shape - shapes) + 1;
  if (shape->next) shapes[shape->next - 1].previous = *first;
}

static void unlink_shape(Heap *heap, Space *space, const Shape *shape) {
  Shape *shapes = list_items(heap, &space->shapes, Shape);
  if (shape->next) shapes[shape->next - 1].previous = shape->previous;
  *(shape->previous ? &shapes[shape->previous - 1].next : bucket_holding(heap, space, shape)) =
      shape->next;
}

static void grow_table(Heap *heap, Space *space) {
  size_t count = MAX(FEWEST_BUCKETS, (size_t)space->buckets.count * 4);
  space->buckets.count = 0;
  list_resize(heap, &space->buckets, count, sizeof(uint32_t));
  Shape *shapes = list_items(heap, &space->shapes, Shape);
  for (uint32_t i = 0; i < space->shapes.count; i++)
    if (shapes[i].tier) link_shape(heap, space, &shapes[i]);
}

static void stretch(Tier *tier, Rect fat_box) {
  Vec2 size = rect_size(fat_box);
  tier->widest = vec2(MAX(tier->widest.x, size.x), MAX(tier->widest.y, size.y));
  tier->bounds = rect_union(tier->count == 1 ? NOWHERE : tier->bounds, fat_box);
}

void spatial_hash_insert(Heap *heap, Space *space, Shape *shape) {
  assert(!shape->tier && shape->flags);
  if (4 * (size_t)space->shapes.count > space->buckets.count) grow_table(heap, space);
  shape->tier = find_or_add_tier(heap, space, shape->flags, shape->team, level_of(shape->fat_box));
  Tier *tier = &tiers_of(heap, space)[shape->tier - 1];
  tier->count++;
  stretch(tier, shape->fat_box);
  shape->cell_x = cell_at(tier, shape->fat_box.min.x);
  shape->cell_y = cell_at(tier, shape->fat_box.min.y);
  link_shape(heap, space, shape);
}

void spatial_hash_remove(Heap *heap, Space *space, Shape *shape) {
  assert(shape->tier);
  unlink_shape(heap, space, shape);
  leave_tier(heap, space, shape);
}

void spatial_hash_move(Heap *heap, Space *space, Shape *shape, Rect fat_box) {
  Tier *tier = &tiers_of(heap, space)[shape->tier - 1];
  shape->fat_box = fat_box;
  if (level_of(fat_box) == tier->level && cell_at(tier, fat_box.min.x) == shape->cell_x &&
      cell_at(tier, fat_box.min.y) == shape->cell_y) {
    stretch(tier, fat_box);
  } else {
    spatial_hash_remove(heap, space, shape);
    spatial_hash_insert(heap, space, shape);
  }
}

static void visit_tier(const Heap *heap, const Space *space, uint32_t number, Rect box,
                       ShapeVisitor *visit, void *context) {
  const Tier *tier = &tiers_of(heap, space)[number - 1];
  const Shape *shapes = list_items(heap, &space->shapes, Shape);
  const uint32_t *buckets = list_items(heap, &space->buckets, uint32_t);
  Rect corners = rect_intersection(
      tier->bounds,
      (Rect){vec2_subtract(box.min, vec2(tier->widest.x + EPSILON, tier->widest.y + EPSILON)),
             box.max});
  int32_t left = cell_at(tier, corners.min.x), top = cell_at(tier, corners.min.y);
  int32_t right = cell_at(tier, corners.max.x), bottom = cell_at(tier, corners.max.y);

  if (((double)right - left + 1) * ((double)bottom - top + 1) > space->shapes.count) {
    for (const Shape *shape = shapes; shape < shapes + space->shapes.count; shape++)
      if (shape->tier == number && rect_intersects(shape->fat_box, box)) visit(context, shape);
    return;
  }
  for (int32_t y = top; y <= bottom; y++) {
    for (int32_t x = left; x <= right; x++) {
      for (uint32_t next = buckets[bucket_of(space, number, x, y)]; next;) {
        const Shape *shape = &shapes[next - 1];
        next = shape->next;
        /* One branch, since each of these tests is hard to predict. */
        if ((shape->cell_x == x) & (shape->cell_y == y) & (shape->tier == number) &
            (shape->fat_box.min.x <= box.max.x) & (shape->fat_box.max.x >= box.min.x) &
            (shape->fat_box.min.y <= box.max.y) & (shape->fat_box.max.y >= box.min.y))
          visit(context, shape);
      }
    }
  }
}

static bool is_taken(const Tier *tier, ShapeFilter filter) {
  return (tier->flags & filter.flags) ||
         ((tier->flags & filter.foe_flags) && (!tier->team || tier->team != filter.team));
}

void spatial_hash_visit(const Heap *heap, const Space *space, ShapeFilter filter, Rect box,
                        ShapeVisitor *visit, void *context) {
  if (!((filter.flags | filter.foe_flags) & (uint32_t)space->flags)) return;
  const Tier *tiers = tiers_of(heap, space);
  for (uint32_t i = 0; i < space->tiers.count; i++)
    if (is_taken(&tiers[i], filter) && rect_intersects(tiers[i].bounds, box))
      visit_tier(heap, space, i + 1, box, visit, context);
}

#ifndef NDEBUG
void spatial_hash_validate(const Heap *heap, const Space *space, uint32_t count) {
  const Shape *shapes = list_items(heap, &space->shapes, Shape);
  const Tier *tiers = tiers_of(heap, space);
  uint32_t chained = 0, in_tiers = 0, flags = 0;
  for (uint32_t bucket = 0; bucket < space->buckets.count; bucket++) {
    uint32_t previous = 0, number = list_items(heap, &space->buckets, uint32_t)[bucket];
    for (; number; previous = number, number = shapes[number - 1].next, chained++) {
      assert(number <= space->shapes.count && chained < count);
      const Shape *shape = &shapes[number - 1];
      assert(shape->previous == previous && shape->tier && shape->tier <= space->tiers.count);
      assert(bucket_of(space, shape->tier, shape->cell_x, shape->cell_y) == bucket);
      const Tier *tier = &tiers[shape->tier - 1];
      assert(tier->flags == shape->flags && (!tier->team || tier->team == shape->team));
      assert(rect_encloses(tier->bounds, shape->fat_box));
      assert(shape->cell_x == cell_at(tier, shape->fat_box.min.x));
      assert(shape->cell_y == cell_at(tier, shape->fat_box.min.y));
    }
  }
  for (uint32_t i = 0; i < space->tiers.count; i++) {
    in_tiers += tiers[i].count;
    flags |= tiers[i].flags;
  }
  assert(chained == count && in_tiers == count && flags == (uint32_t)space->flags);
}
#endif
