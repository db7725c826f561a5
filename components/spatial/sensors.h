/* What a sensor needs. A sensor is a component with a zone that other entities, its visitors, set
 * off: its `senses` hook says who counts and where, and its `space_event` hook hears them enter and
 * leave. contacts.c lists the sensor types, and finds when that happens. */
#pragma once

#include "components/spatial/space.h"

struct SensorQuery {
  const Shape *sensor, *visitor;
  Rect zone; /* the answer: the visitor's positions, relative to the sensor's, that are a contact */
  bool needs_forms; /* in the zone, their forms must also be within `margin` of each other */
  double margin;
};

/* Whether their layers collide, and any `only` of the sensor's Collider lists the visitor. */
bool collider_accepts(const Game *game, const SensorQuery *query);

/* The zone in which two boxes touch. Edge to edge counts where one of them is solid, since nothing
 * can get any nearer to that. */
static inline Rect sensor_box_zone(const SensorQuery *query, bool is_solid) {
  return rect_expanded(rect_minkowski_diff(query->sensor->box, query->visitor->box),
                       is_solid ? EPSILON : -EPSILON);
}

/* Answers the query with where the two touch: as boxes, or else by their forms. */
void sensor_set_touch(const Game *game, SensorQuery *query, bool is_solid);

/* For an answer that `needs_forms`: whether they touch as the visitor goes between two positions,
 * and after what fraction of the way. */
bool sensor_forms_meet(const Game *game, const SensorQuery *query, Vec2 from, Vec2 to,
                       double *fraction);

/* Whether the visitor is in contact at a position relative to the sensor's. */
static inline bool sensor_holds(const Game *game, const SensorQuery *query, Vec2 position) {
  return rect_contains(query->zone, position) &&
         (!query->needs_forms || sensor_forms_meet(game, query, position, position, &(double){0}));
}
