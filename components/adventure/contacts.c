/* Contacts: after everything has moved, finds who entered and left what, in the order in which it
 * happened. Only entities that were stirred are looked at. Each is then told how far it can go
 * before anything could change, and moves for free until it gets there. */
#include "generated/contacts.h"

#include "components/adventure/motion.h"
#include "components/adventure/senses.h"

static const Sense *const senses[SENSE_COUNT] = {
    [SENSE_COLLIDER] = &collider_sense,
    [SENSE_ROOM] = &room_sense,
    [SENSE_PLATE] = &plate_sense,
    [SENSE_HARM] = &harm_sense,
};

typedef struct {
  double time; /* the part of the frame after which it happened */
  Entity sensor, visitor;
  SenseKind sense;
  bool is_inside; /* from then on */
  double since;   /* of a leaving: when it had entered, or 0 for an earlier frame */
} Change;

/* What is found out about one visitor. */
typedef struct {
  Game *game;
  Contacts *contacts;
  const Shape *visitor;
  Trail trail;
  uint32_t first_touch;
  Rect calm;
} Inquiry;

static Touch *touch_at(Game *game, Contacts *contacts, uint32_t number) {
  return number ? &list_items(&game->world->heap, &contacts->touches, Touch)[number - 1] : NULL;
}

static void add_change(Inquiry *inquiry, Change change) {
  *list_push(&inquiry->game->world->heap, &inquiry->contacts->changes, Change) = change;
}

static Touch *find_touch(Inquiry *inquiry, Entity sensor, SenseKind sense) {
  Touch *touch = touch_at(inquiry->game, inquiry->contacts, inquiry->first_touch);
  while (touch && !(touch->sense == (int32_t)sense && entity_equal(touch->sensor, sensor) &&
                    entity_equal(touch->visitor, inquiry->visitor->entity)))
    touch = touch_at(inquiry->game, inquiry->contacts, (uint32_t)touch->next);
  return touch;
}

/* Follows the visitor's trail as the sensor sees it, and notes each time that it goes in or out. */
static void follow_trail(Inquiry *inquiry, const Trail *sensor, Rect zone, Change change) {
  const Trail *visitor = &inquiry->trail;
  Vec2 from = vec2_subtract(visitor->from, sensor->from);
  for (double start = 0; start < 1;) {
    double end = MIN(trail_next_corner(visitor, start), trail_next_corner(sensor, start)), part;
    Vec2 to = vec2_subtract(trail_at(visitor, end), trail_at(sensor, end));
    if (!change.is_inside && segment_enters(from, to, zone, &part)) {
      change.time = MIN(MAX(start + part * (end - start), nextafter(start, 1)), end);
      change.since = change.time;
      change.is_inside = true;
      add_change(inquiry, change);
    }
    if (change.is_inside && !rect_contains(zone, to)) {
      change.time = end;
      change.is_inside = false;
      add_change(inquiry, change);
    }
    from = to;
    start = end;
  }
}

/* Cuts `calm` down so that it stays on the same side of the zone's edge as `place`. */
static void keep_calm(Rect *calm, Vec2 place, Rect zone) {
  if (rect_contains(zone, place)) {
    *calm = rect_overlap(*calm, rect_grown(zone, -HAIR));
    return;
  }
  zone = rect_grown(zone, HAIR);
  if (!rect_meets(*calm, zone)) return;
  double across = MAX(zone.min.x - place.x, place.x - zone.max.x);
  double down = MAX(zone.min.y - place.y, place.y - zone.max.y);
  if (across > down && place.x < zone.min.x)
    calm->max.x = zone.min.x;
  else if (across > down)
    calm->min.x = zone.max.x;
  else if (place.y < zone.min.y)
    calm->max.y = zone.min.y;
  else
    calm->min.y = zone.max.y;
}

static void check_sensor(void *context, const Shape *sensor) {
  Inquiry *inquiry = context;
  Game *game = inquiry->game;
  if (entity_equal(sensor->entity, inquiry->visitor->entity)) return;
  Trail trail = motion_trail(game, sensor->entity, game->world->tally.frame);
  for (SenseKind sense = 0; sense < SENSE_COUNT; sense++) {
    Rect zone;
    if (!senses[sense]->zone(game, sensor, inquiry->visitor, &zone) || rect_is_empty(zone))
      continue;
    keep_calm(&inquiry->calm, inquiry->trail.to, rect_moved(zone, trail.to));
    Touch *touch = find_touch(inquiry, sensor->entity, sense);
    if (touch) touch->is_followed = true;
    follow_trail(inquiry, &trail, zone,
                 (Change){0, sensor->entity, inquiry->visitor->entity, sense, touch != NULL});
  }
}

/* A calm is kept in the parent's coordinates, as positions are. */
static Rect calm_as_positions(const World *world, Entity entity, Rect calm) {
  if (!entity_placement(world, entity)->is_nested) return calm;
  Affine parent = entity_to_world(world, entity_parent(world, entity));
  if (!vec2_equal(parent.x, vec2(1, 0)) || !vec2_equal(parent.y, vec2(0, 1))) return NOWHERE;
  return rect_moved(calm, vec2_scale(parent.origin, -1));
}

/* Whatever a visitor leaves in a frame, it leaves before it enters the next thing. So two zones
 * that set and clear one flag leave it set when something goes straight from one into the other. */
static void put_leaving_first(Change *changes, size_t count) {
  for (Change *leave = changes; leave < changes + count; leave++) {
    for (const Change *enter = changes; !leave->is_inside && enter < changes + count; enter++)
      if (enter->is_inside && enter->time > leave->since && enter->time <= leave->time)
        leave->time = nextafter(enter->time, 0);
  }
}

