/* The components of one type in one World. Adding one never moves another. They update in the
 * order of their rows, which is therefore part of a game's state. */
#pragma once

#include "engine/reflect/schema.h"
#include "engine/reflect/slab.h"

/* What is kept about a component beside its row, out of the way of the update loop. */
typedef struct {
  ComponentId next; /* on its entity, or among the free rows */
  uint32_t set;     /* a bit for each property that was given a value, even its default */
  Text unknown;     /* a JSON object of the keys that its file had and its type lacks */
  uint16_t origin;  /* in a copy of a prefab, its place (from 1) on the prefab's entity */
  bool is_started;
} ComponentMeta;

/* A bit for each of 64 rows. */
typedef struct {
  uint64_t awake;
  uint64_t fresh; /* started in this frame, so it first updates in the next */
} RowBits;

struct Pool {
  Slab rows;
  Array(ComponentMeta) meta;
  Array(RowBits) bits;
  struct {
    ComponentId first_free;
    uint32_t count, awake;
    uint32_t version; /* see `world_version_of` */
  } state;
};

/* A row for a new component, which the caller fills. */
ComponentId pool_add(Pool *pool, const ComponentType *type);
void pool_remove(Pool *pool, Component *component);

void pool_set_awake(Pool *pool, uint32_t row, bool awake);
void pool_mark_fresh(Pool *pool, uint32_t row);
void pool_clear_fresh(Pool *pool);
bool pool_is_fresh(const Pool *pool, uint32_t row);

/* The first awake component in or after `row`, fresh or not; NULL if there is none. */
Component *pool_next_awake(const Pool *pool, uint32_t row, size_t size);

void pool_transfer(Transfer *transfer, Pool *pool, size_t size);
void pool_clear(Pool *pool);
void pool_free(Pool *pool);

/* The update loop. Generated code calls it with constants, so `update` is inlined into it. The
 * bits are read again after each update: one that is woken ahead of the loop runs in this frame,
 * just as if it had never slept. */
static inline __attribute__((always_inline)) void pool_update(Game *game, Pool *pool, size_t size,
                                                              void (*update)(Game *, Component *)) {
  for (uint32_t word = 0; word < pool->bits.count; word++) {
    if (!pool->bits.items[word].awake) continue;
    char *rows = slab_at(&pool->rows, word * 64, size);
    for (uint64_t ahead = ~UINT64_C(0), due;
         (due = pool->bits.items[word].awake & ~pool->bits.items[word].fresh & ahead);) {
      ahead = ~(due ^ (due - 1));
      update(game, (Component *)(void *)(rows + (size_t)__builtin_ctzll(due) * size));
    }
  }
}
