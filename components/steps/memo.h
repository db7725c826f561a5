/* What scripts need not work out twice, so that a steady frame parses and searches nothing. */
#pragma once

#include "generated/components.h"

typedef enum {
  MEMO_SOURCE = 1,  /* of a script's name */
  MEMO_PROGRAM,     /* of a script's source */
  MEMO_WARNED,      /* about a step of a source */
  MEMO_ENTITY,      /* that a name means, seen from an entity */
  MEMO_SHAPE,       /* the same among entities that have a Geometry */
  MEMO_INPUT,       /* an input action as it is properly spelled */
  MEMO_CONDITION,   /* as it was parsed for an entity */
  MEMO_READING,     /* the same for a field that is set */
  MEMO_OWN_READING, /* and for a field that is set with no entity named */
} MemoTopic;

/* The entry with this key, whose other members are zero if it is new. It moves at the next call. */
Memo *memo_for(Game *game, Scripting *scripting, MemoTopic topic, Text about, uint32_t detail);
