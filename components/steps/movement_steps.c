/* Steps that put entities somewhere, and ask where they are. */
#include "components/spatial/geometry.h"
#include "components/spatial/motion.h"
#include "components/steps/runner.h"

static void appear_at(World *world, Entity entity, Vec2 point) {
  entity_teleport(world, entity, entity_point_from_world(world, entity, point));
}

static void begin_walk(Runner *runner, Entity walker, PointSpan path) {
  StepWalk *walk = &runner->slot->walk;
  memcpy(list_resize(&runner->game->world->heap, &walk->path, path.count, sizeof(Vec2)), path.items,
         path.count * sizeof(Vec2));
  assert(path.count > 0);
  walk->walker = walker;
  walk->length = path_length(path);
  walk->leg = 0;
  walk->behind = walk->done = 0;
}

/* Goes on from the corner last passed, so a frame's cost does not grow with the path. */
static void walk_to_fraction(Game *game, StepWalk *walk, double fraction) {
  const Vec2 *corners = list_items(&game->world->heap, &walk->path, Vec2);
  int32_t last = (int32_t)walk->path.count - 1;
  double distance = walk->length * fraction, leg = 0;
  for (; walk->leg < last; walk->leg++) {
    leg = vec2_distance(corners[walk->leg], corners[walk->leg + 1]);
    if (fraction < 1 && distance < walk->behind + leg) break;
    walk->behind += leg;
    if (distance == walk->done) continue;
    motion_move_in_world(game, walk->walker, corners[walk->leg + 1]);
    motion_corner(game, walk->walker, (walk->behind - walk->done) / (distance - walk->done));
  }
  walk->done = distance;
  Vec2 point = corners[walk->leg];
  if (walk->leg < last)
    point = vec2_lerp(point, corners[walk->leg + 1], (distance - walk->behind) / leg);
  motion_move_in_world(game, walk->walker, point);

  /* It faces along its leg, not across the corner that this frame cut. */
  int32_t end = MIN(walk->leg + 1, last);
  if (end) entity_face(game->world, walk->walker, vec2_subtract(corners[end], corners[end - 1]));
}

/* False once the walk is over, or the walker gone. */
static bool keep_walking(Runner *runner, double duration) {
  StepWalk *walk = &runner->slot->walk;
  if (entity_exists(runner->game->world, walk->walker))
    walk_to_fraction(runner->game, walk, runner_wait(runner, duration));
  if (!runner->is_waiting) walk->walker = NO_ENTITY;
  return runner->is_waiting;
}

static void begin_path(Runner *runner, Entity walker, Entity geometry) {
  Game *game = runner->game;
  PointSpan path = geometry_path(game, geometry_of(game, geometry));
  if (!vec2_equal(entity_world_position(game->world, walker), path.items[0]))
    appear_at(game->world, walker, path.items[0]);
  begin_walk(runner, walker, path);
}

bool step_check_if_entity_is_in_geometry(Runner *runner,
                                         const CheckIfEntityIsInGeometryStep *step) {
  Game *game = runner->game;
  return geometry_holds(game, geometry_of(game, step->geometry.found), step->entity.found);
}

void step_teleport_entity_to_geometry(Runner *runner, const TeleportEntityToGeometryStep *step) {
  Game *game = runner->game;
  appear_at(game->world, step->entity.found,
            geometry_anchor(game, geometry_of(game, step->geometry.found)));
}

void step_walk_entity_to_geometry(Runner *runner, const WalkEntityToGeometryStep *step) {
  Game *game = runner->game;
  if (!runner->elapsed) {
    Vec2 line[] = {entity_world_position(game->world, step->entity.found),
                   geometry_anchor(game, geometry_of(game, step->geometry.found))};
    begin_walk(runner, step->entity.found, (PointSpan){line, COUNT_OF(line)});
  }
  keep_walking(runner, step->duration);
}

void step_walk_entity_along_geometry(Runner *runner, const WalkEntityAlongGeometryStep *step) {
  if (!runner->elapsed) begin_path(runner, step->entity.found, step->geometry.found);
  keep_walking(runner, step->duration);
}

void step_loop_entity_along_geometry(Runner *runner, const LoopEntityAlongGeometryStep *step) {
  World *world = runner->game->world;
  StepWalk *walk = &runner->slot->walk;
  if (!runner->elapsed) begin_path(runner, step->entity.found, step->geometry.found);
  Entity walker = walk->walker;
  runner->slot->is_looping = true;
  if (keep_walking(runner, step->duration) || !runner->elapsed || !entity_exists(world, walker))
    return;

  /* A lap is done. The next begins in this frame, so each takes exactly the duration. */
  const Vec2 *corners = list_items(&world->heap, &walk->path, Vec2);
  *walk = (StepWalk){.walker = walker, .path = walk->path, .length = walk->length};
  if (!vec2_equal(corners[0], corners[walk->path.count - 1])) appear_at(world, walker, corners[0]);
  runner->elapsed = 0;
  runner_yield(runner);
}

void step_set_entity_direction(Runner *runner, const SetEntityDirectionStep *step) {
  entity_placement(runner->game->world, step->entity.found)->facing = (uint8_t)step->direction;
}

void step_set_entity_direction_target_entity(Runner *runner,
                                             const SetEntityDirectionTargetEntityStep *step) {
  World *world = runner->game->world;
  entity_face(world, step->entity.found,
              vec2_subtract(entity_world_position(world, step->target_entity.found),
                            entity_world_position(world, step->entity.found)));
}

void step_hide_entity(Runner *runner, const HideEntityStep *step) {
  entity_set(runner->game->world, step->entity.found, ENTITY_VISIBLE, value_boolean(false));
}

void step_show_entity(Runner *runner, const ShowEntityStep *step) {
  entity_set(runner->game->world, step->entity.found, ENTITY_VISIBLE, value_boolean(true));
}
