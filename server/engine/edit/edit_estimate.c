#include "engine/edit/edit_estimate.h"

#include "engine/world/lookup.h"

typedef struct {
  World *world;
  Map added_inside; /* by the id of an entity that exists already */
} Estimate;

static bool has_string(const json_t *operation, const char *key, const char *wanted) {
  const char *string = json_string_value(json_object_get(operation, key));
  return string && strcmp(string, wanted) == 0;
}

static bool is_given(const json_t *operation, const char *key) {
  const json_t *value = json_object_get(operation, key);
  return value && !json_is_null(value);
}

/* After one of these, the World as it stands says too little about what is copied. */
static bool reshapes(const json_t *operation) {
  return has_string(operation, "op", "entity_delete") ||
         (has_string(operation, "op", "entity_update") &&
          (is_given(operation, "parent") || is_given(operation, "name")));
}

/* 0 where the original is one that the list itself makes. */
static uint32_t count_copy(Estimate *estimate, const json_t *operation) {
  World *world = estimate->world;
  Entity original = lookup_entity_json(world, json_object_get(operation, "copyOf"), NULL);
  if (!original.slot) return 0;
  uint32_t count = map_get(&estimate->added_inside, original.id);
  each_inside (inner, world, original) count++;
  Entity parent = is_given(operation, "parent")
                      ? lookup_entity_json(world, json_object_get(operation, "parent"), NULL)
                      : entity_parent(world, original);
  for (; parent.slot && !entity_is_root(parent); parent = entity_parent(world, parent))
    map_set(&estimate->added_inside, parent.id,
            map_get(&estimate->added_inside, parent.id) + count);
  return count;
}

bool edit_estimate(World *world, const json_t *operations, size_t *entities, Error *error) {
  Estimate estimate = {world};
  bool fits = true;
  *entities = 0;
  for (size_t i = 0; fits && i < json_array_size(operations); i++) {
    const json_t *operation = json_array_get(operations, i);
    if (reshapes(operation)) break;
    if (is_given(operation, "copyOf")) *entities += count_copy(&estimate, operation);
    fits = world->state.entities + *entities <= MAX_ENTITIES ||
           error_set(error, ERROR_LIMIT,
                     "A scene holds at most 2,000,000 entities, and this copy would make it %zu.",
                     world->state.entities + *entities);
    if (!fits) error->op = (int)i;
  }
  map_free(&estimate.added_inside);
  return fits;
}
