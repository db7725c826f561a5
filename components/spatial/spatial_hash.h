/* The storage of the spatial index: grids whose cells double in size from level to level, all
 * hashed into one table. A shape is in one cell, at the lowest level that its fat box fits. */
#pragma once

#include "components/spatial/space.h"

/* The shape's flags and team must not change until it is removed, nor its fat box but by a move. */
void spatial_hash_insert(Heap *heap, Space *space, Shape *shape);
void spatial_hash_move(Heap *heap, Space *space, Shape *shape, Rect fat_box);
void spatial_hash_remove(Heap *heap, Space *space, Shape *shape);

void spatial_hash_visit(const Heap *heap, const Space *space, ShapeFilter filter, Rect box,
                        ShapeVisitor *visit, void *context);

/* Asserts that the buckets and tiers hold exactly `count` shapes, each where queries look. */
void spatial_hash_validate(const Heap *heap, const Space *space, uint32_t count);
