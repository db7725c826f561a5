#include "components/spatial/ray.h"

#include "components/spatial/form.h"
#include "components/spatial/tilemap.h"
#include "components/spatial/tilemap_terrain.h"

enum { OUTLINE_EFFORT = 8 }; /* of testing one convex part */

static bool enters_circle(Vec2 from, Vec2 way, const Convex *circle, Impact *impact) {
  Vec2 out = vec2_subtract(from, circle->corners[0]);
  double square = vec2_dot(way, way), closing = -vec2_dot(out, way);
  double aside = vec2_cross(out, way);
  double room = circle->radius * circle->radius * square - aside * aside;
  if (closing <= 0 || room < 0) return false;
  impact->fraction = (closing - sqrt(room)) / square;
  impact->normal = vec2_with_length(vec2_add(out, vec2_scale(way, impact->fraction)), 1);
  return true;
}

/* It enters by the last side that it crosses inwards, if that is before it crosses any outwards. */
static bool enters_polygon(Vec2 from, Vec2 way, const Convex *polygon, Impact *impact) {
  double leaves = INFINITY;
  impact->fraction = -INFINITY;
  for (int i = 0; i < polygon->count; i++) {
    Vec2 corner = polygon->corners[i];
    Vec2 side = vec2_subtract(polygon->corners[(i + 1) % polygon->count], corner);
    Vec2 normal = vec2_with_length(vec2(side.y, -side.x), 1);
    double gap = vec2_dot(vec2_subtract(from, corner), normal), closing = -vec2_dot(way, normal);
    if (closing > 0 && gap / closing > impact->fraction) *impact = (Impact){gap / closing, normal};
    if (closing < 0) leaves = MIN(leaves, gap / closing);
    if (closing == 0 && gap > 0) return false;
  }
  return (impact->fraction - leaves) * vec2_length(way) <= EPSILON;
}

typedef struct {
  Ray *ray;
  Vec2 way;
  double length;
  RayHit hit;
} Cast;

/* `hit` says what the part belongs to. True if the ray meets it, whether or not first. */
static bool try_part(Cast *cast, const Convex *part, bool is_one_way, RayHit hit) {
  Ray *ray = cast->ray;
  Impact impact;
  ray->effort += OUTLINE_EFFORT;
  if (!(part->count == 1 ? enters_circle : enters_polygon)(ray->from, cast->way, part, &impact) ||
      !(impact.fraction * cast->length >= -EPSILON && impact.fraction <= 1) ||
      (is_one_way && impact.normal.y >= 0))
    return false;
  hit.fraction = MAX(impact.fraction, 0);
  hit.position = vec2_add(ray->from, vec2_scale(cast->way, hit.fraction));
  hit.normal = vec2(impact.normal.x + 0.0, impact.normal.y + 0.0); /* never a negative zero */
  if (!cast->hit.entity.slot || hit.fraction < cast->hit.fraction ||
      (hit.fraction == cast->hit.fraction &&
       entity_compare_order(ray->game->world, hit.entity, cast->hit.entity) < 0))
    cast->hit = hit;
  return true;
}

static void try_outline(Cast *cast, const Shape *shape) {
  Ray *ray = cast->ray;
  double fraction;
  if (!segment_enters(ray->from, ray->to, rect_expanded(shape_box(ray->game, shape), EPSILON),
                      &fraction))
    return;
  Form form = form_of_shape(ray->game, shape);
  Convex start = convex_circle(ray->from, 0);
  if (form.count > 1 && form_touches(&form, &start, 0)) return;
  for (size_t i = 0; i < form.count; i++) {
    Convex part = form_part(&form, i);
    try_part(cast, &part, shape->flags & SHAPE_ONE_WAY, (RayHit){shape->entity});
  }
}

