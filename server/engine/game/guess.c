#include "engine/game/guess.h"

#include "engine/game/internal.h"

Secrecy game_secrecy(const Game *game, Text team) {
  const World *world = game->world;
  Secrecy secrecy = {team};
  each_active (component, world, game->engine->with.is_secret)
    secrecy.has_secrets |= component_type(world, component)->hooks.is_secret(game, component, team);
  each_active (component, world, game->engine->with.secrecy)
    component_type(world, component)->hooks.secrecy(game, component, &secrecy);
  return secrecy;
}

void guess_make(Guess *guess, Game *copy, uint64_t seed) {
  map_free(&guess->stand_ins);
  guess->has_dealt = false;
  copy->state.random = (Random){seed};
  copy->deliveries = 0;
  budget_begin_frame(copy);
  arena_reset(copy->scratch);
  each_active (component, copy->world, copy->engine->with.guess)
    component_type(copy->world, component)->hooks.guess(copy, component, guess);
  game_flush(copy);
}

Entity guess_stand_in(const Guess *guess, const World *world, Entity entity) {
  uint32_t id = entity.id ? map_get(&guess->stand_ins, entity.id) : 0;
  return id ? lookup_id(world, id) : entity;
}

void guess_free(Guess *guess) { map_free(&guess->stand_ins); }
