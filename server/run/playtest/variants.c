#include "run/playtest/variants.h"

#include "engine/format/lua_source.h"
#include "engine/query/reading.h"
#include "engine/reflect/data_path.h"
#include "engine/reflect/json_keys.h"
#include "engine/reflect/json_text.h"
#include "engine/world/prefab.h"

static const json_t *values_of(const json_t *vary, size_t entry) {
  return json_object_get(json_array_get(vary, entry), "values");
}

size_t variants_count(const json_t *vary) {
  size_t count = 1;
  for (size_t i = 0; i < json_array_size(vary) && count <= MAX_VARIANTS; i++)
    count *= MAX(json_array_size(values_of(vary, i)), 1);
  return count;
}

json_t *variant_value(const json_t *vary, size_t variant, size_t entry) {
  for (size_t later = entry + 1; later < json_array_size(vary); later++)
    variant /= MAX(json_array_size(values_of(vary, later)), 1);
  const json_t *values = values_of(vary, entry);
  return json_array_get(values, variant % MAX(json_array_size(values), 1));
}

static const char *string_at(const json_t *entry, const char *key) {
  return json_string_value(json_object_get(entry, key));
}

static bool check_entry(const json_t *entry, Error *error) {
  static const char *const of_cell[] = {"table", "row", "column", "values", NULL};
  static const char *const of_field[] = {"entity", "field", "scene", "prefab", "values", NULL};
  bool is_cell = json_object_get(entry, "table");
  if (!keys_check(entry, "It", is_cell ? of_cell : of_field, error)) return false;
  if (json_object_get(entry, "prefab") &&
      (json_object_get(entry, "scene") || !string_at(entry, "prefab")))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "`prefab` is a name, and stands in place of `scene`.");
  bool has_entity = json_object_get(entry, "entity") || string_at(entry, "prefab");
  bool is_whole =
      is_cell ? string_at(entry, "table") && string_at(entry, "row") && string_at(entry, "column")
              : has_entity && string_at(entry, "field");
  return (is_whole && json_array_size(json_object_get(entry, "values"))) ||
         error_set(
             error, ERROR_INVALID_ARGUMENT,
             "Expected {\"entity\": \"Boss\", \"field\": \"Health.max\", \"values\": [8, 12]}, "
             "the same with \"prefab\" for \"entity\", or {\"table\": \"Cards\", \"row\": "
             "\"Golem\", \"column\": \"Damage\", "
             "\"values\": [2, 4]}.");
}

static bool have_one_target(const json_t *a, const json_t *b) {
  json_t *copy = json_copy((json_t *)a);
  json_object_set(copy, "values", json_object_get(b, "values"));
  bool is_same = json_equal(copy, b);
  json_decref(copy);
  return is_same;
}

bool variants_check(const json_t *vary, Error *error) {
  for (size_t i = 0; i < json_array_size(vary); i++) {
    if (!check_entry(json_array_get(vary, i), error)) return error_within(error, "vary[%zu]: ", i);
    for (size_t j = 0; j < i; j++)
      if (have_one_target(json_array_get(vary, i), json_array_get(vary, j)))
        return error_set(error, ERROR_INVALID_ARGUMENT,
                         "vary[%zu] sets what vary[%zu] does. List all its values in one.", i, j);
  }
  return variants_count(vary) <= MAX_VARIANTS ||
         error_set(error, ERROR_LIMIT,
                   "`vary` makes more than %d combinations of values. Vary fewer things at once.",
                   MAX_VARIANTS);
}

static Asset *asset_like(const Asset *original) {
  Asset *asset = asset_create(original->kind, original->name);
  asset->path = original->path ? memory_copy_string(original->path) : NULL;
  return asset;
}

static Table *table_with_cell(const Table *from, const char *name, int at_row, int at_column,
                              const char *cell) {
  Table *table = table_create(name, table_separator(from));
  for (int column = 0; column < table_column_count(from); column++)
    table_add_column(table, table_column_name(from, column));
  for (int row = 0; row < table_row_count(from); row++) {
    table_add_row(table, table_row_line(from, row));
    for (int column = 0; column < table_column_count(from); column++)
      table_add_cell(table, column,
                     row == at_row && column == at_column ? cell : table_cell(from, row, column));
  }
  return table;
}

