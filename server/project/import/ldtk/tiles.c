/* A layer's tiles as Tilemaps. LDtk lists tiles one by one, at any pixel and opacity, and stacks
 * them. A Tilemap has one tile in a cell, one grid and one tint. So the tiles are dealt into
 * planes, each into the lowest that suits it and lies over what it must cover, and a plane is a
 * Tilemap. */
#include "project/import/ldtk/ldtk.h"

/* A plane with more cells than this for each tile is smaller as Sprites. So is one of a few tiles
 * that are off the grid. */
enum { MOST_CELLS_FOR_A_TILE = 256, FEWEST_SHIFTED_TILES = 8 };

typedef struct {
  int32_t column, row;
  Vec2 source; /* its corner in the picture */
  uint32_t flips;
} PlacedTile;

/* What the tiles of a plane have in common. */
typedef struct {
  uint32_t shift_x, shift_y; /* from the layer's grid, and less than a cell */
  uint32_t alpha;            /* from 0 to 255 */
  bool is_loose; /* they are no whole tiles of the sheet, so only Sprites can show them */
} Style;

typedef struct {
  Style style;
  Array(PlacedTile) tiles;
} Plane;

typedef Array(uint32_t) Levels; /* places among the planes, from 1 and rising */

typedef struct {
  Importer *importer;
  const Layer *layer;
  Sheet sheet;
  Vec2 pivot;

  Array(Plane) planes; /* the lowest first */
  Array(Levels) styles;
  Map style_by_key; /* from 1 */
  Map top_covering; /* by a square as large as a tile: the highest plane that reaches into it */
  Map top_standing; /* by cell: the highest plane that has a tile in it */
} Dealer;

bool ldtk_tileset_picture(Ldtk *ldtk, Element tileset, Picture *picture) {
  Importer *importer = ldtk->importer;
  const char *name = element_text(tileset, "identifier"),
             *relative = element_text(tileset, "relPath");
  if (!*relative) {
    import_warn(importer,
                "The tileset \"%.100s\" %s. Its tiles are left out, and entities that show one are "
                "boxes of their colour.",
                name,
                *element_text(tileset, "embedAtlas") ? "is built into LDtk, and in no file"
                                                     : "has no picture");
    return false;
  }
  *picture =
      picture_load(importer, tileset, relative, element_pair(importer, tileset, "pxWid", "pxHei"));
  return true;
}

static void warn_of_tile_data(Importer *importer, Element tileset) {
  const char *name = element_text(tileset, "identifier");
  Element tags = element_member(tileset, "enumTags");
  for (size_t i = 0; i < json_array_size(tags.json); i++)
    if (json_array_size(json_object_get(element_item(tags, i).json, "tileIds")))
      import_warn(importer,
                  "The tag \"%.100s\" of tiles of the tileset \"%.100s\" is left out. Only an "
                  "IntGrid layer blocks.",
                  element_text(element_item(tags, i), "enumValueId"), name);
  if (json_array_size(json_object_get(tileset.json, "customData")))
    import_warn(importer, "The custom data of tiles of the tileset \"%.100s\" is left out.", name);
}

/* The number of the tile with that corner; 0 where the sheet has no whole tile there. */
static uint32_t tile_number(const Sheet *sheet, Vec2 source) {
  double pitch = sheet->grid.x + sheet->spacing;
  double column = (source.x - sheet->margin) / pitch, row = (source.y - sheet->margin) / pitch;
  double columns = floor((sheet->picture.size.x - sheet->margin + sheet->spacing) / pitch);
  double number = row * columns + column + 1;
  bool is_whole = column == floor(column) && row == floor(row) && MIN(column, row) >= 0 &&
                  column < columns && source.y + sheet->grid.y <= sheet->picture.size.y;
  return is_whole && number <= LARGEST_TILE_NUMBER ? (uint32_t)number : 0;
}

/* Dealing. */

static uint32_t cell_key(int32_t column, int32_t row) {
  return (uint32_t)(column + 0x8000) << 16 | (uint32_t)(row + 0x8000);
}

