/* Contacts: after everything has moved, finds which visitors entered and left which sensors, and
 * tells the sensors in the order in which it happened. Only queued entities are checked. Each then
 * gets a safe box: the positions that it can move among before any of its contacts could change. */
#include "generated/contacts.h"

#include <assert.h>

#include "components/spatial/motion.h"
#include "components/spatial/sensors.h"
#include "components/spatial/spatial_hash.h"

/* The types with a `senses` hook. Contacts of one moment and one pair are told in this order. */
static const uint32_t sensor_types[] = {TYPE_COLLIDER, TYPE_ROOM, TYPE_SWITCH, TYPE_DAMAGE_ON_TOUCH,
                                        TYPE_LUA_SCRIPT};

enum { FEW_CONTACTS = 8 };

/* A visitor entered or left a zone. */
typedef struct {
  double time; /* the fraction of the frame after which it happened */
  Entity sensor, visitor;
  int32_t sense;   /* an index of `sensor_types` */
  bool is_inside;  /* from then on */
  double since;    /* for an exit: when the visitor had entered, or 0 for an earlier frame */
  int32_t contact; /* for an exit of one from an earlier frame: its number */
} Change;

/* What is found out about one visitor. */
typedef struct {
  Game *game;
  Contacts *contacts;
  const Shape *visitor;
  Trail trail;
  int32_t first_contact;
  Map by_sensor; /* its contacts, where they are too many to go through */
  Rect safe_box;
} ContactQuery;

static Contact *contact_at(const Game *game, const Contacts *contacts, int32_t number) {
  assert(number >= 0 && (uint32_t)number <= contacts->pairs.count);
  return number ? &list_items(&game->world->heap, &contacts->pairs, Contact)[number - 1] : NULL;
}

static void add_change(ContactQuery *query, Change change) {
  *list_push(&query->game->world->heap, &query->contacts->changes, Change) = change;
}

#define each_contact(contact, number, game, contacts, first)                                       \
  for (Contact *contact = contact_at(game, contacts, (number) = (first)); (contact);               \
       (contact) = contact_at(game, contacts, (number) = (contact)->next))

static bool is_contact_of(const Contact *contact, Change change) {
  return contact->sense == change.sense && entity_equal(contact->sensor, change.sensor) &&
         entity_equal(contact->visitor, change.visitor);
}

/* Its number in a visitor's list, or 0. */
static int32_t find_contact(const Game *game, const Contacts *contacts, int32_t first,
                            Change change) {
  int32_t number;
  each_contact (contact, number, game, contacts, first)
    if (is_contact_of(contact, change)) break;
  return number;
}

static uint32_t sensor_key(Entity sensor, int32_t sense) {
  return sensor.slot * (uint32_t)COUNT_OF(sensor_types) + (uint32_t)sense;
}

static void index_contacts(ContactQuery *query) {
  int32_t number, count = 0;
  each_contact (contact, number, query->game, query->contacts, query->first_contact) count++;
  if (count <= FEW_CONTACTS) return;
  /* A slot's earlier entity may have left contacts behind, but those come later in the list. */
  each_contact (contact, number, query->game, query->contacts, query->first_contact) {
    uint32_t key = sensor_key(contact->sensor, contact->sense);
    if (!map_get(&query->by_sensor, key)) map_set(&query->by_sensor, key, (uint32_t)number);
  }
}

static int32_t known_contact(const ContactQuery *query, Change change) {
  if (!query->by_sensor.count)
    return find_contact(query->game, query->contacts, query->first_contact, change);
  int32_t number = (int32_t)map_get(&query->by_sensor, sensor_key(change.sensor, change.sense));
  return number && is_contact_of(contact_at(query->game, query->contacts, number), change) ? number
                                                                                           : 0;
}

/* Whether a visitor makes contact between two positions, and after what fraction of the way. */
static bool enters(const Game *game, const SensorQuery *asked, Vec2 from, Vec2 to,
                   double *fraction) {
  if (!segment_enters(from, to, asked->zone, fraction)) return false;
  if (!asked->needs_forms || sensor_forms_meet(game, asked, from, to, fraction)) return true;
  *fraction = 1;
  return sensor_holds(game, asked, to);
}

