/* One level as a scene: its background, its layers, and its own fields. */
#include "project/import/ldtk/ldtk.h"

static bool is_layer_of(Element layer, const char *type) {
  return strcmp(element_text(layer, "__type"), type) == 0;
}

static Vec2 level_size(Importer *importer, Element level) {
  double width = (double)element_whole(importer, level, "pxWid", 1, INT32_MAX);
  return vec2(width, (double)element_whole(importer, level, "pxHei", 1, INT32_MAX));
}

static void add_background(Importer *importer, Element level, json_t *entities) {
  Element place = element_member(level, "__bgPos");
  const char *relative = element_text(level, "bgRelPath");
  if (!*relative) return;
  if (!json_is_object(place.json)) {
    import_warn(
        importer,
        "The background %.200s is left out: LDtk could not read it when it saved the project.",
        relative);
    return;
  }
  Vec2 from = ldtk_pair(importer, place, "cropRect", 0),
       part = ldtk_pair(importer, place, "cropRect", 2);
  Vec2 scale = ldtk_pair(importer, place, "scale", 0),
       corner = ldtk_pair(importer, place, "topLeftPx", 0);
  Rect crop = {from, vec2_add(from, part)};
  /* Paths are relative to the project, also in a level's own file. */
  Picture picture = picture_load(importer, importer->map, relative, crop.max);
  Vec2 size = vec2(part.x * scale.x, part.y * scale.y);
  json_t *entity = import_entity(importer, entities, "Background");
  import_set_vector(entity, "position",
                    import_units(importer, vec2_add(corner, vec2_scale(size, 0.5))));
  json_t *sprite = import_sprite(importer, entity, picture, crop, size);
  if (strcmp(element_text(level, "bgPos"), "Repeat") != 0) return;
  json_object_set_new(sprite, "repeatX", json_true());
  json_object_set_new(sprite, "repeatY", json_true());
}

/* LDtk's factor is how far a layer goes along with the camera. Where it scales the layer too, it
 * does so about the level's middle, as seen from there. */
static Layer read_layer(Ldtk *ldtk, Element instance, Vec2 size, const char *scene) {
  Importer *importer = ldtk->importer;
  Layer layer = {instance, ldtk_find(ldtk, ldtk->layers, instance, "layerDefUid"),
                 element_text(instance, "__identifier"), scene, .scale = 1};
  layer.grid = MAX((int)element_whole(importer, instance, "__gridSize", 1, LDTK_GRID_LIMIT), 1);
  double opacity = element_number(importer, instance, "__opacity", 1);
  layer.opacity = MIN(MAX(opacity, 0), 1);
  Vec2 lag = element_pair(importer, layer.definition, "parallaxFactorX", "parallaxFactorY");
  lag = vec2(MIN(MAX(lag.x, -1), 1), MIN(MAX(lag.y, -1), 1));
  layer.parallax = vec2(1 - lag.x, 1 - lag.y);
  Vec2 corner = element_pair(importer, instance, "__pxTotalOffsetX", "__pxTotalOffsetY");
  if (element_flag(layer.definition, "parallaxScaling", true)) {
    layer.scale = MAX(1 - lag.x, 0.01);
    corner =
        vec2_add(vec2_scale(corner, layer.scale), vec2(size.x * lag.x / 2, size.y * lag.y / 2));
  }
  layer.corner = import_units(importer, corner);
  return layer;
}

static void add_layer(Ldtk *ldtk, const Layer *layer, json_t *entities) {
  Element instance = layer->instance;
  json_t *entity = import_entity(ldtk->importer, entities, layer->name);
  import_set_vector(entity, "position", layer->corner);
  import_set_vector(entity, "scale", vec2(layer->scale, layer->scale));
  json_object_set_new(entity, "visible", json_boolean(element_flag(instance, "visible", true)));
  if (is_layer_of(instance, "IntGrid")) ldtk_add_int_grid(ldtk, layer, entity);
  if (is_layer_of(instance, "Entities"))
    ldtk_add_entities(ldtk, layer, entity);
  else if (is_layer_of(instance, "IntGrid") || is_layer_of(instance, "AutoLayer") ||
           is_layer_of(instance, "Tiles"))
    ldtk_add_tiles(ldtk, layer, entity);
  else
    import_warn(ldtk->importer,
                "The layer \"%.100s\" is of the unknown type \"%.40s\". What it holds is left out.",
                layer->name, element_text(instance, "__type"));
}

