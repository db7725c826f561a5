/* Patrol: goes from point to point, and turns back at a wall. */
#include "generated/patrol.h"

#include <assert.h>

#include "components/movement/body.h"
#include "components/movement/cells.h"
#include "components/movement/grid_movement.h"
#include "components/movement/patrol_batch.h"
#include "components/movement/push.h"
#include "components/movement/unit_turn.h"
#include "components/movement/walks.h"
#include "components/spatial/clearance.h"
#include "components/spatial/motion.h"
#include "components/turns/turns.h"
#include "engine/draw/draw.h"

enum { MOST_TURNS_IN_A_FRAME = 64, MOST_CELLS_SEARCHED = 4096 };
enum { ARRIVES = -1 }; /* as `strides_until`: this move ends at the goal */

/* The route is its points, with the start first unless they pass through that anyway. */
static bool needs_start(PointSpan points) {
  for (size_t i = 0; i < points.count; i++)
    if (segment_distance(points.items[i ? i - 1 : 0], points.items[i], vec2(0, 0)) <= EPSILON)
      return false;
  return true;
}

static int32_t stop_count(const Game *game, const Patrol *patrol) {
  return (int32_t)text_points(game->texts, patrol->points).count + patrol->visits_start;
}

static Vec2 stop_at(const Game *game, const Patrol *patrol, int32_t index) {
  assert(index >= 0 && index < stop_count(game, patrol));
  index -= patrol->visits_start;
  if (index < 0) return patrol->origin;
  return vec2_add(patrol->origin, text_points(game->texts, patrol->points).items[index]);
}

static void begin_route(Game *game, Entity self, Patrol *patrol) {
  patrol->visits_start = needs_start(text_points(game->texts, patrol->points));
  bool is_on_first = vec2_equal(entity_position(game->world, self), stop_at(game, patrol, 0));
  patrol->next = stop_count(game, patrol) > 1 && (is_on_first || patrol->visits_start);
  patrol->goal = stop_at(game, patrol, patrol->next);
  patrol->is_returning = false;
}

void patrol_start(Game *game, Entity self, Patrol *patrol) {
  patrol->origin = entity_position(game->world, self);
  begin_route(game, self, patrol);
}

static void cancel_strides(Game *game, Patrol *patrol) {
  patrol->strides_until = 0;
  patrol_batch_remove(game, &patrol->base);
}

void patrol_stop(Game *game, Entity self, Patrol *patrol) { cancel_strides(game, patrol); }

void patrol_changed(Game *game, Entity self, Patrol *patrol, int property) {
  cancel_strides(game, patrol);
  if (property == PATROL_PUSHES) patrol->is_checked = false;
  if (property == PATROL_POINTS) begin_route(game, self, patrol);
}

/* Picks the next stop, on reaching one or a wall short of it. */
static void turn(Game *game, Patrol *patrol, bool is_blocked) {
  int32_t last = stop_count(game, patrol) - 1;
  bool is_at_end = patrol->next == (patrol->is_returning ? 0 : last);
  if (patrol->mode == PATROL_MODE_PING_PONG || is_blocked) {
    if (is_at_end || is_blocked) patrol->is_returning = !patrol->is_returning;
  } else if (patrol->mode == PATROL_MODE_ONCE && is_at_end) {
    patrol->running = false;
    return;
  }
  patrol->next += patrol->is_returning ? -1 : 1;
  if (patrol->next < 0 || patrol->next > last) patrol->next = patrol->next < 0 ? last : 0;
  patrol->goal = stop_at(game, patrol, patrol->next);
  patrol->wait_left = patrol->wait;
}

/* Takes back the part of this frame's move that would have gone through a rider. */
static void back_off(Game *game, Entity self, Patrol *patrol, const SpaceEvent *jam) {
  World *world = game->world;
  bool has_just_ended = patrol->mode == PATROL_MODE_ONCE && !patrol->running &&
                        vec2_equal(entity_position(world, self), patrol->goal);
  if (!motion_has_moved(game, self) || !patrol->points || !(patrol->running || has_just_ended))
    return;
  game_note(game, "%s has no room to lift %s", entity_label(world, self),
            entity_label(world, jam->other));
  Vec2 position = entity_world_position(world, self);
  motion_move_in_world(game, self, vec2(position.x, position.y - jam->excess));
  cancel_strides(game, patrol);
  patrol->running = true;
  double ahead = entity_point_to_world(world, self, patrol->goal).y - position.y;
  if (patrol->mode != PATROL_MODE_ONCE && ahead * jam->excess > 0) turn(game, patrol, true);
}

bool patrol_wanders(const Game *game, Entity self, const Patrol *patrol) {
  return patrol->running && patrol->mode != PATROL_MODE_ONCE && walks_is_bystander(game, self);
}

