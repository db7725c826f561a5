#include "generated/gliding.h"

#include "components/adventure/gliding.h"
#include "components/adventure/motion.h"

static Gliding *gliding_here(const Game *game) {
  return slab_at(&game->world->pools[TYPE_GLIDING].rows, 0, sizeof(Gliding));
}

static Glide *glide_of(const Game *game, const Part *patrol) {
  const List *glides = &gliding_here(game)->glides;
  uint32_t row = part_id_row(patrol->id);
  return row < glides->count ? &list_items(&game->world->heap, glides, Glide)[row] : NULL;
}

bool gliding_has(const Game *game, const Part *patrol) {
  const Glide *glide = glide_of(game, patrol);
  return glide && glide->slot;
}

void gliding_begin(Game *game, Part *patrol, Vec2 stride, int32_t until) {
  World *world = game->world;
  Gliding *gliding = gliding_here(game);
  int32_t walls_version = space_peek(game)->walls_version;
  if (!gliding->count) gliding->walls_version = walls_version;
  if (until <= (int64_t)world->tally.frame || gliding->walls_version != walls_version) return;
  if (!glide_of(game, patrol))
    list_resize(&world->heap, &gliding->glides, part_id_row(patrol->id) + 1, sizeof(Glide));
  *glide_of(game, patrol) =
      (Glide){.slot = (int32_t)patrol->entity.slot, .until = until, .stride = stride};
  if (!gliding->count++) part_wake(world, &gliding->part);
  part_sleep(world, patrol);
}

void gliding_end(Game *game, const Part *patrol) {
  if (!gliding_has(game, patrol)) return;
  glide_of(game, patrol)->slot = 0;
  gliding_here(game)->count--;
}

static Part *patrol_in_row(const World *world, uint32_t row) {
  return slab_at(&world->pools[TYPE_PATROL].rows, row, sizeof(Patrol));
}

/* It is known to take part, so this wakes it without a look at its entity. */
static void hand_back(World *world, Gliding *gliding, Glide *glides, uint32_t row) {
  glides[row].slot = 0;
  gliding->count--;
  pool_set_awake(&world->pools[TYPE_PATROL], row, true);
  world->tally.awake |= type_bit(TYPE_PATROL);
}

static void review(Game *game, Gliding *gliding, const Space *space) {
  World *world = game->world;
  Glide *glides = list_items(&world->heap, &gliding->glides, Glide);
  for (uint32_t row = 0; row < gliding->glides.count; row++) {
    if (!glides[row].slot) continue;
    if (!world->nodes.items[glides[row].slot].takes_part)
      gliding_end(game, patrol_in_row(world, row));
    else if (gliding->walls_version != space->walls_version)
      hand_back(world, gliding, glides, row);
  }
  gliding->walls_version = space->walls_version;
  gliding->tree_version = (int32_t)world_version_of(world, type_bit(TYPE_PATROL));
}

static __attribute__((noinline)) void stride_with_care(Game *game, const Glide *glide,
                                                       uint32_t row) {
  const Part *patrol = patrol_in_row(game->world, row);
  if (game_is_traced(game)) game_trace_enter(game, patrol);
  motion_move(game, patrol->entity,
              vec2_add(entity_position(game->world, patrol->entity), glide->stride));
  if (game_is_traced(game)) game_trace_leave(game);
}

/* Inlined once with a constant `is_watched` of each value. */
static void stride_all(Game *game, Gliding *gliding, const Space *space, bool is_watched) {
  World *world = game->world;
  Glide *glides = list_items(&world->heap, &gliding->glides, Glide);
  Placement *placements = world->placements.items;
  uint32_t frame = world->tally.frame, rows = gliding->glides.count;
  for (uint32_t row = 0; row < rows; row++) {
    uint32_t slot = (uint32_t)glides[row].slot;
    if (!slot) continue;
    Placement *placement = &placements[slot];
    if (frame > (uint32_t)glides[row].until || placement->moved_at + 1 != frame) {
      hand_back(world, gliding, glides, row);
      continue;
    }
    Vec2 position = vec2_add(placement->position, glides[row].stride);
    if (is_watched && (game_is_traced(game) || !motion_is_calm(world, space, slot, position)))
      stride_with_care(game, &glides[row], row);
    else
      placement_move(placement, frame, position);
  }
}

void gliding_update(Game *game, Entity self, Gliding *gliding) {
  World *world = game->world;
  if (!gliding->count) {
    part_sleep(world, &gliding->part);
    return;
  }
  const Space *space = space_get(game);
  if (gliding->walls_version != space->walls_version ||
      gliding->tree_version != (int32_t)world_version_of(world, type_bit(TYPE_PATROL)))
    review(game, gliding, space);
  game->work += (uint64_t)gliding->count;
  if (game_is_traced(game) || motion_is_watched(space))
    stride_all(game, gliding, space, true);
  else
    stride_all(game, gliding, space, false);
}
