/* Slopes: their outlines, and moves that follow the ground up and down them. */
#include <assert.h>

#include "components/spatial/sweep.h"
#include "components/spatial/tilemap_grid.h"

enum { MOST_CLIMBS = 8 };

#define STEEPEST 4.0 /* a walker falls down anything steeper */

size_t solid_corners(const Solid *solid, Vec2 corners[MOST_SOLID_CORNERS]) {
  Rect box = solid->box;
  Vec2 all[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
  Vec2 bevel = solid->bevel, size = rect_size(box);
  size_t cut = bevel.y < 0 ? bevel.x > 0 : 2 + (bevel.x < 0), count = 0;
  for (size_t i = 0; i < COUNT_OF(all); i++) {
    if (i != cut || !solid_is_slope(solid)) {
      corners[count++] = all[i];
      continue;
    }
    /* The two ends of the cut, unless they are the neighbouring corners. */
    Vec2 ends[] = {{all[i].x, all[i].y - bevel.y}, {all[i].x - bevel.x, all[i].y}};
    bool is_new[] = {fabs(bevel.y) < size.y - EPSILON, fabs(bevel.x) < size.x - EPSILON};
    for (size_t end = i; end < i + 2; end++)
      if (is_new[end % 2]) corners[count++] = ends[end % 2];
  }
  return count;
}

/* How far a face goes down for each unit to the right. */
static double grade_of(Sweep stop) { return stop.normal.y ? -stop.normal.x / stop.normal.y : 0; }

Sweep sweep_to_ground(const Game *game, const Mover *mover, Vec2 position) {
  double down = mover->down ? mover->down : 1;
  return sweep(game, mover, position, vec2(position.x, position.y + down * 10 * EPSILON));
}

typedef struct {
  const Game *game;
  bool found;
} SlopeQuery;

static void find_slopes(void *context, const Shape *shape) {
  SlopeQuery *query = context;
  query->found |= grid_of(query->game, tilemap_of(query->game, shape->entity))->has_slopes;
}

/* Most scenes have none, and are spared a second sweep for each step. */
static bool may_have_slopes(const Game *game, Rect box) {
  SlopeQuery query = {game, !USES_CACHES};
  space_visit(game, SHAPE_TILES, box, find_slopes, &query);
  return query.found;
}

/* Brings a walker that stood at `from` back down to the ground, if a slope accounts for the gap. */
static Vec2 descend(const Game *game, const Mover *mover, Vec2 from, Vec2 end, double steepest) {
  double run = fabs(end.x - from.x), reach = run * STEEPEST + fabs(end.y - from.y);
  Rect about = rect_expanded(rect_moved(mover->box, end), reach + 20 * EPSILON);
  if (!may_have_slopes(game, about)) return end;
  Sweep below = sweep(game, mover, end, vec2(end.x, end.y + mover->down * reach));
  double drop = fabs(below.end.y - end.y);
  if (!below.blocker.slot || drop == 0) return end;
  Sweep footing = sweep_to_ground(game, mover, from);
  steepest = MAX(steepest, MAX(fabs(grade_of(below)), fabs(grade_of(footing))));
  return footing.blocker.slot && steepest > 0 && drop <= run * steepest + EPSILON ? below.end : end;
}

Sweep sweep_walk(const Game *game, const Mover *mover, Vec2 from, Vec2 to) {
  Sweep stop = sweep(game, mover, from, to);
  if (!mover->down || from.y != to.y || from.x == to.x) return stop;
  double steepest = 0;
  for (int i = 0; i < MOST_CLIMBS && stop.normal.y * mover->down < 0; i++) {
    double grade = grade_of(stop);
    steepest = MAX(steepest, fabs(grade));
    stop = sweep(game, mover, stop.end, vec2(to.x, stop.end.y + (to.x - stop.end.x) * grade));
    stop.fraction = MIN(MAX((stop.end.x - from.x) / (to.x - from.x), 0), 1);
  }
  /* A ceiling that comes down to the ground is a wall to a walker. */
  if (stop.blocker.slot) stop.normal = vec2(to.x > from.x ? -1 : 1, 0);
  if (stop.end.x != from.x) stop.end = descend(game, mover, from, stop.end, steepest);
  assert(stop.blocker.slot || stop.end.x == to.x);
  return stop;
}
