/* Warnings that name the properties which would decide how a map plays, and here do not. */
#include <stdio.h>

#include "project/import/tiled/tiled.h"

static void warn_of_property(Importer *importer, const char *name, const char *owner,
                             const char *advice) {
  import_warn(importer, "The property \"%.100s\" of %s is left out. %s", name, owner, advice);
}

/* Before Tiled 1.2, JSON had properties as one object. */
static void warn_of_each(Importer *importer, Element list, const char *owner, const char *advice) {
  for (size_t i = 0; i < json_array_size(list.json); i++)
    warn_of_property(importer, element_text(element_item(list, i), "name"), owner, advice);
  const char *name;
  json_t *value;
  json_object_foreach (list.json, name, value) warn_of_property(importer, name, owner, advice);
}

/* `class_key` is "class", or "type" where that is its former name. */
static void warn_of_all(Importer *importer, Element element, const char *class_key,
                        const char *owner, const char *advice) {
  const char *class = element_text(element, "class");
  if (!*class) class = element_text(element, class_key);
  if (*class)
    import_warn(importer, "The class \"%.100s\" of %s is left out. %s", class, owner, advice);
  warn_of_each(importer, element_member(element, "properties"), owner, advice);
}

void warn_of_tileset_properties(Importer *importer, const Tileset *tileset) {
  const char *owner = arena_format(importer->arena, "the tileset \"%.100s\"", tileset->name);
  warn_of_all(importer, tileset->element, "class", owner, "Give it to a layer or an object.");
  const char *id;
  json_t *list;
  json_object_foreach (json_object_get(tileset->element.json, "tileproperties"), id, list)
    warn_of_each(importer, (Element){list, tileset->element.path},
                 arena_format(importer->arena, "tiles of %s", owner),
                 "Save the tileset again with Tiled 1.2 or later.");
}

void warn_of_tile_shapes(Importer *importer, const Tile *tile) {
  Element group = element_member(tile->element, "objectgroup");
  if (!group.json) return;
  Element shapes = element_member(group, "objects");
  char owner[200];
  snprintf(owner, sizeof owner, "collision shapes in the tileset \"%.100s\"", tile->tileset->name);
  const char *advice = "In a tile layer, a shape blocks from all sides until its line of the "
                       "Tilemap's legend says oneway, ladder or open.";
  warn_of_all(importer, group, "class", owner, advice);
  for (size_t i = 0; i < json_array_size(shapes.json); i++)
    warn_of_all(importer, element_item(shapes, i), "type", owner, advice);
}

void warn_of_layer_tile(Importer *importer, const Tile *tile) {
  char owner[200];
  snprintf(owner, sizeof owner, "tiles of the tileset \"%.100s\" in tile layers",
           tile->tileset->name);
  warn_of_all(importer, tile->element, "type", owner,
              "Only a tile that is placed as an object keeps it. " SOLID_ADVICE);
  warn_of_tile_shapes(importer, tile);
}
