#include "engine/world/lookup.h"

#include "base/spelling.h"

/* A name taken apart. A name that holds "/" or "#" is first tried as it stands. */
typedef struct {
  const char *name;
  Text whole; /* 0 where no text is spelled so */
  Text last;  /* of a path, its last name */
  uint32_t id;
  bool takes_inactive;
  Entity except;
} Query;

Entity lookup_id(const World *world, uint32_t id) {
  return id ? entity_in_slot(world, map_get(&world->slot_by_id, id)) : NO_ENTITY;
}

static uint32_t digits_value(const char *chars, size_t length) {
  uint64_t value = 0;
  for (size_t i = 0; i < length; i++) {
    if (chars[i] < '0' || chars[i] > '9' || value > MAX_ID) return 0;
    value = value * 10 + (uint64_t)(chars[i] - '0');
  }
  return value <= MAX_ID ? (uint32_t)value : 0;
}

static uint32_t id_in(const char *chars, size_t length) {
  return length && *chars == '#' ? digits_value(chars + 1, length - 1) : 0;
}

static Query query_of(const World *world, const char *name, Text whole) {
  Query query = {.name = name, .whole = whole};
  const char *slash = strrchr(name, '/'), *last = slash ? slash + 1 : name;
  query.id = id_in(last, strlen(last));
  if (slash && !query.id) query.last = text_find(world->texts, last, strlen(last));
  return query;
}

/* Matches from the end, a name at a time, so that a name may itself hold a "/". */
static bool path_fits(const World *world, Entity entity, const char *path) {
  for (size_t length = strlen(path); entity.slot && !entity_is_root(entity);) {
    const char *slash = bytes_find_last(path, '/', length), *last = slash ? slash + 1 : path;
    size_t own = (size_t)(path + length - last);
    if (id_in(last, own) != entity.id) {
      own = text_length(world->texts, entity_node(world, entity)->name);
      if (!own || own > length || memcmp(path + length - own, entity_name(world, entity), own) != 0)
        return false;
    }
    length -= own;
    if (!length) return true;
    if (path[--length] != '/') return false;
    entity = entity_parent(world, entity);
    if (!length) return entity_is_root(entity);
  }
  return false;
}

bool lookup_fits(const World *world, Entity entity, const char *name) {
  return entity_exists(world, entity) && path_fits(world, entity, name);
}

static bool query_fits(const World *world, const Query *query, Entity entity) {
  Text name = entity_node(world, entity)->name;
  if (name && name == query->whole) return true;
  return ((name && name == query->last) || entity.id == query->id) &&
         path_fits(world, entity, query->name);
}

/* Gives, one at a time, every entity that might fit. */
typedef struct {
  uint32_t slot;
  Text next_name;
  Entity by_id;
} Candidates;

static Candidates candidates_of(const World *world, const Query *query) {
  Candidates candidates = {.next_name = query->last, .by_id = lookup_id(world, query->id)};
  if (candidates.by_id.slot && query->whole &&
      entity_node(world, candidates.by_id)->name == query->whole)
    candidates.by_id = NO_ENTITY;
  if (query->whole) candidates.slot = map_get(&world->slot_by_name, query->whole);
  return candidates;
}

static Entity next_candidate(const World *world, Candidates *candidates) {
  if (!candidates->slot && candidates->next_name) {
    candidates->slot = map_get(&world->slot_by_name, candidates->next_name);
    candidates->next_name = 0;
  }
  Entity entity = entity_in_slot(world, candidates->slot);
  if (entity.slot) {
    candidates->slot = entity_node(world, entity)->next_same_name;
    return entity;
  }
  entity = candidates->by_id;
  candidates->by_id = NO_ENTITY;
  return entity;
}

static bool is_match(const World *world, const Query *query, Entity entity) {
  return (!world->game || query->takes_inactive || entity_node(world, entity)->active_in_tree) &&
         !entity_is_root(entity) && query_fits(world, query, entity) &&
         !(query->except.slot && entity_is_inside(world, entity, query->except));
}

/* The lowest entity that both are inside. */
static Entity common_scope(const World *world, Entity from, Entity other) {
  int deeper = entity_depth(world, from) - entity_depth(world, other);
  for (; deeper > 0; deeper--) from = entity_parent(world, from);
  for (; deeper < 0; deeper++) other = entity_parent(world, other);
  for (; from.slot != other.slot; other = entity_parent(world, other))
    from = entity_parent(world, from);
  return from;
}

typedef struct {
  Entity scope; /* the lowest of `from` and its ancestors that holds a match */
  Entity first; /* of the matches in it */
} NearestMatch;

/* Two searches take turns: one goes through all with the name, the other outwards through the tree.
 * Either gives the answer, so the cost is that of the shorter. */
