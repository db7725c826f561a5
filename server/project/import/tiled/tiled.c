/* The map and its layers. */
#include "project/import/tiled/tiled.h"
#include "engine/world/world.h"
#include "project/files/picture_file.h"

#define NOWHERE ((Rect){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static bool is_of_type(Element root, const char *type) {
  if (*element_text(root, "type")) return strcmp(element_text(root, "type"), type) == 0;
  /* Files from before Tiled 1.0 don't say. */
  return json_object_get(root.json, "tilewidth") &&
         !json_object_get(root.json, "layers") == (strcmp(type, "map") != 0);
}

static void check_type(Importer *importer, Element root, const char *type) {
  if (!is_of_type(root, type))
    import_fail(importer, ERROR_INVALID_ARGUMENT, "%.200s is not a Tiled %s%s.", root.path, type,
                root.json == importer->map.json ? " or an LDtk project" : "");
}

Element tiled_document(Importer *importer, const char *path, const char *type) {
  Element root = {import_keep(importer, import_read(importer, path, type)), path};
  check_type(importer, root, type);
  return root;
}

Color inherited_tint(Inherited inherited, double opacity) {
  Color tint = 0;
  inherited.tint[3] *= opacity;
  for (int i = 0; i < 4; i++)
    tint = tint << 8 | (Color)round(255 * MIN(MAX(inherited.tint[i], 0), 1));
  return tint;
}

static bool is_layer_of(Element layer, const char *type) {
  return strcmp(element_text(layer, "type"), type) == 0;
}

static Inherited inherit(Importer *importer, Element layer, Inherited inherited) {
  Color tint = element_color(importer, layer, "tintcolor", COLOR_WHITE);
  for (int i = 0; i < 4; i++) inherited.tint[i] *= (tint >> (24 - 8 * i) & 0xFF) / 255.0;
  double opacity = element_number(importer, layer, "opacity", 1);
  inherited.tint[3] *= MIN(MAX(opacity, 0), 1);
  inherited.offset =
      vec2_add(inherited.offset, element_pair(importer, layer, "offsetx", "offsety"));
  inherited.parallax.x *= element_number(importer, layer, "parallaxx", 1);
  inherited.parallax.y *= element_number(importer, layer, "parallaxy", 1);
  if (MAX(fabs(inherited.parallax.x), fabs(inherited.parallax.y)) > 1e6)
    import_fail(importer, ERROR_LIMIT,
                "%.200s: the parallax of the layer \"%.100s\" may be a million at most.",
                layer.path, element_text(layer, "name"));
  return inherited;
}

/* Gives where its centre is, in cells. */
static Vec2 import_image_layer(Importer *importer, Element layer, Inherited inherited,
                               json_t *entity) {
  if (!*element_text(layer, "image")) return vec2(0, 0);
  Picture picture = tiled_picture(importer, layer);
  json_t *sprite =
      import_sprite(importer, entity, picture, (Rect){.max = picture.size}, picture.size);
  import_set_look(sprite, inherited_tint(inherited, 1), inherited.parallax);
  json_object_set_new(sprite, "repeatX", json_boolean(element_flag(layer, "repeatx", false)));
  json_object_set_new(sprite, "repeatY", json_boolean(element_flag(layer, "repeaty", false)));
  return import_units(importer, vec2_scale(picture.size, 0.5));
}

static void warn_of_looks(Importer *importer, Element layer) {
  const char *name = element_text(layer, "name"), *mode = element_text(layer, "mode");
  if (*mode && strcmp(mode, "normal") != 0)
    import_warn(importer, "The blend mode of the layer \"%.100s\" is left out.", name);
}

static void import_layers(Importer *importer, Element owner, Inherited inherited, int depth,
                          json_t *siblings);

static void import_layer(Importer *importer, Element layer, Inherited above, int depth,
                         json_t *siblings) {
  const char *name = element_text(layer, "name");
  json_t *entity = import_entity(importer, siblings, name);
  Inherited inherited = inherit(importer, layer, above);
  Vec2 position = {0};
  if (is_layer_of(layer, "group")) {
    import_layers(importer, layer, inherited, depth + 1, import_children(entity));
  } else {
    if (is_layer_of(layer, "tilelayer"))
      position = import_tile_layer(importer, layer, inherited, entity);
    else if (is_layer_of(layer, "objectgroup"))
      import_objects(importer, layer, inherited, entity);
    else if (is_layer_of(layer, "imagelayer"))
      position = import_image_layer(importer, layer, inherited, entity);
    else
      import_warn(
          importer,
          "The layer \"%.100s\" is of the unknown type \"%.40s\". What it holds is left out.", name,
          element_text(layer, "type"));
    importer->tiled->offsets = rect_union(importer->tiled->offsets, rect_at(inherited.offset));
    importer->order++;
  }
  Vec2 offset = import_units(importer, vec2_subtract(inherited.offset, above.offset));
  import_set_vector(entity, "position", vec2_add(position, offset));
  if (!element_flag(layer, "visible", true)) json_object_set_new(entity, "visible", json_false());
  warn_of_looks(importer, layer);
  custom_values_apply(importer, tiled_properties(importer, &layer, 1), entity, NULL);
}

