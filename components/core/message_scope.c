/* MessageScope: limits who hears what is sent from inside its entity. */
#include "generated/message_scope.h"

bool message_scope_reaches(const Game *game, Entity self, const MessageScope *scope,
                           Entity listener) {
  if (scope->to == MESSAGE_SCOPE_TO_EVERYONE) return true;
  Entity target = scope->target.name ? link_peek(game->world, self, &scope->target) : self;
  if (scope->to == MESSAGE_SCOPE_TO_ENTITY) return entity_equal(listener, target);
  return entity_is_inside(game->world, listener, target);
}
