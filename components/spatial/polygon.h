/* Checks a polygon that a user gave, and cuts it into convex parts. Its corners may go either way
 * round, and it may be concave, repeat a corner at once, or end with its first corner again. */
#pragma once

#include "base/error.h"
#include "components/spatial/convex.h"
#include "engine/reflect/value.h"

enum { MAX_POLYGON_POINTS = 128 };

/* A convex polygon, as indexes of the points, clockwise on the screen. */
typedef struct {
  uint8_t count, corners[CONVEX_CORNERS];
} PolygonPart;

/* Whether it has an inside, and no two of its sides cross or touch. */
bool polygon_check(PointSpan points, Error *error);

/* Returns the number of parts, which is 0 where `polygon_check` fails. */
size_t polygon_split(PointSpan points, PolygonPart parts[static MAX_POLYGON_POINTS]);
