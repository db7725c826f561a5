/* Pango breaks and shapes the lines and finds a font for each script. They are laid out at one
 * size and scaled, so a text breaks at the same words at any zoom. */
#include "render/painter.h"

enum { EM = 100, MAX_SHRINKS = 48 };
static const double LINE_HEIGHT = 1.2 * EM, BASELINE = 0.95 * EM, OUTLINE = 0.22 * EM;
static const double SHRINK = 0.92;     /* for each try */
static const double BREAK_WORDS = 0.5; /* a long word is broken only once it has shrunk this far */

static void prepare(Painter *painter) {
  const Graphics *g = painter->g;
  PangoContext *context = g->pango_font_map_create_context(g->pango_cairo_font_map_get_default());
  cairo_font_options_t *options = g->cairo_font_options_create();
  g->cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  g->cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  g->cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  g->pango_cairo_context_set_font_options(context, options);
  g->cairo_font_options_destroy(options);
  g->pango_context_set_round_glyph_positions(context, false);
  painter->layout = g->pango_layout_new(context);
  g->g_object_unref(context);
  painter->fonts[0] = g->pango_font_description_from_string("DejaVu Sans,sans-serif 100px");
  painter->fonts[1] = g->pango_font_description_from_string("DejaVu Sans,sans-serif Bold 100px");
}

void paint_text_free(Painter *painter) {
  if (!painter->layout) return;
  painter->g->g_object_unref(painter->layout);
  for (size_t i = 0; i < COUNT_OF(painter->fonts); i++)
    painter->g->pango_font_description_free(painter->fonts[i]);
}

static double line_width(const Painter *painter, PangoLayoutLine *line) {
  PangoRectangle extents;
  painter->g->pango_layout_line_get_extents(line, NULL, &extents);
  return (double)extents.width / PANGO_SCALE;
}

static Vec2 layout_size(const Painter *painter) {
  Vec2 size = {0, 0};
  for (GSList *line = painter->g->pango_layout_get_lines_readonly(painter->layout); line;
       line = line->next) {
    size = vec2(fmax(size.x, line_width(painter, line->data)), size.y + LINE_HEIGHT);
  }
  return size;
}

/* Breaks the lines for the largest size that fits, and returns the units in one of the layout's. */
static double fit(Painter *painter, const DrawText *text) {
  const Graphics *g = painter->g;
  Vec2 room = rect_size(text->box);
  double fraction = 1;
  for (int shrinks = 0;; shrinks++) {
    double unit = text->size * fraction / EM;
    g->pango_layout_set_width(painter->layout,
                              room.x > 0 ? clamp_to_int(room.x / unit * PANGO_SCALE) : -1);
    g->pango_layout_set_wrap(painter->layout,
                             fraction < BREAK_WORDS ? PANGO_WRAP_WORD_CHAR : PANGO_WRAP_WORD);
    Vec2 size = vec2_scale(layout_size(painter), unit * (1 - 1e-6));
    bool fits = (room.x <= 0 || size.x <= room.x) && (room.y <= 0 || size.y <= room.y);
    if (fits || shrinks == MAX_SHRINKS) return unit;
    fraction *= SHRINK;
  }
}

static double aligned(double min, double max, double length, Align align) {
  return align == ALIGN_START ? min : align == ALIGN_END ? max - length : (min + max - length) / 2;
}

static void trace_lines(Painter *painter, const DrawText *text, double unit,
                        void (*trace)(cairo_t *, PangoLayoutLine *)) {
  const Graphics *g = painter->g;
  Vec2 room = vec2_scale(rect_size(text->box), 1 / unit);
  double height = g->pango_layout_get_line_count(painter->layout) * LINE_HEIGHT;
  double y = aligned(0, room.y, height, text->down) + BASELINE;
  for (GSList *line = g->pango_layout_get_lines_readonly(painter->layout); line;
       line = line->next) {
    double x = aligned(0, room.x, line_width(painter, line->data), text->across);
    g->cairo_move_to(painter->cairo, x, y);
    trace(painter->cairo, line->data);
    y += LINE_HEIGHT;
  }
}

/* Anything from U+2300 to U+2BFF, or beyond U+FFFF. */
static bool has_symbols(const char *chars) {
  for (const unsigned char *at = (const unsigned char *)chars; *at; at++)
    if (*at >= 0xF0 || (*at == 0xE2 && at[1] >= 0x8C && at[1] <= 0xAF)) return true;
  return false;
}

void paint_text(Painter *painter, const DrawText *text) {
  const Graphics *g = painter->g;
  double em = text->size * painter->scale;
  if (em < 1 || em > 20000) return;
  if (!painter->layout) prepare(painter);
  g->pango_layout_set_font_description(painter->layout, painter->fonts[text->is_bold]);
  g->pango_layout_set_text(painter->layout, text->chars, -1);
  double unit = fit(painter, text);
  Affine from_layout = {{unit, 0}, {0, unit}, text->box.min};
  if (!painter_set_matrix(painter, affine_combine(painter->to_pixels, from_layout))) return;

  trace_lines(painter, text, unit, g->pango_cairo_layout_line_path);
  if (text->outline & 0xFF) {
    painter_set_color(painter, text->outline);
    g->cairo_set_line_width(painter->cairo, OUTLINE);
    g->cairo_stroke_preserve(painter->cairo);
  }
  painter_set_color(painter, text->color);
  /* Outlines keep their spacing at small sizes, where Cairo rounds glyphs to whole pixels. But a
   * coloured emoji has none. */
  if (!has_symbols(text->chars)) {
    g->cairo_fill(painter->cairo);
    return;
  }
  g->cairo_new_path(painter->cairo);
  trace_lines(painter, text, unit, g->pango_cairo_show_layout_line);
  g->cairo_new_path(painter->cairo);
}
