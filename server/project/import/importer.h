/* What the importers of Tiled's and LDtk's files share. */
#pragma once

#include "base/map.h"
#include "engine/draw/draw.h"
#include "engine/format/path.h"
#include "project/import/map_import.h"

/* Of all the layers of one import together. */
enum { MAP_TILE_LIMIT = 64000000, MAP_ROW_LIMIT = 1000000 };

/* Each of LDtk's tiles is an object, so its files take many times their size to parse. */
enum { LDTK_FILE_LIMIT = 64 << 20 };
#define LDTK_ENDINGS ".ldtk", ".ldtkl"

/* The Tilemap keeps the numbers above this for plain colours. */
enum { LARGEST_TILE_NUMBER = 0x0FE00000 };

/* A part of an editor's file. Paths in it are relative to that file. */
typedef struct {
  json_t *json;
  const char *path;
} Element;

typedef struct TiledMap TiledMap;

typedef struct {
  const Registry *registry;
  MapSource source;
  MapImport *result;
  Arena *arena;
  Texts *texts;

  /* The first failure stands. After it every step does nothing, or something harmless. */
  Error *error;
  bool has_failed;

  Element map;
  TiledMap *tiled; /* NULL for LDtk */
  Vec2 cell;       /* a unit's size in pixels */
  size_t byte_count, tile_count, row_count, entity_count;
  int order; /* of the next layer */

  json_t *known; /* by key: a place in `loaded` */
  Array(void *) loaded;
  json_t *warned, *kept;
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

/* A new reference to the root of a file in JSON or in Tiled's XML; NULL after a failure. `what` is
 * NULL for the map itself. */
json_t *import_read(Importer *importer, const char *path, const char *what);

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

/* "#AARRGGBB" or "#RRGGBB". */
bool argb_parse(const char *text, Color *color);

/* picture.c */

typedef struct {
  const char *asset; /* its name in Assets/ */
  Vec2 size;         /* in pixels */
  Color transparent;
} Picture;

/* The picture that `from` names, which it remembers to have that size, or else 0. */
Picture picture_load(Importer *importer, Element from, const char *relative, Vec2 remembered);

/* How a Tilemap cuts a picture into tiles, and places them. */
typedef struct {
  uint32_t first;
  Picture picture;
  Vec2 grid; /* in pixels; 0 where the picture is one tile */
  int margin, spacing;
  Vec2 size, offset; /* in cells */
} Sheet;

/* As a line of `tilesets`. */
json_t *sheet_describe(Sheet sheet);

/* tile_rows.c: numbers in cells become a Tilemap's rows of characters. */

typedef struct {
  int64_t left, top, width, height;
  uint32_t *numbers; /* row by row, 0 for none; to free */
} Cells;

/* Gives `cells` its numbers, all 0, if that keeps `*used` within MAP_TILE_LIMIT. */
bool cells_allocate(Importer *importer, const char *layer, Cells *cells, size_t *used);

/* The same for cells that become a Tilemap, which count towards the import's limits. */
bool cells_allocate_layer(Importer *importer, const char *layer, Cells *cells);

/* Fills at most `count` numbers from an array or a text with commas, and gives how many that
 * holds, or one of these. */
#define CELLS_DAMAGED (SIZE_MAX)
#define CELLS_TOO_MANY (SIZE_MAX - 1)
size_t cells_decode_list(const json_t *list, uint32_t *numbers, size_t count);

/* One of the different numbers in a layer. */
typedef struct {
  uint32_t number;
  size_t uses;
  char character[5];
} Variety;

typedef struct {
  Array(Variety) varieties; /* the commonest first, with no character yet */
  Map place_by_number;      /* from 1 */
} Census;

Census census_take(Importer *importer, const char *layer, const Cells *cells);
void census_free(Census *census);

/* Gives it a character that no other `rank` has. The lowest ranks get one byte each. */
void variety_spell(Variety *variety, size_t rank);

/* A variety with no character leaves its cells empty. */
json_t *census_rows(const Census *census, const Cells *cells);

/* Appends a legend's words for a tile's number and flips. */
void legend_add_tile(Buffer *line, uint32_t tile);

/* entity.c: writing entities. */

json_t *import_scene(Importer *importer, const char *name);
json_t *import_entity(Importer *importer, json_t *siblings, const char *name);
json_t *import_children(json_t *entity); /* the array that it has, or a new one */
json_t *import_find_component(const json_t *entity, const char *type);
json_t *import_component(json_t *entity, const char *type); /* the one that it has, or a new one */
json_t *import_vector(Vec2 vector);
json_t *import_color(Color color);
json_t *import_line(Buffer *line); /* which it frees */
void import_set_vector(json_t *object, const char *key, Vec2 vector);
void import_set_color(json_t *object, const char *key, Color color);

static inline Vec2 import_units(const Importer *importer, Vec2 pixels) {
  return vec2(pixels.x / importer->cell.x, pixels.y / importer->cell.y);
}

/* A Sprite of part of a picture, `size` pixels large. */
json_t *import_sprite(Importer *importer, json_t *entity, Picture picture, Rect crop, Vec2 size);

/* Sets what a Sprite or a Tilemap has from its layer. */
void import_set_look(json_t *component, Color tint, Vec2 parallax);

/* custom_values.c: those that the engine knows set components, and the others are kept. */

typedef struct {
  const char *kind; /* a class, or "" */
  json_t *values;   /* by name */
  bool is_object;   /* there may be thousands with the same values */
} CustomValues;

/* Takes over `custom.values`. `scene` is NULL unless they are the map's own. */
void custom_values_apply(Importer *importer, CustomValues custom, json_t *entity, json_t *scene);

/* Where a value names a file for a component's property, that file as the engine names it; or else
 * NULL. */
json_t *custom_value_asset(Importer *importer, Element from, const char *name,
                           const char *relative);

#define SOLID_ADVICE                                                                               \
  "A tile blocks if it has a collision shape, and all do in a layer that has no such tile and "    \
  "the property Tilemap.solid."
