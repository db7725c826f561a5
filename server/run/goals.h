/* Goals: conditions that are tested after each frame, as `until` and test expectations are. A goal
 * on a message stays met once the message has been sent. */
#pragma once

#include "engine/query/reading.h"
#include "run/events.h"

typedef struct {
  Condition condition;
  bool was_sent; /* its message, since it was parsed */
} Goal;

typedef Array(Goal) Goals;

/* `extra_key` is one more that the caller handles, or NULL. */
bool goal_parse(World *world, const json_t *json, const char *extra_key, Goal *goal, Error *error);

/* Replaces the goals with those of an array, which may be NULL. Errors name it as `argument`.
 * Each may name a `winner`, as for the search, so that one list serves every tool. */
bool goals_parse(World *world, const json_t *conditions, const char *argument, Goals *goals,
                 Error *error);

void goals_hear(Goals *goals, const Texts *texts, Text message);
void goals_hear_events(Goals *goals, const Texts *texts, const Events *events);

bool goal_is_met(World *world, const Goal *goal);

/* The index of the first that is met, or -1. */
int goals_find_met(World *world, const Goals *goals);