void patrol_space_event(Game *game, Entity self, Patrol *patrol, const SpaceEvent *event) {
  if (event->kind == SPACE_JAMMED)
    back_off(game, self, patrol, event);
  else if (event->kind != SPACE_DISPLACED)
    return;
  patrol->is_checked = false;
  patrol_batch_remove(game, &patrol->base);
  component_wake(game->world, &patrol->base);
}

/* A one-way floor has to lift what it meets, which would otherwise fall through. */
static bool is_pusher(const Game *game, Entity self, const Patrol *patrol) {
  const Collider *collider = collider_of(game, self);
  return patrol->pushes || (collider && collider->one_way);
}

/* Most patrols have nothing to mind but walls. */
static bool is_unobstructed(const Game *game, Entity self, const Patrol *patrol) {
  const World *world = game->world;
  return !entity_has_any(world, self,
                         TYPES(TYPE_GRID_MOVEMENT, TYPE_CHASE, TYPE_BODY, TYPE_PLAYER)) &&
         !component_find_above(world, self, TYPE_TURN_TAKER) && !is_pusher(game, self, patrol) &&
         !space_is_carried(world, self);
}

/* Shortens a move to `*position`, and says whether it had to. Only walls stop a patrol, so that it
 * keeps its timing, and whatever it would push into one. */
static bool is_cut_short(Game *game, Entity self, const Patrol *patrol, Vec2 *position) {
  World *world = game->world;
  if (patrol->is_unobstructed && !space_has(game, SHAPE_WALL)) return false;
  Vec2 from = entity_world_position(world, self), wanted = *position;
  Vec2 to = entity_point_to_world(world, self, wanted);
  if (clearance_covers(clearance_get(game, self), from, to) && patrol->is_unobstructed)
    return false;
  Mover mover = mover_of(game, self);
  mover.stopped_by = SHAPE_WALL;
  Sweep stop = sweep_walk(game, &mover, from, to);
  double room =
      is_pusher(game, self, patrol) ? push_aside(game, self, vec2_subtract(stop.end, from)) : 1;
  if (room < 1)
    stop.end = vec2_lerp(from, stop.end, room);
  else if (stop.blocker.slot)
    space_notify(game, self, (SpaceEvent){SPACE_BLOCKED, stop.blocker});
  bool is_stopped = room < 1 || stop.blocker.slot;
  if (is_stopped || !vec2_equal(stop.end, to))
    *position = entity_point_from_world(world, self, stop.end);
  return is_stopped && !vec2_equal(*position, wanted);
}

/* Whether the patrol can repeat the last frame's move, with nothing else having moved it since. */
static bool is_in_stride(const World *world, Entity self, const Patrol *patrol) {
  return (int64_t)world->state.frame <= patrol->strides_until &&
         entity_placement(world, self)->moved_at + 1 == world->state.frame;
}

/* The position `length` nearer to the goal. Also counts the whole strides that follow it. */
static Vec2 head_for_goal(Game *game, Entity self, Patrol *patrol, double length) {
  Vec2 from = entity_position(game->world, self), offset = vec2_subtract(patrol->goal, from);
  const Body *body = patrol->is_unobstructed ? NULL : body_of(game, self);
  if (body && body->gravity_scale != 0) offset.y = 0;
  entity_face(game->world, self, offset);
  double distance = vec2_length(offset), stride = patrol->speed * game->dt;
  patrol->strides_until = ARRIVES;
  if (distance <= length + EPSILON)
    return vec2(patrol->goal.x, offset.y != 0 ? patrol->goal.y : from.y);

  patrol->stride = vec2_scale(offset, stride / distance);
  double strides = body ? 0 : MAX(floor((distance - length - 2 * EPSILON) / stride), 0);
  patrol->strides_until = clamp_to_int(game->world->state.frame + strides);
  return vec2_add(from, vec2_scale(offset, length / distance));
}

/* The last frame in which its strides fall short of both its goal and any wall. */
static int32_t last_free_stride(const Game *game, Entity self, const Patrol *patrol) {
  if (!space_has(game, SHAPE_WALL)) return patrol->strides_until;
  const World *world = game->world;
  Vec2 from = entity_world_position(world, self);
  Vec2 to =
      entity_point_to_world(world, self, vec2_add(entity_position(world, self), patrol->stride));
  double clear = clearance_count_strides(clearance_peek(game, self), from, vec2_subtract(to, from));
  return (int32_t)MIN(patrol->strides_until, world->state.frame + clear);
}