static void import_layers(Importer *importer, Element owner, Inherited inherited, int depth,
                          json_t *siblings) {
  if (depth >= MAX_DEPTH)
    import_fail(importer, ERROR_LIMIT,
                "%.200s: groups are nested past the %d levels that a scene may have.", owner.path,
                MAX_DEPTH);
  Element layers = element_member(owner, "layers");
  for (size_t i = 0; i < json_array_size(layers.json) && !importer->has_failed; i++)
    import_layer(importer, element_item(layers, i), inherited, depth, siblings);
}

/* Counts the layers under the first object layer. That one gets the order 0, so that whatever is
 * added to the scene later stands where the map's own objects do. */
static bool count_to_objects(Element owner, int *count) {
  Element layers = element_member(owner, "layers");
  for (size_t i = 0; i < json_array_size(layers.json); i++) {
    Element layer = element_item(layers, i);
    if (is_layer_of(layer, "objectgroup") || count_to_objects(layer, count)) return true;
    *count += !is_layer_of(layer, "group");
  }
  return false;
}

static void read_header(Importer *importer) {
  Element map = importer->map;
  const char *orientation = element_text(map, "orientation");
  if (*orientation && strcmp(orientation, "orthogonal") != 0)
    import_fail(
        importer, ERROR_INVALID_ARGUMENT,
        "%.200s is a map of the orientation \"%.40s\", and only orthogonal maps can be imported.",
        map.path, orientation);
  importer->cell.x = (double)element_whole(importer, map, "tilewidth", 1, PICTURE_SIDE_LIMIT);
  importer->cell.y = (double)element_whole(importer, map, "tileheight", 1, PICTURE_SIDE_LIMIT);
  importer->tiled->is_infinite = element_flag(map, "infinite", false);
  if (importer->tiled->is_infinite) return;
  double width = (double)element_whole(importer, map, "width", 1, INT64_C(1) << 40);
  double height = (double)element_whole(importer, map, "height", 1, INT64_C(1) << 40);
  if (width * height > MAP_TILE_LIMIT)
    import_fail(importer, ERROR_LIMIT,
                "%.200s is %.0f by %.0f tiles, and a map may have 64 million. Split it.", map.path,
                width, height);
  importer->tiled->grid = (Rect){{0, 0}, {width * importer->cell.x, height * importer->cell.y}};
}

/* The frame is that of Tiled's own picture: the grid, with room for layers' offsets. */
static void add_frame(Importer *importer, json_t *entity) {
  Rect grid = importer->tiled->grid, offsets = importer->tiled->offsets;
  if (grid.min.x > grid.max.x) return; /* an infinite map with no tile has no edges */
  Rect box = {vec2_add(grid.min, offsets.min), vec2_add(grid.max, offsets.max)};
  box = (Rect){{floor(box.min.x), floor(box.min.y)}, {ceil(box.max.x), ceil(box.max.y)}};
  json_t *frame = import_component(entity, "MapFrame");
  import_set_vector(entity, "position", import_units(importer, box.min));
  import_set_vector(frame, "size", import_units(importer, rect_size(box)));
  json_object_set_new(frame, "stretch", json_real(importer->cell.y / importer->cell.x));
  import_set_color(frame, "background",
                   element_color(importer, importer->map, "backgroundcolor", 0));
  Vec2 origin = element_pair(importer, importer->map, "parallaxoriginx", "parallaxoriginy");
  import_set_vector(frame, "parallaxOrigin", import_units(importer, origin));
}

void tiled_import(Importer *importer) {
  importer->tiled = arena_new(importer->arena, TiledMap, 1);
  *importer->tiled = (TiledMap){.grid = NOWHERE};
  check_type(importer, importer->map, "map");
  read_header(importer);
  if (importer->has_failed) return;
  importer->tiled->tilesets = tilesets_load(importer, element_member(importer->map, "tilesets"));
  int below_objects = 0;
  count_to_objects(importer->map, &below_objects);
  importer->order = -below_objects;

  json_t *scene = import_scene(importer, importer->source.scene);
  json_t *entities = json_object_get(scene, "entities");
  import_layers(importer, importer->map, (Inherited){.tint = {1, 1, 1, 1}, .parallax = {1, 1}}, 1,
                entities);
  json_t *whole = import_entity(importer, entities, path_last_name(importer->map.path));
  add_frame(importer, whole);
  custom_values_apply(importer, tiled_properties(importer, &importer->map, 1), whole, scene);
}