static Levels *levels_of(Dealer *dealer, Style style) {
  uint32_t key = 1 + (style.shift_x | style.shift_y << 10 | style.alpha << 20 |
                      (uint32_t)style.is_loose << 28);
  if (!map_get(&dealer->style_by_key, key)) {
    array_push(&dealer->styles, (Levels){0});
    map_set(&dealer->style_by_key, key, (uint32_t)dealer->styles.count);
  }
  assert(dealer->styles.items);
  return &dealer->styles.items[map_get(&dealer->style_by_key, key) - 1];
}

/* The lowest plane of a style that is at `least` or above. It may be a new one. */
static uint32_t find_plane(Dealer *dealer, Style style, uint32_t least) {
  Levels *levels = levels_of(dealer, style);
  size_t low = 0, high = levels->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (levels->items[middle] < least)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == levels->count) {
    array_push(&dealer->planes, (Plane){style});
    array_push(levels, (uint32_t)dealer->planes.count);
  }
  return levels->items[low];
}

static void deal(Dealer *dealer, PlacedTile tile, Style style, Vec2 corner) {
  double size = dealer->sheet.grid.x, side = MAX(size, dealer->layer->grid);
  uint32_t squares[4], cell = cell_key(tile.column, tile.row);
  uint32_t least = map_get(&dealer->top_standing, cell) + 1;
  for (int i = 0; i < 4; i++) {
    squares[i] = cell_key((int32_t)floor((corner.x + (i & 1) * (size - 1)) / side),
                          (int32_t)floor((corner.y + (i >> 1) * (size - 1)) / side));
    least = MAX(least, map_get(&dealer->top_covering, squares[i]));
  }
  uint32_t level = find_plane(dealer, style, least);
  assert(level >= least && dealer->planes.items);
  array_push(&dealer->planes.items[level - 1].tiles, tile);
  map_set(&dealer->top_standing, cell, level);
  for (int i = 0; i < 4; i++) map_set(&dealer->top_covering, squares[i], level);
}

static void read_tile(Dealer *dealer, Element element) {
  Importer *importer = dealer->importer;
  int64_t bits = element_whole(importer, element, "f", 0, 3);
  double grid = dealer->layer->grid, spare = grid - dealer->sheet.grid.x;
  double alpha = element_number(importer, element, "a", 1);
  /* A tile of another size than its cell stands at the layer's pivot, and flips with the cell. */
  Vec2 pivot = vec2(bits & 1 ? 1 - dealer->pivot.x : dealer->pivot.x,
                    bits & 2 ? 1 - dealer->pivot.y : dealer->pivot.y);
  Vec2 corner = vec2_add(ldtk_pair(importer, element, "px", 0), vec2_scale(pivot, spare));
  corner = vec2(round(corner.x), round(corner.y));
  Vec2 cell = vec2(floor(corner.x / grid), floor(corner.y / grid));
  if (MAX(fabs(cell.x), fabs(cell.y)) > LDTK_SIDE_LIMIT)
    import_fail(importer, ERROR_LIMIT,
                "%.200s: the tiles of the layer \"%.100s\" must be within %d cells of its corner. "
                "Split the level.",
                element.path, dealer->layer->name, LDTK_SIDE_LIMIT);
  Vec2 source = ldtk_pair(importer, element, "src", 0), picture = dealer->sheet.picture.size;
  if (importer->has_failed) return;
  if (MIN(source.x, source.y) < 0 || source.x >= picture.x || source.y >= picture.y) {
    import_warn(importer,
                "The layer \"%.100s\" has tiles that lie outside %.200s. They are left out.",
                dealer->layer->name, dealer->sheet.picture.asset);
    return;
  }
  PlacedTile tile = {(int32_t)cell.x, (int32_t)cell.y, source,
                     (bits & 1 ? FLIP_X : 0) | (bits & 2 ? FLIP_Y : 0)};
  Style style = {(uint32_t)(corner.x - cell.x * grid), (uint32_t)(corner.y - cell.y * grid),
                 (uint32_t)round(255 * MIN(MAX(alpha, 0), 1)),
                 !tile_number(&dealer->sheet, source)};
  deal(dealer, tile, style, corner);
}

