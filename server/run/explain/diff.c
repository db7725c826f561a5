#include "run/explain/diff.h"

#include "base/number.h"
#include "engine/query/reading.h"
#include "engine/reflect/field.h"

enum { CHILDREN_SHOWN = 100, LONGEST_WHOLE_LIST = 4 };

typedef struct {
  World *world;
  Entity entity;
  Buffer text;
} Side;

typedef struct {
  Side from, to;
  Buffer field;
  DifferenceVisitor *visit;
  void *state;
} Differ;

static void differ_free(Differ *differ) {
  buffer_free(&differ->from.text);
  buffer_free(&differ->to.text);
  buffer_free(&differ->field);
}

static JsonWriter rewrite(Side *side) {
  side->text.length = 0;
  return (JsonWriter){.out = &side->text};
}

static void print(Side *side, Value value) {
  JsonWriter writer = rewrite(side);
  value_write(&writer, NULL, side->world, value);
}

/* Each game numbers its own texts, so the two values are alike when they print alike. Unless it
 * returns true, both are printed. */
static bool are_alike(Side *from, Value a, Side *to, Value b) {
  if (a.kind == b.kind && a.kind == VALUE_ENTITY && a.entity.id == b.entity.id) return true;
  if (a.kind == b.kind && a.kind < VALUE_ENTITY && value_equal(a, b)) return true;
  if (a.kind == b.kind && a.kind > VALUE_ENTITY &&
      world_chars(from->world, a.text) == world_chars(to->world, b.text))
    return true;
  print(from, a);
  print(to, b);
  return strcmp(buffer_string(&from->text), buffer_string(&to->text)) == 0;
}

static void report(Differ *differ, const char *prefix, const char *key) {
  differ->field.length = 0;
  buffer_format(&differ->field, "%s%s%s", prefix, *prefix ? "." : "", key);
  const Side *side = differ->to.entity.slot ? &differ->to : &differ->from;
  differ->visit(differ->state,
                &(Difference){side->world, side->entity, buffer_string(&differ->field),
                              buffer_string(&differ->from.text), buffer_string(&differ->to.text)});
}

static void compare(Differ *differ, const char *prefix, const char *key, Value from, Value to) {
  if (!are_alike(&differ->from, from, &differ->to, to)) report(differ, prefix, key);
}

/* Components */

static Component *counterpart(const Side *own, const Component *component, const Side *other) {
  uint32_t ordinal = 0;
  each_component (earlier, own->world, own->entity) {
    if (earlier == component) break;
    ordinal += component_id_type(earlier->id) == component_id_type(component->id);
  }
  return component_find_nth(other->world, other->entity, component_id_type(component->id), ordinal);
}

static void report_in_component(Differ *differ, const World *world, const Component *component,
                                const char *key) {
  Buffer name = {0};
  component_print_name(&name, world, component);
  report(differ, key ? buffer_string(&name) : "", key ? key : buffer_string(&name));
  buffer_free(&name);
}

static void compare_fields(Differ *differ, const Component *from, const Component *to,
                           Fields fields) {
  array_each (field, &fields)
    if (!are_alike(&differ->from,
                   field_shown(field, component_get(differ->from.world, from, field)), &differ->to,
                   field_shown(field, component_get(differ->to.world, to, field))))
      report_in_component(differ, differ->to.world, to, field->key);
}

static void report_presence(Differ *differ, const World *world, const Component *component,
                            bool is_added) {
  print(&differ->from, value_boolean(!is_added));
  print(&differ->to, value_boolean(is_added));
  report_in_component(differ, world, component, NULL);
}

static void compare_components(Differ *differ) {
  Side *from = &differ->from, *to = &differ->to;
  each_component (component, to->world, to->entity) {
    const Component *before = counterpart(to, component, from);
    if (before) {
      compare_fields(differ, before, component, component_type(to->world, component)->properties);
      compare_fields(differ, before, component, component_type(to->world, component)->live);
    } else {
      report_presence(differ, to->world, component, true);
    }
  }
  each_component (component, from->world, from->entity)
    if (!counterpart(from, component, to)) report_presence(differ, from->world, component, false);
}

/* Entities */

/* From `child` on, the first that is a child of this entity on the other side too. */
static Entity next_shared(const Side *own, Entity child, const Side *other) {
  for (; child.slot; child = entity_next_sibling(own->world, child)) {
    Entity same = lookup_id(other->world, child.id);
    if (same.slot && entity_equal(entity_parent(other->world, same), other->entity)) break;
  }
  return child;
}

static void print_children(Side *side) {
  JsonWriter writer = rewrite(side);
  size_t count = 0;
  write_array(&writer, NULL);
  each_child (child, side->world, side->entity) {
    if (count++ == CHILDREN_SHOWN) {
      write_string(&writer, NULL, "…");
      break;
    }
    write_number(&writer, NULL, child.id);
  }
  write_array_end(&writer);
}

