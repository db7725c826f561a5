/* Objects as entities. Tiled places and turns an object by a corner, and an entity has its shape
 * about it, so most of the work is to find the centre. */
#include "engine/world/world.h"
#include "project/import/tiled/tiled.h"

typedef struct {
  Element element;   /* with its template's keys beneath its own */
  Element own, base; /* the object as the map has it, and its template's, if any */
  Tilesets tilesets; /* that its `gid` counts in */
  Vec2 at, size;     /* in pixels */
  double rotation;
  size_t place;
  Color tint;
  Vec2 parallax;
} Object;

typedef struct {
  Element object;
  Tilesets tilesets;
} Template;

static const Template *load_template(Importer *importer, Element object) {
  const char *path = import_path(importer, object, element_text(object, "template"), "template");
  if (!path) return NULL;
  const char *key = arena_format(importer->arena, "template %s", path);
  Template *template = import_recall(importer, key);
  if (template) return template;
  Element root = tiled_document(importer, path, "template");
  template = arena_new(importer->arena, Template, 1);
  *template = (Template){element_member(root, "object"),
                         tilesets_load(importer, element_member(root, "tileset"))};
  if (!json_is_object(template->object.json))
    import_fail(importer, ERROR_INVALID_ARGUMENT, "The template %.200s has no object.", path);
  import_remember(importer, key, template);
  return template;
}

static Object read_object(Importer *importer, Element own, size_t place) {
  Object object = {
      .element = own, .own = own, .tilesets = importer->tiled->tilesets, .place = place};
  const Template *template = *element_text(own, "template") ? load_template(importer, own) : NULL;
  if (template && !importer->has_failed) {
    object.base = template->object;
    object.element.json = import_keep(importer, json_copy(object.base.json));
    json_object_update(object.element.json, own.json);
    if (!json_object_get(own.json, "gid")) object.tilesets = template->tilesets;
  }
  object.at = element_pair(importer, own, "x", "y");
  object.size = element_pair(importer, object.element, "width", "height");
  object.rotation = element_number(importer, object.element, "rotation", 0);
  return object;
}

/* Puts the entity at a point of the object, given in pixels from where it is anchored. */
static void place(Importer *importer, const Object *object, Vec2 point, json_t *entity) {
  Vec2 pixels = affine_apply(affine_make(object->at, object->rotation, vec2(1, 1)), point);
  import_set_vector(entity, "position", import_units(importer, pixels));
  if (object->rotation == 0) return;
  json_object_set_new(entity, "rotation", json_real(object->rotation));
  if (importer->cell.x != importer->cell.y && fmod(object->rotation, 180) != 0)
    import_warn(importer, "The map's tiles are not square, so rotated objects come out slanted.");
}

static void add_shape(Importer *importer, const Object *object, json_t *entity) {
  Element polygon = element_member(object->element, "polygon");
  Element points = polygon.json ? polygon : element_member(object->element, "polyline");
  json_t *geometry = import_component(entity, "Geometry");
  const char *shape = element_flag(object->element, "ellipse", false) ? "Ellipse" : "Rectangle";
  Vec2 centre = {0};
  if (points.json) {
    shape = polygon.json ? "Polygon" : "Polyline";
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(points.json); i++) {
      Vec2 point = element_pair(importer, element_item(points, i), "x", "y");
      json_array_append_new(list, import_vector(import_units(importer, point)));
    }
    json_object_set_new(geometry, "points", list);
  } else if (element_flag(object->element, "point", false) || vec2_equal(object->size, centre)) {
    shape = "Point";
  } else {
    centre = vec2_scale(object->size, 0.5);
    import_set_vector(geometry, "size",
                      import_units(importer, vec2(fabs(object->size.x), fabs(object->size.y))));
  }
  if (element_flag(object->element, "capsule", false))
    import_warn(importer, "Capsules become rectangles.");
  json_object_set_new(geometry, "shape", json_string(shape));
  place(importer, object, centre, entity);
}

