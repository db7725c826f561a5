#include "components/spatial/clearance.h"

#include "components/spatial/tilemap.h"
#include "components/spatial/tilemap_terrain.h"

enum { MOST_CELLS_SURVEYED = 1024, MOST_HALVINGS = 8 };

#define REACH 8.0    /* from the mover, in units or in its own size */
#define FARTHEST 1e6 /* from the origin; beyond it, EPSILON is lost in rounding */

typedef struct {
  const Game *game;
  Mover mover;
  Vec2 position;
  Rect box;
  bool takes_corners; /* else only what lies straight across or down from the position */
  bool has_corners;
} Survey;

static double area_of(Rect box) {
  Vec2 size = rect_size(box);
  return (size.x + SKIN) * (size.y + SKIN);
}

/* Cuts the box off at whichever face of the solid leaves most of it. A mover may slide along a box,
 * but keeps its distance from a slope, or from what is too thin to have two sides. */
static void keep_out_of(Survey *survey, Solid solid) {
  Vec2 size = rect_size(solid.box), at = survey->position;
  bool is_plain = !solid_is_slope(&solid) && MIN(size.x, size.y) > 4 * EPSILON;
  Rect box = survey->box, zone = rect_expanded(rect_minkowski_diff(solid.box, survey->mover.box),
                                               is_plain ? -EPSILON / 4 : SKIN);
  if (box.max.x <= zone.min.x || box.min.x >= zone.max.x || box.max.y <= zone.min.y ||
      box.min.y >= zone.max.y)
    return;
  Rect across = box, down = box;
  *(at.x <= zone.min.x ? &across.max.x : &across.min.x) =
      at.x <= zone.min.x ? zone.min.x : zone.max.x;
  *(at.y <= zone.min.y ? &down.max.y : &down.min.y) = at.y <= zone.min.y ? zone.min.y : zone.max.y;
  bool is_beside = rect_contains(across, at), is_above_or_below = rect_contains(down, at);
  if (!is_beside || !is_above_or_below)
    survey->box = is_beside ? across : is_above_or_below ? down : rect_at(at);
  else if (survey->takes_corners)
    survey->box = area_of(across) > area_of(down) ? across : down;
  else
    survey->has_corners = true;
}

static Rect swept_box(const Survey *survey) {
  return rect_expanded(rect_minkowski_sum(survey->box, survey->mover.box), SKIN);
}

static void keep_out_of_tiles(Survey *survey, Tilemap *map) {
  const Game *game = survey->game;
  const Grid *grid = grid_of(game, map);
  if (!map->solid && !grid->has_ladders) return;
  CellRange range = tilemap_cells_in(game, map->base.entity, map, swept_box(survey));
  for (int i = 0; cell_range_count(range) > MOST_CELLS_SURVEYED; i++) {
    if (i == MOST_HALVINGS) {
      survey->box = rect_at(survey->position);
      return;
    }
    survey->box = (Rect){vec2_lerp(survey->position, survey->box.min, 0.5),
                         vec2_lerp(survey->position, survey->box.max, 0.5)};
    range = tilemap_cells_in(game, map->base.entity, map, swept_box(survey));
  }
  Affine to_world = entity_to_world(game->world, map->base.entity);
  Solid solid;
  for (int32_t row = range.top; row < range.bottom; row++)
    each_obstacle (column, game->texts, grid, row, range)
      if (terrain_solid_at(game, map, grid, column, row, &solid))
        keep_out_of(survey, solid_transformed(solid, to_world));
}

static void keep_out_of_wall(void *context, const Shape *shape) {
  Survey *survey = context;
  if (shape->flags & SHAPE_TILES)
    keep_out_of_tiles(survey, tilemap_of(survey->game, shape->entity));
  if ((shape->flags & SHAPE_SOLID) && layers_collide(survey->mover.layer, shape->layer) &&
      !entities_are_nested(survey->game->world, survey->mover.entity, shape->entity))
    keep_out_of(survey, (Solid){shape_box(survey->game, shape)});
}

/* What is straight ahead leaves no choice of a face, and cuts away most of the rest. */
static Rect box_around(const Game *game, Mover mover, Vec2 position) {
  Vec2 size = rect_size(mover.box);
  Rect box = rect_expanded(rect_at(position), REACH * MAX(MAX(size.x, size.y), 1));
  if (!rect_encloses(rect_expanded(rect_at(vec2(0, 0)), FARTHEST), box)) return rect_at(position);
  Survey survey = {game, mover, position, box};
  space_visit(game, SHAPE_WALL, swept_box(&survey), keep_out_of_wall, &survey);
  survey.takes_corners = true;
  if (survey.has_corners)
    space_visit(game, SHAPE_WALL, swept_box(&survey), keep_out_of_wall, &survey);
  return survey.box;
}

void clearance_survey(Game *game, Entity entity) {
  World *world = game->world;
  Space *space = space_get(game);
  if (entity.slot >= space->clearances.count)
    list_resize(&world->heap, &space->clearances, world->nodes.count, sizeof(Clearance));
  Clearance *clearance = &list_items(&world->heap, &space->clearances, Clearance)[entity.slot];
  /* While a wall keeps moving, no survey would last long enough to pay for itself. */
  bool is_settled = clearance->walls_version == space->walls_version;
  Mover mover = mover_of(game, entity);
  *clearance = (Clearance){NOWHERE, space->walls_version, !(mover.stopped_by & SHAPE_BLOCKER),
                           !entity_placement(world, entity)->is_nested && !player_of(game, entity)};
  if (!space_has(game, SHAPE_WALL))
    clearance->box = EVERYWHERE;
  else if (is_settled)
    clearance->box = box_around(game, mover, entity_world_position(world, entity));
}

static double strides_within(double from, double stride, double min, double max) {
  if (stride == 0) return INFINITY;
  return ((stride > 0 ? max - from : from - min) - SKIN) / fabs(stride);
}

double clearance_count_strides(const Clearance *clearance, Vec2 from, Vec2 stride) {
  if (!clearance || !rect_contains(clearance->box, from)) return 0;
  Rect box = clearance->box;
  return MAX(MIN(strides_within(from.x, stride.x, box.min.x, box.max.x),
                 strides_within(from.y, stride.y, box.min.y, box.max.y)),
             0);
}
