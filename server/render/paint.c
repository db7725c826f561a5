#include "render/painter.h"

static const double THIN_LINE = 1.5; /* pixels */

void painter_set_color(Painter *painter, Color color) {
  painter->g->cairo_set_source_rgba(painter->cairo, (color >> 24) / 255.0,
                                    (color >> 16 & 0xFF) / 255.0, (color >> 8 & 0xFF) / 255.0,
                                    (color & 0xFF) / 255.0);
}

static double area_scale(Affine affine) {
  return fabs(affine.x.x * affine.y.y - affine.x.y * affine.y.x);
}

/* A matrix that can't be inverted would spoil the Cairo context for good. */
bool painter_set_matrix(Painter *painter, Affine affine) {
  double area = area_scale(affine);
  if (!(area > 1e-24 && area < 1e24 && isfinite(affine.origin.x + affine.origin.y))) return false;
  cairo_matrix_t matrix = {affine.x.x, affine.x.y,      affine.y.x,
                           affine.y.y, affine.origin.x, affine.origin.y};
  painter->g->cairo_set_matrix(painter->cairo, &matrix);
  return true;
}

/* Cairo's coordinates end at 8 million pixels, so a vast floor is cut to a little over the view. */
static Rect near_view(Painter *painter, const ItemShape *shape) {
  Rect view, box = shape->box;
  painter->g->cairo_clip_extents(painter->cairo, &view.min.x, &view.min.y, &view.max.x,
                                 &view.max.y);
  double slack = 2 * shape->radius + shape->paint.width + vec2_length(rect_size(view));
  return (Rect){{fmax(box.min.x, view.min.x - slack), fmax(box.min.y, view.min.y - slack)},
                {fmin(box.max.x, view.max.x + slack), fmin(box.max.y, view.max.y + slack)}};
}

static void trace_box(Painter *painter, const ItemShape *shape) {
  const Graphics *g = painter->g;
  Rect box = near_view(painter, shape);
  double radius = shape->radius;
  if (box.min.x > box.max.x || box.min.y > box.max.y) return;
  if (radius <= 0) {
    g->cairo_rectangle(painter->cairo, box.min.x, box.min.y, rect_size(box).x, rect_size(box).y);
    return;
  }
  g->cairo_arc(painter->cairo, box.max.x - radius, box.max.y - radius, radius, 0, M_PI_2);
  g->cairo_arc(painter->cairo, box.min.x + radius, box.max.y - radius, radius, M_PI_2, M_PI);
  g->cairo_arc(painter->cairo, box.min.x + radius, box.min.y + radius, radius, M_PI, 3 * M_PI_2);
  g->cairo_arc(painter->cairo, box.max.x - radius, box.min.y + radius, radius, 3 * M_PI_2,
               2 * M_PI);
  g->cairo_close_path(painter->cairo);
}

static void trace_ellipse(Painter *painter, Rect box) {
  Vec2 radii = vec2_scale(rect_size(box), 0.5);
  Affine from_circle = {{radii.x, 0}, {0, radii.y}, rect_centre(box)};
  if (!painter_set_matrix(painter, affine_combine(painter->to_pixels, from_circle))) return;
  painter->g->cairo_arc(painter->cairo, 0, 0, 1, 0, 2 * M_PI);
  painter->g->cairo_close_path(painter->cairo);
  painter_set_matrix(painter, painter->to_pixels);
}

static void finish_shape(Painter *painter, Paint paint) {
  const Graphics *g = painter->g;
  if (paint.fill & 0xFF) {
    painter_set_color(painter, paint.fill);
    g->cairo_fill_preserve(painter->cairo);
  }
  if (paint.stroke & 0xFF) {
    /* A path is kept in pixels, so a thin line can be stroked in them. */
    if (paint.width <= 0) g->cairo_identity_matrix(painter->cairo);
    double width = paint.width > 0 ? paint.width : THIN_LINE;
    double dash = fmax(3 * width, paint.width > 0 ? 2 / painter->scale : 0);
    g->cairo_set_line_width(painter->cairo, width);
    g->cairo_set_dash(painter->cairo, &dash, paint.is_dashed, 0);
    painter_set_color(painter, paint.stroke);
    g->cairo_stroke(painter->cairo);
    g->cairo_set_dash(painter->cairo, NULL, 0, 0);
  }
  g->cairo_new_path(painter->cairo);
}

/* A dark edge, so that an overlay's thin line shows on a bright map too. */
static void paint_halo(Painter *painter) {
  painter->g->cairo_identity_matrix(painter->cairo);
  painter->g->cairo_set_line_width(painter->cairo, THIN_LINE + 2);
  painter_set_color(painter, 0x00000080);
  painter->g->cairo_stroke_preserve(painter->cairo);
}

static void paint_shape(Painter *painter, const DrawItem *item) {
  ItemKind kind = item->kind;
  const ItemShape *shape = &item->shape;
  if (kind == ITEM_BOX) trace_box(painter, shape);
  if (kind == ITEM_ELLIPSE) trace_ellipse(painter, shape->box);
  for (size_t i = 0; i < shape->count; i++)
    painter->g->cairo_line_to(painter->cairo, shape->points[i].x, shape->points[i].y);
  if (kind == ITEM_POLYGON) painter->g->cairo_close_path(painter->cairo);
  if (item->layer == LAYER_OVERLAY && shape->paint.stroke && shape->paint.width <= 0)
    paint_halo(painter);
  finish_shape(painter, shape->paint);
}