/* A child that came or went has a difference of its own, so only a new order counts here. */
static void compare_order(Differ *differ) {
  Side *from = &differ->from, *to = &differ->to;
  Entity a = next_shared(from, entity_first_child(from->world, from->entity), to);
  Entity b = next_shared(to, entity_first_child(to->world, to->entity), from);
  while (a.slot && a.id == b.id) {
    a = next_shared(from, entity_next_sibling(from->world, a), to);
    b = next_shared(to, entity_next_sibling(to->world, b), from);
  }
  if (!a.slot) return;
  print_children(from);
  print_children(to);
  report(differ, "", "children");
}

static Value parent_of(const Side *side) {
  Entity parent = entity_parent(side->world, side->entity);
  return entity_is_root(parent) ? NO_VALUE : value_entity(parent);
}

static void compare_entity(Differ *differ) {
  Side *from = &differ->from, *to = &differ->to;
  if (!from->entity.slot || !to->entity.slot) {
    compare(differ, "", "exists", value_boolean(from->entity.slot), value_boolean(to->entity.slot));
    return;
  }
  for (EntityKey key = 0; key < ENTITY_KEY_COUNT; key++)
    compare(differ, "", entity_fields[key].key, entity_get(from->world, from->entity, key),
            entity_get(to->world, to->entity, key));
  compare(differ, "", "parent", parent_of(from), parent_of(to));
  compare_order(differ);
  compare_components(differ);
}

static void compare_entities(Differ *differ) {
  Side *from = &differ->from, *to = &differ->to;
  each_inside (entity, to->world, WORLD_ROOT) {
    if (entity_is_root(entity)) continue;
    to->entity = entity;
    from->entity = lookup_id(from->world, entity.id);
    compare_entity(differ);
  }
  to->entity = NO_ENTITY;
  each_inside (entity, from->world, WORLD_ROOT) {
    from->entity = entity;
    if (!entity_is_root(entity) && !lookup_id(to->world, entity.id).slot) compare_entity(differ);
  }
}

/* The game's own */

static Value stored(const Store *store, World *world, const char *name, Value otherwise) {
  Value value = store_get(store, world->texts, text_of(world->texts, name));
  return value.kind == VALUE_NONE ? otherwise : value;
}

static void compare_stores(Differ *differ, const char *prefix, const Store *from, const Store *to,
                           Value unset) {
  array_each (entry, &to->entries) {
    const char *name = world_chars(differ->to.world, entry->name);
    if (entry->value.kind != VALUE_NONE)
      compare(differ, prefix, name, stored(from, differ->from.world, name, unset), entry->value);
  }
  array_each (entry, &from->entries) {
    const char *name = world_chars(differ->from.world, entry->name);
    if (entry->value.kind != VALUE_NONE &&
        stored(to, differ->to.world, name, NO_VALUE).kind == VALUE_NONE)
      compare(differ, prefix, name, entry->value, unset);
  }
}

static Value read_game(World *world, const char *field) {
  Reading reading;
  return reading_bind(world, NO_ENTITY, field, &reading, NULL) ? reading_get(world, &reading)
                                                               : NO_VALUE;
}

static void compare_reading(Differ *differ, const char *field) {
  compare(differ, "", field, read_game(differ->from.world, field),
          read_game(differ->to.world, field));
}

void diff_games(Game *from, Game *to, DifferenceVisitor *visit, void *state) {
  static const char *const own_fields[] = {"scene", "warpState", "playerControl", "fade"};
  Differ differ = {{.world = from->world}, {.world = to->world}, .visit = visit, .state = state};
  for (size_t i = 0; i < COUNT_OF(own_fields); i++) compare_reading(&differ, own_fields[i]);
  each_type (index, to->engine->systems) {
    Fields live = engine_type(to->engine, index)->live;
    for (size_t i = 0; i < live.count; i++) compare_reading(&differ, live.items[i].key);
  }
  compare_stores(&differ, "flags", &from->flags, &to->flags, value_boolean(false));
  compare_stores(&differ, "variables", &from->variables, &to->variables, value_number(0));
  if (are_alike(&differ.from, value_text(from->world->scene.name), &differ.to,
                value_text(to->world->scene.name)))
    compare_entities(&differ);
  differ_free(&differ);
}

/* One reading */

static bool read_side(const Side *side, const char *field, Value *value) {
  Reading reading;
  bool is_there = reading_bind(side->world, side->entity, field, &reading, NULL) &&
                  reading_check_path(side->world, &reading, NULL);
  *value = is_there ? reading_get(side->world, &reading) : NO_VALUE;
  return is_there;
}

static bool compare_sides(Differ *differ, const char *field) {
  Value from, to;
  bool was_there = read_side(&differ->from, field, &from);
  bool is_there = read_side(&differ->to, field, &to);
  compare(differ, "", field, from, to);
  return was_there || is_there;
}