static void walk(Game *game, Entity self, Patrol *patrol) {
  World *world = game->world;
  double stride = patrol->speed * game->dt, left = stride;
  for (int turns = 0; turns < MOST_TURNS_IN_A_FRAME; turns++) {
    Vec2 from = entity_position(world, self), to = vec2_add(from, patrol->stride);
    if (!is_in_stride(world, self, patrol)) to = head_for_goal(game, self, patrol, left);
    bool is_blocked = is_cut_short(game, self, patrol, &to);
    motion_move(game, self, to);

    bool arrives = patrol->strides_until == ARRIVES;
    if (!arrives && !is_blocked) {
      if (patrol->is_unobstructed)
        patrol_batch_add(game, &patrol->base, patrol->stride, last_free_stride(game, self, patrol));
      return;
    }
    patrol->strides_until = 0;
    if (is_blocked && patrol->mode == PATROL_MODE_ONCE) return;
    turn(game, patrol, is_blocked);
    left -= vec2_distance(from, to);
    if (left <= EPSILON || !patrol->running || patrol->wait_left > 0) return;
    motion_corner(game, self, 1 - left / stride);
  }
}

/* The next cell on the path round any walls; false where the goal can't be reached. */
static bool next_cell(Game *game, const GridMovement *grid, Vec2 goal, Vec2 *place) {
  CellSearch cells = cells_search(game, grid, goal);
  cells.search.most_points = MOST_CELLS_SEARCHED;
  cells.blockers = SHAPE_WALL;
  Vec2 offset = vec2_subtract(cells.search.goal, cells.search.start), size = cells.search.spacing;
  if (fabs(offset.x) <= EPSILON || fabs(offset.y) <= EPSILON) {
    /* Along a row or a column it keeps straight, like a patrol that is not on a grid. */
    *place = vec2_add(cells.search.start,
                      vec2_with_length(offset, fabs(offset.x) > EPSILON ? size.x : size.y));
    return !cells_blocker(game, grid->base.entity, SHAPE_WALL, cells.search.start, *place).slot;
  }
  PointSpan path = path_find(game, &cells.search);
  if (path.count > 1) *place = path.items[1];
  return path.count > 1;
}

static void step(Game *game, Entity self, Patrol *patrol, GridMovement *grid) {
  Vec2 here = grid_place_of(game, self), place;
  CellFrame frame = cells_at(game, here);
  for (int turns = 0; turns < 2 && patrol->running && patrol->wait_left <= 0; turns++) {
    Vec2 goal = entity_point_to_world(game->world, self, patrol->goal);
    bool has_arrived = vec2_equal(cell_of(frame, here), cell_of(frame, goal));
    if (!has_arrived && next_cell(game, grid, goal, &place) &&
        !grid_step_to(game, grid, place).slot) {
      turns_use_action(game, self);
      return;
    }
    if (!has_arrived && patrol->mode == PATROL_MODE_ONCE) return;
    turn(game, patrol, !has_arrived);
  }
}

static bool must_wait(Game *game, Entity self) {
  const Chase *chase = chase_of(game, self);
  const GridMovement *grid = grid_movement_of(game, self);
  return !turns_may_act(game, self) || (chase && chase->is_chasing) ||
         (grid && (grid_is_stepping(game, grid) || unit_saves_action(game, self)));
}

void patrol_update(Game *game, Entity self, Patrol *patrol) {
  if (!patrol->running || !patrol->points || patrol_batch_has(game, &patrol->base)) {
    component_sleep(game->world, &patrol->base);
    return;
  }
  space_get(game);
  if (USES_CACHES && !patrol->is_checked) {
    patrol->is_unobstructed = is_unobstructed(game, self, patrol);
    patrol->is_checked = true;
  }
  if (!patrol->is_unobstructed && must_wait(game, self)) {
    patrol->strides_until = 0;
    return;
  }

  GridMovement *grid = patrol->is_unobstructed ? NULL : grid_movement_of(game, self);
  if (patrol->wait_left > 0)
    countdown(game, &patrol->wait_left);
  else if (grid)
    step(game, self, patrol, grid);
  else
    walk(game, self, patrol);
}

void patrol_do_start(Game *game, Entity self, Patrol *patrol) { patrol->running = true; }

void patrol_do_stop(Game *game, Entity self, Patrol *patrol) {
  patrol->running = false;
  cancel_strides(game, patrol);
}

void patrol_draw(const Game *game, Entity self, const Patrol *patrol, DrawList *list) {
  if (!patrol->points || !draw_vectors(list)) return;
  size_t count = (size_t)stop_count(game, patrol);
  Vec2 *points = arena_new(draw_arena(list), Vec2, count + 1);
  Affine to_world = entity_to_world(game->world, self);
  for (size_t i = 0; i <= count; i++) {
    Vec2 stop = stop_at(game, patrol, (int32_t)(i % count));
    points[i] = affine_apply_inverse(to_world, entity_point_to_world(game->world, self, stop));
  }
  draw_polyline(list, points, count + (patrol->mode == PATROL_MODE_LOOP),
                (Paint){.stroke = VECTOR_PATH, .is_dashed = true});
}
