#include "tools/scene/entity_filter.h"

#include <stdio.h>

#include "base/spelling.h"
#include "host/arguments.h"

enum { FIELD_NAME_SIZE = 100 };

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

bool asked_fields_read(AskedFields *asked, const World *world, const json_t *arguments,
                       const char *argument, Error *error) {
  const json_t *list = argument_json(arguments, argument);
  for (asked->count = 0; asked->count < json_array_size(list); asked->count++) {
    const json_t *json = json_array_get(list, asked->count);
    const char *field =
        json_string_value(json_is_string(json) ? json : json_object_get(json, "field"));
    AskedField *next = &asked->items[asked->count];
    *next = (AskedField){.json = json};
    if (json_object_get(json, "lua")) continue;
    if (!field)
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "Each of `where` has a field, as in {\"field\": \"Health.current\", \"op\": "
                       "\"<\", \"value\": 3}.");
    if (!find_types(world->engine->registry, field, &next->types, error))
      return error_within(error, "%s: ", argument);
  }
  return true;
}

bool asked_field_may_be_on(const AskedField *asked, const World *world, Entity entity) {
  return type_set_is_empty(asked->types) || entity_has_any(world, entity, asked->types) ||
         argument_json(asked->json, "entity");
}

typedef struct {
  World *world;
  const char *name;
  const ComponentType *type;
  Text team;
  AskedFields where;
} Filter;

/* False for an error. */
static bool match_entity(const Filter *filter, Entity entity, bool *matches, Error *error) {
  World *world = filter->world;
  *matches = (!filter->type || entity_has(world, entity, filter->type->index)) &&
             (!filter->name || spelling_matches(filter->name, entity_name(world, entity))) &&
             (!filter->team || text_same(world->texts, entity_team(world, entity), filter->team));
  for (size_t i = 0; *matches && i < filter->where.count; i++) {
    const AskedField *asked = &filter->where.items[i];
    Condition condition;
    *matches = asked_field_may_be_on(asked, world, entity);
    if (!*matches) break;
    if (condition_parse(world, asked->json, entity, NULL, &condition, error))
      *matches = condition_holds(world, &condition);
    else if (error->code == ERROR_NOT_FOUND && !argument_json(asked->json, "entity"))
      *matches = false;
    else
      return error_within(error, "where: ");
  }
  return true;
}

bool entities_filter(World *world, const json_t *arguments, Entities *found, Error *error) {
  Filter filter = {world, argument_string(arguments, "name"),
                   .team = text_of(world->texts, argument_string(arguments, "team"))};
  const char *type = argument_string(arguments, "component");
  const char *inside = argument_string(arguments, "inside");
  if (type) filter.type = registry_find(world->engine->registry, type, error);
  if (type && !filter.type) return false;
  Entity top =
      inside && strcmp(inside, "/") != 0 ? lookup_entity(world, inside, error) : WORLD_ROOT;
  if (!top.slot || !asked_fields_read(&filter.where, world, arguments, "where", error))
    return false;
  for (Entity entity = top; (entity = entity_next_inside(world, entity, top)).slot;) {
    bool matches;
    if (!match_entity(&filter, entity, &matches, error)) return false;
    if (matches) array_push(found, entity);
  }
  return true;
}