static bool try_cell(Cast *cast, const Tilemap *map, const Grid *grid, int32_t column,
                     int32_t row) {
  const Game *game = cast->ray->game;
  cast->ray->effort++;
  Solid solid;
  if (!terrain_solid_at(game, map, grid, column, row, &solid)) return false;
  Convex own = {0};
  own.count = (int)solid_corners(&solid, own.corners);
  Convex cell = convex_transformed(&own, entity_to_world(game->world, map->base.entity));
  return try_part(cast, &cell, solid.is_one_way,
                  (RayHit){map->base.entity, .is_tile = true, .column = column, .row = row});
}

/* The fraction of the line after which it leaves a column or a row. */
static double leaving(int32_t cell, double from, double way) {
  return way == 0 ? INFINITY : (cell + (way > 0) - from) / way;
}

static int32_t cell_within(double coordinate, int32_t count) {
  return MIN(MAX(clamp_to_int(floor(coordinate)), 0), count - 1);
}

/* Goes through the cells on the line in their order. Here a cell is one unit. */
static void try_tiles(Cast *cast, const Tilemap *map) {
  const Game *game = cast->ray->game;
  const Grid *grid = grid_of(game, map);
  Affine to_world = entity_to_world(game->world, map->base.entity);
  Vec2 from = vec2_scale(affine_apply_inverse(to_world, cast->ray->from), 1 / map->tile_size);
  Vec2 to = vec2_scale(affine_apply_inverse(to_world, cast->ray->to), 1 / map->tile_size);
  Vec2 way = vec2_subtract(to, from);
  double fraction;
  if (!segment_enters(from, to, (Rect){{0, 0}, {grid->width, grid->height}}, &fraction)) return;
  int32_t column = cell_within(from.x + way.x * fraction, grid->width);
  int32_t row = cell_within(from.y + way.y * fraction, grid->height);
  while (fraction <= 1 && column >= 0 && column < grid->width && row >= 0 && row < grid->height &&
         !try_cell(cast, map, grid, column, row)) {
    double across = leaving(column, from.x, way.x), down = leaving(row, from.y, way.y);
    fraction = MIN(across, down);
    if (across <= down)
      column += way.x > 0 ? 1 : -1;
    else
      row += way.y > 0 ? 1 : -1;
  }
}

static bool has_outline(const Ray *ray, const Shape *shape) {
  if (ray->only_solids) return shape->flags & (SHAPE_SOLID | SHAPE_GRID);
  return (shape->flags & SHAPE_SHOWN) && shape_is_tangible(ray->game, shape);
}

static void try_shape(void *context, const Shape *shape) {
  Cast *cast = context;
  Ray *ray = cast->ray;
  const World *world = ray->game->world;
  Rect extent = shape_extent(ray->game, shape);
  if (!rect_intersects(extent, rect_between(ray->from, ray->to))) return;
  ray->effort++;
  if (!filter_accepts(ray->game, &ray->filter, shape->entity) ||
      (ray->filter.except.slot && entity_is_inside(world, shape->entity, ray->filter.except)))
    return;
  const Tilemap *map = tilemap_of(ray->game, shape->entity);
  if (map && map->solid) try_tiles(cast, map);
  if (has_outline(ray, shape)) try_outline(cast, shape);
}

RayHit ray_cast(Ray *ray) {
  Cast cast = {ray, vec2_subtract(ray->to, ray->from), vec2_distance(ray->from, ray->to)};
  Rect box = rect_expanded(rect_between(ray->from, ray->to), EPSILON);
  /* The index looks at the cells of the box, or at every shape if those are fewer. */
  Vec2 size = rect_size(box);
  double cells = (size.x / 2 + 1) * (size.y / 2 + 1), entities = ray->game->world->state.entities;
  ray->effort += (uint64_t)(cells < entities ? cells : entities);
  if (cast.length > 0) space_visit(ray->game, SHAPE_SHOWN | SHAPE_TILES, box, try_shape, &cast);
  return cast.hit;
}
