/* Tilesets, their tiles and their pictures. */
#include <inttypes.h>
#include <stdio.h>

#include "project/files/picture_file.h"
#include "project/import/tiled/tiled.h"

enum { MOST_FRAMES = 1000 }; /* as in a legend */

Picture tiled_picture(Importer *importer, Element owner) {
  if (!*element_text(owner, "image"))
    import_fail(
        importer, ERROR_INVALID_ARGUMENT,
        "%.200s has a picture with no file of its own. Save the picture in the project, and "
        "point the map at it in Tiled.",
        owner.path);
  Picture picture = picture_load(importer, owner, element_text(owner, "image"),
                                 element_pair(importer, owner, "imagewidth", "imageheight"));
  picture.transparent = element_color(importer, owner, "transparentcolor", 0);
  return picture;
}

static json_t *tile_entry(const Tileset *tileset, uint32_t id) {
  char key[16];
  snprintf(key, sizeof key, "%" PRIu32, id);
  return json_object_get(tileset->tiles, key);
}

/* Before Tiled 1.2, JSON had them by id already. */
static json_t *index_tiles(Importer *importer, Element tiles) {
  if (json_is_object(tiles.json)) return tiles.json;
  json_t *by_id = import_keep(importer, json_object());
  for (size_t i = 0; i < json_array_size(tiles.json); i++) {
    char key[24];
    Element tile = element_item(tiles, i);
    snprintf(key, sizeof key, "%" PRId64, element_whole(importer, tile, "id", 0, INT32_MAX));
    json_object_set(by_id, key, tile.json);
  }
  return by_id;
}

/* Like Tiled, it counts the tiles in the picture as it is now, not as the tileset remembers it. */
static void cut_sheet(Importer *importer, Tileset *tileset) {
  Element element = tileset->element;
  tileset->tile_size.x =
      (double)element_whole(importer, element, "tilewidth", 1, PICTURE_SIDE_LIMIT);
  tileset->tile_size.y =
      (double)element_whole(importer, element, "tileheight", 1, PICTURE_SIDE_LIMIT);
  tileset->margin = (int)element_whole(importer, element, "margin", 0, PICTURE_SIDE_LIMIT);
  tileset->spacing = (int)element_whole(importer, element, "spacing", 0, PICTURE_SIDE_LIMIT);
  tileset->picture = tiled_picture(importer, element);
  Vec2 size = tileset->picture.size;
  double spare = tileset->spacing - tileset->margin;
  double rows = (size.y + spare) / (tileset->tile_size.y + tileset->spacing);
  double columns = (size.x + spare) / (tileset->tile_size.x + tileset->spacing);
  tileset->columns = (int64_t)MAX(columns, 0);
  tileset->count = tileset->columns * (int64_t)MAX(rows, 0);
}

static Tileset *read_tileset(Importer *importer, Element element) {
  Tileset *tileset = arena_new(importer->arena, Tileset, 1);
  *tileset =
      (Tileset){.element = element,
                .name = element_text(element, "name"),
                .offset = element_pair(importer, element_member(element, "tileoffset"), "x", "y"),
                .is_sheet = json_object_get(element.json, "image") != NULL,
                .is_grid_sized = strcmp(element_text(element, "tilerendersize"), "grid") == 0};
  tileset->tiles = index_tiles(importer, element_member(element, "tiles"));
  if (tileset->is_sheet) cut_sheet(importer, tileset);
  const char *const terrains[] = {"wangsets", "terraintypes", "terrains"};
  for (size_t i = 0; i < COUNT_OF(terrains); i++)
    if (json_object_get(element.json, terrains[i]))
      import_warn(
          importer,
          "The terrain sets of the tileset \"%.100s\" are left out: they serve only for painting.",
          tileset->name);
  warn_of_tileset_properties(importer, tileset);
  return tileset;
}

static const Tileset *load_tileset(Importer *importer, Element use) {
  if (!*element_text(use, "source")) return read_tileset(importer, use);
  const char *path = import_path(importer, use, element_text(use, "source"), "tileset");
  if (!path) return NULL;
  const char *key = arena_format(importer->arena, "tileset %s", path);
  if (!import_recall(importer, key))
    import_remember(importer, key,
                    read_tileset(importer, tiled_document(importer, path, "tileset")));
  return import_recall(importer, key);
}

typedef struct {
  TilesetUse use;
  size_t place;
} Listed;

static int compare_listed(const void *a, const void *b) {
  const Listed *one = a, *other = b;
  if (one->use.first != other->use.first) return one->use.first < other->use.first ? -1 : 1;
  return one->place < other->place ? -1 : 1;
}

