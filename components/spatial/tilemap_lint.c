/* A Tilemap's `lint` and `check` hooks: lines of its legend and tilesets that do not parse or do
 * not fit the map, and tiles that its pictures do not hold. */
#include <ctype.h>

#include "components/spatial/tilemap_grid.h"
#include "engine/check/checker.h"
#include "engine/draw/view.h"

typedef struct {
  Checker *checker;
  const Tilemap *tilemap;
  const Grid *grid;
  DrawTiles tiles; /* only its sheets, in the order of their first tiles */
} MapLint;

static Problem problem_in(const MapLint *map, Severity severity, const char *code,
                          const char *property) {
  return (Problem){severity, code,
                   .site = checker_site_of(map->checker, &map->tilemap->base, property)};
}

static void lint_sheets(const MapLint *map) {
  for (size_t i = 0; i < map->tiles.sheet_count; i++) {
    const TileSheet *sheet = &map->tiles.sheets[i];
    if (i && sheet->image && sheet[-1].first == sheet->first)
      checker_report(map->checker, problem_in(map, SEVERITY_WARNING, "bad_legend", "tilesets"),
                     "\"%.100s\" and \"%.100s\" both start at tile %u, so only one is drawn. Give "
                     "each its own first=N.",
                     sheet[-1].image, sheet->image, sheet->first);
  }
}

static void lint_tile(const MapLint *map, size_t line, uint32_t tile) {
  if (!tile || tile > LAST_PICTURED_TILE) return;
  const TileSheet *sheet = NULL;
  for (size_t i = 0; i < map->tiles.sheet_count && map->tiles.sheets[i].first <= tile; i++)
    sheet = &map->tiles.sheets[i];
  Problem problem = problem_in(map, SEVERITY_WARNING, "bad_legend", "legend");
  TileSheet cut = sheet ? *sheet : (TileSheet){0};
  tile_sheet_use_frames(&cut, map->checker->open_files(map->checker, ASSET_MEDIA));
  if (!sheet)
    checker_report(
        map->checker, problem,
        "Line %zu has tile=%u, which no sheet has. Give the Tilemap an `image`, or a line "
        "of `tilesets`.",
        line, tile);
  else if (!cut.columns && !cut.tile_width && tile != sheet->first)
    checker_report(map->checker, problem,
                   "Line %zu has tile=%u, but \"%.100s\" has no grid=W,H, and so is only tile %u.",
                   line, tile, sheet->image, sheet->first);
}

static void note_characters(Map *set, const Texts *texts, Text lines, bool only_first) {
  TextSpan span = text_items(texts, lines);
  array_each (line, &span) {
    uint32_t character, last = 0;
    for (const char *at = text_chars(texts, *line); *at; last = character) {
      at = grid_take_character(at, &character);
      if (character != last) map_set(set, character, 1);
      if (only_first) break;
    }
  }
}

/* Whether the map has a character that is neither in the legend nor one that speaks for itself. */
static bool has_undescribed(const MapLint *map, const Map *drawn, const Map *described) {
  each_entry (entry, drawn) {
    bool is_numeral = map->tilemap->image && entry->key < 0x80 && isalnum((int)entry->key);
    if (entry->key != '.' && entry->key != '#' && !is_numeral && !map_get(described, entry->key))
      return true;
  }
  return false;
}

/* A line for a character that the map lacks may be meant for later, unless the map has one that
 * lacks a line. */
static void lint_legend(const MapLint *map) {
  const Texts *texts = map->checker->world->texts;
  Map drawn = {0}, described = {0};
  note_characters(&drawn, texts, map->tilemap->tiles, false);
  note_characters(&described, texts, map->tilemap->legend, true);
  bool is_suspect =
      has_undescribed(map, &drawn, &described) && !grid_errors(texts, map->grid).count;
  TextSpan lines = text_items(texts, map->tilemap->legend);
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = text_chars(texts, lines.items[i]);
    if (!*line) continue;
    uint32_t character;
    int size = (int)(grid_take_character(line, &character) - line);
    TileKind kind = grid_kind_of(texts, map->grid, character);
    if (!kind.frames) lint_tile(map, i + 1, kind.tile & TILE_NUMBER);
    TileFrames frames = tile_kind_frames(texts, &kind);
    array_each (frame, &frames) lint_tile(map, i + 1, (uint32_t)frame->tile);
    if (is_suspect && !map_get(&drawn, character))
      checker_report(
          map->checker, problem_in(map, SEVERITY_WARNING, "bad_legend", "legend"),
          "Line %zu is for \"%.*s\", which no cell has, while some cells have a character "
          "with no line. The line is \"%.100s\".",
          i + 1, size, line, line);
  }
  map_free(&drawn);
  map_free(&described);
}