bool diff_reading(Game *from, Game *to, uint32_t id, const char *field, DifferenceVisitor *visit,
                  void *state) {
  Differ differ = {{.world = from->world}, {.world = to->world}, .visit = visit, .state = state};
  bool is_of_game = !id && compare_sides(&differ, field), is_found = is_of_game;
  bool is_same_scene = are_alike(&differ.from, value_text(from->world->scene.name), &differ.to,
                                 value_text(to->world->scene.name));
  each_inside (entity, to->world, WORLD_ROOT) {
    if (is_of_game || entity_is_root(entity) || (id && entity.id != id)) continue;
    differ.to.entity = entity;
    differ.from.entity = is_same_scene ? lookup_id(from->world, entity.id) : NO_ENTITY;
    is_found |= differ.from.entity.slot ? compare_sides(&differ, field)
                                        : read_side(&differ.to, field, &(Value){0});
  }
  differ_free(&differ);
  return is_found;
}

/* Data */

static bool has_parts(const json_t *a, const json_t *b) {
  if (json_is_array(a) && json_is_array(b))
    return MAX(json_array_size(a), json_array_size(b)) > LONGEST_WHOLE_LIST;
  return json_is_object(a) && json_is_object(b);
}

/* Either may be NULL, where only the other side has the key. */
static void keep_if_different(json_t *parts[2], const char *key, json_t *from, json_t *to) {
  if (json_equal(from, to)) return;
  json_t *sides[] = {json_incref(from), json_incref(to)};
  diff_prune(&sides[0], &sides[1]);
  for (size_t i = 0; i < COUNT_OF(sides); i++)
    if (sides[i]) json_object_set_new(parts[i], key, sides[i]);
}

void diff_prune(json_t **from, json_t **to) {
  if (!has_parts(*from, *to)) return;
  json_t *parts[] = {json_object(), json_object()}, *value;
  const char *key;
  json_object_foreach (*from, key, value)
    keep_if_different(parts, key, value, json_object_get(*to, key));
  json_object_foreach (*to, key, value)
    if (!json_object_get(*from, key)) keep_if_different(parts, key, NULL, value);
  for (size_t i = 0; i < MAX(json_array_size(*from), json_array_size(*to)); i++) {
    char index[NUMBER_SIZE];
    number_format((double)i, index);
    keep_if_different(parts, index, json_array_get(*from, i), json_array_get(*to, i));
  }
  json_decref(*from);
  json_decref(*to);
  *from = parts[0];
  *to = parts[1];
}

/* Recordings */

/* They surely agree before this frame. */
static int32_t first_frame_in_doubt(const Recording *a, const Recording *b) {
  if (a->content != b->content || !json_equal(a->start, b->start)) return 0;
  for (size_t i = 0;; i++) {
    int32_t in_a = i < a->log.entries.count ? a->log.entries.items[i].frame : INT32_MAX;
    int32_t in_b = i < b->log.entries.count ? b->log.entries.items[i].frame : INT32_MAX;
    if (in_a != in_b || in_a == INT32_MAX ||
        strcmp(log_text(&a->log, i), log_text(&b->log, i)) != 0)
      return MIN(in_a, in_b);
  }
}

static bool had_same_events(Run *a, Side *side_a, Run *b, Side *side_b) {
  const Events *first = &a->latest.events, *second = &b->latest.events;
  side_a->world = a->head.game->world;
  side_b->world = b->head.game->world;
  if (first->count != second->count) return false;
  for (size_t i = 0; i < first->count; i++) {
    const RecordedEvent *x = &first->items[i], *y = &second->items[i];
    if (x->type != y->type || x->id != y->id ||
        !are_alike(side_a, value_text(x->name), side_b, value_text(y->name)) ||
        !are_alike(side_a, x->data, side_b, y->data))
      return false;
  }
  return true;
}

Divergence diff_find_divergence(Run *a, Run *b, Progress progress) {
  Divergence divergence = {-1, -1};
  Side side_a = {0}, side_b = {0};
  int32_t last = MIN(a->recording.last_frame, b->recording.last_frame);
  for (int32_t frame = first_frame_in_doubt(&a->recording, &b->recording);
       frame <= last && (divergence.state < 0 || divergence.events < 0) &&
       progress_report(progress, frame, last);
       frame++) {
    run_replay_frame(a, frame);
    run_replay_frame(b, frame);
    if (divergence.state < 0 && game_hash(a->head.game) != game_hash(b->head.game))
      divergence.state = frame;
    if (divergence.events < 0 && !had_same_events(a, &side_a, b, &side_b))
      divergence.events = frame;
  }
  buffer_free(&side_a.text);
  buffer_free(&side_b.text);
  return divergence;
}
