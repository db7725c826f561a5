#include "components/spatial/sensors.h"

#include "components/spatial/form.h"
#include "components/spatial/sweep.h"

/* What moves by sweeps is stopped at the upright box around a form, and so touches it there. */
static bool is_stopped_by(const Game *game, const Shape *shape, const Shape *other) {
  return (other->flags & SHAPE_SOLID) && entity_has_any(game->world, shape->entity, MOVER_TYPES) &&
         (mover_of(game, shape->entity).stopped_by & other->flags);
}

void sensor_set_touch(const Game *game, SensorQuery *query, bool is_solid) {
  const Shape *sensor = query->sensor, *visitor = query->visitor;
  query->zone = sensor_box_zone(query, is_solid);
  if ((!sensor->has_form && !visitor->has_form) || is_stopped_by(game, sensor, visitor) ||
      is_stopped_by(game, visitor, sensor))
    return;
  query->needs_forms = true;
  query->margin = !is_solid ? -EPSILON : sensor->is_rigid || visitor->is_rigid ? SKIN : EPSILON;
  query->zone = rect_expanded(rect_minkowski_diff(sensor->box, visitor->box), query->margin);
}

bool sensor_forms_meet(const Game *game, const SensorQuery *query, Vec2 from, Vec2 to,
                       double *fraction) {
  Form sensor = form_at(game, query->sensor->entity, vec2(0, 0));
  Form visitor = form_at(game, query->visitor->entity, from);
  *fraction = INFINITY;
  for (size_t i = 0; i < visitor.count; i++) {
    Convex part = form_part(&visitor, i);
    Impact impact;
    if (form_cast(&sensor, &part, vec2_subtract(to, from), query->margin, &impact))
      *fraction = MIN(*fraction, impact.fraction);
  }
  return *fraction <= 1;
}
