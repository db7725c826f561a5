/* Finds the components that would change a value on hearing a message, and for each how far its
 * message got: never sent, misspelt, out of scope, or heard. Also the functions of scripts
 * that might change it, and what became of those. */
#pragma once

#include "engine/query/reading.h"
#include "run/progress.h"
#include "run/run.h"

/* From the furthest to the nearest. */
typedef enum {
  MISS_RAN, /* a script's function that is no handler ran, or: */
  MISS_NEVER_CALLED,
  MISS_NEVER_SENT,
  MISS_SIMILAR_NAME,
  MISS_NOT_LISTENING, /* it was inactive then, or not there yet */
  MISS_OUT_OF_SCOPE,
  MISS_OTHER_SENDER, /* or for another reason it did not care */
  MISS_HEARD,
  MISS_STOPPED, /* a script failed */
} MissKind;

/* One sending of a message. */
typedef struct {
  Text message;
  int32_t frame;
  uint32_t sender; /* an id; 0 for one from outside */
  Text sender_name;
} SentMessage;

typedef struct {
  uint32_t id;
  Text name;
  const ComponentType *type;
  Text message;        /* that it waits for */
  Text from;           /* whom it must come from; empty for anyone */
  Text file, function; /* of a script. Only a handler has a `message` */
  int line;

  MissKind kind;
  SentMessage nearest; /* the first that came so near */
  Text warning;        /* the first about its entity */
} NearMiss;

enum { MOST_NEAR_MISSES = 8 };

typedef struct {
  NearMiss items[MOST_NEAR_MISSES];
  size_t count;
} NearMisses;

/* The nearest first. Replays `run`, which comes from `run_copy`, up to its frame. */
NearMisses near_misses_find(Run *run, const Reading *reading, Progress progress);
