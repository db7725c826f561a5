/* The filters of entity_find, which `each` takes too: name, component, team, inside and where. */
#pragma once

#include "engine/query/reading.h"

enum { MOST_FIELDS = 32 };

/* A field as it is asked of each entity in turn. One that lacks it is passed over. */
typedef struct {
  const json_t *json;
  TypeSet types; /* that have it; empty where every entity does */
} AskedField;

typedef struct {
  AskedField items[MOST_FIELDS];
  size_t count;
} AskedFields;

/* From the checked argument of that name: an array of fields' names, or of conditions. */
bool asked_fields_read(AskedFields *asked, const World *world, const json_t *arguments,
                       const char *argument, Error *error);
bool asked_field_may_be_on(const AskedField *asked, const World *world, Entity entity);

/* Appends the entities that fit every filter among the checked `arguments`, in tree order. */
bool entities_filter(World *world, const json_t *arguments, Entities *found, Error *error);
