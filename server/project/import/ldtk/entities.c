/* Entities and their fields. */
#include "engine/format/writer.h"
#include "engine/world/prefab.h"
#include "project/import/ldtk/ldtk.h"

/* A rectangle of a tileset. Before LDtk 1.0 it had its numbers in one array. */
static bool read_tile(Ldtk *ldtk, Element tile, Picture *picture, Rect *crop) {
  Importer *importer = ldtk->importer;
  Element tileset = ldtk_find(ldtk, ldtk->tilesets, tile, "tilesetUid");
  if (!tileset.json || !ldtk_tileset_picture(ldtk, tileset, picture)) return false;
  bool is_old = json_object_get(tile.json, "srcRect");
  Vec2 corner =
      is_old ? ldtk_pair(importer, tile, "srcRect", 0) : element_pair(importer, tile, "x", "y");
  Vec2 size =
      is_old ? ldtk_pair(importer, tile, "srcRect", 2) : element_pair(importer, tile, "w", "h");
  *crop = (Rect){corner, vec2_add(corner, size)};
  return MIN(size.x, size.y) >= 1;
}

/* Fields. A value is NULL where it is of nothing. */

static json_t *point_value(Importer *importer, const Layer *layer, Element point) {
  Vec2 cell = vec2_add(element_pair(importer, point, "cx", "cy"), vec2(0.5, 0.5));
  return import_vector(vec2_add(
      layer->corner, import_units(importer, vec2_scale(cell, layer->grid * layer->scale))));
}

static json_t *link_value(Ldtk *ldtk, const Layer *layer, Element link, const char *name) {
  json_t *scene = ldtk_find(ldtk, ldtk->scenes, link, "levelIid").json;
  if (scene && strcmp(json_string_value(scene), layer->scene) != 0) {
    json_t *far = json_pack("{sOss}", "scene", scene, "entity", element_text(link, "entityIid"));
    json_array_append(ldtk->far_links, far);
    return far;
  }
  const json_t *id = ldtk_find(ldtk, ldtk->ids, link, "entityIid").json;
  if (id) return json_sprintf("#%" JSON_INTEGER_FORMAT, json_integer_value(id));
  import_warn(ldtk->importer,
              "The field \"%.100s\" points at an entity that is gone, and is left out.", name);
  return NULL;
}

static json_t *tile_value(Ldtk *ldtk, Element tile) {
  Picture picture;
  Rect crop;
  if (!read_tile(ldtk, tile, &picture, &crop)) return NULL;
  return json_pack("{sssoso}", "image", picture.asset, "cropAt", import_vector(crop.min),
                   "cropSize", import_vector(rect_size(crop)));
}

static json_t *field_value(Ldtk *ldtk, const Layer *layer, Element field, Element value) {
  const char *name = element_text(field, "__identifier"), *type = element_text(field, "__type");
  if (json_is_array(value.json)) {
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(value.json); i++) {
      json_t *item = field_value(ldtk, layer, field, element_item(value, i));
      json_array_append_new(list, item ? item : json_string("")); /* the others keep their places */
    }
    return list;
  }
  if (json_object_get(value.json, "cx")) return point_value(ldtk->importer, layer, value);
  if (json_object_get(value.json, "entityIid")) return link_value(ldtk, layer, value, name);
  if (json_object_get(value.json, "tilesetUid")) return tile_value(ldtk, value);
  json_t *asset = json_is_string(value.json) && strcmp(type, "FilePath") == 0
                      ? custom_value_asset(ldtk->importer, ldtk->importer->map, name,
                                           json_string_value(value.json))
                      : NULL;
  return asset ? asset : json_is_null(value.json) ? NULL : json_incref(value.json);
}

json_t *ldtk_fields(Ldtk *ldtk, const Layer *layer, Element owner) {
  json_t *values = json_object();
  Element list = element_member(owner, "fieldInstances");
  for (size_t i = 0; i < json_array_size(list.json); i++) {
    Element field = element_item(list, i);
    json_t *value = field_value(ldtk, layer, field, element_member(field, "__value"));
    if (value) json_object_set_new(values, element_text(field, "__identifier"), value);
  }
  return values;
}

/* Looks. */

/* Fits the tile to a box as `tileRenderMode` says. It gives the size at which `crop` then shows. */
static Vec2 fit_tile(const char *mode, Vec2 box, Vec2 pivot, Rect *crop) {
  Vec2 own = rect_size(*crop);
  double across = box.x / own.x, down = box.y / own.y;
  if (strcmp(mode, "FitInside") == 0) return vec2_scale(own, MIN(across, down));
  if (strcmp(mode, "FullSizeUncropped") == 0) return own;
  bool covers = strcmp(mode, "Cover") == 0;
  if (!covers && strcmp(mode, "FullSizeCropped") != 0) return box;
  double scale = covers ? MAX(across, down) : 1;
  Vec2 part = vec2(MIN(own.x, box.x / scale), MIN(own.y, box.y / scale));
  crop->min = vec2_add(crop->min, vec2((own.x - part.x) * pivot.x, (own.y - part.y) * pivot.y));
  crop->max = vec2_add(crop->min, part);
  return vec2_scale(part, scale);
}

