/* Makes a scene of a map from the Tiled editor, in TMX or JSON. The model of a map is Tiled's own
 * JSON form: tmx.c turns XML into that, with its numbers still as text. */
#pragma once

#include "project/import/importer.h"

void tiled_import(Importer *importer);

/* The rest is for the files of this folder. */

typedef struct {
  Element element;
  const char *name;
  Vec2 tile_size, offset; /* in pixels */
  int margin, spacing;
  bool is_sheet; /* otherwise each tile has a picture of its own */
  bool is_grid_sized;
  Picture picture;
  int64_t columns, count; /* of a sheet */
  json_t *tiles;          /* by id: those that have something to say */
} Tileset;

typedef struct {
  uint32_t first;
  const Tileset *tileset;
} TilesetUse;

typedef struct {
  TilesetUse *items; /* sorted by `first` */
  size_t count;
} Tilesets;

typedef struct {
  const Tileset *tileset;
  uint32_t first;  /* the number of its tileset's first tile */
  uint32_t id;     /* of the tile that shows: an animation's first frame */
  Element element; /* its properties and shapes; `json` may be NULL */
  Picture picture;
  Rect crop; /* in pixels */
  bool is_solid;
  Element animation; /* an array of frames, if it has any */
} Tile;

/* What a layer hands down to all that is inside it. */
typedef struct {
  Vec2 offset;    /* in pixels, from the map's corner */
  double tint[4]; /* red, green, blue and alpha, from 0 to 1 */
  Vec2 parallax;
} Inherited;

struct TiledMap {
  bool is_infinite;
  Tilesets tilesets;
  Rect grid;    /* in pixels: the map's own extent */
  Rect offsets; /* around zero and every layer's offset */

  json_t *classes;    /* by name: the members of each, by name. NULL until they are needed */
  json_t *object_ids; /* as keys; likewise */
  size_t default_count, class_depth;
};

/* tiled.c */

/* The root of a "tileset" or a "template". */
Element tiled_document(Importer *importer, const char *path, const char *type);

Color inherited_tint(Inherited inherited, double opacity);

/* tileset.c */

/* `list` is an array of a map's tilesets, or a template's one. */
Tilesets tilesets_load(Importer *importer, Element list);

/* False where the number (without flips) is of no tile, which is a warning or a failure. */
bool tilesets_find(Importer *importer, Tilesets tilesets, uint32_t number, Tile *tile);

/* The tile as it shows in one frame of its animation, for `*milliseconds`. False, with a warning,
 * where its tileset lacks that frame. */
bool tile_frame(Importer *importer, const Tile *tile, size_t index, Tile *frame,
                int64_t *milliseconds);

/* The picture that an element's `image` names. */
Picture tiled_picture(Importer *importer, Element owner);

/* How much a tile is enlarged to fill a box of this many pixels. */
Vec2 tile_scale(const Tile *tile, Vec2 box);

/* tile_shape.c. Adds to a legend's line the slope or slab that the tile's collision shape is, or
 * warns that it is neither. `fits_cell` is whether the tile is drawn just over its cell. */
void tile_add_shape(Importer *importer, const Tile *tile, uint32_t flips, bool fits_cell,
                    Buffer *line);

/* object_shapes.c. Makes Colliders of the collision shapes of a tile object that is `size` pixels
 * large. Each after the first is on a child, and has the `properties` for a Collider too. */
void object_add_colliders(Importer *importer, const Tile *tile, uint32_t flips, Vec2 size,
                          json_t *properties, json_t *entity);

/* cells.c */

Cells cells_read(Importer *importer, Element layer);

/* classes.c. A map names its classes, and only the .tiled-project says what they hold. */

/* A class's members by name, each as a property with its default `value`; or NULL. */
json_t *class_members(Importer *importer, const char *class);

/* JSON has a class's values without their types. This makes of one a property that has its type, as
 * XML would. The result lasts until the import ends. */
Element class_member_property(Importer *importer, Element owner, const char *name, json_t *value);

/* unsupported.c: warnings that name what would decide how the map plays, and does not. `owner` says
 * whose it is. */

void warn_of_tileset_properties(Importer *importer, const Tileset *tileset);
void warn_of_layer_tile(Importer *importer, const Tile *tile);
void warn_of_tile_shapes(Importer *importer, const Tile *tile);

/* properties.c. The class and custom properties of `sources`, of which later ones win. */
CustomValues tiled_properties(Importer *importer, const Element *sources, size_t count);

/* tile_layer.c and objects.c fill a layer's entity. The first gives its corner, in cells. */
Vec2 import_tile_layer(Importer *importer, Element layer, Inherited inherited, json_t *entity);
void import_objects(Importer *importer, Element layer, Inherited inherited, json_t *entity);

/* A Tilemap of one cell that plays a tile's animation about its entity, `size` pixels large. */
json_t *import_lone_tile(Importer *importer, const Tile *tile, uint32_t flips, Vec2 size,
                         json_t *entity);