/* Follows the visitor's trail as the sensor sees it, and notes each time that it goes in or out. */
static void follow_trail(ContactQuery *query, const Trail *sensor, const SensorQuery *asked,
                         Change change) {
  const Trail *visitor = &query->trail;
  Vec2 from = vec2_subtract(visitor->from, sensor->from);
  for (double start = 0; start < 1;) {
    double end = MIN(trail_next_corner(visitor, start), trail_next_corner(sensor, start)), fraction;
    Vec2 to = vec2_subtract(trail_at(visitor, end), trail_at(sensor, end));
    if (!change.is_inside && enters(query->game, asked, from, to, &fraction)) {
      change.time = MIN(MAX(start + fraction * (end - start), nextafter(start, 1)), end);
      change.since = change.time;
      change.contact = 0;
      change.is_inside = true;
      add_change(query, change);
    }
    if (change.is_inside && !sensor_holds(query->game, asked, to)) {
      change.time = end;
      change.is_inside = false;
      add_change(query, change);
    }
    from = to;
    start = end;
  }
}

/* Cuts `safe_box` down so that it stays on the same side of the zone's edge as `position`. */
static void limit_safe_box(Rect *safe_box, Vec2 position, Rect zone) {
  if (rect_contains(zone, position)) {
    *safe_box = rect_intersection(*safe_box, rect_expanded(zone, -EPSILON));
    return;
  }
  zone = rect_expanded(zone, EPSILON);
  if (!rect_intersects(*safe_box, zone)) return;
  double across = MAX(zone.min.x - position.x, position.x - zone.max.x);
  double down = MAX(zone.min.y - position.y, position.y - zone.max.y);
  if (across > down && position.x < zone.min.x)
    safe_box->max.x = zone.min.x;
  else if (across > down)
    safe_box->min.x = zone.max.x;
  else if (position.y < zone.min.y)
    safe_box->max.y = zone.min.y;
  else
    safe_box->min.y = zone.max.y;
}

static void check_sensor(void *context, const Shape *sensor) {
  ContactQuery *query = context;
  Game *game = query->game;
  if (entity_equal(sensor->entity, query->visitor->entity)) return;
  Trail trail = motion_trail(game, sensor->entity, game->world->state.frame);
  for (int32_t sense = 0; sense < (int32_t)COUNT_OF(sensor_types); sense++) {
    const Component *component = component_find(game->world, sensor->entity, sensor_types[sense]);
    SensorQuery asked = {.sensor = sensor, .visitor = query->visitor};
    if (!component ||
        !component_type(game->world, component)->hooks.senses(game, component, &asked) ||
        rect_is_empty(asked.zone))
      continue;
    Rect zone = rect_moved(asked.zone, trail.to);
    limit_safe_box(&query->safe_box, query->trail.to, zone);
    if (asked.needs_forms && rect_contains(zone, query->trail.to)) query->safe_box = NOWHERE;
    Change change = {0, sensor->entity, query->visitor->entity, sense};
    change.contact = known_contact(query, change);
    Contact *contact = contact_at(game, query->contacts, change.contact);
    if (contact) contact->is_followed = change.is_inside = true;
    follow_trail(query, &trail, &asked, change);
  }
}

/* A safe box is kept in the parent's coordinates, as positions are. */
static Rect safe_box_as_positions(const World *world, Entity entity, Rect safe_box) {
  if (!entity_placement(world, entity)->is_nested) return safe_box;
  Affine parent = entity_to_world(world, entity_parent(world, entity));
  if (!vec2_equal(parent.x, vec2(1, 0)) || !vec2_equal(parent.y, vec2(0, 1))) return NOWHERE;
  return rect_moved(safe_box, vec2_scale(parent.origin, -1));
}

/* Whatever a visitor leaves in a frame, it leaves before it enters the next thing. So two zones
 * that set and clear one flag leave it set when something goes straight from one into the other. */
static void put_exits_first(Change *changes, size_t count) {
  double first_entry = INFINITY;
  for (const Change *enter = changes; enter < changes + count; enter++)
    if (enter->is_inside) first_entry = MIN(first_entry, enter->time);
  for (Change *leave = changes; leave < changes + count; leave++) {
    if (leave->is_inside) continue;
    double next_entry = leave->since ? INFINITY : first_entry;
    for (const Change *enter = changes; leave->since && enter < changes + count; enter++)
      if (enter->is_inside && enter->time > leave->since) next_entry = MIN(next_entry, enter->time);
    if (next_entry <= leave->time) leave->time = nextafter(next_entry, 0);
  }
}

