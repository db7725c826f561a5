#include "generated/patrol_batch.h"

#include <assert.h>

#include "components/movement/patrol_batch.h"
#include "components/spatial/motion.h"

static PatrolBatch *patrol_batch_here(const Game *game) {
  return world_system(game->world, TYPE_PATROL_BATCH);
}

static PatrolMove *move_of(const Game *game, const Component *patrol) {
  const List *moves = &patrol_batch_here(game)->moves;
  uint32_t row = component_id_row(patrol->id);
  return row < moves->count ? &list_items(&game->world->heap, moves, PatrolMove)[row] : NULL;
}

bool patrol_batch_has(const Game *game, const Component *patrol) {
  const PatrolMove *move = move_of(game, patrol);
  return move && move->slot;
}

void patrol_batch_add(Game *game, Component *patrol, Vec2 stride, int32_t until) {
  World *world = game->world;
  PatrolBatch *batch = patrol_batch_here(game);
  int32_t walls_version = space_peek(game)->walls_version;
  if (!batch->count) batch->walls_version = walls_version;
  if (until <= (int64_t)world->state.frame || batch->walls_version != walls_version) return;
  if (!move_of(game, patrol))
    list_resize(&world->heap, &batch->moves, component_id_row(patrol->id) + 1, sizeof(PatrolMove));
  *move_of(game, patrol) =
      (PatrolMove){.slot = (int32_t)patrol->entity.slot, .until = until, .stride = stride};
  if (!batch->count++) component_wake(world, &batch->base);
  component_sleep(world, patrol);
}

void patrol_batch_remove(Game *game, const Component *patrol) {
  if (!patrol_batch_has(game, patrol)) return;
  move_of(game, patrol)->slot = 0;
  patrol_batch_here(game)->count--;
}

static Component *patrol_in_row(const World *world, uint32_t row) {
  return slab_at(&world->pools[TYPE_PATROL].rows, row, sizeof(Patrol));
}

/* The patrol is known to be active, so this wakes it without a look at its entity. */
static void hand_back(World *world, PatrolBatch *batch, PatrolMove *moves, uint32_t row) {
  assert(moves[row].slot && batch->count > 0);
  moves[row].slot = 0;
  batch->count--;
  pool_set_awake(&world->pools[TYPE_PATROL], row, true);
  type_set_add(&world->state.awake, TYPE_PATROL);
}

static void drop_outdated(Game *game, PatrolBatch *batch, const Space *space) {
  World *world = game->world;
  PatrolMove *moves = list_items(&world->heap, &batch->moves, PatrolMove);
  for (uint32_t row = 0; row < batch->moves.count; row++) {
    if (!moves[row].slot) continue;
    if (!world->nodes.items[moves[row].slot].active_in_tree)
      patrol_batch_remove(game, patrol_in_row(world, row));
    else if (game_is_traced(game) || batch->walls_version != space->walls_version)
      hand_back(world, batch, moves, row);
  }
  batch->walls_version = space->walls_version;
  batch->tree_version = (int32_t)world_version_of(world, TYPES(TYPE_PATROL));
}

static __attribute__((noinline)) void stride_and_reindex(Game *game, const PatrolMove *move,
                                                         uint32_t row) {
  const Component *patrol = patrol_in_row(game->world, row);
  motion_move(game, patrol->entity,
              vec2_add(entity_position(game->world, patrol->entity), move->stride));
}

/* Inlined once with a constant `is_watched` of each value. */
static void stride_all(Game *game, PatrolBatch *batch, const Space *space, bool is_watched) {
  World *world = game->world;
  PatrolMove *moves = list_items(&world->heap, &batch->moves, PatrolMove);
  Placement *placements = world->placements.items;
  uint32_t frame = world->state.frame, rows = batch->moves.count;
  for (uint32_t row = 0; row < rows; row++) {
    uint32_t slot = (uint32_t)moves[row].slot;
    if (!slot) continue;
    Placement *placement = &placements[slot];
    if (frame > (uint32_t)moves[row].until || placement->moved_at + 1 != frame) {
      hand_back(world, batch, moves, row);
      continue;
    }
    Vec2 position = vec2_add(placement->position, moves[row].stride);
    if (is_watched && !motion_is_in_safe_box(world, space, slot, position))
      stride_and_reindex(game, &moves[row], row);
    else
      placement_move(placement, frame, position);
  }
}

void patrol_batch_update(Game *game, Entity self, PatrolBatch *batch) {
  World *world = game->world;
  if (!batch->count) {
    component_sleep(world, &batch->base);
    return;
  }
  const Space *space = space_get(game);
  if (game_is_traced(game) || batch->walls_version != space->walls_version ||
      batch->tree_version != (int32_t)world_version_of(world, TYPES(TYPE_PATROL)))
    drop_outdated(game, batch, space);
  game->work += (uint64_t)batch->count;
  if (motion_is_watched(space))
    stride_all(game, batch, space, true);
  else
    stride_all(game, batch, space, false);
}
