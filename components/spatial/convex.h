/* Convex shapes, how far apart two are, and when one that moves in a line meets another. */
#pragma once

#include "components/spatial/geometry_math.h"

enum { CONVEX_CORNERS = 6 };

/* All within `radius` of a polygon whose corners go clockwise on the screen. A circle has one. */
typedef struct {
  Vec2 corners[CONVEX_CORNERS];
  int count;
  double radius;
} Convex;

static inline Convex convex_circle(Vec2 centre, double radius) {
  return (Convex){{centre}, 1, radius};
}

static inline Convex convex_box(Rect box) {
  return (Convex){{box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}}, 4};
}

/* A circle stays one, and grows as the x axis does. */
Convex convex_transformed(const Convex *convex, Affine affine);

Rect convex_bounds(const Convex *convex);

/* The largest dot product of one of its points with `direction`, which has a length of 1. */
double convex_reach(const Convex *convex, Vec2 direction);

typedef struct {
  double distance; /* below 0 where they overlap: the shortest move that would part them */
  Vec2 normal;     /* the direction in which the second would get away fastest */
} Gap;

/* Between `a` and `b`, once that is moved by `offset`. */
Gap convex_gap(const Convex *a, const Convex *b, Vec2 offset);

typedef struct {
  double fraction; /* of the move */
  Vec2 normal;     /* of what was met */
} Impact;

/* Whether `b`, on a move by `move`, comes within `margin` of `a`; if so, when it first does. A
 * margin below 0 asks for an overlap of that depth. */
bool convex_cast(const Convex *a, const Convex *b, Vec2 move, double margin, Impact *impact);