Tilesets tilesets_load(Importer *importer, Element list) {
  bool is_one = json_is_object(list.json);
  size_t count = is_one ? 1 : json_array_size(list.json);
  Listed *listed = arena_new(importer->arena, Listed, count);
  for (size_t i = 0; i < count; i++) {
    Element use = is_one ? list : element_item(list, i);
    listed[i].use.first =
        (uint32_t)element_whole(importer, use, "firstgid", 1, LARGEST_TILE_NUMBER);
    listed[i].use.tileset = load_tileset(importer, use);
    listed[i].place = i;
  }
  qsort(listed, count, sizeof *listed, compare_listed);
  Tilesets tilesets = {arena_new(importer->arena, TilesetUse, count), count};
  for (size_t i = 0; i < count; i++) tilesets.items[i] = listed[i].use;
  return tilesets;
}

/* The one with the largest first number that is not above `number`. */
static const TilesetUse *find_use(Tilesets tilesets, uint32_t number) {
  size_t low = 0, high = tilesets.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (tilesets.items[middle].first <= number)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &tilesets.items[low - 1] : NULL;
}

static bool find_looks(Importer *importer, Tile *tile) {
  const Tileset *tileset = tile->tileset;
  if (tileset->is_sheet) {
    if (tile->id >= tileset->count) return false;
    int64_t column = tile->id % tileset->columns, row = tile->id / tileset->columns;
    Vec2 corner = vec2(tileset->margin + (double)column * (tileset->tile_size.x + tileset->spacing),
                       tileset->margin + (double)row * (tileset->tile_size.y + tileset->spacing));
    tile->picture = tileset->picture;
    tile->crop = (Rect){corner, vec2_add(corner, tileset->tile_size)};
    return true;
  }
  Element entry = {tile_entry(tileset, tile->id), tileset->element.path};
  if (!json_object_get(entry.json, "image")) return false;
  tile->picture = tiled_picture(importer, entry);
  Vec2 corner = element_pair(importer, entry, "x", "y"),
       size = element_pair(importer, entry, "width", "height");
  tile->crop =
      (Rect){corner, vec2_add(corner, MIN(size.x, size.y) >= 1 ? size : tile->picture.size)};
  return true;
}

bool tilesets_find(Importer *importer, Tilesets tilesets, uint32_t number, Tile *tile) {
  const TilesetUse *use = find_use(tilesets, number);
  if (!use)
    import_fail(importer, ERROR_INVALID_ARGUMENT,
                "%.200s uses tile %" PRIu32
                ", but has no tileset for it. Add the missing tileset in Tiled.",
                importer->map.path, number);
  if (!use || importer->has_failed) return false;
  const Tileset *tileset = use->tileset;
  *tile = (Tile){.tileset = tileset, .first = use->first, .id = number - use->first};
  tile->element = (Element){tile_entry(tileset, tile->id), tileset->element.path};
  Element shapes = element_member(element_member(tile->element, "objectgroup"), "objects");
  tile->is_solid = json_array_size(shapes.json) > 0;
  tile->animation = element_member(tile->element, "animation");
  Element frame = element_item(tile->animation, 0);
  if (frame.json) tile->id = (uint32_t)element_whole(importer, frame, "tileid", 0, INT32_MAX);
  if (json_array_size(tile->animation.json) > MOST_FRAMES)
    import_fail(importer, ERROR_LIMIT, "%.200s: a tile's animation may have %d frames.",
                tile->element.path, MOST_FRAMES);
  if (find_looks(importer, tile)) return !importer->has_failed;
  import_warn(importer,
              "The map uses tiles that the tileset \"%.100s\" does not have. They are left out.",
              tileset->name);
  return false;
}

bool tile_frame(Importer *importer, const Tile *tile, size_t index, Tile *frame,
                int64_t *milliseconds) {
  Element entry = element_item(tile->animation, index);
  *frame = *tile;
  frame->id = (uint32_t)element_whole(importer, entry, "tileid", 0, INT32_MAX);
  *milliseconds = element_whole(importer, entry, "duration", 0, INT32_MAX);
  if (frame->id <= LARGEST_TILE_NUMBER - frame->first && find_looks(importer, frame)) return true;
  import_warn(
      importer,
      "Animations of the tileset \"%.100s\" have frames that it does not have. Those are left out.",
      tile->tileset->name);
  return false;
}

Vec2 tile_scale(const Tile *tile, Vec2 box) {
  Vec2 own = rect_size(tile->crop), scale = vec2(box.x / own.x, box.y / own.y);
  if (strcmp(element_text(tile->tileset->element, "fillmode"), "preserve-aspect-fit") == 0)
    scale.x = scale.y = MIN(scale.x, scale.y);
  return scale;
}