/* Where in its box a tile is anchored: (0, 1) is the bottom left. */
static Vec2 tile_anchor(const Tileset *tileset) {
  const char *alignment = element_text(tileset->element, "objectalignment");
  if (!*alignment || strcmp(alignment, "unspecified") == 0) return vec2(0, 1);
  return vec2(strstr(alignment, "left")    ? 0
              : strstr(alignment, "right") ? 1
                                           : 0.5,
              strstr(alignment, "top")      ? 0
              : strstr(alignment, "bottom") ? 1
                                            : 0.5);
}

/* Has the Sprite play the tile's animation, if that is one row of a sheet at an even pace. */
static bool animate_sprite(Importer *importer, const Tile *tile, json_t *sprite) {
  size_t count = json_array_size(tile->animation.json);
  Rect row = tile->crop;
  int64_t pace = 0, milliseconds;
  Tile frame;
  for (size_t i = 0; i < count; i++) {
    if (!tile->tileset->is_sheet || !tile_frame(importer, tile, i, &frame, &milliseconds))
      return false;
    if (!milliseconds ||
        (i && (milliseconds != pace || !vec2_equal(frame.crop.min, vec2(row.max.x, row.min.y)))))
      return false;
    pace = milliseconds;
    row.max = frame.crop.max;
  }
  import_set_vector(sprite, "cropAt", row.min);
  import_set_vector(sprite, "cropSize", rect_size(row));
  json_object_set_new(sprite, "columns", json_integer((json_int_t)count));
  json_object_set_new(sprite, "frameCount", json_integer((json_int_t)count));
  json_object_set_new(sprite, "framesPerSecond", json_real(1000 / (double)pace));
  return true;
}

static void add_tile(Importer *importer, const Object *object, const Tile *tile, uint32_t flips,
                     json_t *properties, json_t *entity) {
  Vec2 own = rect_size(tile->crop), anchor = tile_anchor(tile->tileset);
  Vec2 box = vec2(object->size.x > 0 ? object->size.x : own.x,
                  object->size.y > 0 ? object->size.y : own.y);
  Vec2 scale = tile_scale(tile, box), offset = tile->tileset->offset;
  Vec2 size = vec2(own.x * scale.x, own.y * scale.y);
  json_t *sprite = import_sprite(importer, entity, tile->picture, tile->crop, size);
  import_set_look(sprite, object->tint, object->parallax);
  if (json_array_size(tile->animation.json) > 1 && !animate_sprite(importer, tile, sprite)) {
    import_set_color(sprite, "tint", color_faded(object->tint, 0));
    json_t *child = import_entity(importer, import_children(entity), "Animation");
    import_set_look(import_lone_tile(importer, tile, flips & (FLIP_X | FLIP_Y), size, child),
                    object->tint, object->parallax);
  }
  json_object_set_new(sprite, "flipX", json_boolean(flips & FLIP_X));
  json_object_set_new(sprite, "flipY", json_boolean(flips & FLIP_Y));
  if (flips & FLIP_DIAGONAL)
    import_warn(importer,
                "A diagonal flip of a tile object is left out. Rotate the object instead.");
  object_add_colliders(importer, tile, flips, size, properties, entity);
  warn_of_tile_shapes(importer, tile);
  place(importer, object,
        vec2((0.5 - anchor.x) * box.x + offset.x * scale.x,
             (0.5 - anchor.y) * box.y + offset.y * scale.y),
        entity);
}

