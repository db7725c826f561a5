/* GridMovement: moves a cell at a time. It holds the cell that it is going to from the moment that
 * it sets off, so two never end in one. */
#include "generated/grid_movement.h"

#include <assert.h>

#include "components/movement/cells.h"
#include "components/movement/grid_movement.h"
#include "components/movement/player.h"
#include "components/movement/pushable.h"
#include "components/movement/target.h"
#include "components/movement/unit_turn.h"
#include "components/movement/walks.h"
#include "components/spatial/motion.h"
#include "components/turns/turns.h"
#include "engine/game/controls.h"

static Vec2 position_in_step(const GridMovement *grid) {
  assert(grid->frames > 0 && grid->elapsed <= grid->frames);
  return vec2_lerp(grid->from, grid->to, (double)grid->elapsed / grid->frames);
}

/* A teleport or a scripted walk ends a step, by putting the entity somewhere else. */
bool grid_is_stepping(const Game *game, const GridMovement *grid) {
  return grid->elapsed < grid->frames &&
         vec2_equal(entity_position(game->world, grid->base.entity), position_in_step(grid));
}

Vec2 grid_place_of(const Game *game, Entity entity) {
  const GridMovement *grid = grid_movement_of(game, entity);
  if (grid && grid_is_stepping(game, grid))
    return entity_point_to_world(game->world, entity, grid->to);
  const Pushable *pushable = pushable_of(game, entity);
  return pushable ? pushable_place(game, pushable) : entity_world_position(game->world, entity);
}

/* What is in the way of a step and can't be pushed out of it; NO_ENTITY if nothing is. */
static Entity firm_blocker(const Game *game, Entity self, Vec2 from, Vec2 to) {
  Entity blocker = cells_blocker(game, self, SHAPE_WALL | SHAPE_BLOCKER, from, to);
  return pushable_gives_way(game, blocker, self, from, to) ? NO_ENTITY : blocker;
}

Entity grid_step_to(Game *game, GridMovement *grid, Vec2 position) {
  World *world = game->world;
  Entity self = grid->base.entity;
  Vec2 here = entity_world_position(world, self);
  entity_face(world, self, vec2_subtract(position, here));
  Entity blocker = cells_blocker(game, self, SHAPE_WALL | SHAPE_BLOCKER, here, position);
  if (blocker.slot && !pushable_gives_way(game, blocker, self, here, position)) {
    space_notify(game, self, (SpaceEvent){SPACE_BLOCKED, blocker});
    return blocker;
  }

  grid->from = entity_position(world, self);
  grid->to = entity_point_from_world(world, self, position);
  grid->frames = MAX(game_frames_in(game, grid->step_time), 1);
  grid->elapsed = 0;
  grid->cause = game_cause(game);
  component_wake(world, &grid->base);
  if (blocker.slot)
    pushable_push(game, pushable_of(game, blocker), self, vec2_subtract(position, here),
                  grid->frames);
  return NO_ENTITY;
}

static Vec2 neighbour(const Game *game, Entity self, Vec2 direction) {
  Vec2 here = grid_place_of(game, self), size = cells_at(game, here).size;
  return vec2(here.x + direction.x * size.x, here.y + direction.y * size.y);
}

static void try_direction(Game *game, Entity self, GridMovement *grid, Vec2 direction) {
  if (direction.x != 0 && direction.y != 0 && !grid->diagonal) {
    Vec2 here = grid_place_of(game, self), beside = neighbour(game, self, vec2(direction.x, 0));
    if (firm_blocker(game, self, here, beside).slot)
      direction.x = 0;
    else
      direction.y = 0;
  }
  game_note(game, "%s was steered", entity_label(game->world, self));
  Entity blocker = grid_step_to(game, grid, neighbour(game, self, direction));
  if (!blocker.slot)
    turns_use_action(game, self);
  else
    space_notify(game, self, (SpaceEvent){SPACE_BUMPED, blocker});
}

/* A press during a step is kept for the end of it. True while there is input to attend to. */
static bool follow_input(Game *game, Entity self, GridMovement *grid) {
  if (!grid->controllable) return false;
  Text team = entity_team(game->world, self);
  Vec2 held = input_direction(game, team);
  if (!player_may_steer(game, self) || walks_has(game, self)) {
    grid->queued = vec2(0, 0);
  } else if (grid_is_stepping(game, grid)) {
    if (player_pressed_direction(game, team)) grid->queued = held;
  } else if (!vec2_is_zero(grid->queued) || !vec2_is_zero(held)) {
    try_direction(game, self, grid, vec2_is_zero(grid->queued) ? held : grid->queued);
    grid->queued = vec2(0, 0);
  }
  return game->inputs.count || !vec2_is_zero(grid->queued);
}

void grid_movement_update(Game *game, Entity self, GridMovement *grid) {
  bool has_input = follow_input(game, self, grid);
  if (grid_is_stepping(game, grid)) {
    game_resume_cause(game, grid->cause);
    grid->elapsed++;
    motion_move(game, self, position_in_step(grid));
    return;
  }
  grid->frames = grid->elapsed = 0;
  if (!unit_pass_if_idle(game, self) && !has_input) component_sleep(game->world, &grid->base);
}

Verdict grid_movement_act(Game *game, Entity self, GridMovement *grid, const Act *act) {
  if (!grid->controllable || !player_is_direction(game, act)) return VERDICT_IGNORED;
  component_wake(game->world, &grid->base);
  return player_check_input(game, self, act);
}

void grid_movement_controls(const Game *game, Entity self, const GridMovement *grid,
                            Controls *controls) {
  for (Text way = TEXT_LEFT; grid->controllable && way <= TEXT_DOWN; way++)
    controls_add(controls, way);
}

void grid_movement_moves(const Game *game, Entity self, const GridMovement *grid, Moves *moves) {
  static const struct {
    Text action;
    Vec2 direction;
  } ways[] = {{TEXT_LEFT, {-1, 0}}, {TEXT_RIGHT, {1, 0}}, {TEXT_UP, {0, -1}}, {TEXT_DOWN, {0, 1}}};
  if (!grid->controllable || !player_may_steer(game, self)) return;
  for (size_t i = 0; i < COUNT_OF(ways); i++) {
    if (moves->needs_only_one && moves->acts.count) {
      moves->is_partial = true;
      return;
    }
    Entity blocker = firm_blocker(game, self, grid_place_of(game, self),
                                  neighbour(game, self, ways[i].direction));
    if (!blocker.slot || target_is_in_reach(game, self, blocker))
      player_offer_press(game, self, moves, ways[i].action);
  }
}

bool grid_movement_busy(const Game *game, Entity self, const GridMovement *grid) {
  /* A patrol or a chase in real time never ends, and nobody is waiting for it. */
  bool roams = !component_find_above(game->world, self, TYPE_TURN_TAKER) &&
               (patrol_of(game, self) || chase_of(game, self));
  return !roams && (grid_is_stepping(game, grid) || !vec2_is_zero(grid->queued));
}

Vec2 grid_movement_get_cell(const Game *game, Entity self, const GridMovement *grid) {
  Vec2 position = grid_place_of(game, self);
  return cell_of(cells_at(game, position), position);
}

bool grid_movement_get_is_moving(const Game *game, Entity self, const GridMovement *grid) {
  return grid_is_stepping(game, grid);
}
