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
  int32_t walls_version = space_unrefreshed(game)->walls_version;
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

static __attribute__((noinline)) void hand_back(Game *game, uint32_t row) {
  Part *patrol = patrol_in_row(game->world, row);
  gliding_end(game, patrol);
  part_wake(game->world, patrol);
}

static void review(Game *game, Gliding *gliding, const Space *space) {
  const World *world = game->world;
  bool have_walls_changed = gliding->walls_version != space->walls_version;
  const Glide *glides = list_items(&world->heap, &gliding->glides, Glide);
  for (uint32_t row = 0; row < gliding->glides.count; row++)
    if (glides[row].slot &&
        (have_walls_changed || !world->nodes.items[glides[row].slot].takes_part))
      hand_back(game, row);
  gliding->walls_version = space->walls_version;
  gliding->tree_version = (int32_t)world_version_of(world, type_bit(TYPE_PATROL));
}

static __attribute__((noinline)) void move_with_care(Game *game, uint32_t row, Vec2 position) {
  const Part *patrol = patrol_in_row(game->world, row);
  if (game_is_traced(game)) game_trace_enter(game, patrol);
  motion_move(game, patrol->entity, position);
  if (game_is_traced(game)) game_trace_leave(game);
}

void gliding_update(Game *game, Entity self, Gliding *gliding) {
  World *world = game->world;
  const Space *space = space_get(game);
  if (gliding->walls_version != space->walls_version ||
      gliding->tree_version != (int32_t)world_version_of(world, type_bit(TYPE_PATROL)))
    review(game, gliding, space);
  game->work += (uint64_t)gliding->count;

  const Glide *glides = list_items(&world->heap, &gliding->glides, Glide);
  Placement *placements = world->placements.items;
  uint32_t frame = world->tally.frame, rows = gliding->glides.count;
  bool is_traced = game_is_traced(game), is_watched = motion_is_watched(space);
  for (uint32_t row = 0; row < rows; row++) {
    const Glide *glide = &glides[row];
    if (!glide->slot) continue;
    Placement *placement = &placements[glide->slot];
    Vec2 position = vec2_add(placement->position, glide->stride);
    if (frame > (uint32_t)glide->until || placement->moved_at + 1 != frame)
      hand_back(game, row);
    else if (is_traced ||
             (is_watched && !motion_is_calm(world, space, (uint32_t)glide->slot, position)))
      move_with_care(game, row, position);
    else
      placement_move(placement, frame, position);
  }
  if (!gliding->count) part_sleep(world, &gliding->part);
}