static bool set_cell(Content *content, const json_t *entry, const json_t *value, Error *error) {
  const Asset *from = content_find(content, ASSET_TABLE, string_at(entry, "table"), error);
  int row = from ? table_row(from->table, string_at(entry, "row"), error) : -1;
  int column = row >= 0 ? table_column(from->table, string_at(entry, "column"), error) : -1;
  if (column < 0) return false;
  Buffer cell = {0};
  if (json_is_string(value))
    buffer_add_string(&cell, json_string_value(value));
  else if (!json_is_null(value))
    write_json(&(JsonWriter){.out = &cell}, NULL, value);
  Asset *asset = asset_like(from);
  asset->table = table_with_cell(from->table, from->name, row, column, buffer_string(&cell));
  bool ok = table_finish(asset->table, error);
  if (ok) content_add(content, asset);
  asset_release(asset);
  buffer_free(&cell);
  return ok;
}

/* A key that the data lacks may have its default in a script's file. */
static bool set_at_path(const Content *content, json_t *data, const char *path, json_t *value,
                        Error *error) {
  bool is_key = !strpbrk(path, ".[");
  if (is_key && lua_source_any_has_key(content, path))
    return json_object_set(data, path, value) == 0;
  if (!data_path_in_json(data, path, error)) return false;
  const char *last = path + strlen(path);
  while (last > path && !strchr(".[", last[-1])) last--;
  char *above = memory_copy_string(path);
  above[last - path - (last > path)] = '\0';
  json_t *holder = *above ? data_path_in_json(data, above, NULL) : data;
  free(above);
  size_t index = strtoul(last, NULL, 10) - (last > path && last[-1] == '[');
  return (json_is_array(holder) ? json_array_set(holder, index, value)
                                : json_object_set(holder, last, value)) == 0;
}

static bool set_in_data(const Content *content, World *world, Reading reading, json_t *value,
                        Error *error) {
  const char *path = world_chars(world, reading.inside);
  reading.inside = 0;
  json_t *data = json_from_text(world->texts, reading_get(world, &reading).text);
  bool ok = set_at_path(content, data, path, value, error) &&
            reading_set(world, &reading, value_from_json(world->texts, data), error);
  json_decref(data);
  return ok;
}

static bool set_on_entity(const Content *content, World *world, Entity entity, const char *field,
                          json_t *value, Error *error) {
  Reading reading;
  if (!reading_bind(world, entity, field, &reading, error)) return false;
  if (reading.inside && reading.field && reading.field->kind == KIND_DATA)
    return set_in_data(content, world, reading, value, error);
  return reading_set(world, &reading, value_from_json(world->texts, value), error);
}

/* A World of its own with what a scene or a prefab holds. */
static World *open_copy(const Engine *engine, const Asset *from) {
  World *world = world_create(engine);
  Buffer saved = {0};
  if (from->prefab) world_transfer(&(Transfer){.saving = &saved}, from->prefab);
  world_transfer(&(Transfer){.restoring = from->prefab ? saved.bytes : from->bytes.bytes}, world);
  buffer_free(&saved);
  return world;
}

/* Puts that World in the place of the asset that it came from, and takes it over. */
static void replace_with(Content *content, const Asset *from, World *world) {
  Asset *asset = asset_like(from);
  if (from->prefab) {
    asset->prefab = world;
  } else {
    world_transfer(&(Transfer){.saving = &asset->bytes}, world);
    world_destroy(world);
  }
  content_add(content, asset);
  asset_release(asset);
}

static bool set_in_scene(const Engine *engine, Content *content, const char *scene,
                         const json_t *entry, json_t *value, Error *error) {
  if (string_at(entry, "scene")) scene = string_at(entry, "scene");
  const Asset *from = content_find(content, ASSET_SCENE, scene, error);
  if (!from) return false;
  World *world = open_copy(engine, from);
  Entity entity = lookup_entity_json(world, json_object_get(entry, "entity"), error);
  bool ok =
      entity.slot && set_on_entity(content, world, entity, string_at(entry, "field"), value, error);
  if (ok)
    replace_with(content, from, world);
  else
    world_destroy(world);
  if (!entity.slot)
    error_append(error, " For what a game spawns, give \"prefab\" in place of \"entity\".");
  return ok;
}

