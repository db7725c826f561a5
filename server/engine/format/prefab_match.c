#include "engine/format/prefab_match.h"

#include <assert.h>

#include "base/spelling.h"

/* What one entry of a file asks for, and what it got. */
typedef struct {
  bool by_name;
  Text name;
  uint32_t origin;
  uint32_t pair; /* its index in `inherited`, from 1 */
} Claim;

static Claim parse_origin(Texts *texts, const json_t *json) {
  const char *text = json_string_value(json);
  if (!text) return (Claim){.origin = (uint32_t)json_integer_value(json)};
  const char *mark = strrchr(text, '#');
  if (!mark || !mark[1] || mark[1 + strspn(mark + 1, "0123456789")])
    return (Claim){.by_name = true, .name = text_of(texts, text)};
  return (Claim){.by_name = mark > text,
                 .name = text_intern(texts, text, (size_t)(mark - text)),
                 .origin = (uint32_t)strtoul(mark + 1, NULL, 10)};
}

/* Finds a key as the reader does: however it is spelled, and taking null for absent. */
static const json_t *member(const json_t *object, const char *name) {
  const char *key;
  json_t *value;
  json_object_foreach ((json_t *)object, key, value)
    if (!json_is_null(value) && spelling_same(name, key)) return value;
  return NULL;
}

static Claim claim_of_child(Texts *texts, const json_t *child) {
  const json_t *origin = member(child, "origin");
  const char *name = json_string_value(member(child, "name"));
  if (json_string_length(member(child, "prefab"))) return (Claim){0};
  if (origin) return parse_origin(texts, origin);
  return (Claim){.by_name = name && *name, .name = text_of(texts, name)};
}

/* The inherited children that nothing has claimed yet. Indexes count from 1. */
typedef struct {
  const PrefabMatch *match;
  Map by_origin, first_by_name;
  uint32_t *next_same_name;
  bool *is_claimed;
} Unclaimed;

static Text name_at(const PrefabMatch *match, uint32_t index) {
  assert(index >= 1 && index <= match->inherited.count);
  return entity_node(match->world, match->inherited.items[index - 1])->name;
}

static void take(Unclaimed *unclaimed, Claim *claim, uint32_t index) {
  if (!index || claim->pair || unclaimed->is_claimed[index]) return;
  unclaimed->is_claimed[index] = true;
  claim->pair = index;
}

static uint32_t with_origin(const Unclaimed *unclaimed, const Claim *claim) {
  return claim->origin ? map_get(&unclaimed->by_origin, claim->origin) : 0;
}

static void take_by_name(Unclaimed *unclaimed, Claim *claim) {
  if (!claim->by_name || claim->pair) return;
  uint32_t index = map_get(&unclaimed->first_by_name, claim->name);
  while (index && unclaimed->is_claimed[index]) index = unclaimed->next_same_name[index];
  map_set(&unclaimed->first_by_name, claim->name, index);
  take(unclaimed, claim, index);
}

/* The surest claims go first: name and id, then the name, then the id. */
static void settle_claims(const PrefabMatch *match, Claim *claims, size_t count) {
  size_t size = match->inherited.count + 1;
  Unclaimed unclaimed = {match, .next_same_name = memory_zeroed(size, sizeof(uint32_t)),
                         .is_claimed = memory_zeroed(size, sizeof(bool))};
  for (uint32_t index = (uint32_t)match->inherited.count; index; index--) {
    const Node *node = entity_node(match->world, match->inherited.items[index - 1]);
    if (node->origin) map_set(&unclaimed.by_origin, node->origin, index);
    if (!node->name) continue;
    unclaimed.next_same_name[index] = map_get(&unclaimed.first_by_name, node->name);
    map_set(&unclaimed.first_by_name, node->name, index);
  }
  for (size_t i = 0; i < count; i++) {
    uint32_t index = with_origin(&unclaimed, &claims[i]);
    if (index && name_at(match, index) == claims[i].name) take(&unclaimed, &claims[i], index);
  }
  for (size_t i = 0; i < count; i++)
    if (claims[i].origin) take_by_name(&unclaimed, &claims[i]);
  for (size_t i = 0; i < count; i++)
    take(&unclaimed, &claims[i], with_origin(&unclaimed, &claims[i]));
  for (size_t i = 0; i < count; i++) take_by_name(&unclaimed, &claims[i]);
  map_free(&unclaimed.by_origin);
  map_free(&unclaimed.first_by_name);
  free(unclaimed.next_same_name);
  free(unclaimed.is_claimed);
}

