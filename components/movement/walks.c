/* Walks: takes the `walk` act, and steers each walker along its route until it arrives, a key is
 * pressed, or something else takes it over. */
#include "generated/walks.h"

#include <assert.h>

#include "components/movement/cells.h"
#include "components/movement/grid_movement.h"
#include "components/movement/player.h"
#include "components/movement/route.h"
#include "components/movement/walks.h"
#include "components/spatial/motion.h"
#include "components/turns/turns.h"

/* How often a walk may plan again, when its route is blocked or its target has moved on. */
enum { MOST_PLANS = 256 };

static Walk *walk_of(const Game *game, Entity walker) {
  Walks *walks = walks_of(game, WORLD_ROOT);
  Walk *items = list_items(&game->world->heap, &walks->under_way, Walk);
  for (uint32_t i = 0; i < walks->under_way.count; i++)
    if (entity_equal(items[i].walker, walker)) return &items[i];
  return NULL;
}

bool walks_has(const Game *game, Entity walker) { return walk_of(game, walker); }

static void set_route(Game *game, Walk *walk, PointSpan route) {
  walk->route = text_intern_bytes(game->texts, route.items, route.count * sizeof(Vec2));
  walk->next = 0;
  walk->frames = 0;
}

static Walk *begin(Game *game, RouteRequest request, PointSpan route) {
  Walks *walks = walks_of(game, WORLD_ROOT);
  Walk *walk = walk_of(game, request.walker);
  if (!walk) walk = list_push(&game->world->heap, &walks->under_way, Walk);
  *walk = (Walk){.walker = request.walker,
                 .target = request.target,
                 .goal = request.goal,
                 .last = entity_world_position(game->world, request.walker),
                 .cause = game_cause(game)};
  set_route(game, walk, route);
  component_wake(game->world, &walks->base);
  return walk;
}

Verdict walks_order(Game *game, Entity walker, Vec2 goal, int32_t most_steps) {
  const char *name = entity_label(game->world, walker);
  const GridMovement *grid = grid_movement_of(game, walker);
  if (!grid) return act_refuse(game, "%s has no GridMovement.", name);
  if (walks_has(game, walker)) return act_refuse(game, "%s is still on its way.", name);
  CellSearch cells = cells_search(game, grid, goal);
  cells_limit(&cells, most_steps);
  PointSpan path = path_find(game, &cells.search);
  if (!path.count)
    return act_refuse(game, "%s can't get there: that cell is blocked, or out of its range of %d.",
                      name, most_steps);
  RouteRequest request = {walker, NO_ENTITY, path.items[path.count - 1]};
  if (path.count > 1)
    begin(game, request, (PointSpan){path.items + 1, path.count - 1})->is_order = true;
  return VERDICT_TAKEN;
}

static RouteRequest request_of(Game *game, const Walk *walk) {
  bool has_target = entity_is_active(game->world, walk->target);
  return (RouteRequest){walk->walker, has_target ? walk->target : NO_ENTITY,
                        has_target ? route_goal_of(game, walk->target) : walk->goal};
}

static bool has_target_moved(Game *game, const Walk *walk) {
  return !vec2_is_near(request_of(game, walk).goal, walk->goal, 0.5);
}

/* Each of these returns whether the walk goes on. */

static bool plan_again(Game *game, Walk *walk) {
  RouteRequest request = request_of(game, walk);
  PointSpan route;
  Error error;
  if (walk->is_order) return false;
  if (++walk->plans > MOST_PLANS) {
    error_fill(&error, ERROR_REFUSED, "%s gave up its walk after finding a new way %d times.",
               entity_label(game->world, walk->walker), MOST_PLANS);
  } else if (route_plan(game, request, &route, &error)) {
    walk->goal = request.goal;
    set_route(game, walk, route);
    return true;
  }
  game_warn(game, walk->walker, "walk_blocked", "%s", error.message);
  return false;
}

static bool finish(Game *game, Walk *walk) {
  if (has_target_moved(game, walk)) return plan_again(game, walk);
  Vec2 way = vec2_subtract(walk->goal, entity_world_position(game->world, walk->walker));
  if (walk->target.slot && vec2_length(way) > EPSILON && !body_that_falls(game, walk->walker) &&
      (!grid_movement_of(game, walk->walker) || vec2_length(way) > M_SQRT1_2))
    entity_face(game->world, walk->walker, way);
  return false;
}

static bool step(Game *game, Walk *walk, GridMovement *grid) {
  if (grid_is_stepping(game, grid)) return true;
  if (has_target_moved(game, walk) && !plan_again(game, walk)) return false;
  PointSpan route = text_points(game->texts, walk->route);
  assert((size_t)walk->next <= route.count);
  if ((size_t)walk->next == route.count) return finish(game, walk);
  if (!turns_may_act(game, walk->walker)) return !walk->is_order;
  if (grid_step_to(game, grid, route.items[walk->next]).slot) return plan_again(game, walk);
  walk->next++;
  if (!walk->is_order) turns_use_action(game, walk->walker);
  return true;
}

