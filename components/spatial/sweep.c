#include "components/spatial/sweep.h"

#include <assert.h>

#include "components/spatial/clearance.h"
#include "components/spatial/motion.h"
#include "components/spatial/tilemap.h"
#include "components/spatial/tilemap_terrain.h"

/* A longer move over tiles is halved until the box around it is about this many cells. */
enum { CELLS_AT_ONCE = 64, MOST_HALVINGS = 48 };

Mover mover_of(const Game *game, Entity entity) {
  const Collider *collider = collider_of(game, entity);
  const Body *body = body_of(game, entity);
  bool is_shot = body && body->is_shot, is_ghost = is_shot || (collider && collider->is_trigger);
  const Shape *shape = space_peek_shape(game, entity);
  return (Mover){entity,
                 shape ? shape->box : space_box_around(game, entity),
                 .layer = shape ? shape->layer : shape_layer_of(game, entity),
                 .stopped_by = is_ghost ? SHAPE_WALL : SHAPE_WALL | SHAPE_BLOCKER,
                 .ignored_team = is_shot ? entity_team(game->world, entity) : 0,
                 .down = body && body->gravity_scale != 0 ? copysign(1, body->gravity_scale) : 0};
}

static bool box_stops(const Game *game, const Mover *mover, const Shape *shape) {
  if (!(shape->flags & SHAPE_SOLID) || !layers_collide(mover->layer, shape->layer) ||
      entities_are_nested(game->world, mover->entity, shape->entity))
    return false;
  return !mover->ignored_team ||
         !text_same(game->texts, mover->ignored_team, entity_team(game->world, shape->entity));
}

typedef struct {
  const Game *game;
  const Mover *mover;
  Vec2 from, to;
  Rect box;     /* the mover's */
  Rect trimmed; /* that, without what overlaps something at the start */
  Rect swept;   /* around all of its way */
  Sweep result;
  bool hit_corner;
} Cast;

/* Cuts the overlap off the side where that loses least. */
static void trim(Cast *cast, Rect obstacle) {
  Rect other = rect_moved(obstacle, vec2_scale(cast->from, -1)), *trimmed = &cast->trimmed;
  Vec2 centre = rect_centre(cast->box);
  if (rect_contains(rect_expanded(other, -EPSILON), centre)) return;
  double losses[] = {other.min.x + EPSILON >= centre.x ? cast->box.max.x - other.min.x : INFINITY,
                     other.max.x - EPSILON <= centre.x ? other.max.x - cast->box.min.x : INFINITY,
                     other.min.y + EPSILON >= centre.y ? cast->box.max.y - other.min.y : INFINITY,
                     other.max.y - EPSILON <= centre.y ? other.max.y - cast->box.min.y : INFINITY};
  double least = MIN(MIN(losses[0], losses[1]), MIN(losses[2], losses[3]));
  if (least == losses[2])
    trimmed->max.y = MIN(trimmed->max.y, other.min.y);
  else if (least == losses[3])
    trimmed->min.y = MAX(trimmed->min.y, other.max.y);
  else if (least == losses[0])
    trimmed->max.x = MIN(trimmed->max.x, other.min.x);
  else
    trimmed->min.x = MAX(trimmed->min.x, other.max.x);
}

/* Whether a move on one axis runs into the near end of an interval; if so, where and when. */
static bool reaches_face(double from, double to, double min, double max, double *face,
                         double *fraction) {
  *face = to > from ? min : max;
  if (to > from ? from > min + EPSILON || to <= min : from < max - EPSILON || to >= max)
    return false;
  if (from == to) return false;
  *fraction = MAX((*face - from) / (to - from), 0);
  return true;
}

/* Whether the other axis is within the interval just then, or is at its end and going in. */
static bool is_across(double at, double motion, double min, double max, bool *is_corner) {
  *is_corner = at <= min + EPSILON || at >= max - EPSILON;
  if (!*is_corner) return true;
  return (fabs(at - min) <= EPSILON && motion > 0) || (fabs(at - max) <= EPSILON && motion < 0);
}

/* Among stops at one moment a face beats a corner, or the seams of a floor would trip a runner. */
static void keep_if_earlier(Cast *cast, Sweep stop, bool is_corner) {
  const Sweep *best = &cast->result;
  if (best->blocker.slot) {
    double sooner = (best->fraction - stop.fraction) * vec2_distance(cast->from, cast->to);
    if (is_corner != cast->hit_corner && fabs(sooner) <= EPSILON) {
      if (is_corner) return;
    } else if (stop.fraction != best->fraction) {
      if (stop.fraction > best->fraction) return;
    } else if (fabs(stop.normal.y) != fabs(best->normal.y)) {
      if (fabs(stop.normal.y) < fabs(best->normal.y)) return;
    } else if (stop.blocker.id >= best->blocker.id) {
      return;
    }
  }
  cast->result = stop;
  cast->hit_corner = is_corner;
}

