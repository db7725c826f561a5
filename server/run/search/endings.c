#include "run/search/endings.h"

static bool parse_ending(World *world, const json_t *json, Endings *endings, Error *error) {
  const json_t *winner = json_object_get(json, "winner");
  if (winner && !json_is_null(winner) && !json_string_length(winner))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"winner\" is the name of a team. Leave it out for a draw.");
  Goal goal;
  if (!goal_parse(world, json, "winner", &goal, error)) return false;
  array_push(&endings->goals, goal);
  array_push(&endings->winners, text_of(world->texts, json_string_value(winner)));
  endings->names_winners |= json_is_string(winner);
  return true;
}

bool endings_parse(World *world, const json_t *until, Endings *endings, Error *error) {
  endings->goals.count = endings->winners.count = 0;
  endings->names_winners = false;
  for (size_t i = 0; i < json_array_size(until); i++)
    if (!parse_ending(world, json_array_get(until, i), endings, error))
      return error_within(error, "until[%zu]: ", i);
  return true;
}

Endings endings_copy(const Endings *endings) {
  Endings copy = {.names_winners = endings->names_winners};
  array_assign(&copy.goals, &endings->goals);
  array_assign(&copy.winners, &endings->winners);
  return copy;
}

void endings_free(Endings *endings) {
  array_free(&endings->goals);
  array_free(&endings->winners);
}

double endings_worth(const Endings *endings, const Texts *texts, int ending, Text team) {
  if (ending == NOT_ENDED) return 0.5;
  if (!endings->names_winners) return ending == THE_GOAL;
  Text winner = endings->winners.items[ending];
  return winner ? text_same(texts, winner, team) : 0.5;
}