/* Writing planes. */

static void set_look(const Dealer *dealer, const Plane *plane, json_t *component) {
  Color tint = color_faded(COLOR_WHITE, dealer->layer->opacity * plane->style.alpha / 255);
  import_set_look(component, tint, dealer->layer->parallax);
}

static Vec2 cell_corner(const Dealer *dealer, const Plane *plane, double column, double row) {
  double grid = dealer->layer->grid;
  return vec2(column * grid + plane->style.shift_x, row * grid + plane->style.shift_y);
}

static void write_sprites(const Dealer *dealer, const Plane *plane, json_t *parent) {
  Importer *importer = dealer->importer;
  Picture picture = dealer->sheet.picture;
  array_each (tile, &plane->tiles) {
    Vec2 whole = dealer->sheet.grid;
    Vec2 size = vec2(MIN(whole.x, picture.size.x - tile->source.x),
                     MIN(whole.y, picture.size.y - tile->source.y));
    Vec2 middle = vec2(tile->flips & FLIP_X ? whole.x - size.x / 2 : size.x / 2,
                       tile->flips & FLIP_Y ? whole.y - size.y / 2 : size.y / 2);
    json_t *entity = import_entity(importer, import_children(parent), "Tile");
    import_set_vector(
        entity, "position",
        import_units(importer,
                     vec2_add(cell_corner(dealer, plane, tile->column, tile->row), middle)));
    json_t *sprite = import_sprite(importer, entity, picture,
                                   (Rect){tile->source, vec2_add(tile->source, size)}, size);
    json_object_set_new(sprite, "flipX", json_boolean(tile->flips & FLIP_X));
    json_object_set_new(sprite, "flipY", json_boolean(tile->flips & FLIP_Y));
    set_look(dealer, plane, sprite);
  }
}

static void write_tilemap(const Dealer *dealer, const Plane *plane, Cells cells, json_t *entity) {
  Importer *importer = dealer->importer;
  if (!cells_allocate_layer(importer, dealer->layer->name, &cells)) return;
  array_each (tile, &plane->tiles)
    cells.numbers[(tile->row - cells.top) * cells.width + tile->column - cells.left] =
        tile_number(&dealer->sheet, tile->source) | tile->flips;
  Census census = census_take(importer, dealer->layer->name, &cells);
  json_t *tilemap = import_component(entity, "Tilemap"), *legend = json_array();
  array_each (variety, &census.varieties) {
    variety_spell(variety, json_array_size(legend));
    Buffer line = {0};
    buffer_format(&line, "%s", variety->character);
    legend_add_tile(&line, variety->number);
    json_array_append_new(legend, import_line(&line));
  }
  json_object_update_new(
      tilemap,
      json_pack("{sosos[o]sbsfsi}", "tiles", census_rows(&census, &cells), "legend", legend,
                "tilesets", sheet_describe(dealer->sheet), "solid", false, "tileSize",
                MAX(dealer->layer->grid / importer->cell.x, 0.001), "order", importer->order));
  set_look(dealer, plane, tilemap);
  census_free(&census);
  free(cells.numbers);
}

/* The cells that hold its tiles. */
static Cells plane_extent(const Plane *plane) {
  int64_t left = INT32_MAX, top = INT32_MAX, right = INT32_MIN, bottom = INT32_MIN;
  array_each (tile, &plane->tiles) {
    left = MIN(left, tile->column), right = MAX(right, tile->column + 1);
    top = MIN(top, tile->row), bottom = MAX(bottom, tile->row + 1);
  }
  return (Cells){left, top, right - left, bottom - top};
}

