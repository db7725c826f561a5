#include "components/spatial/spatial_hash.h"

#include <assert.h>

enum { FIRST_LEVEL = 1, LAST_LEVEL = 1000, FEWEST_BUCKETS = 64, FARTHEST_CELL = 1 << 30 };

/* The shapes of one level that have the same flags. */
typedef struct {
  uint32_t flags, count;
  int32_t level;
  double cells_per_unit;
  Vec2 widest; /* no fat box here is larger */
} Tier;

static int32_t cell_at(const Tier *tier, double coordinate) {
  int32_t cell = clamp_to_int(floor(coordinate * tier->cells_per_unit));
  return MIN(MAX(cell, -FARTHEST_CELL), FARTHEST_CELL);
}

static uint32_t bucket_of(const Space *space, uint32_t flags, int32_t level, int32_t x, int32_t y) {
  uint64_t key = (uint32_t)x * UINT64_C(0x9E3779B97F4A7C15) +
                 (uint32_t)y * UINT64_C(0xC2B2AE3D27D4EB4F) +
                 ((uint32_t)level << 16 | flags) * UINT64_C(0xD6E8FEB86659FD93);
  return (uint32_t)(key >> 32) & (space->buckets.count - 1);
}

static Tier *tier_of(Heap *heap, Space *space, const Shape *shape) {
  uint32_t flags = shape->flags;
  Tier *tiers = list_items(heap, &space->tiers, Tier);
  for (uint32_t i = 0; i < space->tiers.count; i++)
    if (tiers[i].flags == flags && tiers[i].level == shape->level) return &tiers[i];
  Tier *tier = list_push(heap, &space->tiers, Tier);
  *tier = (Tier){flags, .level = shape->level, .cells_per_unit = ldexp(1, -shape->level)};
  return tier;
}

static void link_shape(Heap *heap, Space *space, Shape *shape) {
  Shape *shapes = list_items(heap, &space->shapes, Shape);
  uint32_t bucket = bucket_of(space, shape->flags, shape->level, shape->cell_x, shape->cell_y);
  uint32_t *first = &list_items(heap, &space->buckets, uint32_t)[bucket];
  shape->bucket = bucket + 1;
  shape->previous = 0;
  shape->next = *first;
  *first = (uint32_t)(shape - shapes) + 1;
  if (shape->next) shapes[shape->next - 1].previous = *first;
}

static void grow_table(Heap *heap, Space *space) {
  size_t count = MAX(FEWEST_BUCKETS, (size_t)space->buckets.count * 4);
  space->buckets.count = 0;
  list_resize(heap, &space->buckets, count, sizeof(uint32_t));
  Shape *shapes = list_items(heap, &space->shapes, Shape);
  for (uint32_t i = 0; i < space->shapes.count; i++)
    if (shapes[i].bucket) link_shape(heap, space, &shapes[i]);
}

void spatial_hash_insert(Heap *heap, Space *space, Shape *shape) {
  assert(!shape->bucket && shape->flags);
  if (space->shapes.count > space->buckets.count) grow_table(heap, space);
  Vec2 size = rect_size(shape->fat_box);
  shape->level = FIRST_LEVEL;
  while (shape->level < LAST_LEVEL && ldexp(1, shape->level) < MAX(size.x, size.y)) shape->level++;

  Tier *tier = tier_of(heap, space, shape);
  tier->count++;
  tier->widest = vec2(MAX(tier->widest.x, size.x), MAX(tier->widest.y, size.y));
  shape->cell_x = cell_at(tier, shape->fat_box.min.x);
  shape->cell_y = cell_at(tier, shape->fat_box.min.y);
  link_shape(heap, space, shape);
}

