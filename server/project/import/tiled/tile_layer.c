/* A tile layer as a Tilemap: a character for each different tile, and a legend that explains it. */
#include <assert.h>
#include <inttypes.h>
#include <utf8proc.h>

#include "base/map.h"
#include "base/number.h"
#include "project/import/tiled/importer.h"

/* Tiled sizes an infinite map in blocks of this many cells. */
enum { BLOCK = 16 };

/* There are characters enough for this many different tiles in a layer. */
enum { MOST_VARIETIES = 500000 };

#define FLIPS (FLIP_X | FLIP_Y | FLIP_DIAGONAL)

/* One tile, flipped one way. */
typedef struct {
  uint32_t number; /* with its flips */
  size_t uses;
  bool exists;
  Tile tile;
  char character[5];
} Variety;

typedef struct {
  Array(Variety) varieties;
  Map place_by_number; /* from 1 */
} Census;

static int compare_uses(const void *a, const void *b) {
  const Variety *one = a, *other = b;
  if (one->uses != other->uses) return one->uses > other->uses ? -1 : 1;
  return one->number < other->number ? -1 : 1;
}

/* The commonest tiles get one byte each. "#" stays free, for a plain wall that is added by hand. */
static void spell(size_t rank, char character[5]) {
  static const char ascii[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                              "!$%&'()*+,-/:;<=>?@[]^_`{|}~";
  static const struct {
    int32_t first;
    size_t count;
  } blocks[] = {{0x0100, 0x150}, {0x4E00, 0x5200}, {0x20000, MOST_VARIETIES}};
  if (rank < strlen(ascii)) {
    character[0] = ascii[rank];
    return;
  }
  rank -= strlen(ascii);
  size_t block = 0;
  for (; block + 1 < COUNT_OF(blocks) && rank >= blocks[block].count; block++)
    rank -= blocks[block].count;
  utf8proc_encode_char(blocks[block].first + (int32_t)rank, (utf8proc_uint8_t *)character);
}

static void take_census(Importer *importer, Element layer, Cells *cells, Census *census) {
  for (int64_t i = 0; i < cells->width * cells->height && !importer->has_failed; i++) {
    uint32_t number =
        cells->numbers[i] & TILE_NUMBER ? cells->numbers[i] & (TILE_NUMBER | FLIPS) : 0;
    cells->numbers[i] = number;
    if (!number) continue;
    uint32_t place = map_get(&census->place_by_number, number);
    if (!place) {
      array_push(&census->varieties, (Variety){.number = number});
      place = (uint32_t)census->varieties.count;
      map_set(&census->place_by_number, number, place);
    }
    assert(place <= census->varieties.count && census->varieties.items);
    census->varieties.items[place - 1].uses++;
    if (place > MOST_VARIETIES)
      import_fail(importer, ERROR_LIMIT,
                  "%.200s: a layer may use %d different tiles, and \"%.100s\" uses more.",
                  layer.path, MOST_VARIETIES, element_text(layer, "name"));
  }
  if (importer->has_failed || !census->varieties.count) return;
  qsort(census->varieties.items, census->varieties.count, sizeof(Variety), compare_uses);
  size_t rank = 0;
  array_each (variety, &census->varieties) {
    map_set(&census->place_by_number, variety->number,
            (uint32_t)(variety - census->varieties.items) + 1);
    variety->exists =
        tilesets_find(importer, importer->tilesets, variety->number & TILE_NUMBER, &variety->tile);
    if (variety->exists)
      spell(rank++, variety->character);
    else
      variety->character[0] = '.';
  }
}

static json_t *write_rows(const Cells *cells, const Census *census) {
  json_t *rows = json_array();
  Buffer row = {0};
  for (const uint32_t *number = cells->numbers; json_array_size(rows) < (size_t)cells->height;) {
    row.length = 0;
    for (const uint32_t *end = number + cells->width; number < end; number++) {
      uint32_t place = *number ? map_get(&census->place_by_number, *number) : 0;
      assert(!place || census->varieties.items);
      for (const char *at = place ? census->varieties.items[place - 1].character : "."; *at; at++)
        buffer_add_char(&row, *at);
    }
    json_array_append_new(rows, json_stringn_nocheck(row.bytes, row.length));
  }
  buffer_free(&row);
  return rows;
}

static void add_pair(Buffer *line, const char *key, Vec2 pair) {
  char x[NUMBER_SIZE], y[NUMBER_SIZE];
  number_format(pair.x, x);
  number_format(pair.y, y);
  buffer_format(line, " %s=%s,%s", key, x, y);
}

/* The size in pixels at which a tile is drawn, and how far it is moved. */
static Vec2 drawn_size(const Importer *importer, const Tile *tile, Vec2 *offset) {
  Vec2 own = rect_size(tile->crop), cell = importer->cell;
  *offset = tile->tileset->offset;
  if (!tile->tileset->is_grid_sized) return own;
  Vec2 scale = tile_scale(tile, cell);
  Vec2 size = vec2(own.x * scale.x, own.y * scale.y);
  *offset = vec2(offset->x * scale.x + (cell.x - size.x) / 2,
                 offset->y * scale.y - (cell.y - size.y) / 2);
  return size;
}

static json_t *describe_sheet(Importer *importer, const Tile *tile, uint32_t first) {
  const Tileset *tileset = tile->tileset;
  Buffer line = {0};
  buffer_format(&line, "first=%" PRIu32, first);
  if (tileset->is_sheet) add_pair(&line, "grid", tileset->tile_size);
  if (tileset->margin) buffer_format(&line, " margin=%d", tileset->margin);
  if (tileset->spacing) buffer_format(&line, " spacing=%d", tileset->spacing);
  Vec2 offset, size = drawn_size(importer, tile, &offset);
  if (!vec2_equal(size, importer->cell)) add_pair(&line, "size", import_units(importer, size));
  if (!vec2_equal(offset, vec2(0, 0))) add_pair(&line, "offset", import_units(importer, offset));
  if (tile->picture.transparent)
    buffer_format(&line, " transparent=#%06" PRIX32, tile->picture.transparent >> 8);
  buffer_format(&line, " image=%s", tile->picture.asset);
  if (!tileset->is_sheet && !vec2_equal(rect_size(tile->crop), tile->picture.size))
    import_warn(importer,
                "Tiles of the tileset \"%.100s\" are parts of pictures. In a tile layer they show "
                "the whole picture.",
                tileset->name);
  json_t *text = json_stringn(line.bytes, line.length);
  buffer_free(&line);
  return text;
}

static json_t *describe_variety(Importer *importer, const Variety *variety, bool has_solid) {
  const Tile *tile = &variety->tile;
  uint32_t flips = variety->number & FLIPS;
  Buffer line = {0};
  buffer_format(&line, "%s tile=%" PRIu32, variety->character, tile->first + tile->id);
  if (flips)
    buffer_format(&line, " flip=%s%s%s", flips & FLIP_X ? "x" : "", flips & FLIP_Y ? "y" : "",
                  flips & FLIP_DIAGONAL ? "d" : "");
  if (has_solid && !tile->is_solid) buffer_format(&line, " open");
  Vec2 offset, size = drawn_size(importer, tile, &offset);
  tile_add_shape(importer, tile, flips,
                 vec2_equal(size, importer->cell) && vec2_equal(offset, vec2(0, 0)), &line);
  json_t *text = json_stringn(line.bytes, line.length);
  buffer_free(&line);
  return text;
}

static void write_legend(Importer *importer, const Census *census, json_t *tilemap) {
  json_t *legend = json_array(), *sheets = json_array();
  Map described = {0};
  bool has_solid = false;
  array_each (variety, &census->varieties) has_solid |= variety->exists && variety->tile.is_solid;
  array_each (variety, &census->varieties) {
    if (!variety->exists) continue;
    const Tile *tile = &variety->tile;
    /* A tile with a picture of its own is a sheet of one. */
    uint32_t number = tile->first + tile->id,
             first = tile->tileset->is_sheet ? tile->first : number;
    if (!map_get(&described, first))
      json_array_append_new(sheets, describe_sheet(importer, tile, first));
    map_set(&described, first, true);
    warn_of_layer_tile(importer, tile);
    json_array_append_new(legend, describe_variety(importer, variety, has_solid));
  }
  map_free(&described);
  json_object_set_new(tilemap, "solid", json_boolean(has_solid));
  json_object_set_new(tilemap, "legend", legend);
  json_object_set_new(tilemap, "tilesets", sheets);
}

/* An infinite map is as large as the blocks that its tiles lie in. */
static void grow_grid(Importer *importer, const Cells *cells) {
  for (int64_t row = 0; row < cells->height; row++) {
    for (int64_t column = 0; column < cells->width; column++) {
      if (!cells->numbers[row * cells->width + column]) continue;
      Vec2 block = vec2(BLOCK * importer->cell.x, BLOCK * importer->cell.y);
      Vec2 corner = vec2(floor((double)(cells->left + column) / BLOCK) * block.x,
                         floor((double)(cells->top + row) / BLOCK) * block.y);
      importer->grid = rect_union(importer->grid, (Rect){corner, vec2_add(corner, block)});
    }
  }
}

static const char *draw_order(Element map) {
  const char *const orders[][2] = {
      {"right-up", "RightUp"}, {"left-down", "LeftDown"}, {"left-up", "LeftUp"}};
  for (size_t i = 0; i < COUNT_OF(orders); i++)
    if (strcmp(element_text(map, "renderorder"), orders[i][0]) == 0) return orders[i][1];
  return "RightDown";
}

Vec2 import_tile_layer(Importer *importer, Element layer, Inherited inherited, json_t *entity) {
  Cells cells = cells_read(importer, layer);
  Census census = {0};
  take_census(importer, layer, &cells, &census);
  if (!importer->has_failed) {
    json_t *tilemap = import_component(entity, "Tilemap");
    json_object_set_new(tilemap, "tiles", write_rows(&cells, &census));
    write_legend(importer, &census, tilemap);
    import_set_color(tilemap, "tint", inherited_tint(inherited, 1));
    json_object_set_new(tilemap, "order", json_integer(importer->order));
    json_object_set_new(tilemap, "drawOrder", json_string(draw_order(importer->map)));
    if (importer->is_infinite) grow_grid(importer, &cells);
  }
  free(cells.numbers);
  array_free(&census.varieties);
  map_free(&census.place_by_number);
  return vec2((double)cells.left, (double)cells.top);
}
