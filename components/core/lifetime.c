/* Lifetime: destroys its entity when its seconds run out. */
#include "generated/lifetime.h"

void lifetime_start(Game *game, Entity self, Lifetime *lifetime) {
  if (lifetime->time_left == 0) lifetime->time_left = lifetime->seconds;
}

void lifetime_changed(Game *game, Entity self, Lifetime *lifetime, int property) {
  if (property == LIFETIME_SECONDS) lifetime->time_left = lifetime->seconds;
}

void lifetime_update(Game *game, Entity self, Lifetime *lifetime) {
  if (!countdown(game, &lifetime->time_left)) return;
  game_note(game, "the Lifetime of %s ran out", entity_name(game->world, self));
  game_destroy_entity(game, self);
}
