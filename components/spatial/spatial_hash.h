/* How the spatial index files its shapes: in grids whose cells double in size from level to level,
 * all hashed into one table. A shape is in one cell, at the level that its berth fits. */
#pragma once

#include "components/spatial/space.h"

/* Files it by its berth and traits, which must then stay as they are until it is taken out. */
void buckets_add(Heap *heap, Space *space, Shape *shape);
void buckets_remove(Heap *heap, Space *space, Shape *shape);

void buckets_visit(const Heap *heap, const Space *space, uint32_t flags, Rect box,
                   ShapeVisitor *visit, void *context);
