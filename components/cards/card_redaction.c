/* What a seat may know of a card: nothing in a face-down deck but that it is there, and elsewhere
 * its back until its face is seen. */
#include "components/cards/card.h"
#include "components/cards/holder.h"
#include "engine/game/seat.h"

bool card_is_secret(const Game *game, Entity self, const Card *card, Text team) {
  return !card_face_is_seen(game, self, team);
}

static void show_only_its_back(Game *game, Card *card, const Redaction *redaction) {
  Card real = *card;
  const Deck *home = card_home(game, card);
  Entity entity =
      redact_entity(game, redaction, card->base.entity, card->alias_generation, "Hidden card");
  Card *back = (Card *)component_add(game->world, entity, &card_type, NULL);
  back->face_up = false;
  back->size = real.size;
  back->slide = real.slide;
  back->first_deck = home ? home->base.entity : NO_ENTITY;
}

void card_conceal(Game *game, Entity self, Card *card, const Redaction *redaction) {
  if (!card_is_secret(game, self, card, redaction->team)) return;
  Holder holder = holder_of(game, card);
  HolderState saved = holder_save_state(game, holder);
  saved.needs_layout |= card_busy(game, self, card);
  if (holder.deck)
    entity_delete(game->world, self);
  else
    show_only_its_back(game, card, redaction);
  holder_restore_state(holder, saved);
}
