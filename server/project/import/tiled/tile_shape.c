/* A tile's collision shape as a legend's slope or slab, where it is one of those. */
#include "base/number.h"
#include "project/import/tiled/tiled.h"

enum { MOST_CORNERS = 8 };

/* Shapes are drawn by hand, so one may miss the edge of its tile by this part of that. */
#define NEAR_EDGE 0.1

/* In parts of the cell, from its top left. */
typedef struct {
  Vec2 corners[MOST_CORNERS];
  size_t count;
} Outline;

static Vec2 flipped(Vec2 point, uint32_t flips) {
  if (flips & FLIP_DIAGONAL) point = vec2(point.y, point.x);
  return vec2(flips & FLIP_X ? 1 - point.x : point.x, flips & FLIP_Y ? 1 - point.y : point.y);
}

/* Of a rectangle or a polygon, to the nearest pixel. Any other shape has no corners. */
static Outline outline_of(Importer *importer, Element shape, Vec2 tile, uint32_t flips) {
  Element polygon = element_member(shape, "polygon");
  Vec2 size = element_pair(importer, shape, "width", "height");
  Outline outline = {{{0, 0}, {size.x, 0}, size, {0, size.y}}, 4};
  if (polygon.json) outline.count = json_array_size(polygon.json);
  if (outline.count > MOST_CORNERS || element_flag(shape, "ellipse", false) ||
      element_flag(shape, "capsule", false))
    return (Outline){0};
  Affine place = affine_make(element_pair(importer, shape, "x", "y"),
                             element_number(importer, shape, "rotation", 0), vec2(1, 1));
  for (size_t i = 0; i < outline.count; i++) {
    Vec2 at = affine_apply(place, polygon.json
                                      ? element_pair(importer, element_item(polygon, i), "x", "y")
                                      : outline.corners[i]);
    at = vec2(MIN(MAX(round(at.x) / tile.x, 0), 1), MIN(MAX(round(at.y) / tile.y, 0), 1));
    outline.corners[i] = flipped(at, flips);
  }
  return outline;
}

static double area_of(const Outline *outline) {
  double twice = 0;
  for (size_t i = 0; i < outline->count; i++) {
    Vec2 a = outline->corners[i], b = outline->corners[(i + 1) % outline->count];
    twice += a.x * b.y - a.y * b.x;
  }
  return fabs(twice) / 2;
}

static bool is_about(double area, double other) { return fabs(area - other) <= 1e-9; }

static double snapped(double part) {
  return part <= NEAR_EDGE ? 0 : part >= 1 - NEAR_EDGE ? 1 : part;
}

static bool fills_cell(Rect box) {
  return MAX(box.min.x, box.min.y) <= NEAR_EDGE && MIN(box.max.x, box.max.y) >= 1 - NEAR_EDGE;
}

static void add_numbers(Buffer *line, const char *key, const double *numbers, size_t count) {
  buffer_format(line, " %s=", key);
  for (size_t i = 0; i < count; i++) {
    char text[NUMBER_SIZE];
    number_format(numbers[i] + 0.0, text);
    buffer_format(line, "%s%s", i ? "," : "", text);
  }
}

/* A slope stands on the cell's bottom, and has one straight top from side to side. */
static bool add_slope(Buffer *line, Outline outline) {
  double heights[] = {-1, -1};
  for (Vec2 *at = outline.corners; at < outline.corners + outline.count; at++) {
    *at = vec2(snapped(at->x), snapped(at->y));
    if (at->x == 0 || at->x == 1) heights[at->x == 1] = MAX(heights[at->x == 1], 1 - at->y);
  }
  if (MIN(heights[0], heights[1]) < 0 || heights[0] == heights[1] ||
      !is_about(area_of(&outline), (heights[0] + heights[1]) / 2))
    return false;
  if (fabs(heights[0] - heights[1]) == 1)
    buffer_format(line, " slope=%s", heights[1] == 1 ? "up" : "down");
  else
    add_numbers(line, "slope", heights, COUNT_OF(heights));
  return true;
}

/* Whether the outline can be had: as the whole cell, or by what this adds to the line. */
static bool add_outline(Buffer *line, const Outline *outline, bool must_fill) {
  if (!outline->count) return false;
  Rect box = {outline->corners[0], outline->corners[0]};
  for (size_t i = 1; i < outline->count; i++) box = rect_union(box, rect_at(outline->corners[i]));
  double area = rect_size(box).x * rect_size(box).y;
  if (!is_about(area_of(outline), area)) return !must_fill && add_slope(line, *outline);
  if (fills_cell(box)) return true;
  if (must_fill || area == 0) return false;
  add_numbers(line, "slab", (double[]){box.min.x, box.min.y, box.max.x, box.max.y}, 4);
  return true;
}

void tile_add_shape(Importer *importer, const Tile *tile, uint32_t flips, bool fits_cell,
                    Buffer *line) {
  Element shapes = element_member(element_member(tile->element, "objectgroup"), "objects");
  size_t count = json_array_size(shapes.json);
  for (size_t i = 0; i < count; i++) {
    Outline outline = outline_of(importer, element_item(shapes, i), rect_size(tile->crop), flips);
    if (add_outline(line, &outline, count > 1 || !fits_cell)) return;
  }
  if (count)
    import_warn(
        importer,
        "Some collision shapes of the tileset \"%.100s\" cover part of a tile, and are not "
        "one upright rectangle or one slope of a floor, on a tile the size of a cell. Those "
        "tiles block their whole cell.",
        tile->tileset->name);
}
