/* What a sensor needs. A sensor is a component with a zone that other entities, its visitors, set
 * off: its `senses` hook says who counts and where, and its `space_event` hook hears them enter and
 * leave. contacts.c lists the sensor types, and finds when that happens. */
#pragma once

#include "components/spatial/space.h"

struct SensorQuery {
  const Shape *sensor, *visitor;
  Rect zone; /* the answer: the visitor's positions, relative to the sensor's, that are a contact */
};

/* Whether their layers collide, and any `only` of the sensor's Collider lists the visitor. */
bool collider_accepts(const Game *game, const SensorQuery *query);

/* The zone in which two boxes touch. Edge to edge counts where one of them is solid, since nothing
 * can get any nearer to that. */
static inline Rect sensor_box_zone(const SensorQuery *query, bool is_solid) {
  return rect_expanded(rect_minkowski_diff(query->sensor->box, query->visitor->box),
                       is_solid ? EPSILON : -EPSILON);
}
