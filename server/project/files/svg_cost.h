/* How much drawing an SVG asks for. A small file can ask for any amount, since its elements can
 * refer to others that refer to more. */
#pragma once

#include <jansson.h>

#include "base/array.h"

/* In elements, with more for a long path or a filter. */
enum { MOST_SVG_COST = 20000, MOST_SVG_DEPTH = 128 };

typedef struct {
  size_t parent, end; /* `end` is the index after all that is inside it */
  size_t first_reference;
  double own, own_inside; /* the second includes all inside it, but nothing that they refer to */
  double total;           /* 0 until it is worked out */
  bool is_pattern, is_marker;
} SvgElement;

/* Zero is ready for the root. */
typedef struct {
  Array(SvgElement) elements; /* in the order of the file */
  Array(char *) references;   /* ids, element by element */
  json_t *indexes_by_id;
  size_t open;
} SvgCost;

/* Each element is opened, given its attributes, and closed after all that is inside it. */
void svg_cost_open(SvgCost *cost, const char *element);
void svg_cost_add_attribute(SvgCost *cost, const char *key, const char *value);
void svg_cost_close(SvgCost *cost);

/* False too where references go round in a circle, or too deep. */
bool svg_cost_is_within_limits(SvgCost *cost);
void svg_cost_free(SvgCost *cost);
