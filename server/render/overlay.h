/* Debug overlays: vectors, entity names, wires between components, and a grid. They are ordinary
 * draw list items, so the PNG and browser painters show them alike. */
#pragma once

#include "engine/draw/view.h"

typedef enum {
  OVERLAY_VECTORS = 1,
  OVERLAY_NAMES = 2,
  OVERLAY_WIRES = 4,
  OVERLAY_GRID = 8,
} Overlay;

/* Adds to `overlays` those that a list such as "names, grid" names. */
bool overlays_parse(const char *names, unsigned *overlays, Error *error);

/* `view_build`, with a set of overlays. */
void overlays_build(DrawList *list, Game *game, ViewOptions options, unsigned overlays);