static Content *content_copy(const Content *content) {
  Content *copy = content_create();
  copy->fps = content->fps;
  array_assign(&copy->inputs, &content->inputs);
  array_each (asset, &content->assets) array_push(&copy->assets, asset_retain(*asset));
  return copy;
}

/* The field as JSON, by which two Worlds can be compared. Empty where the entity lacks it. */
static void print_field(Buffer *out, World *world, Entity entity, const char *field) {
  Reading reading;
  out->length = 0;
  if (reading_bind(world, entity, field, &reading, &(Error){0}))
    value_write(&(JsonWriter){.out = out}, NULL, world, reading_get(world, &reading));
}

/* Whether an entity is a copy of `source`, or a copy of such a copy. */
static bool comes_from(const Content *content, const World *world, Entity entity, Original source) {
  for (Original at = original_of(content, world, entity); at.world;
       at = original_of(content, at.world, at.entity))
    if (at.world == source.world && entity_equal(at.entity, source.entity)) return true;
  return false;
}

typedef struct {
  const Content *before;
  Original source;
  const char *field;
  Buffer was; /* the source's value */
  json_t *value;
} PrefabChange;

/* Copies hold every value themselves. Those that have the prefab's get the new one. */
static void change_copies(const Engine *engine, Content *content, const Asset *from,
                          const PrefabChange *change) {
  World *world = open_copy(engine, from);
  Buffer has = {0};
  bool is_changed = false;
  each_inside (entity, world, WORLD_ROOT) {
    if (!comes_from(change->before, world, entity, change->source)) continue;
    print_field(&has, world, entity, change->field);
    if (buffer_equal(&has, &change->was))
      is_changed |=
          set_on_entity(content, world, entity, change->field, change->value, &(Error){0});
  }
  buffer_free(&has);
  if (is_changed)
    replace_with(content, from, world);
  else
    world_destroy(world);
}

static bool set_in_prefab(const Engine *engine, Content *content, const json_t *entry,
                          json_t *value, Error *error) {
  const Asset *from = content_find(content, ASSET_PREFAB, string_at(entry, "prefab"), error);
  if (!from) return false;
  World *world = open_copy(engine, from);
  const json_t *inner = json_object_get(entry, "entity");
  Entity entity =
      inner ? lookup_entity_json(world, inner, error) : entity_first_child(world, WORLD_ROOT);
  Content *before = content_copy(content);
  PrefabChange change = {before, {from->prefab, entity}, string_at(entry, "field"), .value = value};
  if (entity.slot) print_field(&change.was, world, entity, change.field);
  bool ok = entity.slot && set_on_entity(content, world, entity, change.field, value, error);
  if (ok) {
    replace_with(content, from, world);
    array_each (asset, &before->assets)
      if (*asset != from && !(*asset)->problem &&
          ((*asset)->prefab || (*asset)->kind == ASSET_SCENE))
        change_copies(engine, content, *asset, &change);
  } else {
    world_destroy(world);
  }
  buffer_free(&change.was);
  content_release(before);
  return ok;
}

static bool set_entry(const Engine *engine, Content *content, const char *scene,
                      const json_t *entry, json_t *value, Error *error) {
  if (json_object_get(entry, "table")) return set_cell(content, entry, value, error);
  if (json_object_get(entry, "prefab")) return set_in_prefab(engine, content, entry, value, error);
  return set_in_scene(engine, content, scene, entry, value, error);
}

Content *variant_create(const Engine *engine, Content *content, const char *scene,
                        const json_t *vary, size_t variant, Error *error) {
  Content *copy = content_copy(content);
  for (size_t i = 0; i < json_array_size(vary); i++) {
    json_t *entry = json_array_get(vary, i), *value = variant_value(vary, variant, i);
    if (set_entry(engine, copy, scene, entry, value, error)) continue;
    error_prepend(error, "vary[%zu]: ", i);
    content_release(copy);
    return NULL;
  }
  return copy;
}
