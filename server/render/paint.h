/* Paints draw lists into a PNG, on any thread. server/web/common/paint.js paints the same lists in
 * the browser, by the same rules. */
#pragma once

#include "engine/draw/view.h"
#include "render/picture_cache.h"
#include "render/typefaces.h"

enum { MAX_PAINTED_PIXELS = 64000000 };

/* A draw list, and where its top left corner goes. */
typedef struct {
  DrawList list;
  int x, y;
} Pane;

typedef struct {
  int width, height;
  Color background; /* between the panes */
  Pane *panes;
  size_t pane_count;
  PictureCache pictures; /* afterwards it knows which pictures had a problem */
  Typefaces typefaces;   /* and this which fonts */
  Lacking lacking;
  const atomic_bool *cancelled;
} Painting;

/* Appends the PNG. */
bool paint_png(Painting *painting, Buffer *png, Error *error);