void prefab_match_children(PrefabMatch *match, World *world, Entity parent, const json_t *children,
                           const json_t *removed) {
  size_t removals = json_array_size(removed), count = removals + json_array_size(children);
  *match = (PrefabMatch){world, parent, .listed = memory_zeroed(count + 1, sizeof(Entity)),
                         .listed_count = json_array_size(children)};
  each_child (child, world, parent) array_push(&match->inherited, child);
  if (!match->inherited.count) return;
  Claim *claims = memory_zeroed(count + 1, sizeof *claims);
  for (size_t i = 0; i < count; i++)
    claims[i] = i < removals ? parse_origin(world->texts, json_array_get(removed, i))
                             : claim_of_child(world->texts, json_array_get(children, i - removals));
  settle_claims(match, claims, count);
  for (size_t i = 0; i < count; i++) {
    if (!claims[i].pair) continue;
    Entity child = match->inherited.items[claims[i].pair - 1];
    if (i < removals)
      entity_delete(world, child);
    else
      match->listed[i - removals] = child;
  }
  free(claims);
  match->inherited.count = 0;
  each_child (child, world, parent) array_push(&match->inherited, child);
}

static void put_last(const PrefabMatch *match, Entity child) {
  entity_reparent(match->world, child, match->parent, NO_ENTITY, NULL);
}

/* Puts last the run of children from `index` on that the file does not list. Returns its end. */
static size_t put_unlisted(const PrefabMatch *match, const Map *listed, size_t index) {
  for (; index < match->inherited.count; index++) {
    if (map_get(listed, match->inherited.items[index].slot)) break;
    put_last(match, match->inherited.items[index]);
  }
  return index;
}

void prefab_match_reorder(PrefabMatch *match, bool is_reordered) {
  if (!match->inherited.count) return;
  Map listed = {0}, index_by_slot = {0};
  for (size_t i = 0; i < match->listed_count; i++)
    if (match->listed[i].slot) map_set(&listed, match->listed[i].slot, 1);
  for (size_t i = 0; i < match->inherited.count; i++)
    map_set(&index_by_slot, match->inherited.items[i].slot, (uint32_t)i + 1);
  size_t next = put_unlisted(match, &listed, 0);
  for (size_t i = 0; i < match->listed_count; i++) {
    if (!match->listed[i].slot) continue;
    size_t index = map_get(&index_by_slot, match->listed[i].slot);
    if (index && !is_reordered) index = next + 1;
    put_last(match, index ? match->inherited.items[index - 1] : match->listed[i]);
    if (index) next = put_unlisted(match, &listed, index);
  }
  map_free(&listed);
  map_free(&index_by_slot);
}

void prefab_match_free(PrefabMatch *match) {
  array_free(&match->inherited);
  free(match->listed);
}

void origin_print(Buffer *out, Original original) {
  buffer_format(out, "%s#%u", entity_name(original.world, original.entity), original.entity.id);
}

Text origin_name(Texts *texts, const json_t *origin) { return parse_origin(texts, origin).name; }

Original origin_find(Original of_parent, const json_t *origin) {
  const World *world = of_parent.world;
  Claim claim = parse_origin(world->texts, origin);
  Entity found = claim.origin ? lookup_id(world, claim.origin) : NO_ENTITY;
  if (found.slot && entity_node(world, found)->parent != of_parent.entity.slot) found = NO_ENTITY;
  if (claim.by_name && (!found.slot || entity_node(world, found)->name != claim.name))
    each_child (child, world, of_parent.entity)
      if (entity_node(world, child)->name == claim.name)
        return (Original){.world = world, .entity = child};
  return (Original){.world = found.slot ? world : NULL, .entity = found};
}

bool origin_has_no_overrides(const json_t *child) {
  const json_t *children = member(child, "children");
  size_t bookkeeping = 1 + (member(child, "id") != NULL) + (children != NULL);
  if (!member(child, "origin") || json_object_size(child) != bookkeeping) return false;
  for (size_t i = 0; i < json_array_size(children); i++)
    if (!origin_has_no_overrides(json_array_get(children, i))) return false;
  return true;
}