static void add_text(Importer *importer, const Object *object, json_t *entity) {
  double opacity = (object->tint & 0xFF) / 255.0;
  Element text = element_member(object->element, "text");
  const char *value = element_text(text, "text"), *across = element_text(text, "halign"),
             *down = element_text(text, "valign");
  double size = element_number(importer, text, "pixelsize", 16), lines = 1;
  for (const char *at = value; (at = strchr(at, '\n')); at++) lines++;
  double height = lines * size * 1.2;
  Vec2 anchor = vec2(strcmp(across, "center") == 0 ? 0.5 : strcmp(across, "right") == 0,
                     strcmp(down, "center") == 0 ? 0.5 : strcmp(down, "bottom") == 0);
  json_t *component = import_component(entity, "Text");
  json_object_set_new(component, "value", json_string(value));
  json_object_set_new(component, "size", json_real(MAX(size, 1) / importer->cell.y));
  json_object_set_new(component, "align",
                      json_string(anchor.x == 0   ? "Left"
                                  : anchor.x == 1 ? "Right"
                                                  : "Center"));
  json_object_set_new(component, "order", json_integer(importer->order));
  json_object_set_new(component, "bold", json_boolean(element_flag(text, "bold", false)));
  if (element_flag(text, "wrap", false))
    json_object_set_new(component, "width", json_real(fabs(object->size.x) / importer->cell.x));
  import_set_color(component, "color",
                   color_faded(element_color(importer, text, "color", COLOR_BLACK), opacity));
  place(importer, object,
        vec2(object->size.x * anchor.x, (object->size.y - height) * anchor.y + height / 2), entity);
  const char *const styles[] = {"fontfamily", "italic", "underline", "strikeout"};
  for (size_t i = 0; i < COUNT_OF(styles); i++)
    if (element_flag(text, styles[i], false))
      import_warn(importer, "The \"%s\" of text objects is left out.", styles[i]);
  if (!vec2_equal(object->parallax, vec2(1, 1)))
    import_warn(importer, "The parallax of text objects is left out: they move with the world.");
}

static void add_object(Importer *importer, Object *object, Inherited inherited, json_t *siblings) {
  json_t *entity = import_entity(importer, siblings, element_text(object->element, "name"));
  int64_t id = element_whole(importer, object->own, "id", 0, MAX_ID);
  if (id) json_object_set_new(entity, "id", json_integer(id));
  if (!element_flag(object->element, "visible", true))
    json_object_set_new(entity, "visible", json_false());
  object->parallax = inherited.parallax;
  object->tint = inherited_tint(inherited, element_number(importer, object->element, "opacity", 1));
  uint32_t number = (uint32_t)element_whole(importer, object->element, "gid", 0, UINT32_MAX);
  Tile tile = {0};
  bool is_tile = (number & TILE_NUMBER) &&
                 tilesets_find(importer, object->tilesets, number & TILE_NUMBER, &tile);
  const Element sources[] = {tile.element, object->base, object->own};
  CustomValues custom = tiled_properties(importer, sources, COUNT_OF(sources));
  if (is_tile)
    add_tile(importer, object, &tile, number, custom.values, entity);
  else if (number)
    place(importer, object, vec2(object->size.x / 2, -object->size.y / 2), entity);
  else if (json_object_get(object->element.json, "text"))
    add_text(importer, object, entity);
  else
    add_shape(importer, object, entity);
  custom_values_apply(importer, custom, entity, NULL);
}

static int compare_heights(const void *a, const void *b) {
  const Object *one = a, *other = b;
  if (one->at.y != other->at.y) return one->at.y < other->at.y ? -1 : 1;
  return one->place < other->place ? -1 : 1;
}

void import_objects(Importer *importer, Element layer, Inherited inherited, json_t *entity) {
  Element list = element_member(layer, "objects");
  size_t count = json_array_size(list.json), seen = 0;
  Object *objects = memory_zeroed(count + 1, sizeof *objects);
  for (size_t i = 0; i < count && !importer->has_failed; i++) {
    objects[i] = read_object(importer, element_item(list, i), i);
    seen += json_object_get(objects[i].element.json, "gid") ||
            json_object_get(objects[i].element.json, "text");
  }
  /* Entities are drawn in tree order, and Tiled draws from the top down unless told otherwise. */
  if (seen > 1 && strcmp(element_text(layer, "draworder"), "index") != 0)
    qsort(objects, count, sizeof *objects, compare_heights);
  json_t *children = import_children(entity);
  for (size_t i = 0; i < count && !importer->has_failed; i++)
    add_object(importer, &objects[i], inherited, children);
  free(objects);
}
