/* The ways in which one entity, the sensor, is set off by another, the visitor. contacts.c finds
 * when they begin and end; each component says who counts and what follows. */
#pragma once

#include "components/spatial/space.h"

typedef enum { SENSOR_COLLIDER, SENSOR_ROOM, SENSOR_PLATE, SENSOR_HARM, SENSOR_COUNT } SensorKind;

typedef struct {
  /* False if the sensor lacks this sense or the visitor does not count. Otherwise it gives the
   * places, relative to the sensor's, at which the visitor is in touch. */
  bool (*zone)(Game *game, const Shape *sensor, const Shape *visitor, Rect *zone);
  /* By the time of these, either entity may have gone, or lost its component. */
  void (*enter)(Game *game, Entity sensor, Entity visitor);
  void (*leave)(Game *game, Entity sensor, Entity visitor);
} SensorType;

extern const SensorType collider_sensor, room_sensor, plate_sensor, damage_sensor;

/* Whether their layers meet, and any `only` of the sensor's Collider lists the visitor. */
bool collider_accepts(const Game *game, const Shape *sensor, const Shape *visitor);

/* The zone in which two boxes touch. Edge to edge counts where one of them is solid, since nothing
 * can get any nearer to that. */
static inline Rect shapes_touch_zone(const Shape *sensor, const Shape *visitor, bool is_solid) {
  return rect_expanded(rect_minkowski_diff(sensor->box, visitor->box),
                       is_solid ? EPSILON : -EPSILON);
}
