#include "components/spatial/tilemap_grid.h"

#include <assert.h>
#include <utf8proc.h>

#include "base/spelling.h"

enum { MOST_ERRORS = 20 };

/* A row of ASCII is its own text. Any other is an array of its characters. */
typedef struct {
  Text cells;
  uint32_t width, is_decoded;
} GridRow;

/* A TileSheet without a pointer or padding, and with its size and offset in cells. */
typedef struct {
  Vec2 grid, size, offset;
  double margin, spacing, columns;
  uint32_t first;
  Text image;
  Color color, transparent;
} GridSheet;

typedef struct {
  Texts *texts;
  Grid grid;
  Array(TileKind) kinds;
  Array(GridSheet) sheets;
  Array(GridError) errors;
  Array(Text) prefabs;
} Compiler;

const char *grid_take_character(const char *at, uint32_t *character) {
  utf8proc_int32_t point;
  utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &point);
  *character = size > 0 ? (uint32_t)point : '?';
  return at + MAX(size, 1);
}

static GridRow compile_row(Texts *texts, Text line) {
  const char *chars = text_chars(texts, line);
  size_t length = text_length(texts, line);
  unsigned char all_bits = 0;
  for (size_t i = 0; i < length; i++) all_bits |= (unsigned char)chars[i];
  if (all_bits < 0x80) return (GridRow){line, (uint32_t)length, false};
  uint32_t *characters = memory_resize(NULL, length, sizeof *characters), width = 0;
  for (const char *at = chars; at < chars + length;)
    at = grid_take_character(at, &characters[width++]);
  GridRow row = {text_intern_bytes(texts, characters, width * sizeof *characters), width, true};
  free(characters);
  return row;
}

static void compile_rows(Texts *texts, Grid *grid) {
  TextSpan lines = text_items(texts, grid->source.tiles);
  GridRow *rows = memory_zeroed(lines.count, sizeof *rows);
  for (size_t i = 0; i < lines.count; i++) {
    rows[i] = compile_row(texts, lines.items[i]);
    grid->width = MAX(grid->width, (int32_t)rows[i].width);
  }
  grid->height = (int32_t)lines.count;
  grid->rows = text_intern_bytes(texts, rows, lines.count * sizeof *rows);
  free(rows);
}

static bool read_sheet_word(Compiler *compiler, const Word *word, GridSheet *sheet, Error *error) {
  const char *key = word->key;
  if (spelling_same(key, "grid")) return word_pair(compiler->texts, word, &sheet->grid, error);
  if (spelling_same(key, "size")) return word_pair(compiler->texts, word, &sheet->size, error);
  if (spelling_same(key, "offset")) return word_pair(compiler->texts, word, &sheet->offset, error);
  if (spelling_same(key, "margin")) return word_count(word, 0, &sheet->margin, error);
  if (spelling_same(key, "spacing")) return word_count(word, 0, &sheet->spacing, error);
  if (spelling_same(key, "transparent"))
    return word_color(compiler->texts, word, &sheet->transparent, error);
  if (spelling_same(key, "image")) {
    sheet->image = text_intern(compiler->texts, word->value, word->length);
    return true;
  }
  if (!spelling_same(key, "first"))
    return error_set(
        error, ERROR_INVALID_ARGUMENT,
        "\"%s\" is none of first, grid, margin, spacing, size, offset, transparent and "
        "image.",
        key);
  double first;
  if (!word_count(word, 1, &first, error)) return false;
  sheet->first = (uint32_t)first;
  return true;
}

static bool read_sheet(Compiler *compiler, const char *line, Error *error) {
  GridSheet sheet = {.first = 1};
  for (Word word; word_take(&line, &word);)
    if (!read_sheet_word(compiler, &word, &sheet, error)) return false;
  if (!sheet.image)
    return error_set(error, ERROR_INVALID_ARGUMENT, "it needs image=PATH at its end.");
  array_push(&compiler->sheets, sheet);
  return true;
}

static TileKind default_kind(const GridSource *source, uint32_t character) {
  static const char numerals[] = "123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  if (character == '.') return (TileKind){character, 0, true};
  if (!source->image) return (TileKind){character, PLAIN_TILE, false};
  const char *numeral = character && character < 0x80 ? strchr(numerals, (int)character) : NULL;
  return (TileKind){character, numeral ? (uint32_t)(numeral - numerals) + 1 : 1, false};
}