static void check_slot(Game *game, Contacts *contacts, Space *space, uint32_t slot) {
  Entity entity = entity_in_slot(game->world, slot);
  Shape shape = space_shape(game, entity);
  const Shape *visitor = &shape;
  uint32_t first_change = contacts->changes.count;
  SpaceEntry *entry = space_entry(game, space, slot);
  ContactQuery query = {.game = game, .contacts = contacts, .visitor = visitor};
  query.first_contact = entry->first_contact;
  entry->is_queued = false;
  if (visitor->flags) {
    query.trail = motion_trail(game, entity, game->world->state.frame);
    query.safe_box = (Rect){vec2_subtract(visitor->fat_box.min, shape_span(visitor).min),
                            vec2_subtract(visitor->fat_box.max, shape_span(visitor).max)};
    ShapeFilter sensors = {(visitor->flags & SHAPE_VISITOR ? SHAPE_SENSOR : 0) |
                               (visitor->flags & SHAPE_SHOWN ? SHAPE_FEELER : 0),
                           visitor->flags & SHAPE_DAMAGEABLE ? SHAPE_HARMFUL : 0, visitor->team};
    if (query.first_contact) index_contacts(&query);
    space_search(game, sensors, rect_expanded(visitor->fat_box, 2 * EPSILON), check_sensor, &query);
    if (query.by_sensor.count) map_free(&query.by_sensor);
    /* Others depend on where a wall, a sensor or part of a stack is, and a body that stands may be
     * asleep, so these report every move. */
    const Body *body = visitor->flags & SHAPE_BODY ? body_of(game, entity) : NULL;
    uint32_t watched = SHAPE_WALL | (space->has_stacks ? SHAPE_JOSTLER : 0);
    bool stands = body && body->ground.slot;
    if (!entry->carries && !shape_visitor_flags(visitor) && !(visitor->flags & watched) && !stands)
      entry->safe_box = safe_box_as_positions(game->world, entity, query.safe_box);
  }
  int32_t number;
  each_contact (contact, number, game, contacts, query.first_contact) {
    if (!contact->is_followed)
      add_change(&query,
                 (Change){1, contact->sensor, contact->visitor, contact->sense, .contact = number});
    contact->is_followed = false;
  }
  if (contacts->changes.count > first_change)
    put_exits_first(list_items(&game->world->heap, &contacts->changes, Change) + first_change,
                    contacts->changes.count - first_change);
}

static void queue_around_sensor(Game *game, Space *space, uint32_t slot) {
  Shape sensor = space_shape(game, entity_in_slot(game->world, slot));
  if (!shape_visitor_flags(&sensor)) return;
  Rect swept = shape_swept_extent(game, &sensor);
  space_queue_visitors(game, space, &sensor, rect_expanded(swept, 2 * EPSILON));
}

static int compare_changes(const void *first, const void *second) {
  const Change *a = first, *b = second;
  if (a->time != b->time) return a->time < b->time ? -1 : 1;
  if (a->is_inside != b->is_inside) return a->is_inside ? -1 : 1;
  if (a->sensor.id != b->sensor.id) return a->sensor.id < b->sensor.id ? -1 : 1;
  if (a->visitor.id != b->visitor.id) return a->visitor.id < b->visitor.id ? -1 : 1;
  return a->sense - b->sense;
}

static bool is_felt(const Change *change) { return sensor_types[change->sense] == TYPE_LUA_SCRIPT; }

static int compare_sensors(const void *first, const void *second) {
  const Change *a = first, *b = second;
  return (a->sensor.id > b->sensor.id) - (a->sensor.id < b->sensor.id);
}

/* A script hears of its own entity's way, so for it too each exit comes before the next entry. */
static void put_felt_exits_first(Change *changes, size_t count) {
  size_t felt = 0;
  for (size_t i = 0; i < count; i++) {
    if (!is_felt(&changes[i])) continue;
    Change change = changes[i];
    changes[i] = changes[felt];
    changes[felt++] = change;
  }
  if (felt) qsort(changes, felt, sizeof(Change), compare_sensors);
  for (size_t first = 0, end = 0; first < felt; first = end) {
    while (end < felt && entity_equal(changes[end].sensor, changes[first].sensor)) end++;
    put_exits_first(changes + first, end - first);
  }
}