/* Cuts off what is sunk into a slope's slanted face. False where that is not how they overlap. */
static bool trim_to_slope(Cast *cast, const Solid *positions) {
  double sunk = cast->from.y - slope_y_at(positions, cast->from.x);
  if (fabs(cast->from.x - slope_foot(positions).x) > fabs(positions->bevel.x) ||
      fabs(sunk) >= rect_size(cast->box).y)
    return false;
  if (sunk > 0)
    cast->trimmed.max.y = MIN(cast->trimmed.max.y, cast->box.max.y - sunk);
  else
    cast->trimmed.min.y = MAX(cast->trimmed.min.y, cast->box.min.y - sunk);
  return true;
}

/* A move along the face must not be stopped by rounding, so it may sink in a little. The face's
 * ends count as a face, so that they beat the corners of the tiles that meet there. */
static void cast_at_slanted_face(Cast *cast, Entity blocker, const Solid *positions) {
  double before = slope_depth(positions, cast->from), after = slope_depth(positions, cast->to);
  if (before > EPSILON || after <= MAX(before, EPSILON / 8)) return;
  Vec2 motion = vec2_subtract(cast->to, cast->from), bevel = positions->bevel;
  double fraction = MAX(before / (before - after), 0), x = cast->from.x + motion.x * fraction;
  double past_foot = (slope_foot(positions).x - x) * copysign(1, bevel.x);
  double to_crest = fabs(bevel.x) - past_foot;
  if (MIN(past_foot, to_crest) < -EPSILON || (past_foot <= EPSILON && motion.x * bevel.x >= 0) ||
      (to_crest <= EPSILON && motion.y * bevel.y >= 0))
    return;
  Vec2 end = {x, slope_y_at(positions, x)};
  keep_if_earlier(cast, (Sweep){end, fraction, blocker, slope_normal(positions)}, false);
}

/* The extent of the level and upright faces that a move heads for, which a bevel may shorten. */
static Rect faces_towards(const Solid *positions, Vec2 motion) {
  Rect faces = positions->box;
  Vec2 bevel = positions->bevel;
  if (motion.y * bevel.y < 0) *(bevel.x < 0 ? &faces.min.x : &faces.max.x) -= bevel.x;
  if (motion.x * bevel.x < 0) *(bevel.y < 0 ? &faces.min.y : &faces.max.y) -= bevel.y;
  return faces;
}

static void cast_at_solid(Cast *cast, Entity blocker, Solid obstacle) {
  Solid positions = solid_minkowski_diff(obstacle, cast->box);
  Vec2 from = cast->from, to = cast->to, motion = vec2_subtract(to, from);
  Rect box = positions.box, faces = faces_towards(&positions, motion);
  bool is_slope = solid_is_slope(&obstacle);
  if (obstacle.is_one_way) {
    if (motion.y <= 0 || cast->mover->passes_one_way) return;
  } else if (rect_contains(rect_expanded(box, -EPSILON), from) &&
             (!is_slope || slope_depth(&positions, from) > EPSILON)) {
    if (!is_slope || !trim_to_slope(cast, &positions)) trim(cast, obstacle.box);
    return;
  }
  double face, fraction;
  bool is_corner;
  if (reaches_face(from.y, to.y, box.min.y, box.max.y, &face, &fraction)) {
    Vec2 end = {from.x + motion.x * fraction, face};
    if (is_across(end.x, motion.x, faces.min.x, faces.max.x, &is_corner))
      keep_if_earlier(cast, (Sweep){end, fraction, blocker, {0, motion.y > 0 ? -1 : 1}}, is_corner);
  }
  if (obstacle.is_one_way) return;
  if (reaches_face(from.x, to.x, box.min.x, box.max.x, &face, &fraction)) {
    Vec2 end = {face, from.y + motion.y * fraction};
    if (is_across(end.y, motion.y, faces.min.y, faces.max.y, &is_corner))
      keep_if_earlier(cast, (Sweep){end, fraction, blocker, {motion.x > 0 ? -1 : 1, 0}}, is_corner);
  }
  if (is_slope) cast_at_slanted_face(cast, blocker, &positions);
}

static void cast_at_collider(Cast *cast, const Shape *shape) {
  cast_at_solid(cast, shape->entity,
                (Solid){shape_box(cast->game, shape), .is_one_way = shape->flags & SHAPE_ONE_WAY});
}

