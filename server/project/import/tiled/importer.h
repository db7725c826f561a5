/* What the parts of the importer share. The model of a map is Tiled's own JSON form: tmx.c turns
 * XML into that, with its numbers still as text. */
#pragma once

#include "engine/draw/draw.h"
#include "engine/format/path.h"
#include "project/import/tiled/tiled.h"

/* The Tilemap keeps the numbers above this for plain colours. */
enum { LARGEST_TILE_NUMBER = 0x0FE00000 };

/* A part of a Tiled file. Paths in it are relative to that file. */
typedef struct {
  json_t *json;
  const char *path;
} Element;

typedef struct {
  const char *asset; /* its name in Assets/ */
  Vec2 size;         /* in pixels */
  Color transparent;
} Picture;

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
} Tile;

/* What a layer hands down to all that is inside it. */
typedef struct {
  Vec2 offset;    /* in pixels, from the map's corner */
  double tint[4]; /* red, green, blue and alpha, from 0 to 1 */
} Inherited;

typedef struct {
  const Registry *registry;
  FileSource files;
  TiledImport *result;
  Arena *arena;
  Texts *texts;

  /* The first failure stands. After it every step does nothing, or something harmless. */
  Error *error;
  bool has_failed;

  Element map;
  Vec2 cell; /* a tile's size in pixels */
  bool is_infinite;
  Tilesets tilesets;
  Rect grid;    /* in pixels: the map's own extent */
  Rect offsets; /* around zero and every layer's offset */
  size_t tile_count, row_count, entity_count;
  int order; /* of the next layer */

  json_t *documents; /* by path */
  json_t *known;     /* by key: a place in `loaded` */
  Array(void *) loaded;
  json_t *warned, *kept;
  json_t *classes;    /* by name: the members of each, by name. NULL until they are needed */
  json_t *object_ids; /* as keys; likewise */
} Importer;

/* importer.c: failures, warnings, files and values. */

void import_fail(Importer *importer, ErrorCode code, const char *format, ...) PRINTF_LIKE(3);
void import_warn(Importer *importer, const char *format, ...) PRINTF_LIKE(2);

/* Takes over a reference until the import ends, and returns it. */
json_t *import_keep(Importer *importer, json_t *json);

/* What was made before under a key, or NULL. */
void *import_recall(const Importer *importer, const char *key);
void import_remember(Importer *importer, const char *key, void *made);

/* The clean path of a file that `from` names; NULL after a failure. `what` is "tileset". */
const char *import_path(Importer *importer, Element from, const char *relative, const char *what);

/* A file's root, read once. It must be of the `type` "map", "tileset" or "template". */
Element import_document(Importer *importer, const char *path, const char *type);

const char *element_text(Element element, const char *key); /* "" where it is absent */
bool element_flag(Element element, const char *key, bool otherwise);
double element_number(Importer *importer, Element element, const char *key, double otherwise);
Vec2 element_pair(Importer *importer, Element element, const char *x, const char *y);
int64_t element_whole(Importer *importer, Element element, const char *key, int64_t least,
                      int64_t most);
Color element_color(Importer *importer, Element element, const char *key, Color otherwise);

static inline Element element_member(Element element, const char *key) {
  return (Element){json_object_get(element.json, key), element.path};
}

static inline Element element_item(Element array, size_t index) {
  return (Element){json_array_get(array.json, index), array.path};
}

/* Tiled's "#AARRGGBB" or "#RRGGBB". */
bool tiled_color_parse(const char *text, Color *color);

/* tileset.c */

/* `list` is an array of a map's tilesets, or a template's one. */
Tilesets tilesets_load(Importer *importer, Element list);

/* False where the number (without flips) is of no tile, which is a warning or a failure. */
bool tilesets_find(Importer *importer, Tilesets tilesets, uint32_t number, Tile *tile);

/* How much a tile is enlarged to fill a box of this many pixels. */
Vec2 tile_scale(const Tile *tile, Vec2 box);

/* The picture that an element's `image` names. */
Picture picture_load(Importer *importer, Element owner);

/* tile_shape.c. Adds to a legend's line the slope or slab that the tile's collision shape is, or
 * warns that it is neither. `fits_cell` is whether the tile is drawn just over its cell. */
void tile_add_shape(Importer *importer, const Tile *tile, uint32_t flips, bool fits_cell,
                    Buffer *line);

/* cells.c */

typedef struct {
  int64_t left, top, width, height;
  uint32_t *numbers; /* with their flips, row by row; to free */
} Cells;

Cells cells_read(Importer *importer, Element layer);

/* entity.c: writing entities. */

json_t *import_entity(Importer *importer, json_t *siblings, const char *name);
json_t *import_component(json_t *entity, const char *type); /* the one that it has, or a new one */
json_t *import_vector(Vec2 vector);
json_t *import_color(Color color);
void import_set_vector(json_t *object, const char *key, Vec2 vector);
void import_set_color(json_t *object, const char *key, Color color);
Color inherited_tint(Inherited inherited, double opacity);

static inline Vec2 import_units(const Importer *importer, Vec2 pixels) {
  return vec2(pixels.x / importer->cell.x, pixels.y / importer->cell.y);
}

/* A Sprite of part of a picture, `size` pixels large. */
json_t *import_sprite(Importer *importer, json_t *entity, Picture picture, Rect crop, Vec2 size);

/* classes.c. A map names its classes, and only the .tiled-project says what they hold. */

/* A class's members by name, each with its `type`, `propertyType` and default `value`; or NULL. */
json_t *class_members(Importer *importer, const char *class);

/* JSON has a class's values without their types. This makes of one a property that has its type, as
 * XML would. The result lasts until the import ends. */
Element class_member_property(Importer *importer, Element owner, const char *name, json_t *value);

/* unsupported.c: warnings that name what would decide how the map plays, and does not. `owner` says
 * whose it is. */

void warn_of_tileset_properties(Importer *importer, const Tileset *tileset);
void warn_of_layer_tile(Importer *importer, const Tile *tile);
void warn_of_tile_shapes(Importer *importer, const Tile *tile);
void warn_of_class_defaults(Importer *importer, const char *class, const json_t *values);

/* For an entity that has all its components, of which Properties has what the engine did not take.
 */
void warn_of_inert_properties(Importer *importer, const json_t *entity, const char *owner);

/* properties.c. Applies the custom properties of `sources`, of which later ones win. `scene` is
 * NULL unless they are the map's own. */
void import_properties(Importer *importer, const Element *sources, size_t count, json_t *entity,
                       json_t *scene);

/* tile_layer.c and objects.c fill a layer's entity. The first gives its corner, in cells. */
Vec2 import_tile_layer(Importer *importer, Element layer, Inherited inherited, json_t *entity);
void import_objects(Importer *importer, Element layer, Inherited inherited, json_t *entity);
