/* Tilemap: rows of text, as tiles to draw and cells that block. */
#include "generated/tilemap.h"

#include "components/spatial/geometry_math.h"
#include "components/spatial/tilemap.h"
#include "components/spatial/tilemap_grid.h"
#include "components/spatial/tilemap_prefabs.h"
#include "components/spatial/tilemap_terrain.h"

/* The overlay looks at no more cells than this; past it, they are too small to see anyway. */
enum { MOST_OUTLINED_CELLS = 1 << 20 };

CellRange tilemap_cells(const Game *game, const Tilemap *tilemap) {
  const Grid *grid = grid_of(game, tilemap);
  return (CellRange){0, 0, grid->width, grid->height};
}

static int32_t within(double cell, int32_t count) { return MIN(MAX(clamp_to_int(cell), 0), count); }

CellRange tilemap_cells_in(const Game *game, Entity self, Tilemap *tilemap, Rect box) {
  Rect own = affine_inverse_bounds(entity_to_world(game->world, self), box);
  const Grid *grid = grid_of(game, tilemap);
  double size = tilemap->tile_size;
  return (CellRange){within(ceil(own.min.x / size) - 1, grid->width),
                     within(ceil(own.min.y / size) - 1, grid->height),
                     within(floor(own.max.x / size) + 1, grid->width),
                     within(floor(own.max.y / size) + 1, grid->height)};
}

bool tilemap_is_solid(const Game *game, const Tilemap *tilemap, int32_t column, int32_t row) {
  return tilemap->solid && !grid_kind_at(game->texts, grid_of(game, tilemap), column, row).is_open;
}

static Rect own_box(const Tilemap *tilemap, CellRange range) {
  return (Rect){vec2_scale(vec2(range.left, range.top), tilemap->tile_size),
                vec2_scale(vec2(range.right, range.bottom), tilemap->tile_size)};
}

Rect tilemap_range_box(const Game *game, Entity self, const Tilemap *tilemap, CellRange range) {
  return affine_bounds(entity_to_world(game->world, self), own_box(tilemap, range));
}

Vec2 tilemap_cell_at(const Game *game, const Tilemap *tilemap, Vec2 position) {
  Vec2 own = affine_apply_inverse(entity_to_world(game->world, tilemap->base.entity), position);
  return vec2(floor(own.x / tilemap->tile_size), floor(own.y / tilemap->tile_size));
}

double tilemap_cost_at(const Game *game, const Tilemap *tilemap, Vec2 position) {
  Vec2 cell = tilemap_cell_at(game, tilemap, position);
  return grid_kind_at(game->texts, grid_of(game, tilemap), clamp_to_int(cell.x),
                      clamp_to_int(cell.y))
      .cost;
}

double tilemap_least_cost(const Game *game, const Tilemap *tilemap) {
  return tilemap->legend ? grid_of(game, tilemap)->least_cost : 0;
}

void tilemap_set_tiles(Game *game, Tilemap *tilemap, Text rows) {
  Fields properties = component_type(game->world, &tilemap->base)->properties;
  component_set(game->world, &tilemap->base, &properties.items[TILEMAP_TILES], value_lines(rows));
}

Rect tilemap_area(const Game *game, Entity self, const Tilemap *tilemap) {
  return own_box(tilemap, tilemap_cells(game, tilemap));
}

static void warn_of_mistakes(Game *game, Entity self, const Tilemap *tilemap) {
  GridErrors errors = grid_errors(game->texts, grid_of(game, tilemap));
  array_each (bad_line, &errors)
    game_warn(game, self, "bad_legend", "%s", game_chars(game, bad_line->message));
  DrawTiles tiles = {0};
  grid_fill_sheets(game->texts, grid_of(game, tilemap), game->scratch, &tiles);
  for (size_t i = 0; i < tiles.sheet_count; i++)
    game_need_media(game, self, text_of(game->texts, tiles.sheets[i].image));
}

void tilemap_start(Game *game, Entity self, Tilemap *tilemap) {
  grid_refresh(game, tilemap);
  warn_of_mistakes(game, self, tilemap);
  tilemap_require_prefabs(game, tilemap);
  tilemap_place_prefabs(game, tilemap);
}

