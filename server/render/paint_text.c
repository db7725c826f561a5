/* Pango breaks and shapes the lines and finds a font for each script. They are laid out at one
 * size and scaled, so a text breaks at the same words at any zoom. */
#include "render/painter.h"

enum { EM = TYPEFACE_EM, MAX_SHRINKS = 48 };
static const double LINE_HEIGHT = 1.2 * EM, BASELINE = 0.95 * EM, OUTLINE = 0.22 * EM;
static const double SHRINK = 0.92;     /* for each try */
static const double BREAK_WORDS = 0.5; /* a long word is broken only once it has shrunk this far */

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
  Vec2 room = text_item_room(text);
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

static bool is_in_color(const Graphics *g, PangoFont *font) {
  hb_font_t *shaper = font ? g->pango_font_get_hb_font(font) : NULL;
  hb_face_t *face = shaper ? g->hb_font_get_face(shaper) : NULL;
  return face && (g->hb_ot_color_has_png(face) || g->hb_ot_color_has_layers(face));
}

/* Letters are traced into the path, which keeps their spacing at small sizes, where Cairo would
 * round glyphs to whole pixels. Emoji have colours and no outline, so they are shown. This does
 * one or the other, and returns whether there are emoji. */
static bool trace_runs(Painter *painter, const DrawText *text, double unit, bool shows_emoji) {
  const Graphics *g = painter->g;
  Vec2 box = vec2_scale(rect_size(text->box), 1 / unit);
  double height = g->pango_layout_get_line_count(painter->layout) * LINE_HEIGHT;
  double y = aligned(0, box.y, height, text->down) + BASELINE;
  bool has_emoji = false;
  for (GSList *lines = g->pango_layout_get_lines_readonly(painter->layout); lines;
       lines = lines->next) {
    PangoLayoutLine *line = lines->data;
    double x = aligned(0, box.x, line_width(painter, line), text->across);
    for (GSList *runs = line->runs; runs; runs = runs->next) {
      PangoGlyphItem *run = runs->data;
      PangoFont *font = run->item->analysis.font;
      bool is_emoji = is_in_color(g, font);
      has_emoji |= is_emoji;
      g->cairo_move_to(painter->cairo, x, y);
      if (font && is_emoji == shows_emoji)
        (is_emoji ? g->pango_cairo_show_glyph_string
                  : g->pango_cairo_glyph_string_path)(painter->cairo, font, run->glyphs);
      x += (double)g->pango_glyph_string_get_width(run->glyphs) / PANGO_SCALE;
    }
    y += LINE_HEIGHT;
  }
  return has_emoji;
}

/* Cairo does not give them the alpha of the source, so faint ones go through a group. */
static void paint_emoji(Painter *painter, const DrawText *text, double unit) {
  const Graphics *g = painter->g;
  bool is_faint = (text->color & 0xFF) != 0xFF;
  if (is_faint) g->cairo_push_group(painter->cairo);
  painter_set_color(painter, text->color | 0xFF);
  trace_runs(painter, text, unit, true);
  g->cairo_new_path(painter->cairo);
  if (!is_faint) return;
  g->cairo_pop_group_to_source(painter->cairo);
  g->cairo_paint_with_alpha(painter->cairo, (text->color & 0xFF) / 255.0);
}

void paint_text(Painter *painter, const DrawText *text) {
  const Graphics *g = painter->g;
  double em = text->size * painter->scale;
  if (em < 1 || em > 20000) return;
  Painting *painting = painter->painting;
  painter->layout = typefaces_set(&painting->typefaces, text->chars, text->font, text->is_bold);
  double unit = fit(painter, text);
  typefaces_find_lacking(&painting->typefaces, painter->layout, &painting->lacking);
  Affine from_layout = {{unit, 0}, {0, unit}, text->box.min};
  if (!painter_set_matrix(painter, affine_combine(painter->to_pixels, from_layout))) return;

  bool has_emoji = trace_runs(painter, text, unit, false);
  if (text->outline & 0xFF) {
    painter_set_color(painter, text->outline);
    g->cairo_set_line_width(painter->cairo, OUTLINE);
    g->cairo_stroke_preserve(painter->cairo);
  }
  painter_set_color(painter, text->color);
  g->cairo_fill(painter->cairo);
  if (has_emoji) paint_emoji(painter, text, unit);
}
