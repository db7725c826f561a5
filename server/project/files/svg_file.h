/* Reads an SVG, and writes it again with only what is a still picture in itself: no script, no
 * animation, and nothing that names another file. librsvg and browsers both get that copy. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#define SVG_ENDING ".svg"

typedef struct {
  Buffer text; /* its root has a viewBox, and this width and height in pixels */
  int width, height;
} SvgFile;

/* `name` is for errors, which also give the line. Where it fails only because something was left
 * out, `svg` still holds the rest; otherwise it is zero. Free its text either way. */
bool svg_file_parse(const char *name, const Buffer *bytes, SvgFile *svg, Error *error);