static NearestMatch find_nearest(const World *world, Entity from, const Query *query) {
  Candidates candidates = candidates_of(world, query);
  NearestMatch best = {0};
  Entity scope = from, searched = NO_ENTITY, walker = from;
  for (Entity candidate; (candidate = next_candidate(world, &candidates)).slot;) {
    if (is_match(world, query, candidate)) {
      Entity its_scope = common_scope(world, from, candidate);
      int nearer = best.first.slot ? entity_compare_order(world, its_scope, best.scope) : 1;
      if (nearer > 0 || (nearer == 0 && entity_compare_order(world, candidate, best.first) < 0))
        best = (NearestMatch){its_scope, candidate};
    }

    if (!walker.slot) {
      searched = scope;
      walker = scope = entity_parent(world, scope);
      if (!scope.slot) return (NearestMatch){0};
    }
    if (is_match(world, query, walker)) return (NearestMatch){scope, walker};
    walker = entity_equal(walker, searched) ? entity_skip_inside(world, walker, scope)
                                            : entity_next_inside(world, walker, scope);
  }
  return best;
}

Entity lookup_nearest(const World *world, Entity from, Text name) {
  if (!name) return NO_ENTITY;
  Query query = query_of(world, world_chars(world, name), name);
  return find_nearest(world, from, &query).first;
}

static int compare_order(const void *a, const void *b, void *world) {
  return entity_compare_order(world, *(const Entity *)a, *(const Entity *)b);
}

/* As in `find_nearest`, the walk of the scope races the list of those with the name. */
static void find_all_inside(const World *world, Entity scope, const Query *query, Entities *found) {
  size_t start = found->count;
  Candidates candidates = candidates_of(world, query);
  Entity walker = scope;
  for (; walker.slot && next_candidate(world, &candidates).slot;
       walker = entity_next_inside(world, walker, scope))
    if (is_match(world, query, walker)) array_push(found, walker);
  if (!walker.slot) return;

  found->count = start;
  candidates = candidates_of(world, query);
  for (Entity candidate; (candidate = next_candidate(world, &candidates)).slot;)
    if (is_match(world, query, candidate) && entity_is_inside(world, candidate, scope))
      array_push(found, candidate);
  if (found->count > start + 1)
    sort_with_context(found->items + start, found->count - start, sizeof(Entity), compare_order,
                      (void *)world);
}

void lookup_all_nearest(const World *world, Entity from, Text name, Entities *found) {
  if (!name) return;
  Query query = query_of(world, world_chars(world, name), name);
  Entity scope = find_nearest(world, from, &query).scope;
  if (scope.slot) find_all_inside(world, scope, &query, found);
}

void lookup_all_meant(const World *world, Entity from, const char *name, Entity except,
                      Entities *found) {
  Query query = query_of(world, name, text_find(world->texts, name, strlen(name)));
  query.takes_inactive = true;
  query.except = except;
  Entity scope = find_nearest(world, from, &query).scope;
  if (scope.slot) find_all_inside(world, scope, &query, found);
}

void entity_print_path(Buffer *out, const World *world, Entity entity) {
  if (entity_is_root(entity)) {
    buffer_add_char(out, '/');
    return;
  }
  Entity parent = entity_parent(world, entity);
  if (!entity_is_root(parent)) entity_print_path(out, world, parent);
  buffer_add_char(out, '/');
  if (entity_node(world, entity)->name)
    buffer_add_string(out, entity_name(world, entity));
  else
    buffer_format(out, "#%u", entity.id);
}

static void explain_missing(const World *world, const char *name, Error *error) {
  enum { MOST_NAMES_COMPARED = 5000 }; /* so that a slip in a huge scene is answered quickly */
  error_fill(error, ERROR_NOT_FOUND, "There is no entity \"%.100s\" in %s.", name,
             world->scene.name ? world_chars(world, world->scene.name) : "the scene");
  if (!error || id_in(name, strlen(name))) return;
  const char *slash = strrchr(name, '/');
  Nearest nearest = {.wanted = slash && slash[1] ? slash + 1 : name};
  /* By slot, since the order of the map depends on what else the process has interned. */
  for (uint32_t i = 1, compared = 0; i < world->nodes.count && compared < MOST_NAMES_COMPARED;
       i++) {
    Text known = world->nodes.items[i].name;
    if (!known || map_get(&world->slot_by_name, known) != i) continue;
    nearest_offer(&nearest, world_chars(world, known));
    compared++;
  }
  nearest_explain(&nearest, error);
}

