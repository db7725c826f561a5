#include "engine/world/pool.h"

static uint64_t row_bit(uint32_t row) { return UINT64_C(1) << (row % 64); }

ComponentId pool_add(Pool *pool, const ComponentType *type) {
  pool->state.count++;
  ComponentId id = pool->state.first_free;
  if (id) {
    ComponentMeta *meta = &pool->meta.items[component_id_row(id)];
    pool->state.first_free = meta->next;
    *meta = (ComponentMeta){0};
    return id;
  }
  uint32_t row = slab_add(&pool->rows, 1, type->size);
  array_push(&pool->meta, (ComponentMeta){0});
  if (row % 64 == 0) array_push(&pool->bits, (RowBits){0});
  return (row + 1) << TYPE_BITS | type->index;
}

void pool_remove(Pool *pool, Component *component) {
  uint32_t row = component_id_row(component->id);
  pool_set_awake(pool, row, false);
  pool->meta.items[row] = (ComponentMeta){.next = pool->state.first_free};
  pool->state.first_free = component->id;
  pool->state.count--;
  component->entity = NO_ENTITY;
}

void pool_set_awake(Pool *pool, uint32_t row, bool awake) {
  uint64_t *word = &pool->bits.items[row / 64].awake;
  if (awake == ((*word & row_bit(row)) != 0)) return;
  *word ^= row_bit(row);
  if (awake)
    pool->state.awake++;
  else
    pool->state.awake--;
}

void pool_mark_fresh(Pool *pool, uint32_t row) { pool->bits.items[row / 64].fresh |= row_bit(row); }

void pool_clear_fresh(Pool *pool) {
  array_each (bits, &pool->bits) bits->fresh = 0;
}

bool pool_is_fresh(const Pool *pool, uint32_t row) {
  return pool->bits.items[row / 64].fresh & row_bit(row);
}

Component *pool_next_awake(const Pool *pool, uint32_t row, size_t size) {
  if (!pool->state.awake) return NULL;
  uint64_t ahead = ~(row_bit(row) - 1);
  for (uint32_t word = row / 64; word < pool->bits.count; word++, ahead = ~UINT64_C(0)) {
    uint64_t awake = pool->bits.items[word].awake & ahead;
    if (awake) return slab_at(&pool->rows, word * 64 + (uint32_t)__builtin_ctzll(awake), size);
  }
  return NULL;
}

void pool_transfer(Transfer *transfer, Pool *pool, size_t size) {
  slab_transfer(transfer, &pool->rows, size);
  transfer_array(transfer, &pool->meta);
  transfer_array(transfer, &pool->bits);
  transfer_value(transfer, &pool->state);
}

void pool_clear(Pool *pool) {
  pool->rows.count = 0;
  pool->meta.count = pool->bits.count = 0;
  memset(&pool->state, 0, sizeof pool->state);
}

void pool_free(Pool *pool) {
  slab_free(&pool->rows);
  array_free(&pool->meta);
  array_free(&pool->bits);
}