static void write_plane(const Dealer *dealer, const Plane *plane, json_t *parent) {
  Importer *importer = dealer->importer;
  Element instance = dealer->layer->instance;
  Cells cells = plane_extent(plane);
  int64_t count = (int64_t)plane->tiles.count;
  bool is_shifted = plane->style.shift_x || plane->style.shift_y;
  bool is_ground = plane == dealer->planes.items && !is_shifted && MIN(cells.left, cells.top) >= 0;
  if (is_ground) {
    /* The lowest is the whole layer, so that its cells have the numbers that LDtk shows. */
    int64_t width = element_whole(importer, instance, "__cWid", 0, INT32_MAX);
    int64_t height = element_whole(importer, instance, "__cHei", 0, INT32_MAX);
    cells =
        (Cells){0, 0, MAX(width, cells.left + cells.width), MAX(height, cells.top + cells.height)};
  }
  bool is_sparse = cells.width * cells.height > MOST_CELLS_FOR_A_TILE * count ||
                   (is_shifted && count < FEWEST_SHIFTED_TILES);
  if (plane->style.is_loose || (is_sparse && !is_ground)) {
    write_sprites(dealer, plane, parent);
    return;
  }
  json_t *entity = parent;
  if (!is_ground || import_find_component(parent, "Tilemap")) {
    entity = import_entity(importer, import_children(parent), "Tile layer");
    import_set_vector(
        entity, "position",
        import_units(importer, cell_corner(dealer, plane, (double)cells.left, (double)cells.top)));
  }
  write_tilemap(dealer, plane, cells, entity);
}

static bool read_sheet(Ldtk *ldtk, const Layer *layer, Sheet *sheet) {
  Importer *importer = ldtk->importer;
  Element tileset = ldtk_find(ldtk, ldtk->tilesets, layer->instance, "__tilesetDefUid");
  if (!tileset.json)
    import_fail(importer, ERROR_INVALID_ARGUMENT,
                "%.200s: the layer \"%.100s\" has tiles, but no tileset that the project defines. "
                "Choose one for it in LDtk.",
                layer->instance.path, layer->name);
  if (importer->has_failed || !ldtk_tileset_picture(ldtk, tileset, &sheet->picture)) return false;
  warn_of_tile_data(importer, tileset);
  double size = (double)element_whole(importer, tileset, "tileGridSize", 1, LDTK_GRID_LIMIT);
  sheet->first = 1;
  sheet->grid = vec2(size, size);
  sheet->margin = (int)element_whole(importer, tileset, "padding", 0, LDTK_GRID_LIMIT);
  sheet->spacing = (int)element_whole(importer, tileset, "spacing", 0, LDTK_GRID_LIMIT);
  sheet->size = vec2(size / layer->grid, size / layer->grid);
  sheet->offset = vec2(0, sheet->size.y - 1); /* it hangs from its cell's top left corner */
  return !importer->has_failed;
}

void ldtk_add_tiles(Ldtk *ldtk, const Layer *layer, json_t *entity) {
  Importer *importer = ldtk->importer;
  bool is_painted = strcmp(element_text(layer->instance, "__type"), "Tiles") == 0;
  Element list = element_member(layer->instance, is_painted ? "gridTiles" : "autoLayerTiles");
  Dealer dealer = {importer, layer};
  if (!json_array_size(list.json) || !read_sheet(ldtk, layer, &dealer.sheet)) return;
  if (is_painted)
    dealer.pivot = element_pair(importer, layer->definition, "tilePivotX", "tilePivotY");
  for (size_t i = 0; i < json_array_size(list.json) && !importer->has_failed; i++)
    read_tile(&dealer, element_item(list, i));
  array_each (plane, &dealer.planes) {
    if (!importer->has_failed) write_plane(&dealer, plane, entity);
    array_free(&plane->tiles);
  }
  array_each (levels, &dealer.styles) array_free(levels);
  array_free(&dealer.planes);
  array_free(&dealer.styles);
  map_free(&dealer.style_by_key);
  map_free(&dealer.top_covering);
  map_free(&dealer.top_standing);
}