static void add_sprite(Ldtk *ldtk, const Layer *layer, Element instance, Element definition,
                       Vec2 box, Vec2 pivot, json_t *entity) {
  Importer *importer = ldtk->importer;
  Color tint = color_faded(
      COLOR_WHITE,
      layer->opacity * MIN(MAX(element_number(importer, definition, "tileOpacity", 1), 0), 1));
  Picture picture;
  Rect crop;
  if (!read_tile(ldtk, element_member(instance, "__tile"), &picture, &crop)) {
    json_t *sprite = import_component(entity, "Sprite");
    Color color = element_color(importer, instance, "__smartColor",
                                element_color(importer, definition, "color", COLOR_WHITE));
    import_set_vector(sprite, "size", import_units(importer, box));
    json_object_set_new(sprite, "order", json_integer(importer->order));
    import_set_look(sprite, color_faded(color, (tint & 0xFF) / 255.0), layer->parallax);
    return;
  }
  const char *mode = element_text(definition, "tileRenderMode");
  Vec2 size = fit_tile(mode, box, pivot, &crop);
  json_t *sprite = import_sprite(importer, entity, picture, crop, size);
  import_set_look(sprite, tint, layer->parallax);
  import_set_vector(sprite, "offset",
                    import_units(importer, vec2((box.x - size.x) * (pivot.x - 0.5),
                                                (box.y - size.y) * (pivot.y - 0.5))));
  if (strcmp(mode, "Repeat") == 0)
    import_set_vector(sprite, "tileSize", import_units(importer, rect_size(crop)));
  if (strcmp(mode, "NineSlice") == 0)
    import_warn(importer, "The nine slices of \"%.100s\" are left out: its tile is stretched.",
                element_text(instance, "__identifier"));
}

/* Entities. */

/* The prefab of that name, as {name, entity}; or NULL. */
static json_t *find_prefab(Ldtk *ldtk, const char *name) {
  const Content *prefabs = ldtk->importer->source.prefabs;
  if (prefabs && *name && !json_object_get(ldtk->prefabs, name)) {
    Error error;
    const Asset *asset = content_find(prefabs, ASSET_PREFAB, name, &error);
    json_t *found = json_null();
    if (asset) {
      Buffer text = {0};
      entity_write_alone(&(JsonWriter){.out = &text}, NULL, NULL, asset->prefab,
                         prefab_find(prefabs, name, NULL).entity);
      found = json_pack("{ssso?}", "name", asset->name, "entity",
                        json_loadb(text.bytes, text.length, 0, NULL));
      buffer_free(&text);
    } else if (error.code != ERROR_NOT_FOUND) {
      import_warn(ldtk->importer, "\"%.100s\" is not made a copy of its prefab. %s", name,
                  error.message);
    }
    json_object_set_new(ldtk->prefabs, name, found);
  }
  json_t *known = json_object_get(ldtk->prefabs, name);
  return json_is_object(known) ? known : NULL;
}

/* A copy's `values` replace all of its prefab's, so it has to repeat those that no field gives. */
static void inherit_values(const json_t *prefab, json_t *entity) {
  json_t *own = json_object_get(import_find_component(entity, "Properties"), "values");
  json_object_update_missing(
      own, json_object_get(import_find_component(json_object_get(prefab, "entity"), "Properties"),
                           "values"));
}

static void add_entity(Ldtk *ldtk, const Layer *layer, Element instance, json_t *siblings) {
  Importer *importer = ldtk->importer;
  const char *name = element_text(instance, "__identifier");
  Element definition = ldtk_find(ldtk, ldtk->entities, instance, "defUid");
  json_t *entity = import_entity(importer, siblings, name), *prefab = find_prefab(ldtk, name);
  json_object_set(entity, "id", ldtk_find(ldtk, ldtk->ids, instance, "iid").json);

  Vec2 usual = element_pair(importer, definition, "width", "height");
  Vec2 box = json_object_get(instance.json, "width")
                 ? element_pair(importer, instance, "width", "height")
                 : usual;
  box = vec2(MAX(box.x, 1), MAX(box.y, 1));
  Vec2 pivot = json_object_get(instance.json, "__pivot")
                   ? ldtk_pair(importer, instance, "__pivot", 0)
                   : element_pair(importer, definition, "pivotX", "pivotY");
  pivot = vec2(MIN(MAX(pivot.x, 0), 1), MIN(MAX(pivot.y, 0), 1));
  Vec2 centre = vec2_add(ldtk_pair(importer, instance, "px", 0),
                         vec2((0.5 - pivot.x) * box.x, (0.5 - pivot.y) * box.y));
  import_set_vector(entity, "position", import_units(importer, centre));

  if (prefab) json_object_set(entity, "prefab", json_object_get(prefab, "name"));
  if (!prefab || !vec2_equal(box, usual)) {
    json_t *geometry = import_component(entity, "Geometry");
    import_set_vector(geometry, "size", import_units(importer, box));
    if (strcmp(element_text(definition, "renderMode"), "Ellipse") == 0)
      json_object_set_new(geometry, "shape", json_string("Ellipse"));
  }
  if (!prefab && json_is_object(json_object_get(instance.json, "__tile")))
    add_sprite(ldtk, layer, instance, definition, box, pivot, entity);

  json_t *values = ldtk_fields(ldtk, layer, instance),
         *tags = json_object_get(instance.json, "__tags");
  if (json_array_size(tags) && !json_object_get(values, "tags"))
    json_object_set(values, "tags", tags);
  custom_values_apply(importer, (CustomValues){prefab ? "" : name, values, true}, entity, NULL);
  if (prefab) inherit_values(prefab, entity);
}

void ldtk_add_entities(Ldtk *ldtk, const Layer *layer, json_t *entity) {
  Element list = element_member(layer->instance, "entityInstances");
  for (size_t i = 0; i < json_array_size(list.json) && !ldtk->importer->has_failed; i++)
    add_entity(ldtk, layer, element_item(list, i), import_children(entity));
}
