#include "components/spatial/tilemap_prefabs.h"

#include "components/spatial/tilemap.h"
#include "components/spatial/tilemap_grid.h"

typedef struct {
  Game *game;
  const Tilemap *tilemap;
  const Grid *grid;
  bool has_failed; /* every further copy would fail with the same warning */
} Placing;

void tilemap_require_prefabs(Game *game, const Tilemap *tilemap) {
  TextSpan prefabs = text_items(game->texts, grid_of(game, tilemap)->prefabs);
  Error error;
  Check check = game_check(game, &error);
  check.property = "legend";
  array_each (prefab, &prefabs)
    if (!content_find(game->content, ASSET_PREFAB, game_chars(game, *prefab), &error))
      game_fail(game, &tilemap->base, &check);
}

static void place(Placing *placing, Text prefab, int32_t column, int32_t row) {
  Game *game = placing->game;
  Entity map = placing->tilemap->base.entity;
  if (placing->has_failed) return;
  game_note(game, "the legend of %s puts a %s in column %d, row %d", entity_label(game->world, map),
            game_chars(game, prefab), column, row);
  Entity copy = game_spawn(game, map, prefab, entity_parent(game->world, map));
  placing->has_failed = !copy.slot;
  if (!copy.slot) return;
  Vec2 middle =
      affine_apply(entity_to_world(game->world, map),
                   vec2_scale(vec2(column + 0.5, row + 0.5), placing->tilemap->tile_size));
  entity_teleport(game->world, copy, entity_point_from_world(game->world, copy, middle));
}

/* Returns the row without those cells. */
static Text place_row(Placing *placing, Text line, int32_t row) {
  Texts *texts = placing->game->texts;
  Buffer emptied = {0};
  int32_t column = 0;
  for (const char *at = text_chars(texts, line), *next; *at; at = next, column++) {
    uint32_t character;
    next = grid_take_character(at, &character);
    TextSpan prefabs = text_items(texts, grid_kind_of(texts, placing->grid, character).prefabs);
    array_each (prefab, &prefabs) place(placing, *prefab, column, row);
    if (prefabs.count)
      buffer_add_char(&emptied, '.');
    else
      buffer_add(&emptied, at, (size_t)(next - at));
  }
  line = text_of(texts, buffer_string(&emptied));
  buffer_free(&emptied);
  return line;
}

void tilemap_place_prefabs(Game *game, Tilemap *tilemap) {
  if (!tilemap->legend) return;
  Placing placing = {game, tilemap, grid_of(game, tilemap)};
  if (!placing.grid->has_prefab_cells) return;
  TextSpan lines = text_items(game->texts, tilemap->tiles);
  Text *rows = arena_new(game->scratch, Text, lines.count);
  for (size_t i = 0; i < lines.count; i++)
    rows[i] = place_row(&placing, lines.items[i], (int32_t)i);
  tilemap_set_tiles(game, tilemap, text_intern_list(game->texts, rows, lines.count));
  grid_refresh(game, tilemap);
}
