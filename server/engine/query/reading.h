/* A reading refers to one value in a game, and a condition compares that with another:
 * {"entity": "Turns", "field": "TurnOrder.round", "op": ">=", "value": 3}.
 * Parsing checks all that can be checked and resolves names; reading is then cheap. Both are plain
 * data, good in the game that they were parsed in and in its later forks. */
#pragma once

#include "engine/game/game.h"
#include "engine/steps/comparison.h"

typedef enum {
  READ_COMPONENT,
  READ_ENTITY_KEY,
  READ_WORLD_POSITION,
  READ_PARENT,
  READ_CHILD_COUNT,
  READ_EXISTS,
  READ_LUA,   /* `key` is an expression */
  READ_FRAME, /* from here on, the game's own */
  READ_TIME,
  READ_SCENE,
  READ_HASH,
  READ_IDLE,
  READ_WARP_STATE,
  READ_PLAYER_CONTROL,
  READ_FADE,
  READ_FLAG,
  READ_VARIABLE,
  READ_SYSTEM, /* a live field of a system, such as `dialog` */
} ReadingSource;

struct Reading {
  ReadingSource source;
  Text scene;  /* that its entity is in; while another is on, it reads as null */
  uint32_t id; /* of its entity, once that is known */
  Text entity; /* its name, for one that was not there when it was parsed */
  Text key;    /* its field as it was written */

  const ComponentType *type;
  uint32_t ordinal; /* among the entity's components of that type, from 0 */
  const Field *field;
  Text argument; /* the team of "Left:Enemy", or the name of a flag or variable */
  Text inside;   /* what follows the field: "x" of a vector, "rage" of data */
  bool is_test;  /* of an expression: only whether it is true is wanted */
};

/* From {`entity`?, `field` or `lua`, `scene`?}, or a string that names a field of the game. */
bool reading_parse(World *world, const json_t *json, Reading *reading, Error *error);

/* The same from the keys `entity`, `field` and `scene` of an object that may have others. */
bool reading_parse_keys(World *world, const json_t *json, Entity entity, Reading *reading,
                        Error *error);

/* A field of this entity, or with NO_ENTITY of the game. Works on documents, for what they have. */
bool reading_bind(World *world, Entity entity, const char *field, Reading *reading, Error *error);

/* The component that a READ_COMPONENT is of; NULL where that has gone. */
Component *reading_component(const World *world, const Reading *reading);

/* NO_VALUE where its entity or component has gone. */
Value reading_get(World *world, const Reading *reading);

/* False where it reads null because a component's data has nothing at its path, as in
 * "Script.values.livs" or "Value:livs". The error shows what there is. */
bool reading_check_path(World *world, const Reading *reading, Error *error);

/* Sets what it reads, where that is a property, an entity's own key, a flag or a variable. */
bool reading_set(World *world, const Reading *reading, Value value, Error *error);

/* What a signal can drive on an entity: an action (`*field` is then NULL), a number or boolean
 * property of `*component`, or such a key of the entity's own (`*component` is then NULL). Where a
 * name fits both, a small first letter means the property. Works on documents. */
bool reading_find_driven(World *world, Entity entity, const char *name, Component **component,
                         const Field **field, Error *error);

typedef struct {
  Reading reading;
  Comparison comparison;
  Value value;  /* for `changed`, what it was when parsed */
  Text message; /* if set, the condition is that this was sent, which the caller evaluates */
} Condition;

/* With an `entity` that exists, that one stands in for a missing "entity" key. `extra_key` is one
 * more that the caller handles, or NULL. */
bool condition_parse(World *world, const json_t *json, Entity entity, const char *extra_key,
                     Condition *condition, Error *error);

bool condition_holds(World *world, const Condition *condition);