/* An edit wakes it, and may have written a prefab's character. */
void tilemap_update(Game *game, Entity self, Tilemap *tilemap) {
  tilemap_place_prefabs(game, tilemap);
  if (grid_of(game, tilemap)->has_damage) {
    if (!game_is_paused(game)) terrain_do_damage(game, tilemap);
    return;
  }
  tilemap->victims.count = 0;
  component_sleep(game->world, &tilemap->base);
}

void tilemap_changed(Game *game, Entity self, Tilemap *tilemap, int property) {
  if (property == TILEMAP_LEGEND || property == TILEMAP_TILESETS)
    warn_of_mistakes(game, self, tilemap);
}

typedef struct {
  const Texts *texts;
  const Grid *grid;
  double milliseconds;
} TileSource;

static uint32_t tile_at(const void *context, int column, int row) {
  const TileSource *source = context;
  static const int sides[][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
  TileKind kind = grid_kind_at(source->texts, source->grid, column, row);
  uint32_t like = 0;
  for (size_t i = 0; kind.is_auto && i < COUNT_OF(sides); i++) {
    TileKind other =
        grid_kind_at(source->texts, source->grid, column + sides[i][0], row + sides[i][1]);
    like |= (uint32_t)(other.is_auto && other.tile == kind.tile) << i;
  }
  uint32_t shown = tile_kind_shown(source->texts, &kind, source->milliseconds);
  return shown ? shown + like : 0;
}

/* Whether two solids are plain boxes that make one. */
static bool continues(const Solid *run, const Solid *next) {
  return !solid_is_slope(run) && !solid_is_slope(next) && run->is_one_way == next->is_one_way &&
         vec2_equal(next->box.min, vec2(run->box.max.x, run->box.min.y)) &&
         next->box.max.y == run->box.max.y;
}

/* One outline for each slope, and for each run of like cells in a row. */
static void outline_solid_cells(const Game *game, const Tilemap *tilemap, DrawList *list) {
  const Grid *grid = grid_of(game, tilemap);
  CellRange all = tilemap_cells(game, tilemap);
  for (int32_t row = 0; row < all.bottom && (int64_t)row * all.right < MOST_OUTLINED_CELLS; row++) {
    for (int32_t column = 0; column < MIN(all.right, MOST_OUTLINED_CELLS); column++) {
      Solid run, next;
      if (!terrain_solid_at(game, tilemap, grid, column, row, &run)) continue;
      for (;
           terrain_solid_at(game, tilemap, grid, column + 1, row, &next) && continues(&run, &next);
           column++)
        run.box.max = next.box.max;
      Paint paint = vector_paint(VECTOR_SOLID);
      paint.is_dashed = run.is_one_way;
      if (solid_is_slope(&run)) {
        Vec2 *corners = arena_new(draw_arena(list), Vec2, MOST_SOLID_CORNERS);
        draw_polygon(list, corners, solid_corners(&run, corners), paint);
      } else {
        draw_box(list, run.box, 0, paint);
      }
    }
  }
}

void tilemap_draw(const Game *game, Entity self, const Tilemap *tilemap, DrawList *list) {
  TileSource *source = arena_new(draw_arena(list), TileSource, 1);
  double frames = game->world->state.frame - 1.0; /* a World counts from 1 */
  *source = (TileSource){game->texts, grid_of(game, tilemap), frames * 1000 / game->state.fps};
  int order = tilemap->draw_order;
  DrawTiles tiles = {
      .cell = vec2(tilemap->tile_size, tilemap->tile_size),
      .columns = source->grid->width,
      .rows = source->grid->height,
      .tint = tilemap->tint,
      .from_right = order == TILEMAP_DRAW_ORDER_LEFT_DOWN || order == TILEMAP_DRAW_ORDER_LEFT_UP,
      .from_bottom = order == TILEMAP_DRAW_ORDER_RIGHT_UP || order == TILEMAP_DRAW_ORDER_LEFT_UP,
      .tile_at = tile_at,
      .context = source};
  grid_fill_sheets(game->texts, source->grid, draw_arena(list), &tiles);
  draw_at_order(list, tilemap->order);
  draw_with_parallax(list, tilemap->parallax);
  if (tiles.columns && (tilemap->tint & 0xFF)) draw_tiles(list, tiles);
  draw_transformed(list, AFFINE_IDENTITY);
  if (tilemap->solid && draw_vectors(list)) outline_solid_cells(game, tilemap, list);
}