static void begin_contact(Game *game, Contacts *contacts, SpaceEntry *entry, Change change) {
  int32_t number = contacts->first_free;
  if (number) {
    contacts->first_free = contact_at(game, contacts, number)->next;
  } else {
    list_push(&game->world->heap, &contacts->pairs, Contact);
    number = (int32_t)contacts->pairs.count;
  }
  *contact_at(game, contacts, number) = (Contact){.sensor = change.sensor,
                                                  .visitor = change.visitor,
                                                  .sense = change.sense,
                                                  .next = entry->first_contact};
  if (entry->first_contact) contact_at(game, contacts, entry->first_contact)->previous = number;
  entry->first_contact = number;
}

static void end_contact(Game *game, Contacts *contacts, SpaceEntry *entry, Change change) {
  int32_t number =
      change.contact ? change.contact : find_contact(game, contacts, entry->first_contact, change);
  Contact *contact = contact_at(game, contacts, number);
  if (!contact) return;
  if (contact->next) contact_at(game, contacts, contact->next)->previous = contact->previous;
  *(contact->previous ? &contact_at(game, contacts, contact->previous)->next
                      : &entry->first_contact) = contact->next;
  *contact = (Contact){.next = contacts->first_free};
  contacts->first_free = number;
}

static void apply_change(Game *game, Contacts *contacts, Space *space, Change change) {
  SpaceEntry *entry = space_entry(game, space, change.visitor.slot);
  if (change.is_inside)
    begin_contact(game, contacts, entry, change);
  else
    end_contact(game, contacts, entry, change);
  Component *sensor = component_find(game->world, change.sensor, sensor_types[change.sense]);
  SpaceEvent event = {change.is_inside ? SPACE_ENTERED : SPACE_LEFT, change.visitor};
  if (sensor) component_type(game->world, sensor)->hooks.space_event(game, sensor, &event);
}

void contacts_update(Game *game, Entity self, Contacts *contacts) {
  Heap *heap = &game->world->heap;
  Space *space = space_of(game, WORLD_ROOT);
  for (uint32_t slot = 0; !USES_CACHES && slot < space->entries.count; slot++)
    space_queue_contacts(game, space, slot);
  for (uint32_t i = 0, count = space->contact_queue.count; i < count; i++)
    queue_around_sensor(game, space, list_items(heap, &space->contact_queue, uint32_t)[i]);
  for (uint32_t i = 0; i < space->contact_queue.count; i++)
    check_slot(game, contacts, space, list_items(heap, &space->contact_queue, uint32_t)[i]);
  space->contact_queue.count = 0;
  component_sleep(game->world, &contacts->base);

  Change *changes = list_items(heap, &contacts->changes, Change);
  put_felt_exits_first(changes, contacts->changes.count);
  if (changes) qsort(changes, contacts->changes.count, sizeof(Change), compare_changes);
  for (uint32_t i = 0; changes && i < contacts->changes.count; i++)
    apply_change(game, contacts, space, changes[i]);
  contacts->changes.count = 0;
}

/* Each contact is in the list of its visitor's slot, or else in the free list. */
void contacts_validate(const Game *game, Entity self, const Contacts *contacts) {
#ifndef NDEBUG
  const List *entries = &space_peek(game)->entries;
  uint32_t listed = 0;
  for (uint32_t slot = 0; slot < entries->count; slot++) {
    int32_t first = list_items(&game->world->heap, entries, SpaceEntry)[slot].first_contact;
    int32_t number, previous = 0;
    each_contact (contact, number, game, contacts, first) {
      listed++;
      assert(listed <= contacts->pairs.count && contact->visitor.slot == slot);
      assert(contact->previous == previous);
      previous = number;
      assert(contact->sensor.id && (size_t)contact->sense < COUNT_OF(sensor_types) &&
             !contact->is_followed);
    }
  }
  for (const Contact *contact = contact_at(game, contacts, contacts->first_free); contact;
       contact = contact_at(game, contacts, contact->next), listed++)
    assert(listed < contacts->pairs.count && !contact->visitor.id);
  assert(listed == contacts->pairs.count && !contacts->changes.count);
#endif
}