static bool stride(Game *game, Walk *walk, const Player *player) {
  PointSpan route = text_points(game->texts, walk->route);
  Mover mover = mover_of(game, walk->walker);
  double length = player->speed * game->dt, left = length;
  for (; (size_t)walk->next < route.count; walk->next++) {
    Vec2 from = entity_world_position(game->world, walk->walker), corner = route.items[walk->next];
    double distance = vec2_distance(from, corner);
    bool arrives = distance <= left + EPSILON;
    Sweep stop =
        sweep(game, &mover, from, arrives ? corner : vec2_lerp(from, corner, left / distance));
    motion_travel(game, walk->walker, stop.end);
    if (stop.blocker.slot && !vec2_is_near(stop.end, corner, 0))
      return entity_equal(stop.blocker, walk->target) ? false : plan_again(game, walk);
    if (!arrives) return length > 0;
    left = MAX(left - distance, 0);
    motion_corner(game, walk->walker, 1 - left / length);
  }
  return finish(game, walk);
}

static bool run(Game *game, Walk *walk, Player *player, Body *body) {
  Mover mover = mover_of(game, walk->walker);
  BodyState state = {entity_world_position(game->world, walk->walker), .velocity = body->velocity};
  bool goes_on = route_run(game, request_of(game, walk), &mover, &state);
  body->velocity = state.velocity;
  player->is_running = goes_on;
  component_wake(game->world, &body->base);
  entity_face(game->world, walk->walker, vec2(state.velocity.x, 0));
  /* Whether the walker can still get there is checked now and then. */
  if (goes_on && ++walk->frames >= game_frames_in(game, 10)) return plan_again(game, walk);
  return goes_on;
}

/* By a key, a teleport, a script's walk, a dialogue or the loss of control. */
static bool is_interrupted(Game *game, const Walk *walk) {
  const World *world = game->world;
  if (!entity_is_active(world, walk->walker) || !player_has_control(game)) return true;
  if (!entity_placement(world, walk->walker)->moved_at)
    if (!vec2_equal(entity_world_position(world, walk->walker), walk->last)) return true;
  return motion_has_moved(game, walk->walker) ||
         (!walk->is_order && player_pressed_direction(game, entity_team(world, walk->walker)) &&
          player_may_steer(game, walk->walker));
}

static bool follow(Game *game, Walk *walk) {
  if (is_interrupted(game, walk)) return false;
  game_resume_cause(game, walk->cause);
  GridMovement *grid = grid_movement_of(game, walk->walker);
  Player *player = player_of(game, walk->walker);
  Body *body = body_that_falls(game, walk->walker);
  if (grid) return step(game, walk, grid);
  if (!player || !turns_may_act(game, walk->walker)) return false;
  return body ? run(game, walk, player, body) : stride(game, walk, player);
}

void walks_update(Game *game, Entity self, Walks *walks) {
  Heap *heap = &game->world->heap;
  for (uint32_t i = 0; i < walks->under_way.count;) {
    Walk *walk = &list_items(heap, &walks->under_way, Walk)[i];
    if (follow(game, walk)) {
      walk->last = entity_world_position(game->world, walk->walker);
      i++;
      continue;
    }
    if (walk->is_order && walk->next && entity_is_active(game->world, walk->walker) &&
        turns_may_act(game, walk->walker))
      turns_use_action(game, walk->walker);
    list_remove(heap, &walks->under_way, i, sizeof(Walk));
  }
  if (!walks->under_way.count) component_sleep(game->world, &walks->base);
}

/* The player who may be steered now, or else one to say why not. */
static Entity walker_for(Game *game, Text team) {
  Entity waiting = NO_ENTITY;
  for (Entity player = player_find(game); player.slot; player = player_after(game, player)) {
    if (!act_concerns(game, team, entity_team(game->world, player))) continue;
    if (player_may_steer(game, player)) return player;
    if (!waiting.slot || turns_may_act(game, player)) waiting = player;
  }
  return waiting;
}

Verdict walks_act(Game *game, Entity self, Walks *walks, const Act *act) {
  if (act->type != ACT_WALK) return VERDICT_IGNORED;
  Entity walker = walker_for(game, act->team);
  if (!walker.slot)
    return act_refuse(
        game, "Nobody is there to walk: that takes a Player or a controllable GridMovement.");
  if (!player_has_control(game))
    return act_refuse(game, game->state.player_control
                                ? "A dialogue is open, or a door is being passed."
                                : "Player control is off.");
  if (!turns_may_act(game, walker)) return turns_refuse(game, walker);
  if (!player_may_steer(game, walker))
    return act_refuse(game, "%s takes no input: it is the computer's, or is not selected.",
                      entity_label(game->world, walker));

  RouteRequest request = {walker, act->entity,
                          act->entity.slot ? route_goal_of(game, act->entity) : act->position};
  Selectable *selectable = selectable_of(game, walker);
  if (selectable) return walks_order(game, walker, request.goal, selectable->move_range);
  if (entity_equal(request.target, walker)) return VERDICT_TAKEN;
  PointSpan route;
  Error error;
  if (!route_plan(game, request, &route, &error)) return act_refuse(game, "%s", error.message);
  begin(game, request, route);
  return VERDICT_TAKEN;
}

/* A walk that waits for its walker's next turn waits for a person, or for a busy computer. */
bool walks_busy(const Game *game, Entity self, const Walks *walks) {
  for (uint32_t i = 0; i < walks->under_way.count; i++) {
    Entity walker = list_items(&game->world->heap, &walks->under_way, Walk)[i].walker;
    if (entity_is_active(game->world, walker) && turns_may_act(game, walker)) return true;
  }
  return false;
}
