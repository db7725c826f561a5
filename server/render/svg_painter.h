/* Draws an SVG into pixels with librsvg, which is loaded when the first one is opened. */
#pragma once

#include "engine/reflect/vector.h"
#include "project/files/svg_file.h"

typedef struct SvgPainter SvgPainter;

/* NULL where the library is missing or refuses it. A painter is for one thread at a time. */
SvgPainter *svg_painter_create(const SvgFile *svg, Error *error);
void svg_painter_destroy(SvgPainter *painter);

/* Stretches `region`, in the SVG's own pixels, over `width` by `height` clear ones. They are
 * 0xAARRGGBB and premultiplied. */
bool svg_painter_draw(SvgPainter *painter, Rect region, uint32_t *pixels, int width, int height,
                      Error *error);
