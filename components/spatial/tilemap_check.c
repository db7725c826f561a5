/* Whether a Tilemap's pictures can be drawn, and hold the tiles that it shows. */
#include "components/spatial/tilemap_grid.h"
#include "engine/draw/view.h"

typedef struct {
  Check *check;
  ItemTiles tiles;            /* only its sheets */
  const MediaInfo **pictures; /* by sheet; NULL where there is nothing more to say of it */
} SheetCheck;

static void check_tile(SheetCheck *sheets, uint32_t tile) {
  const TileSheet *sheet = tile & TILE_NUMBER ? tiles_find_sheet(&sheets->tiles, tile) : NULL;
  const MediaInfo **picture = sheet ? &sheets->pictures[sheet - sheets->tiles.sheets] : NULL;
  if (!picture || !*picture) return;
  Error error;
  Vec2 size = (*picture)->size;
  if (picture_has_region(size, tile_sheet_region(sheet, size, (tile & TILE_NUMBER) - sheet->first),
                         &error))
    return;
  check_warn(sheets->check, "outside_picture", "tiles", "Tile %u is outside %.200s. %s",
             (unsigned)(tile & TILE_NUMBER), sheet->image, error.message);
  *picture = NULL;
}

/* A character that is not ASCII shows what the legend says, or else the first tile. */
static void check_tiles(SheetCheck *sheets, const Texts *texts, const Grid *grid) {
  bool is_used[256] = {0};
  TextSpan rows = text_items(texts, grid->source.tiles);
  array_each (row, &rows)
    for (const char *at = text_chars(texts, *row); *at; at++) is_used[(unsigned char)*at] = true;
  for (size_t i = 0; i < COUNT_OF(grid->ascii); i++)
    if (is_used[i]) check_tile(sheets, grid->ascii[i].tile);
  const TileKind *kinds = (const void *)text_chars(texts, grid->kinds);
  for (size_t i = 0; i < text_length(texts, grid->kinds) / sizeof *kinds; i++)
    check_tile(sheets, kinds[i].tile);
}

bool tilemap_check(const Game *game, Entity self, const Tilemap *tilemap, Check *check) {
  if (!check->warn || (!tilemap->image && !tilemap->tilesets)) return true;
  Texts *texts = check->world->texts;
  const Grid *grid = grid_compile(texts, tilemap);
  DrawTiles lent = {0};
  grid_fill_sheets(texts, grid, check->scratch, &lent);
  SheetCheck sheets = {check,
                       {.sheets = lent.sheets, .sheet_count = lent.sheet_count},
                       arena_new(check->scratch, const MediaInfo *, lent.sheet_count)};
  for (size_t i = 0; i < lent.sheet_count; i++) {
    const char *name = lent.sheets[i].image;
    if (!name) continue;
    Error error;
    sheets.pictures[i] = content_find_media(check->content, NAMES_IMAGE, name, &error);
    /* `image` is checked with the scene's other names. */
    if (!sheets.pictures[i] && strcmp(name, text_chars(texts, tilemap->image)) != 0)
      check_warn(check, "asset_not_found", "tilesets", "%s", error.message);
  }
  check_tiles(&sheets, texts, grid);
  return true;
}