static void check_slot(Game *game, Contacts *contacts, Space *space, uint32_t slot) {
  Entity entity = entity_in_slot(game->world, slot);
  Shape shape = space_shape(game, entity);
  const Shape *visitor = &shape;
  uint32_t first_change = contacts->changes.count;
  Spot *spot = space_spot(game, space, slot);
  Inquiry inquiry = {.game = game, .contacts = contacts, .visitor = visitor};
  inquiry.first_touch = spot->first_touch;
  spot->is_stirred = false;
  if (visitor->traits) {
    inquiry.trail = motion_trail(game, entity, game->world->tally.frame);
    inquiry.calm = (Rect){vec2_subtract(visitor->berth.min, visitor->extent.min),
                          vec2_subtract(visitor->berth.max, visitor->extent.max)};
    uint32_t sensors = (visitor->traits & TRAIT_WEIGHT ? TRAIT_ALARM : 0) |
                       (visitor->traits & TRAIT_MORTAL ? TRAIT_HARMFUL : 0);
    space_visit(game, sensors, rect_grown(visitor->berth, 2 * HAIR), check_sensor, &inquiry);
    /* Others depend on where a wall or a sensor is, so it reports every move. */
    if (!spot->carries && !shape_senses(visitor) && !(visitor->traits & TRAIT_WALL))
      spot->calm = calm_as_positions(game->world, entity, inquiry.calm);
  }
  for (Touch *touch = touch_at(game, contacts, inquiry.first_touch); touch;
       touch = touch_at(game, contacts, (uint32_t)touch->next)) {
    if (!touch->is_followed)
      add_change(&inquiry, (Change){1, touch->sensor, touch->visitor, touch->sense, false});
    touch->is_followed = false;
  }
  if (contacts->changes.count > first_change)
    put_leaving_first(list_items(&game->world->heap, &contacts->changes, Change) + first_change,
                      contacts->changes.count - first_change);
}

static void stir_around_sensor(Game *game, Space *space, uint32_t slot) {
  Shape sensor = space_shape(game, entity_in_slot(game->world, slot));
  if (!shape_senses(&sensor)) return;
  Trail trail = motion_trail(game, sensor.entity, game->world->tally.frame);
  Rect swept = rect_spread(trail_bounds(&trail), sensor.extent);
  space_stir_visitors(game, space, &sensor, rect_grown(swept, 2 * HAIR));
}

static int compare_changes(const void *first, const void *second) {
  const Change *a = first, *b = second;
  if (a->time != b->time) return a->time < b->time ? -1 : 1;
  if (a->is_inside != b->is_inside) return a->is_inside ? -1 : 1;
  if (a->sensor.id != b->sensor.id) return a->sensor.id < b->sensor.id ? -1 : 1;
  if (a->visitor.id != b->visitor.id) return a->visitor.id < b->visitor.id ? -1 : 1;
  return (int)a->sense - (int)b->sense;
}

static void begin_touch(Game *game, Contacts *contacts, Spot *spot, Change change) {
  uint32_t number = (uint32_t)contacts->first_free;
  if (number) {
    contacts->first_free = touch_at(game, contacts, number)->next;
  } else {
    list_push(&game->world->heap, &contacts->touches, Touch);
    number = contacts->touches.count;
  }
  *touch_at(game, contacts, number) = (Touch){.sensor = change.sensor,
                                              .visitor = change.visitor,
                                              .sense = (int32_t)change.sense,
                                              .next = (int32_t)spot->first_touch};
  spot->first_touch = number;
}

static void end_touch(Game *game, Contacts *contacts, Spot *spot, Change change) {
  Touch *before = NULL;
  for (uint32_t number = spot->first_touch; number; number = (uint32_t)before->next) {
    Touch *touch = touch_at(game, contacts, number);
    if (touch->sense == (int32_t)change.sense && entity_equal(touch->sensor, change.sensor) &&
        entity_equal(touch->visitor, change.visitor)) {
      if (before)
        before->next = touch->next;
      else
        spot->first_touch = (uint32_t)touch->next;
      *touch = (Touch){.next = contacts->first_free};
      contacts->first_free = (int32_t)number;
      return;
    }
    before = touch;
  }
}

static void apply_change(Game *game, Contacts *contacts, Space *space, Change change) {
  Spot *spot = space_spot(game, space, change.visitor.slot);
  const Sense *sense = senses[change.sense];
  if (change.is_inside) {
    begin_touch(game, contacts, spot, change);
    sense->enter(game, change.sensor, change.visitor);
  } else {
    end_touch(game, contacts, spot, change);
    if (sense->leave) sense->leave(game, change.sensor, change.visitor);
  }
}

void contacts_update(Game *game, Entity self, Contacts *contacts) {
  Heap *heap = &game->world->heap;
  Space *space = space_of(game, WORLD_ROOT);
  for (uint32_t slot = 0; !USES_CACHES && slot < space->spots.count; slot++)
    space_stir(game, space, slot);
  for (uint32_t i = 0, count = space->stirred.count; i < count; i++)
    stir_around_sensor(game, space, list_items(heap, &space->stirred, uint32_t)[i]);
  for (uint32_t i = 0; i < space->stirred.count; i++)
    check_slot(game, contacts, space, list_items(heap, &space->stirred, uint32_t)[i]);
  space->stirred.count = 0;
  part_sleep(game->world, &contacts->part);

  Change *changes = list_items(heap, &contacts->changes, Change);
  if (changes) qsort(changes, contacts->changes.count, sizeof(Change), compare_changes);
  for (uint32_t i = 0; changes && i < contacts->changes.count; i++)
    apply_change(game, contacts, space, changes[i]);
  contacts->changes.count = 0;
}