static bool read_kind(Compiler *compiler, const char *line, Error *error) {
  uint32_t character;
  line = grid_take_character(line, &character);
  LegendLine read = {compiler->texts, default_kind(&compiler->grid.source, character)};
  if (!legend_read_options(&read, line, error)) return false;
  TileKind kind = read.kind;
  if (read.has_color)
    array_push(&compiler->sheets,
               (GridSheet){.first = PLAIN_TILE - character, .color = read.color});
  if (!(kind.tile & TILE_NUMBER) && !kind.frames) kind.tile = 0;
  TextSpan prefabs = text_items(compiler->texts, kind.prefabs);
  array_each (prefab, &prefabs) array_push(&compiler->prefabs, *prefab);
  double *least = &compiler->grid.least_cost;
  if (kind.cost && (!*least || kind.cost < *least)) *least = kind.cost;
  compiler->grid.has_ladders |= kind.is_ladder;
  compiler->grid.has_slopes |= kind.slope.x != kind.slope.y;
  compiler->grid.has_damage |= kind.damage > 0;
  if (character < COUNT_OF(compiler->grid.ascii))
    compiler->grid.ascii[character] = kind;
  else
    array_push(&compiler->kinds, kind);
  return true;
}

/* A bad line is left out, and so is one for a character that came before. */
static void read_lines(Compiler *compiler, const char *property, Text list,
                       bool (*read_line)(Compiler *, const char *, Error *)) {
  TextSpan lines = text_items(compiler->texts, list);
  Map seen = {0};
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = text_chars(compiler->texts, lines.items[i]);
    if (!*line) continue;
    Error error;
    uint32_t character;
    grid_take_character(line, &character);
    bool is_repeat = read_line == read_kind && map_get(&seen, character);
    map_set(&seen, character, true);
    if (is_repeat) error_fill(&error, ERROR_INVALID_ARGUMENT, "an earlier line has its character.");
    if ((is_repeat || !read_line(compiler, line, &error)) && compiler->errors.count < MOST_ERRORS)
      array_push(
          &compiler->errors,
          (GridError){text_of(compiler->texts, property),
                      text_format(compiler->texts,
                                  "Line %zu of Tilemap.%s is left out: %s The line is \"%.100s\".",
                                  i + 1, property, error.message, line)});
  }
  map_free(&seen);
}

