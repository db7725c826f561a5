#include "project/files/svg_cost.h"

#include <math.h>

enum { FILTER_COST = 100, BYTES_IN_AN_ELEMENT = 200, BYTES_IN_A_VERTEX = 4 };

void svg_cost_open(SvgCost *cost, const char *element) {
  array_push(&cost->elements, (SvgElement){.parent = cost->open,
                                           .first_reference = cost->references.count,
                                           .own = strncmp(element, "fe", 2) == 0 ? FILTER_COST : 1,
                                           .is_pattern = strcmp(element, "pattern") == 0,
                                           .is_marker = strcmp(element, "marker") == 0});
  cost->open = cost->elements.count - 1;
}

static void add_reference(SvgCost *cost, const char *id, size_t length) {
  array_push(&cost->references, memcpy(memory_zeroed(length + 1, 1), id, length));
}

void svg_cost_add_attribute(SvgCost *cost, const char *key, const char *value) {
  cost->elements.items[cost->open].own += (double)strlen(value) / BYTES_IN_AN_ELEMENT;
  if (strcmp(key, "id") == 0) {
    if (!cost->indexes_by_id) cost->indexes_by_id = json_object();
    if (!json_object_get(cost->indexes_by_id, value))
      json_object_set_new_nocheck(cost->indexes_by_id, value, json_integer((json_int_t)cost->open));
  } else if (strcmp(key, "href") == 0) {
    if (*value == '#') add_reference(cost, value + 1, strlen(value + 1));
  } else {
    /* As in url(#glow) or url('#glow'). */
    for (const char *at = value; (at = strchr(at, '('));) {
      at += 1 + strspn(at + 1, " \t\n'\"");
      size_t length = *at == '#' ? strcspn(at + 1, " \t\n'\"()") : 0;
      if (length) add_reference(cost, at + 1, length);
    }
  }
}

void svg_cost_close(SvgCost *cost) {
  SvgElement *element = &cost->elements.items[cost->open];
  element->end = cost->elements.count;
  element->own_inside += element->own;
  if (cost->open) cost->elements.items[element->parent].own_inside += element->own_inside;
  cost->open = element->parent;
}

/* A pattern is drawn again for each element that inherits it, and a marker for each vertex. */
static double times_drawn(const SvgElement *target, const SvgElement *user, size_t index) {
  double count = (double)(user->end - index);
  if (target->is_marker)
    return 2 * count + (user->own_inside - count) * BYTES_IN_AN_ELEMENT / BYTES_IN_A_VERTEX;
  return target->is_pattern ? count : 1;
}

static double total_of(SvgCost *cost, size_t index, int depth) {
  SvgElement *all = cost->elements.items, *element = &all[index];
  if (element->total > 0) return element->total;
  if (depth > MOST_SVG_DEPTH) return HUGE_VAL;
  double total = element->own;
  size_t end =
      index + 1 < cost->elements.count ? element[1].first_reference : cost->references.count;
  for (size_t i = element->first_reference; i < end && total <= MOST_SVG_COST; i++) {
    const json_t *found = json_object_get(cost->indexes_by_id, cost->references.items[i]);
    size_t target = (size_t)json_integer_value(found);
    if (found)
      total += times_drawn(&all[target], element, index) * total_of(cost, target, depth + 1);
  }
  for (size_t child = index + 1; child < element->end && total <= MOST_SVG_COST;
       child = all[child].end)
    total += total_of(cost, child, depth + 1);
  return element->total = total;
}

bool svg_cost_is_within_limits(SvgCost *cost) {
  assert(cost->elements.count && !cost->open);
  return total_of(cost, 0, 1) <= MOST_SVG_COST;
}

void svg_cost_free(SvgCost *cost) {
  array_each (id, &cost->references) free(*id);
  array_free(&cost->references);
  array_free(&cost->elements);
  json_decref(cost->indexes_by_id);
}