static void paint_item(Painter *painter, const Pane *pane, const DrawItem *item) {
  painter->to_pixels = view_item_to_pixels(&pane->list, item);
  painter->to_pixels.origin = vec2_add(painter->to_pixels.origin, vec2(pane->x, pane->y));
  painter->scale = sqrt(area_scale(painter->to_pixels));
  if (!painter_set_matrix(painter, painter->to_pixels)) return;
  switch (item->kind) {
  case ITEM_TEXT: paint_text(painter, &item->text); break;
  case ITEM_PICTURE: paint_picture(painter, &item->picture); break;
  case ITEM_TILES: paint_tiles(painter, &item->tiles); break;
  default: paint_shape(painter, item);
  }
}

static void cover(Painter *painter, Color color) {
  painter_set_color(painter, color);
  painter->g->cairo_paint(painter->cairo);
}

static void add_light(Painter *painter, Affine to_pixels, Color color) {
  enum { STOPS = 16 };
  const Graphics *g = painter->g;
  if (!painter_set_matrix(painter, to_pixels)) return;
  cairo_pattern_t *pool = g->cairo_pattern_create_radial(0, 0, 0, 0, 0, 1);
  for (int i = 0; i <= STOPS; i++) {
    double distance = (double)i / STOPS, level = 1 - distance * distance;
    g->cairo_pattern_add_color_stop_rgba(pool, distance, (color >> 24) / 255.0,
                                         (color >> 16 & 0xFF) / 255.0, (color >> 8 & 0xFF) / 255.0,
                                         level * level);
  }
  g->cairo_set_source(painter->cairo, pool);
  trace_box(painter, &(ItemShape){.box = {{-1, -1}, {1, 1}}});
  g->cairo_fill(painter->cairo);
  g->cairo_pattern_destroy(pool);
}

/* Screens the lights onto the ambient colour, and multiplies the picture so far by that. */
static void paint_lighting(Painter *painter, const Pane *pane) {
  const Graphics *g = painter->g;
  Affine to_pixels = view_to_pixels(&pane->list);
  to_pixels.origin = vec2_add(to_pixels.origin, vec2(pane->x, pane->y));
  g->cairo_push_group(painter->cairo);
  cover(painter, pane->list.ambient);
  g->cairo_set_operator(painter->cairo, CAIRO_OPERATOR_SCREEN);
  array_each (light, &pane->list.lights)
    if (!painter_is_cancelled(painter))
      add_light(painter, affine_combine(to_pixels, light->transform), light->color);
  g->cairo_pop_group_to_source(painter->cairo);
  g->cairo_set_operator(painter->cairo, CAIRO_OPERATOR_MULTIPLY);
  g->cairo_paint(painter->cairo);
  g->cairo_set_operator(painter->cairo, CAIRO_OPERATOR_OVER);
}

static void paint_pane(Painter *painter, const Pane *pane) {
  const Graphics *g = painter->g;
  const DrawList *list = &pane->list;
  painter->stretch = list->stretch;
  g->cairo_save(painter->cairo);
  g->cairo_rectangle(painter->cairo, pane->x, pane->y, list->width, list->height);
  g->cairo_clip(painter->cairo);
  cover(painter, list->background);
  array_each (item, &list->items)
    if (item_is_lit(item) && !painter_is_cancelled(painter)) paint_item(painter, pane, item);
  if (view_is_dark(list)) paint_lighting(painter, pane);
  for (Layer layer = LAYER_WORLD; layer <= LAYER_SCREEN; layer++) {
    array_each (item, &list->items) {
      if (item->layer == layer && !item_is_lit(item) && !painter_is_cancelled(painter))
        paint_item(painter, pane, item);
    }
    if (layer == LAYER_WORLD) cover(painter, list->fade);
  }
  g->cairo_restore(painter->cairo);
}

static cairo_status_t append_png(void *png, const unsigned char *bytes, unsigned length) {
  buffer_add(png, bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

bool paint_png(Painting *painting, Buffer *png, Error *error) {
  Graphics g;
  if (!graphics_load(&g, error)) return false;
  cairo_surface_t *surface =
      g.cairo_image_surface_create(CAIRO_FORMAT_ARGB32, painting->width, painting->height);
  Painter painter = {.g = &g, .cairo = g.cairo_create(surface), .painting = painting};
  g.cairo_set_line_join(painter.cairo, CAIRO_LINE_JOIN_ROUND);
  g.cairo_set_line_cap(painter.cairo, CAIRO_LINE_CAP_ROUND);

  cover(&painter, painting->background);
  for (size_t i = 0; i < painting->pane_count; i++) paint_pane(&painter, &painting->panes[i]);

  bool is_cancelled = painter_is_cancelled(&painter);
  cairo_status_t status = g.cairo_status(painter.cairo);
  if (!status && !is_cancelled)
    status = g.cairo_surface_write_to_png_stream(surface, append_png, png);
  g.cairo_destroy(painter.cairo);
  g.cairo_surface_destroy(surface);
  if (is_cancelled) return error_set(error, ERROR_REFUSED, "The picture was cancelled.");
  if (status)
    return error_set(error, ERROR_IO, "Painting failed: %s.", g.cairo_status_to_string(status));
  return true;
}
