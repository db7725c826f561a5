/* The collision shapes of a tile that is placed as an object, as Colliders. */
#include <strings.h>

#include "base/spelling.h"
#include "components/spatial/polygon.h"
#include "project/import/tiled/tiled.h"

#define COLLIDER_PREFIX "Collider."

enum { OVAL_CORNERS = 16 };

/* Takes a point of a shape to the object's own units. */
typedef struct {
  Affine in_tile;
  Vec2 middle, scale;
} Projection;

static Vec2 project(const Projection *projection, Vec2 point) {
  Vec2 at = vec2_subtract(affine_apply(projection->in_tile, point), projection->middle);
  return vec2(at.x * projection->scale.x, at.y * projection->scale.y);
}

static json_t *polygon_collider(const Vec2 *points, size_t count) {
  if (!polygon_check((PointSpan){points, count}, NULL)) return NULL;
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++) json_array_append_new(list, import_vector(points[i]));
  return json_pack("{ssso}", "shape", "Polygon", "points", list);
}

static json_t *centred_collider(const char *shape, Vec2 centre, Vec2 size) {
  return json_pack("{sssoso}", "shape", shape, "size", import_vector(size), "offset",
                   import_vector(centre));
}

static json_t *oval_collider(const Projection *projection, Vec2 size) {
  Vec2 points[OVAL_CORNERS], half = vec2_scale(size, 0.5), centre = project(projection, half);
  bool is_round = true;
  for (int i = 0; i < OVAL_CORNERS; i++) {
    Vec2 way =
        affine_apply(affine_make(vec2(0, 0), 360.0 * i / OVAL_CORNERS, vec2(1, 1)), vec2(1, 0));
    points[i] = project(projection, vec2(half.x * (1 + way.x), half.y * (1 + way.y)));
    is_round &= fabs(vec2_distance(points[i], centre) - vec2_distance(*points, centre)) < 1e-6;
  }
  double across = 2 * vec2_distance(*points, centre);
  return is_round ? centred_collider("Circle", centre, vec2(across, across))
                  : polygon_collider(points, OVAL_CORNERS);
}

/* A Collider's properties; NULL for a shape that has no inside, or that no Collider can have. */
static json_t *collider_of_shape(Importer *importer, Element shape, Projection projection) {
  Element polygon = element_member(shape, "polygon");
  Vec2 size = element_pair(importer, shape, "width", "height");
  double rotation = element_number(importer, shape, "rotation", 0);
  projection.in_tile = affine_make(element_pair(importer, shape, "x", "y"), rotation, vec2(1, 1));
  Vec2 points[MAX_POLYGON_POINTS] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
  size_t count = polygon.json ? json_array_size(polygon.json) : 4;
  if (count > MAX_POLYGON_POINTS || (!polygon.json && size.x * size.y == 0)) return NULL;
  if (element_flag(shape, "ellipse", false)) return oval_collider(&projection, size);
  if (element_flag(shape, "capsule", false)) import_warn(importer, "Capsules become rectangles.");
  for (size_t i = 0; i < count; i++)
    points[i] = project(&projection,
                        polygon.json ? element_pair(importer, element_item(polygon, i), "x", "y")
                                     : points[i]);
  if (polygon.json || fmod(rotation, 90) != 0) return polygon_collider(points, count);
  Vec2 span = vec2_subtract(points[2], points[0]);
  return centred_collider("Box", vec2_add(points[0], vec2_scale(span, 0.5)),
                          vec2(fabs(span.x), fabs(span.y)));
}

/* Those that set a Collider. NULL where they give it a form of its own. */
static json_t *collider_properties(json_t *properties) {
  json_t *found = json_object(), *value;
  const char *name;
  json_object_foreach (properties, name, value) {
    if (strncasecmp(name, COLLIDER_PREFIX, strlen(COLLIDER_PREFIX)) != 0) continue;
    const char *key = name + strlen(COLLIDER_PREFIX);
    if (spelling_same(key, "size") || spelling_same(key, "shape") || spelling_same(key, "points")) {
      json_decref(found);
      return NULL;
    }
    json_object_set(found, name, value);
  }
  return found;
}

void object_add_colliders(Importer *importer, const Tile *tile, uint32_t flips, Vec2 size,
                          json_t *properties, json_t *entity) {
  json_t *shared = tile->is_solid ? collider_properties(properties) : NULL;
  if (!shared) return;
  Element shapes = element_member(element_member(tile->element, "objectgroup"), "objects");
  Vec2 own = rect_size(tile->crop);
  Vec2 scale = vec2(flips & FLIP_X ? -size.x : size.x, flips & FLIP_Y ? -size.y : size.y);
  Projection projection = {.middle = vec2_scale(own, 0.5),
                           .scale = import_units(importer, vec2(scale.x / own.x, scale.y / own.y))};
  for (size_t i = 0; i < json_array_size(shapes.json) && !importer->has_failed; i++) {
    Element shape = element_item(shapes, i);
    json_t *collider = collider_of_shape(importer, shape, projection), *owner = entity;
    if (!collider) {
      import_warn(
          importer,
          "Objects from the tileset \"%.100s\" do not get those of its collision shapes that are "
          "points, lines, or polygons that cross themselves or have over %d corners.",
          tile->tileset->name, MAX_POLYGON_POINTS);
      continue;
    }
    if (import_find_component(entity, "Collider"))
      owner = import_entity(importer, import_children(entity), element_text(shape, "name"));
    json_object_update_new(import_component(owner, "Collider"), collider);
    if (owner != entity)
      custom_values_apply(importer, (CustomValues){"", json_incref(shared), true}, owner, NULL);
  }
  json_decref(shared);
}
