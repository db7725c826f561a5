/* What the names in a step mean. */
#include <strings.h>

#include "components/movement/player.h"
#include "components/steps/runner.h"
#include "components/steps/script_cache.h"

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
    CacheEntry *cached = script_cache_entry(
        game, runner->scripting, needs ? CACHE_SHAPE : CACHE_ENTITY, name, runner->owner.slot);
    if (!USES_CACHES || cached->version != (int32_t)(world->state.tree_version + 1)) {
      cached->version = (int32_t)(world->state.tree_version + 1);
      cached->entity = search(runner, name, needs);
    }
    found = cached->entity;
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
