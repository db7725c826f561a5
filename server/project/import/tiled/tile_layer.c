/* A tile layer as a Tilemap: a character for each different tile, and a legend that explains it. */
#include <inttypes.h>

#include "project/import/tiled/tiled.h"

/* Tiled sizes an infinite map in blocks of this many cells. */
enum { BLOCK = 16 };

#define FLIPS (FLIP_X | FLIP_Y | FLIP_DIAGONAL)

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

/* The lines of one Tilemap. */
typedef struct {
  Importer *importer;
  json_t *lines, *sheets;
  Map described;  /* the first number of each sheet */
  Vec2 lone_size; /* in pixels, of a tile that is drawn about its entity and not in a cell */
} Legend;

static void add_sheet(Legend *legend, const Tile *tile) {
  Importer *importer = legend->importer;
  const Tileset *tileset = tile->tileset;
  /* A tile with a picture of its own is a sheet of one. */
  uint32_t first = tileset->is_sheet ? tile->first : tile->first + tile->id;
  if (map_get(&legend->described, first)) return;
  map_set(&legend->described, first, true);
  Vec2 offset, size = drawn_size(importer, tile, &offset);
  if (legend->lone_size.x > 0) {
    size = legend->lone_size;
    offset = vec2(-size.x / 2, size.y / 2 - importer->cell.y);
  }
  Sheet sheet = {first,
                 tile->picture,
                 tileset->tile_size,
                 tileset->margin,
                 tileset->spacing,
                 import_units(importer, size),
                 import_units(importer, offset)};
  json_array_append_new(legend->sheets, sheet_describe(sheet));
  if (!tileset->is_sheet && !vec2_equal(rect_size(tile->crop), tile->picture.size))
    import_warn(importer,
                "Tiles of the tileset \"%.100s\" are parts of pictures. In a tile layer or an "
                "animation they show the whole picture.",
                tileset->name);
}

static void add_frames(Legend *legend, const Tile *tile, Buffer *line) {
  int64_t milliseconds, before = -1;
  Tile frame;
  for (size_t i = 0; i < json_array_size(tile->animation.json); i++) {
    if (!tile_frame(legend->importer, tile, i, &frame, &milliseconds)) continue;
    add_sheet(legend, &frame);
    buffer_format(line, "%s%" PRIu32, before < 0 ? " frames=" : ",", frame.first + frame.id);
    if (milliseconds != before) buffer_format(line, ":%.10g", (double)milliseconds / 1000);
    before = milliseconds;
  }
}

/* The start of its line: how it looks. */
static Buffer describe_tile(Legend *legend, const char *character, const Tile *tile,
                            uint32_t flips) {
  Buffer line = {0};
  buffer_format(&line, "%s", character);
  legend_add_tile(&line, (tile->first + tile->id) | flips);
  add_sheet(legend, tile);
  if (json_array_size(tile->animation.json) > 1) add_frames(legend, tile, &line);
  return line;
}

static void set_legend(Legend *legend, json_t *tilemap, bool is_solid) {
  json_object_set_new(tilemap, "solid", json_boolean(is_solid));
  json_object_set_new(tilemap, "legend", legend->lines);
  json_object_set_new(tilemap, "tilesets", legend->sheets);
  json_object_set_new(tilemap, "order", json_integer(legend->importer->order));
  map_free(&legend->described);
}

json_t *import_lone_tile(Importer *importer, const Tile *tile, uint32_t flips, Vec2 size,
                         json_t *entity) {
  Legend legend = {importer, json_array(), json_array(), .lone_size = size};
  Buffer line = describe_tile(&legend, "a", tile, flips);
  json_array_append_new(legend.lines, import_line(&line));
  json_t *tilemap = import_component(entity, "Tilemap");
  json_object_set_new(tilemap, "tiles", json_pack("[s]", "a"));
  set_legend(&legend, tilemap, false);
  return tilemap;
}

/* Gives a character to each variety that is a tile. */
static void write_legend(Importer *importer, Census *census, json_t *tilemap) {
  Tile *tiles = memory_zeroed(census->varieties.count + 1, sizeof *tiles);
  bool has_solid = false;
  for (size_t i = 0, rank = 0; i < census->varieties.count; i++) {
    Variety *variety = &census->varieties.items[i];
    if (!tilesets_find(importer, importer->tiled->tilesets, variety->number & TILE_NUMBER,
                       &tiles[i]))
      continue;
    variety_spell(variety, rank++);
    has_solid |= tiles[i].is_solid;
  }
  Legend legend = {importer, json_array(), json_array()};
  array_each (variety, &census->varieties) {
    if (!*variety->character) continue;
    const Tile *tile = &tiles[variety - census->varieties.items];
    uint32_t flips = variety->number & FLIPS;
    Buffer line = describe_tile(&legend, variety->character, tile, flips);
    warn_of_layer_tile(importer, tile);
    if (has_solid && !tile->is_solid) buffer_format(&line, " open");
    Vec2 offset, size = drawn_size(importer, tile, &offset);
    tile_add_shape(importer, tile, flips, vec2_equal(size, importer->cell) && vec2_is_zero(offset),
                   &line);
    json_array_append_new(legend.lines, import_line(&line));
  }
  set_legend(&legend, tilemap, has_solid);
  free(tiles);
}

/* An infinite map is as large as the blocks that its tiles lie in. */
static void grow_grid(Importer *importer, const Cells *cells) {
  for (int64_t row = 0; row < cells->height; row++) {
    for (int64_t column = 0; column < cells->width; column++) {
      if (!cells->numbers[row * cells->width + column]) continue;
      Vec2 block = vec2(BLOCK * importer->cell.x, BLOCK * importer->cell.y);
      Vec2 corner = vec2(floor((double)(cells->left + column) / BLOCK) * block.x,
                         floor((double)(cells->top + row) / BLOCK) * block.y);
      importer->tiled->grid =
          rect_union(importer->tiled->grid, (Rect){corner, vec2_add(corner, block)});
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
  for (int64_t i = 0; i < cells.width * cells.height && !importer->has_failed; i++)
    cells.numbers[i] &= cells.numbers[i] & TILE_NUMBER ? TILE_NUMBER | FLIPS : 0;
  Census census = census_take(importer, element_text(layer, "name"), &cells);
  if (!importer->has_failed) {
    json_t *tilemap = import_component(entity, "Tilemap");
    write_legend(importer, &census, tilemap);
    json_object_set_new(tilemap, "tiles", census_rows(&census, &cells));
    import_set_look(tilemap, inherited_tint(inherited, 1), inherited.parallax);
    json_object_set_new(tilemap, "drawOrder", json_string(draw_order(importer->map)));
    if (importer->tiled->is_infinite) grow_grid(importer, &cells);
  }
  free(cells.numbers);
  census_free(&census);
  return vec2((double)cells.left, (double)cells.top);
}