static void explain_ambiguous(const World *world, const char *name, Entities *matches,
                              Error *error) {
  sort_with_context(matches->items, matches->count, sizeof(Entity), compare_order, (void *)world);
  error_fill(error, ERROR_AMBIGUOUS,
             "\"%.100s\" fits %zu entities; use an id or a longer path:", name, matches->count);
  size_t shown = MIN(matches->count, ERROR_MAX_CHOICES);
  for (size_t i = 0; i < shown; i++) {
    Buffer text = {0};
    buffer_format(&text, "#%u", matches->items[i].id);
    error_add_choice(error, buffer_string(&text));
    buffer_add_char(&text, ' ');
    entity_print_path(&text, world, matches->items[i]);
    error_append(error, " %.120s%s", buffer_string(&text), i + 1 < shown ? "," : "");
    buffer_free(&text);
  }
  if (shown < matches->count) error_append(error, " and %zu more", matches->count - shown);
  error_append(error, ".");
}

Entity lookup_entity(const World *world, const char *name, Error *error) {
  size_t length = strlen(name);
  Entity found = lookup_id(world, id_in(name, length));
  if (found.slot) return found;

  Query query = query_of(world, name, text_find(world->texts, name, length));
  Candidates candidates = candidates_of(world, &query);
  Entities matches = {0};
  for (Entity candidate; (candidate = next_candidate(world, &candidates)).slot;) {
    if (!query_fits(world, &query, candidate)) continue;
    if (found.slot && !error) return NO_ENTITY;
    if (found.slot)
      array_push(&matches, candidate);
    else
      found = candidate;
  }
  if (matches.count) {
    array_push(&matches, found);
    explain_ambiguous(world, name, &matches, error);
    array_free(&matches);
    return NO_ENTITY;
  }
  if (!found.slot) found = lookup_id(world, digits_value(name, length));
  if (!found.slot) explain_missing(world, name, error);
  return found;
}

static const json_t *id_member(const json_t *name) {
  return json_is_object(name) ? json_object_get(name, "id") : name;
}

bool lookup_check_id(const json_t *name, Error *error) {
  double number = json_number_value(id_member(name));
  return (json_is_number(id_member(name)) && number == floor(number)) ||
         error_set(error, ERROR_INVALID_ARGUMENT,
                   "An entity is given by its name, its path (\"/Table/Deck\") or its id (17).");
}

Entity lookup_entity_json(const World *world, const json_t *name, Error *error) {
  if (json_is_string(name)) return lookup_entity(world, json_string_value(name), error);
  if (!lookup_check_id(name, error)) return NO_ENTITY;
  double number = json_number_value(id_member(name));
  Entity found = number > 0 && number <= MAX_ID ? lookup_id(world, (uint32_t)number) : NO_ENTITY;
  if (!found.slot)
    error_fill(error, ERROR_NOT_FOUND, "There is no entity with the id %.0f.", number);
  return found;
}

void component_print_name(Buffer *out, const World *world, const Component *component) {
  size_t count = 0, ordinal = 0;
  each_component (other, world, component->entity) {
    count += component_id_type(other->id) == component_id_type(component->id);
    if (other == component) ordinal = count;
  }
  buffer_add_string(out, component_type(world, component)->name);
  if (count > 1) buffer_format(out, "#%zu", ordinal);
}

/* Of one type, or with NULL of all. */
static void offer_components(const World *world, Entity entity, const ComponentType *type,
                             Error *error) {
  size_t offered = 0;
  each_component (component, world, entity) {
    if (type ? component_type(world, component) != type
             : !type_is_public(component_type(world, component)))
      continue;
    if (offered == ERROR_MAX_CHOICES) break;
    Buffer name = {0};
    component_print_name(&name, world, component);
    error_add_choice(error, buffer_string(&name));
    error_append(error, "%s %s", offered++ ? "," : "", name.bytes);
    buffer_free(&name);
  }
  error_append(error, offered ? "." : " none.");
}

Component *lookup_component(const World *world, Entity entity, const char *name, Error *error) {
  char type_name[128];
  size_t length = MIN(strcspn(name, "#"), sizeof type_name - 1);
  memcpy(type_name, name, length);
  type_name[length] = '\0';
  const ComponentType *type = registry_find(world->engine->registry, type_name, error);
  if (!type) return NULL;

  bool is_numbered = name[length];
  uint32_t wanted = is_numbered ? id_in(name + length, strlen(name + length)) : 1, count = 0;
  Component *found = NULL;
  each_component (component, world, entity)
    if (component_type(world, component) == type && ++count == wanted) found = component;
  if (found && (is_numbered || count == 1)) return found;

  if (found)
    error_fill(error, ERROR_AMBIGUOUS,
               "\"%.100s\" has %u of %s; say which:", entity_name(world, entity), count,
               type->name);
  else
    error_fill(error, ERROR_NOT_FOUND,
               "\"%.100s\" has no %.100s. Its components:", entity_name(world, entity), name);
  if (error) offer_components(world, entity, found ? type : NULL, error);
  return NULL;
}
