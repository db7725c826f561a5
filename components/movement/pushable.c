/* Pushable: slides one cell ahead of the grid mover that steps into it. Like a grid mover, it holds
 * the cell that it is going to from the moment that it sets off. */
#include "generated/pushable.h"

#include <assert.h>

#include "components/movement/cells.h"
#include "components/movement/grid_movement.h"
#include "components/movement/pushable.h"
#include "components/spatial/motion.h"
#include "engine/check/checker.h"

enum { MOST_CELLS_ACROSS = 64 }; /* anything larger stays where it is */

static Vec2 position_in_slide(const Pushable *pushable) {
  assert(pushable->frames > 0 && pushable->elapsed <= pushable->frames);
  return vec2_lerp(pushable->from, pushable->to, (double)pushable->elapsed / pushable->frames);
}

/* A teleport ends a slide, by putting the entity somewhere else. */
bool pushable_get_is_moving(const Game *game, Entity self, const Pushable *pushable) {
  return pushable->elapsed < pushable->frames &&
         vec2_equal(entity_position(game->world, self), position_in_slide(pushable));
}

Vec2 pushable_place(const Game *game, const Pushable *pushable) {
  Entity self = pushable->base.entity;
  return pushable_get_is_moving(game, self, pushable)
             ? entity_point_to_world(game->world, self, pushable->to)
             : entity_world_position(game->world, self);
}

Vec2 pushable_get_cell(const Game *game, Entity self, const Pushable *pushable) {
  Vec2 place = pushable_place(game, pushable);
  return cell_of(cells_at(game, place), place);
}

/* Each cell that its box covers must be able to make the step. */
static bool has_room(const Game *game, const Pushable *pushable, Vec2 step) {
  Entity self = pushable->base.entity;
  Vec2 place = pushable_place(game, pushable), cell = cells_at(game, place).size;
  Rect box = rect_moved(space_box_around(game, self), place);
  Vec2 size = rect_size(box), middle = rect_centre(box);
  double columns = MAX(round(size.x / cell.x), 1), rows = MAX(round(size.y / cell.y), 1);
  if (MAX(columns, rows) > MOST_CELLS_ACROSS) return false;
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++) {
      Vec2 part = {middle.x + (column - (columns - 1) / 2) * cell.x,
                   middle.y + (row - (rows - 1) / 2) * cell.y};
      if (cells_blocker(game, self, SHAPE_WALL | SHAPE_BLOCKER, part, vec2_add(part, step)).slot)
        return false;
    }
  return true;
}

bool pushable_gives_way(const Game *game, Entity blocker, Entity pusher, Vec2 from, Vec2 to) {
  const Pushable *pushable = pushable_of(game, blocker);
  const GridMovement *own = grid_movement_of(game, blocker);
  return pushable && !pushable_get_is_moving(game, blocker, pushable) &&
         !(own && grid_is_stepping(game, own)) &&
         has_room(game, pushable, vec2_subtract(to, from)) &&
         !cells_other_blocker(game, pusher, blocker, from, to).slot;
}

void pushable_push(Game *game, Pushable *pushable, Entity pusher, Vec2 step, int32_t frames) {
  World *world = game->world;
  Entity self = pushable->base.entity;
  game_note(game, "%s pushed %s", entity_label(world, pusher), entity_label(world, self));
  pushable->from = entity_position(world, self);
  pushable->to =
      entity_point_from_world(world, self, vec2_add(entity_world_position(world, self), step));
  pushable->frames = frames;
  pushable->elapsed = 0;
  pushable->cause = game_cause(game);
  component_wake(world, &pushable->base);
  game_sound(game, self, pushable->sound);
  game_send(game, self, pushable->push_message, value_entity(pusher));
}

void pushable_update(Game *game, Entity self, Pushable *pushable) {
  if (pushable_get_is_moving(game, self, pushable)) {
    game_resume_cause(game, pushable->cause);
    pushable->elapsed++;
    motion_move(game, self, position_in_slide(pushable));
  }
  if (pushable_get_is_moving(game, self, pushable)) return;
  /* At rest it keeps nothing of how it got here. */
  pushable->from = pushable->to = vec2(0, 0);
  pushable->frames = pushable->elapsed = 0;
  pushable->cause = (Cause){0};
  component_sleep(game->world, &pushable->base);
}

bool pushable_busy(const Game *game, Entity self, const Pushable *pushable) {
  return pushable_get_is_moving(game, self, pushable);
}

void pushable_lint(const Game *game, Entity self, const Pushable *pushable, Checker *checker) {
  const Collider *collider = collider_of(game, self);
  if ((collider && !collider->is_trigger) || grid_movement_of(game, self)) return;
  checker_report(checker,
                 (Problem){SEVERITY_WARNING, "missing_component",
                           .site = checker_site_of(checker, &pushable->base, NULL)},
                 "It has no solid Collider, so movers pass through it and never push it. Give it a "
                 "Collider that is no trigger.");
}
