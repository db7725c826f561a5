#include "base/spelling.h"
#include "engine/query/reading.h"
#include "tools/handlers.h"
#include "tools/page.h"
#include "tools/report.h"

enum { MOST_FIELDS = 32, FIELD_NAME_SIZE = 100 };

/* A field as it is asked of each entity in turn. One that lacks it is passed over. */
typedef struct {
  const json_t *json;
  TypeSet types; /* that have it; 0 where every entity does */
} QueryField;

typedef struct {
  Call *call;
  World *world;
  const char *name;
  const ComponentType *type;
  Text team;
  QueryField where[MOST_FIELDS], fields[MOST_FIELDS];
  size_t where_count, field_count;
} Query;

static bool is_of_every_entity(const char *head) {
  static const char *const others[] = {"worldPosition", "parent", "childCount", "exists"};
  for (size_t i = 0; i < COUNT_OF(others); i++)
    if (spelling_same(others[i], head)) return true;
  return fields_find((Fields){entity_fields, ENTITY_KEY_COUNT}, head);
}

static void offer_fields(Nearest *nearest, const ComponentType *type) {
  array_each (field, &type->properties) nearest_offer(nearest, field->key);
  array_each (field, &type->live) nearest_offer(nearest, field->key);
  array_each (field, &type->outputs) nearest_offer(nearest, field->key);
}

static void copy_word(char word[FIELD_NAME_SIZE], const char *from) {
  snprintf(word, FIELD_NAME_SIZE, "%.*s", (int)MIN(strcspn(from, ".:#"), FIELD_NAME_SIZE - 1),
           from);
}

/* A field that no component has is a mistake, even where no entity would have been asked. */
static bool find_types(const Registry *registry, const char *field, TypeSet *types, Error *error) {
  char head[FIELD_NAME_SIZE], key[FIELD_NAME_SIZE];
  copy_word(head, field);
  const ComponentType *named = strchr(field, '.') ? registry_find(registry, head, NULL) : NULL;
  if (!named && is_of_every_entity(head)) return true;
  copy_word(key, named ? strchr(field, '.') + 1 : field);
  Nearest nearest = {.wanted = key};
  for (uint32_t i = 0; i < registry->type_count; i++) {
    const ComponentType *type = registry->types[i];
    if ((!named || type == named) && type_find_readable(type, key)) type_set_add(types, i);
  }
  if (!type_set_is_empty(*types)) return true;
  if (!named && strchr(field, '.')) return registry_find(registry, head, error);
  for (uint32_t i = 0; i < registry->type_count; i++)
    if (!named || registry->types[i] == named) offer_fields(&nearest, registry->types[i]);
  error_fill(error, ERROR_NOT_FOUND, "%s has %s field \"%s\".",
             named ? named->name : "No component", named ? "no" : "a", key);
  return nearest_explain(&nearest, error);
}

static bool read_query_fields(const Query *query, const char *argument, QueryField *asked,
                              size_t *count) {
  Call *call = query->call;
  const json_t *list = call_json(call, argument);
  for (*count = 0; *count < json_array_size(list); ++*count) {
    const json_t *json = json_array_get(list, *count);
    const char *field =
        json_string_value(json_is_string(json) ? json : json_object_get(json, "field"));
    asked[*count] = (QueryField){.json = json};
    if (json_object_get(json, "lua")) continue;
    if (!field)
      return call_fail(call, ERROR_INVALID_ARGUMENT,
                       "Each of `where` has a field, as in {\"field\": \"Health.current\", \"op\": "
                       "\"<\", \"value\": 3}.");
    if (!find_types(query->world->engine->registry, field, &asked[*count].types, &call->error))
      return error_within(&call->error, "%s: ", argument);
  }
  return true;
}

static bool may_have(const Query *query, const QueryField *asked, Entity entity) {
  return type_set_is_empty(asked->types) || (entity_has_any(query->world, entity, asked->types)) ||
         argument_json(asked->json, "entity");
}

/* False for an error. */
static bool match_entity(const Query *query, Entity entity, bool *matches) {
  World *world = query->world;
  Error *error = &query->call->error;
  *matches = (!query->type || entity_has(world, entity, query->type->index)) &&
             (!query->name || spelling_matches(query->name, entity_name(world, entity))) &&
             (!query->team || text_same(world->texts, entity_team(world, entity), query->team));
  for (size_t i = 0; *matches && i < query->where_count; i++) {
    Condition condition;
    *matches = may_have(query, &query->where[i], entity);
    if (!*matches) break;
    if (condition_parse(world, query->where[i].json, entity, NULL, &condition, error))
      *matches = condition_holds(world, &condition);
    else if (error->code == ERROR_NOT_FOUND && !argument_json(query->where[i].json, "entity"))
      *matches = false;
    else
      return error_within(error, "where: ");
  }
  return true;
}

static bool write_found(const Query *query, Entity entity) {
  Call *call = query->call;
  Report report = {call, query->world, .end = call->text.length + REPORT_SIZE};
  write_object(&call->reply, NULL);
  report_identity(&report, entity);
  report_path(&report, entity);
  if (query->field_count) write_array(&call->reply, "values");
  for (size_t i = 0; i < query->field_count; i++) {
    Reading reading;
    bool may = may_have(query, &query->fields[i], entity);
    bool has = may && reading_bind(query->world, entity, json_string_value(query->fields[i].json),
                                   &reading, &call->error);
    if (may && !has && call->error.code != ERROR_NOT_FOUND)
      return error_within(&call->error, "fields: ");
    report_value(&report, NULL, has ? reading_get(query->world, &reading) : NO_VALUE);
  }
  if (query->field_count) write_array_end(&call->reply);
  write_object_end(&call->reply);
  return true;
}

bool tool_entity_find(Call *call) {
  Target target;
  if (!call_read_target(call, &target)) return false;
  World *world = target.world;
  Query query = {call, world, call_string(call, "name"),
                 .team = text_of(world->texts, call_string(call, "team"))};
  const char *type = call_string(call, "component"), *inside = call_string(call, "inside");
  if (type) query.type = registry_find(world->engine->registry, type, &call->error);
  if (type && !query.type) return false;
  Entity top =
      inside && strcmp(inside, "/") != 0 ? lookup_entity(world, inside, &call->error) : WORLD_ROOT;
  if (!top.slot || !read_query_fields(&query, "where", query.where, &query.where_count) ||
      !read_query_fields(&query, "fields", query.fields, &query.field_count))
    return false;
  call_write_target(call, &target);
  Page page;
  if (!page_begin(&page, call, "entities")) return false;
  for (Entity entity = top; (entity = entity_next_inside(world, entity, top)).slot;) {
    bool matches;
    if (!match_entity(&query, entity, &matches) ||
        (matches && page_next(&page) && !write_found(&query, entity)))
      return false;
  }
  return page_end(&page);
}
