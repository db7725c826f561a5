/* The keys of scene files, and the unknown keys, unknown components and bad values that a file may
 * hold. Those are kept as the text of a JSON object, reported, and written back as they came. */
#pragma once

#include "engine/reflect/json_text.h"
#include "engine/world/prefab.h"

/* The keys of an entity in a file, after those of `entity_fields`. */
typedef enum {
  FILE_KEY_ID = ENTITY_KEY_COUNT,
  FILE_KEY_PREFAB,
  FILE_KEY_ORIGIN,
  FILE_KEY_REMOVED,
  FILE_KEY_REORDERED,
  FILE_KEY_COMPONENTS,
  FILE_KEY_CHILDREN,
  FILE_KEY_COUNT,
} FileKey;

typedef enum {
  SCENE_KEY_FORMAT,
  SCENE_KEY_NEXT_ID,
  SCENE_KEY_ON_LOAD,
  SCENE_KEY_ON_TICK,
  SCENE_KEY_ENTITIES,
  SCENE_KEY_SCRIPTS,
  SCENE_KEY_COUNT,
} SceneKey;

typedef struct {
  const char *owner; /* "An entity" */
  const char *const *names;
  int count;
} KeySet;

extern const KeySet entity_keys, scene_keys;

/* In any spelling. -1 for none, and the error offers the nearest. */
int key_set_find(const KeySet *keys, const char *name, Error *error);

/* Writes the members of an object that is stored as text into the one that is open. */
void unknown_write(JsonWriter *writer, const Texts *texts, Text unknown);

/* The type of a component as its file has it, known or not. */
const char *component_type_name(const World *world, const Component *component);

/* Appends "Health" or "Trigger#2". Unlike `component_print_name`, it names unknown components too,
 * and the name does not change as later ones are added. */
void component_print_label(Buffer *out, const World *world, const Component *component);
Component *component_with_label(const World *world, Entity entity, const char *label);

typedef struct {
  const char *code;           /* unknown_key, unknown_component, bad_value or missing_prefab */
  Entity entity;              /* WORLD_ROOT for the scene's own keys */
  const Component *component; /* may be NULL */
  const char *key;            /* may be NULL */
  const Error *error;
} Unknown;

/* Whether a game can't be started from a scene that has it. */
bool unknown_is_fatal(const Unknown *unknown);

/* Kept keys without the one for `field`, of a component of that type or with NULL of an entity. */
Text unknown_without(Texts *texts, Text kept, const ComponentType *type, const Field *field);

typedef void UnknownVisit(void *context, const Unknown *unknown);

/* Whether `unknown_visit` may find anything. Cheap. */
bool entity_has_unknown(const Content *prefabs, const World *world, Entity entity);

/* Visits what one entity, or with WORLD_ROOT the scene itself, keeps without understanding it. */
void unknown_visit(const Content *prefabs, const World *world, Entity entity, UnknownVisit *visit,
                   void *context);

/* Fails with the first that is fatal, and its entity's path. With `values_only`, a missing prefab
 * is none. */
bool unknown_check_world(const Content *prefabs, const World *world, bool values_only,
                         Error *error);
