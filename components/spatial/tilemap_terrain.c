#include "components/spatial/tilemap_terrain.h"

#include "components/core/health.h"
#include "components/spatial/motion.h"
#include "components/spatial/tilemap.h"

static Solid form_of(const Tilemap *tilemap, const TileKind *kind, int32_t column, int32_t row) {
  double size = tilemap->tile_size, rise = kind->slope.y - kind->slope.x;
  Rect part = kind->slab.max.x > 0 ? kind->slab : (Rect){{0, 0}, {1, 1}};
  Solid solid = {.is_one_way = kind->is_one_way || kind->is_ladder};
  if (rise != 0) {
    part.min.y = 1 - MAX(kind->slope.x, kind->slope.y);
    solid.bevel = vec2(rise > 0 ? -size : size, -fabs(rise) * size);
  }
  part = rect_moved(part, vec2(column, row));
  solid.box = (Rect){vec2_scale(part.min, size), vec2_scale(part.max, size)};
  return solid;
}

bool terrain_solid_at(const Game *game, const Tilemap *tilemap, const Grid *grid, int32_t column,
                      int32_t row, Solid *solid) {
  TileKind kind = grid_kind_at(game->texts, grid, column, row);
  bool is_solid = (tilemap->solid && (!kind.is_open || kind.is_one_way)) ||
                  (kind.is_ladder && !grid_kind_at(game->texts, grid, column, row - 1).is_ladder);
  if (is_solid) *solid = form_of(tilemap, &kind, column, row);
  return is_solid;
}

typedef struct {
  const Game *game;
  Rect box, found;
} LadderQuery;

static void find_ladders(void *context, const Shape *shape) {
  LadderQuery *query = context;
  const Game *game = query->game;
  Tilemap *map = tilemap_of(game, shape->entity);
  const Grid *grid = grid_of(game, map);
  if (!grid->has_ladders) return;
  CellRange range = tilemap_cells_in(game, shape->entity, map, query->box);
  for (int32_t row = range.top; row < range.bottom; row++)
    for (int32_t column = range.left; column < range.right; column++)
      if (grid_kind_at(game->texts, grid, column, row).is_ladder)
        query->found =
            rect_union(query->found, tilemap_cell_box(game, shape->entity, map, column, row));
}

bool terrain_has_ladders(const Game *game) {
  for (Tilemap *map = tilemap_first(game); map; map = tilemap_next(game, map))
    if (grid_of(game, map)->has_ladders) return true;
  return false;
}

Rect terrain_ladders_in(const Game *game, Rect box) {
  LadderQuery query = {game, box, NOWHERE};
  space_visit(game, SHAPE_TILES, box, find_ladders, &query);
  return query.found;
}

/* Tiles that do damage. */

/* Whether a straight move comes into `zone`. If that blocks, its faces count but not its corners,
 * so that standing next to a floor of spikes is safe. */
static bool move_touches(Vec2 from, Vec2 to, const Solid *zone, bool blocks) {
  if (solid_is_slope(zone) && MAX(slope_depth(zone, from), slope_depth(zone, to)) < -EPSILON)
    return false;
  Rect inner = rect_expanded(zone->box, -EPSILON);
  Rect outer = rect_expanded(zone->box, blocks ? EPSILON : -EPSILON);
  Rect wide = {{outer.min.x, inner.min.y}, {outer.max.x, inner.max.y}};
  Rect tall = {{inner.min.x, outer.min.y}, {inner.max.x, outer.max.y}};
  double fraction;
  return segment_enters(from, to, wide, &fraction) || segment_enters(from, to, tall, &fraction);
}

/* The most damage of any tile that a box touches in a straight move. */
static double damage_along(const Game *game, Tilemap *map, Rect box, Vec2 from, Vec2 to) {
  const Grid *grid = grid_of(game, map);
  Affine to_world = entity_to_world(game->world, map->base.entity);
  Rect swept = rect_expanded(rect_minkowski_sum(rect_between(from, to), box), 2 * EPSILON);
  CellRange range = tilemap_cells_in(game, map->base.entity, map, swept);
  double most = 0;
  for (int32_t row = range.top; row < range.bottom; row++) {
    for (int32_t column = range.left; column < range.right; column++) {
      TileKind kind = grid_kind_at(game->texts, grid, column, row);
      if (kind.damage <= most) continue;
      Solid form = solid_transformed(form_of(map, &kind, column, row), to_world);
      Solid zone = solid_minkowski_diff(form, box);
      if (move_touches(from, to, &zone, map->solid && (!kind.is_open || kind.is_one_way)))
        most = kind.damage;
    }
  }
  return most;
}

static double damage_in_frame(const Game *game, Tilemap *map, Entity visitor, Rect box) {
  Trail trail = motion_trail(game, visitor, game->world->state.frame);
  double most = 0;
  for (double time = 0; time < 1;) {
    Vec2 from = trail_at(&trail, time);
    time = trail_next_corner(&trail, time);
    double damage = damage_along(game, map, box, from, trail_at(&trail, time));
    most = MAX(most, damage);
  }
  return most;
}

static bool is_spared(const Game *game, Entity map, Entity visitor) {
  Text team = entity_team(game->world, map);
  return entity_is_inside(game->world, map, visitor) ||
         (team && text_same(game->texts, team, entity_team(game->world, visitor)));
}

void terrain_do_damage(Game *game, Tilemap *tilemap) {
  Heap *heap = &game->world->heap;
  Entity self = tilemap->base.entity;
  Rect area = tilemap_range_box(game, self, tilemap, tilemap_cells(game, tilemap));
  EntitySpan near = space_gather(game, SHAPE_DAMAGEABLE, rect_expanded(area, 2 * EPSILON));
  size_t touching = 0;
  for (size_t i = 0, known = 0; i < near.count; i++) {
    Entity visitor = near.items[i];
    Rect box = space_shape(game, visitor).box;
    double damage = damage_in_frame(game, tilemap, visitor, box);
    if (damage <= 0 || is_spared(game, self, visitor)) continue;

    const Entity *victims = list_items(heap, &tilemap->victims, Entity);
    while (known < tilemap->victims.count && victims[known].id < visitor.id) known++;
    bool is_new = known == tilemap->victims.count || !entity_equal(victims[known], visitor);
    Vec2 position = entity_world_position(game->world, visitor);
    if (damage_along(game, tilemap, box, position, position) > 0) near.items[touching++] = visitor;

    Health *health = health_of(game, visitor);
    if (health->current <= 0 || health->invincible_left > 0) continue;
    if (!is_new && health->invincible_time <= 0) continue;
    game_note(game, "%s touched a tile of %s that does damage", entity_label(game->world, visitor),
              entity_label(game->world, self));
    health_damage(game, health, damage, self);
  }
  tilemap->victims.count = 0;
  for (size_t i = 0; i < touching; i++) *list_push(heap, &tilemap->victims, Entity) = near.items[i];
}
