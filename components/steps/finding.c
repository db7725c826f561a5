/* What the names in a step mean. */
#include <strings.h>

#include "components/adventure/player.h"
#include "components/steps/memo.h"
#include "components/steps/runner.h"

static Entity search(Runner *runner, Text name, const char *needs) {
  Game *game = runner->game;
  const char *chars = game_chars(game, name);
  if (strcasecmp(chars, SELF_ENTITY) == 0) return runner_sender(runner);
  return script_find_entity(game->world, runner->owner, name, needs);
}

Entity runner_find(Runner *runner, Text name, const char *needs) {
  Game *game = runner->game;
  const World *world = game->world;
  Entity found;
  if (strcasecmp(game_chars(game, name), PLAYER_ENTITY) == 0) {
    found = player_find(game);
  } else {
    Memo *memo = memo_for(game, runner->scripting, needs ? MEMO_SHAPE : MEMO_ENTITY, name,
                          runner->owner.slot);
    if (!USES_CACHES || memo->version != (int32_t)(world->tally.tree_version + 1)) {
      memo->version = (int32_t)(world->tally.tree_version + 1);
      memo->entity = search(runner, name, needs);
    }
    found = memo->entity;
  }
  return !needs || geometry_of(game, found) ? found : NO_ENTITY;
}

void runner_warn_not_found(Runner *runner, Text name, const char *needs) {
  if (runner_has_warned(runner)) return;
  const char *chars = game_chars(runner->game, name);
  const char *code = needs ? "geometry_not_found" : "entity_not_found";
  Error error = {0};
  if (needs && runner_find(runner, name, NULL).slot)
    error_fill(&error, ERROR_NOT_FOUND, "\"%.100s\" has no %s.", chars, needs);
  else if (strcasecmp(chars, PLAYER_ENTITY) == 0)
    error_fill(&error, ERROR_NOT_FOUND, "%s", NO_PLAYER_SENTENCE);
  else if (strcasecmp(chars, SELF_ENTITY) == 0)
    error_fill(&error, ERROR_NOT_FOUND, "%s", NO_SELF_SENTENCE);
  else
    lookup_entity(runner->game->world, chars, &error);
  runner_warn(runner, code, "%s", error.message);
}