void tilemap_lint(const Game *game, Entity self, const Tilemap *tilemap, Checker *checker) {
  if (tilemap->solid && !vec2_equal(tilemap->parallax, vec2(1, 1)))
    checker_report(
        checker,
        problem_in(&(MapLint){checker, tilemap}, SEVERITY_WARNING, "solid_backdrop", "parallax"),
        "With a parallax its tiles are not drawn where they block. Turn `solid` off.");
  if (!text_items(game->texts, tilemap->legend).count &&
      !text_items(game->texts, tilemap->tilesets).count)
    return;
  MapLint map = {checker, tilemap, .grid = grid_of(game, tilemap)};
  grid_fill_sheets(game->texts, map.grid, game->scratch, &map.tiles);
  GridErrors errors = grid_errors(game->texts, map.grid);
  array_each (bad_line, &errors)
    checker_report(
        checker,
        problem_in(&map, SEVERITY_ERROR, "bad_legend", game_chars(game, bad_line->property)), "%s",
        game_chars(game, bad_line->message));
  lint_sheets(&map);
  lint_legend(&map);
}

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
  TileSheet cut = *sheet;
  tile_sheet_use_frames(&cut, sheets->check->content);
  if (picture_has_region(size, tile_sheet_region(&cut, size, (tile & TILE_NUMBER) - sheet->first),
                         &error))
    return;
  check_warn(sheets->check, "outside_picture", "tiles", "Tile %u is outside %.200s. %s",
             (unsigned)(tile & TILE_NUMBER), sheet->image, error.message);
  *picture = NULL;
}

static void check_kind(SheetCheck *sheets, const Texts *texts, const TileKind *kind) {
  uint32_t more = kind->is_auto ? AUTO_TILES - 1 : 0;
  check_tile(sheets, kind->tile + more);
  TileFrames frames = tile_kind_frames(texts, kind);
  array_each (frame, &frames) check_tile(sheets, (uint32_t)frame->tile + more);
}

/* A character that is not ASCII shows what the legend says, or else the first tile. */
static void check_tiles(SheetCheck *sheets, const Texts *texts, const Grid *grid) {
  bool is_used[256] = {0};
  TextSpan rows = text_items(texts, grid->source.tiles);
  array_each (row, &rows)
    for (const char *at = text_chars(texts, *row); *at; at++) is_used[(unsigned char)*at] = true;
  for (size_t i = 0; i < COUNT_OF(grid->ascii); i++)
    if (is_used[i]) check_kind(sheets, texts, &grid->ascii[i]);
  const TileKind *kinds = (const void *)text_chars(texts, grid->kinds);
  for (size_t i = 0; i < text_length(texts, grid->kinds) / sizeof *kinds; i++)
    check_kind(sheets, texts, &kinds[i]);
}

bool tilemap_check(const Game *game, Entity self, const Tilemap *tilemap, Check *check) {
  if (!check->warn || (!tilemap->image && !tilemap->tilesets)) return true;
  Texts *texts = check->world->texts;
  const Grid *grid = grid_compile(texts, tilemap);
  DrawTiles drawn = {0};
  grid_fill_sheets(texts, grid, check->scratch, &drawn);
  SheetCheck sheets = {check,
                       {.sheets = drawn.sheets, .sheet_count = drawn.sheet_count},
                       arena_new(check->scratch, const MediaInfo *, drawn.sheet_count)};
  for (size_t i = 0; i < drawn.sheet_count; i++) {
    const char *name = drawn.sheets[i].image;
    /* One that is missing is reported with the scene's other names. */
    if (name) sheets.pictures[i] = content_find_media(check->content, NAMES_IMAGE, name, NULL);
  }
  check_tiles(&sheets, texts, grid);
  return true;
}
