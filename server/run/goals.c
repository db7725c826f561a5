#include "run/goals.h"

#include "run/stable_name.h"

bool goal_parse(World *world, const json_t *json, const char *extra_key, Goal *goal, Error *error) {
  *goal = (Goal){0};
  if (!json_object_get(json, "entity"))
    return condition_parse(world, json, NO_ENTITY, extra_key, &goal->condition, error);
  json_t *resolved = json_deep_copy(json);
  stable_names_resolve(world, resolved);
  bool is_valid = condition_parse(world, resolved, NO_ENTITY, extra_key, &goal->condition, error);
  json_decref(resolved);
  return is_valid;
}

bool goals_parse(World *world, const json_t *conditions, const char *argument, Goals *goals,
                 Error *error) {
  goals->count = 0;
  for (size_t i = 0; i < json_array_size(conditions); i++) {
    Goal goal;
    if (!goal_parse(world, json_array_get(conditions, i), "winner", &goal, error))
      return error_within(error, "%s[%zu]: ", argument, i);
    array_push(goals, goal);
  }
  return true;
}

void goals_hear(Goals *goals, const Texts *texts, Text message) {
  array_each (goal, goals)
    if (goal->condition.message && text_same(texts, goal->condition.message, message))
      goal->was_sent = true;
}

void goals_hear_events(Goals *goals, const Texts *texts, const Events *events) {
  array_each (event, events)
    if (event->type == EVENT_MESSAGE) goals_hear(goals, texts, event->name);
}

bool goal_is_met(World *world, const Goal *goal) {
  return goal->condition.message ? goal->was_sent : condition_holds(world, &goal->condition);
}

int goals_find_met(World *world, const Goals *goals) {
  for (size_t i = 0; i < goals->count; i++)
    if (goal_is_met(world, &goals->items[i])) return (int)i;
  return -1;
}
