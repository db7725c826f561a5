/* A scene's cache for step scripts, so that a steady frame parses and looks up nothing. */
#pragma once

#include "generated/components.h"

typedef enum {
  CACHE_SOURCE = 1,  /* of a script's name */
  CACHE_PROGRAM,     /* of a script's source */
  CACHE_WARNED,      /* about a step of a source */
  CACHE_ENTITY,      /* that a name means, seen from an entity */
  CACHE_SHAPE,       /* the same among entities that have a Geometry */
  CACHE_INPUT,       /* an input action as it is properly spelled */
  CACHE_CONDITION,   /* as it was parsed for an entity */
  CACHE_READING,     /* the same for a field that is set */
  CACHE_OWN_READING, /* and for a field that is set with no entity named */
} CacheKind;

/* The entry with this key; a new one is otherwise zero. Valid until the next call. */
CacheEntry *script_cache_entry(Game *game, Scripting *scripting, CacheKind topic, Text about,
                               uint32_t detail);