static int compare_numbers(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

static int compare_kinds(const void *a, const void *b) {
  return compare_numbers(((const TileKind *)a)->character, ((const TileKind *)b)->character);
}

static int compare_sheets(const void *a, const void *b) {
  return compare_numbers(((const GridSheet *)a)->first, ((const GridSheet *)b)->first);
}

/* This runs after each edit of the map, so a row of ASCII is searched as text. */
static bool has_prefab_cells(const Texts *texts, const Grid *grid) {
  char marks[COUNT_OF(grid->ascii)] = "", *end = marks;
  for (size_t i = 1; i < COUNT_OF(grid->ascii); i++)
    if (grid->ascii[i].prefabs) *end++ = (char)i;
  const GridRow *rows = (const void *)text_chars(texts, grid->rows);
  for (int32_t row = 0; row < grid->height; row++) {
    if (!rows[row].is_decoded && strpbrk(text_chars(texts, rows[row].cells), marks)) return true;
    for (uint32_t column = 0; rows[row].is_decoded && column < rows[row].width; column++)
      if (grid_kind_at(texts, grid, (int32_t)column, row).prefabs) return true;
  }
  return false;
}

static bool is_obstacle(const TileKind *kind) {
  return !kind->is_open || kind->is_one_way || kind->is_ladder;
}

static Text compile(Texts *texts, GridSource source) {
  Compiler compiler = {.texts = texts, .grid.source = source};
  Grid *grid = &compiler.grid;
  compile_rows(texts, grid);
  for (uint32_t i = 0; i < COUNT_OF(grid->ascii); i++) grid->ascii[i] = default_kind(&source, i);
  array_reserve(&compiler.kinds, 1);
  array_reserve(&compiler.errors, 1);
  array_push(&compiler.sheets, (GridSheet){.first = PLAIN_TILE, .color = source.color});
  if (source.image)
    array_push(&compiler.sheets,
               (GridSheet){.first = 1, .image = source.image, .columns = source.columns});
  read_lines(&compiler, "tilesets", source.tilesets, read_sheet);
  read_lines(&compiler, "legend", source.legend, read_kind);
  for (size_t i = 0; i < COUNT_OF(grid->ascii); i++)
    grid->is_obstacle[i] = is_obstacle(&grid->ascii[i]);

  qsort(compiler.kinds.items, compiler.kinds.count, sizeof(TileKind), compare_kinds);
  qsort(compiler.sheets.items, compiler.sheets.count, sizeof(GridSheet), compare_sheets);
  grid->kinds =
      text_intern_bytes(texts, compiler.kinds.items, compiler.kinds.count * sizeof(TileKind));
  grid->sheets =
      text_intern_bytes(texts, compiler.sheets.items, compiler.sheets.count * sizeof(GridSheet));
  grid->errors =
      text_intern_bytes(texts, compiler.errors.items, compiler.errors.count * sizeof(GridError));
  if (compiler.prefabs.count) {
    grid->prefabs = text_intern_list(texts, compiler.prefabs.items, compiler.prefabs.count);
    grid->has_prefab_cells = has_prefab_cells(texts, grid);
  }
  array_free(&compiler.prefabs);
  array_free(&compiler.errors);
  array_free(&compiler.kinds);
  array_free(&compiler.sheets);
  return text_intern_bytes(texts, grid, sizeof *grid);
}

static GridSource source_of(const Tilemap *tilemap) {
  return (GridSource){tilemap->tiles, tilemap->legend,  tilemap->tilesets,
                      tilemap->image, tilemap->columns, tilemap->color};
}

const Grid *grid_compile(Texts *texts, const Tilemap *tilemap) {
  return (const void *)text_chars(texts, compile(texts, source_of(tilemap)));
}

static Text current_grid(const Game *game, const Tilemap *tilemap) {
  GridSource source = source_of(tilemap);
  if (tilemap->grid && memcmp(game_chars(game, tilemap->grid), &source, sizeof source) == 0)
    return tilemap->grid;
  return compile(game->texts, source);
}

const Grid *grid_of(const Game *game, const Tilemap *tilemap) {
  return (const void *)game_chars(game, current_grid(game, tilemap));
}

void grid_refresh(Game *game, Tilemap *tilemap) { tilemap->grid = current_grid(game, tilemap); }

GridErrors grid_errors(const Texts *texts, const Grid *grid) {
  return (GridErrors){(const void *)text_chars(texts, grid->errors),
                      text_length(texts, grid->errors) / sizeof(GridError)};
}

TileKind grid_kind_of(const Texts *texts, const Grid *grid, uint32_t character) {
  if (character < COUNT_OF(grid->ascii)) return grid->ascii[character];
  const TileKind *kind =
      bsearch(&(TileKind){.character = character}, text_chars(texts, grid->kinds),
              text_length(texts, grid->kinds) / sizeof(TileKind), sizeof(TileKind), compare_kinds);
  return kind ? *kind : default_kind(&grid->source, character);
}

TileKind grid_kind_at(const Texts *texts, const Grid *grid, int32_t column, int32_t row) {
  if (column < 0 || row < 0 || row >= grid->height) return (TileKind){.is_open = true};
  const GridRow *line = (const GridRow *)(const void *)text_chars(texts, grid->rows) + row;
  if ((uint32_t)column >= line->width) return (TileKind){.is_open = true};
  const void *cells = text_chars(texts, line->cells);
  uint32_t character =
      line->is_decoded ? ((const uint32_t *)cells)[column] : ((const unsigned char *)cells)[column];
  return grid_kind_of(texts, grid, character);
}

int32_t grid_next_obstacle(const Texts *texts, const Grid *grid, int32_t row, int32_t column,
                           int32_t end) {
  assert(row >= 0 && row < grid->height && column >= 0);
  const GridRow *line = (const GridRow *)(const void *)text_chars(texts, grid->rows) + row;
  const unsigned char *cells = (const void *)text_chars(texts, line->cells);
  int32_t last = MIN(end, (int32_t)line->width);
  if (!line->is_decoded)
    while (column < last && !grid->is_obstacle[cells[column]]) column++;
  for (; line->is_decoded && column < last; column++) {
    TileKind kind = grid_kind_at(texts, grid, column, row);
    if (is_obstacle(&kind)) break;
  }
  return column < last ? column : end;
}

void grid_fill_sheets(const Texts *texts, const Grid *grid, Arena *arena, DrawTiles *tiles) {
  const GridSheet *from = (const void *)text_chars(texts, grid->sheets);
  tiles->sheet_count = text_length(texts, grid->sheets) / sizeof *from;
  TileSheet *sheets = arena_new(arena, TileSheet, tiles->sheet_count);
  tiles->sheets = sheets;
  for (size_t i = 0; i < tiles->sheet_count; i++, from++)
    sheets[i] = (TileSheet){.first = from->first,
                            .image = from->image ? text_chars(texts, from->image) : NULL,
                            .color = from->color,
                            .transparent = from->transparent,
                            .tile_width = MAX(clamp_to_int(from->grid.x), 0),
                            .tile_height = MAX(clamp_to_int(from->grid.y), 0),
                            .margin = (int)from->margin,
                            .spacing = (int)from->spacing,
                            .columns = (int)from->columns,
                            .size = vec2_scale(from->size, tiles->cell.x),
                            .offset = vec2_scale(from->offset, tiles->cell.x)};
}