/* Casts the stretch of the move between two fractions of it. */
static void cast_at_tiles(Cast *cast, Tilemap *map, double first, double last, int halvings) {
  assert(map && first <= last);
  Entity entity = map->base.entity;
  Vec2 from = vec2_lerp(cast->from, cast->to, first), to = vec2_lerp(cast->from, cast->to, last);
  Rect swept = rect_expanded(rect_minkowski_sum(rect_between(from, to), cast->box), EPSILON);
  CellRange range = tilemap_cells_in(cast->game, entity, map, swept);
  if (cell_range_count(range) > CELLS_AT_ONCE && halvings < MOST_HALVINGS &&
      vec2_distance(from, to) > vec2_length(rect_size(cast->box)) + EPSILON) {
    double middle = (first + last) / 2;
    cast_at_tiles(cast, map, first, middle, halvings + 1);
    if (cast->result.fraction >= middle) cast_at_tiles(cast, map, middle, last, halvings + 1);
    return;
  }
  const Grid *grid = grid_of(cast->game, map);
  Affine to_world = entity_to_world(cast->game->world, entity);
  Solid solid;
  for (int32_t row = range.top; row < range.bottom; row++)
    each_obstacle (column, cast->game->texts, grid, row, range)
      if (terrain_solid_at(cast->game, map, grid, column, row, &solid))
        cast_at_solid(cast, entity, solid_transformed(solid, to_world));
}

static void cast_at_shape(void *context, const Shape *shape) {
  Cast *cast = context;
  const Game *game = cast->game;
  Entity ignored = cast->mover->ignored;
  if (ignored.slot && entity_is_inside(game->world, shape->entity, ignored)) return;
  if ((shape->flags & SHAPE_TILES) &&
      !entity_is_inside(game->world, shape->entity, cast->mover->entity))
    cast_at_tiles(cast, tilemap_of(game, shape->entity), 0, 1, 0);
  if (rect_intersects(shape_box(game, shape), cast->swept) && box_stops(game, cast->mover, shape))
    cast_at_collider(cast, shape);
}

/* Past everything, or `only` one shape. */
static Cast cast_box(const Game *game, const Mover *mover, Rect box, Vec2 from, Vec2 to,
                     const Shape *only) {
  Rect swept = rect_expanded(rect_minkowski_sum(rect_between(from, to), box), 2 * EPSILON);
  Cast cast = {game, mover, from, to, box, box, swept, .result = {.end = to, .fraction = 1}};
  uint32_t flags = mover->stopped_by;
  if (clearance_covers(clearance_peek(game, mover->entity), from, to))
    flags &= ~(uint32_t)SHAPE_WALL;
  if (only)
    cast_at_collider(&cast, only);
  else if (flags)
    space_visit(game, flags, swept, cast_at_shape, &cast);
  return cast;
}

Sweep sweep_past(const Game *game, const Mover *mover, Vec2 from, Vec2 to, const Shape *shape) {
  Cast cast = cast_box(game, mover, mover->box, from, to, shape);
  if (!rect_encloses(cast.trimmed, cast.box))
    cast = cast_box(game, mover, cast.trimmed, from, to, shape);
  return cast.result;
}

Sweep sweep(const Game *game, const Mover *mover, Vec2 from, Vec2 to) {
  return sweep_past(game, mover, from, to, NULL);
}

void sweep_push(Game *game, const Mover *mover, Sweep stop, Vec2 velocity) {
  const Component *rigid = component_find_above(game->world, stop.blocker, TYPE_RIGID_BODY);
  if (!rigid) return;
  velocity = vec2_scale(stop.normal, vec2_dot(velocity, stop.normal));
  space_notify(game, rigid->entity,
               (SpaceEvent){SPACE_PUSHED, mover->entity, .velocity = velocity});
}

void sweep_slide(Game *game, const Mover *mover, Vec2 offset) {
  Vec2 from = entity_world_position(game->world, mover->entity), to = vec2_add(from, offset);
  clearance_get(game, mover->entity);
  Sweep first = sweep_walk(game, mover, from, to);
  if (!vec2_equal(first.end, from)) motion_move_in_world(game, mover->entity, first.end);
  if (!first.blocker.slot) return;
  space_notify(game, mover->entity, (SpaceEvent){SPACE_BLOCKED, first.blocker});
  sweep_push(game, mover, first, vec2_scale(offset, 1 / game->dt));

  if (sweep_hit_slope(first))
    to = vec2_add(to,
                  vec2_scale(first.normal, vec2_dot(vec2_subtract(first.end, to), first.normal)));
  else if (first.normal.x != 0)
    to = vec2(first.end.x, offset.y != 0 ? to.y : first.end.y);
  else
    to.y = first.end.y;
  Vec2 end = sweep(game, mover, first.end, to).end;
  if (!vec2_equal(end, first.end)) {
    motion_corner(game, mover->entity, first.fraction);
    motion_move_in_world(game, mover->entity, end);
  }
}
