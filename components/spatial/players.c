#include "components/spatial/players.h"

#include "components/spatial/space.h"
#include "components/turns/turns.h"

bool player_is(const Game *game, Entity entity) {
  const GridMovement *grid = grid_movement_of(game, entity);
  return player_of(game, entity) ||
         (grid && grid->controllable && !turns_is_computer(game, entity));
}

Entity player_after(const Game *game, Entity after) {
  const Player *player = player_of(game, after);
  const GridMovement *grid = player ? NULL : grid_movement_of(game, after);
  if (!grid) {
    const Component *next =
        component_next_of_type(game->world, TYPE_PLAYER, player ? &player->base : NULL);
    if (next) return next->entity;
  }
  const Component *component = grid ? &grid->base : NULL;
  while ((component = component_next_of_type(game->world, TYPE_GRID_MOVEMENT, component)))
    if (!player_of(game, component->entity) && player_is(game, component->entity))
      return component->entity;
  return NO_ENTITY;
}

bool player_depends_on_place(const Game *game) {
  if (player_first(game)) return false;
  for (TurnOrder *order = turn_order_first(game); order; order = turn_order_next(game, order))
    if (order->within.name) return true;
  return false;
}

Entity player_find(const Game *game) {
  const Space *space = space_peek(game);
  return USES_CACHES && space->is_player_known ? space->player : player_after(game, NO_ENTITY);
}

void player_set_held(Game *game, PlayerHold hold, bool is_held) {
  Space *space = space_of(game, WORLD_ROOT);
  space->player_holds =
      is_held ? space->player_holds | (int32_t)hold : space->player_holds & ~(int32_t)hold;
}

bool player_has_control(const Game *game) {
  return game->state.player_control && !space_peek(game)->player_holds && !game->state.change.scene;
}