void spatial_hash_remove(Heap *heap, Space *space, Shape *shape) {
  assert(shape->bucket);
  Shape *shapes = list_items(heap, &space->shapes, Shape);
  if (shape->next) shapes[shape->next - 1].previous = shape->previous;
  if (shape->previous)
    shapes[shape->previous - 1].next = shape->next;
  else
    list_items(heap, &space->buckets, uint32_t)[shape->bucket - 1] = shape->next;
  shape->bucket = 0;

  Tier *tier = tier_of(heap, space, shape);
  size_t index = (size_t)(tier - list_items(heap, &space->tiers, Tier));
  assert(tier->count);
  if (!--tier->count) list_remove(heap, &space->tiers, index, sizeof(Tier));
}

static bool is_in_tier(const Shape *shape, const Tier *tier) {
  return shape->level == tier->level && shape->flags == tier->flags;
}

static void visit_tier(const Heap *heap, const Space *space, const Tier *tier, Rect box,
                       ShapeVisitor *visit, void *context) {
  const Shape *shapes = list_items(heap, &space->shapes, Shape);
  const uint32_t *buckets = list_items(heap, &space->buckets, uint32_t);
  int32_t left = cell_at(tier, box.min.x - tier->widest.x - EPSILON);
  int32_t top = cell_at(tier, box.min.y - tier->widest.y - EPSILON);
  int32_t right = cell_at(tier, box.max.x), bottom = cell_at(tier, box.max.y);

  if (((double)right - left + 1) * ((double)bottom - top + 1) > space->shapes.count) {
    for (const Shape *shape = shapes; shape < shapes + space->shapes.count; shape++)
      if (shape->bucket && is_in_tier(shape, tier) && rect_intersects(shape->fat_box, box))
        visit(context, shape);
    return;
  }
  for (int32_t y = top; y <= bottom; y++) {
    for (int32_t x = left; x <= right; x++) {
      for (uint32_t next = buckets[bucket_of(space, tier->flags, tier->level, x, y)]; next;) {
        const Shape *shape = &shapes[next - 1];
        next = shape->next;
        if (rect_intersects(shape->fat_box, box) && shape->cell_x == x && shape->cell_y == y &&
            is_in_tier(shape, tier))
          visit(context, shape);
      }
    }
  }
}

void spatial_hash_visit(const Heap *heap, const Space *space, uint32_t flags, Rect box,
                        ShapeVisitor *visit, void *context) {
  const Tier *tiers = list_items(heap, &space->tiers, Tier);
  for (uint32_t i = 0; i < space->tiers.count; i++)
    if (tiers[i].flags & flags) visit_tier(heap, space, &tiers[i], box, visit, context);
}

#ifndef NDEBUG
void spatial_hash_validate(const Heap *heap, const Space *space, uint32_t count) {
  const Shape *shapes = list_items(heap, &space->shapes, Shape);
  const Tier *tiers = list_items(heap, &space->tiers, Tier);
  uint32_t chained = 0, in_tiers = 0;
  for (uint32_t bucket = 0; bucket < space->buckets.count; bucket++) {
    uint32_t previous = 0, number = list_items(heap, &space->buckets, uint32_t)[bucket];
    for (; number; previous = number, number = shapes[number - 1].next, chained++) {
      assert(number <= space->shapes.count && chained < count);
      const Shape *shape = &shapes[number - 1];
      assert(shape->previous == previous && shape->bucket == bucket + 1);
      assert(bucket_of(space, shape->flags, shape->level, shape->cell_x, shape->cell_y) == bucket);
      const Tier *tier = tiers;
      while (tier < tiers + space->tiers.count && !is_in_tier(shape, tier)) tier++;
      assert(tier < tiers + space->tiers.count);
      assert(shape->cell_x == cell_at(tier, shape->fat_box.min.x));
      assert(shape->cell_y == cell_at(tier, shape->fat_box.min.y));
    }
  }
  for (uint32_t i = 0; i < space->tiers.count; i++) in_tiers += tiers[i].count;
  assert(chained == count && in_tiers == count);
}
#endif
