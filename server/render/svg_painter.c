#include "render/svg_painter.h"

#include <librsvg/rsvg.h>

#include "render/graphics.h"

#define RSVG_FUNCTIONS(X)                                                                          \
  X(g_error_free) X(rsvg_handle_new_from_data) X(rsvg_handle_render_document) X(rsvg_handle_set_dpi)

typedef struct {
  RSVG_FUNCTIONS(LIBRARY_MEMBER)
} Rsvg;

struct SvgPainter {
  Graphics g;
  Rsvg rsvg;
  RsvgHandle *handle;
  RsvgRectangle viewport;
};

static bool rsvg_load(Rsvg *rsvg, Error *error) {
  return LIBRARY_LOAD(LIBRARY_RSVG, RSVG_FUNCTIONS, rsvg, error) ||
         error_within(error, "Drawing an SVG needs librsvg 2.52 or later (Debian's librsvg2-2): ");
}

static bool fail_with(const SvgPainter *painter, GError *reason, Error *error) {
  error_fill(error, ERROR_INVALID_ARGUMENT, "librsvg can't draw it: %.300s.",
             reason ? reason->message : "it gave no reason");
  if (reason) painter->rsvg.g_error_free(reason);
  return false;
}

static bool open_handle(SvgPainter *painter, const SvgFile *svg, Error *error) {
  enum { CSS_PIXELS_IN_AN_INCH = 96 };
  GError *reason = NULL;
  /* With no base URL, librsvg itself opens no file. */
  painter->handle = painter->rsvg.rsvg_handle_new_from_data((const guint8 *)svg->text.bytes,
                                                            svg->text.length, &reason);
  if (!painter->handle) return fail_with(painter, reason, error);
  painter->rsvg.rsvg_handle_set_dpi(painter->handle, CSS_PIXELS_IN_AN_INCH);
  painter->viewport = (RsvgRectangle){0, 0, svg->width, svg->height};
  return true;
}

SvgPainter *svg_painter_create(const SvgFile *svg, Error *error) {
  SvgPainter *painter = memory_zeroed(1, sizeof *painter);
  if (graphics_load(&painter->g, error) && rsvg_load(&painter->rsvg, error) &&
      open_handle(painter, svg, error))
    return painter;
  free(painter);
  return NULL;
}

void svg_painter_destroy(SvgPainter *painter) {
  if (painter) painter->g.g_object_unref(painter->handle);
  free(painter);
}

bool svg_painter_draw(SvgPainter *painter, Rect region, uint32_t *pixels, int width, int height,
                      Error *error) {
  const Graphics *g = &painter->g;
  cairo_surface_t *surface = g->cairo_image_surface_create_for_data(
      (unsigned char *)pixels, CAIRO_FORMAT_ARGB32, width, height, width * 4);
  cairo_t *cairo = g->cairo_create(surface);
  double across = width / rect_size(region).x, down = height / rect_size(region).y;
  g->cairo_set_matrix(
      cairo, &(cairo_matrix_t){across, 0, 0, down, -region.min.x * across, -region.min.y * down});
  GError *reason = NULL;
  bool ok = !g->cairo_status(cairo) && painter->rsvg.rsvg_handle_render_document(
                                           painter->handle, cairo, &painter->viewport, &reason);
  g->cairo_destroy(cairo);
  g->cairo_surface_flush(surface);
  g->cairo_surface_destroy(surface);
  return ok || fail_with(painter, reason, error);
}
