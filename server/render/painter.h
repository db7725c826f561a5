/* The Cairo state and helpers shared by paint.c, paint_picture.c and paint_text.c. */
#pragma once

#include "render/graphics.h"
#include "render/paint.h"

typedef struct {
  const Graphics *g;
  cairo_t *cairo;
  Painting *painting;
  Affine to_pixels; /* of the item being painted; also Cairo's matrix */
  double scale;     /* its pixels to a unit, on average */
  double stretch;   /* of its list */

  PangoLayout *layout; /* of the text being painted */
} Painter;

void painter_set_color(Painter *painter, Color color);

/* Sets Cairo's matrix. False, and nothing is set, where it would flatten or lose what is drawn. */
bool painter_set_matrix(Painter *painter, Affine affine);

static inline bool painter_is_cancelled(const Painter *painter) {
  return painter->painting->cancelled && atomic_load(painter->painting->cancelled);
}

void paint_text(Painter *painter, const DrawText *text);
void paint_picture(Painter *painter, const DrawPicture *drawn);
void paint_tiles(Painter *painter, const ItemTiles *tiles);