/* Ids come first, since a field may point at an entity further on. Returns how many layers lie
 * under the lowest layer of entities, which gets the order 0 as in a map from Tiled. */
static int number_entities(Ldtk *ldtk, Element layers) {
  size_t count = json_array_size(layers.json), below = count;
  json_int_t id = 0;
  for (size_t i = 0; i < count; i++) {
    Element layer = element_item(layers, count - 1 - i),
            list = element_member(layer, "entityInstances");
    if (!is_layer_of(layer, "Entities")) continue;
    below = MIN(below, i);
    for (size_t j = 0; j < json_array_size(list.json); j++) {
      const char *iid = element_text(element_item(list, j), "iid");
      if (*iid) json_object_set_new(ldtk->ids, iid, json_integer(++id));
    }
  }
  return (int)below;
}

/* Where the level lies among the others: {position, depth, neighbours: {n: [scene, ...], ...}}. */
static json_t *describe_place(Ldtk *ldtk, Element level) {
  Importer *importer = ldtk->importer;
  Element list = element_member(level, "__neighbours");
  json_t *neighbours = json_object();
  for (size_t i = 0; i < json_array_size(list.json); i++) {
    Element one = element_item(list, i);
    const char *side = element_text(one, "dir");
    json_t *scene =
        ldtk_find(ldtk, ldtk->scenes, one, *element_text(one, "levelIid") ? "levelIid" : "levelUid")
            .json;
    if (!scene) continue;
    if (!json_object_get(neighbours, side)) json_object_set_new(neighbours, side, json_array());
    json_array_append(json_object_get(neighbours, side), scene);
  }
  json_t *place = json_pack("{sfso}", "depth", element_number(importer, level, "worldDepth", 0),
                            "neighbours", neighbours);
  Vec2 at = element_pair(importer, level, "worldX", "worldY");
  /* That is what a world of one row or column gives. */
  if (!vec2_equal(at, vec2(-1, -1)))
    import_set_vector(place, "position", import_units(importer, at));
  return place;
}

static void add_frame(Ldtk *ldtk, Element level, const char *name, json_t *scene) {
  Importer *importer = ldtk->importer;
  json_t *entity =
      import_entity(importer, json_object_get(scene, "entities"), path_last_name(name));
  json_t *frame = import_component(entity, "MapFrame");
  Vec2 size = import_units(importer, level_size(importer, level));
  import_set_vector(frame, "size", size);
  import_set_vector(frame, "parallaxOrigin", vec2_scale(size, 0.5));
  import_set_color(frame, "background", element_color(importer, level, "__bgColor", 0));
  Layer whole = {.scene = name, .grid = (int)importer->cell.x, .scale = 1};
  json_t *values = json_pack("{so}", "world", describe_place(ldtk, level));
  json_object_update_new(values, ldtk_fields(ldtk, &whole, level));
  custom_values_apply(importer, (CustomValues){"", values}, entity, scene);
}

void ldtk_import_level(Ldtk *ldtk, Element level, const char *name) {
  Importer *importer = ldtk->importer;
  json_t *scene = import_scene(importer, name), *entities = json_object_get(scene, "entities");
  Element layers = element_member(level, "layerInstances"); /* the top one first */
  Vec2 size = level_size(importer, level);
  importer->order = -number_entities(ldtk, layers) - 1;
  add_background(importer, level, entities);
  for (size_t i = json_array_size(layers.json); i-- > 0 && !importer->has_failed;) {
    importer->order++;
    Layer layer = read_layer(ldtk, element_item(layers, i), size, name);
    add_layer(ldtk, &layer, entities);
  }
  add_frame(ldtk, level, name, scene);
}
