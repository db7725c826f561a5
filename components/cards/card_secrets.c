/* What a seat may know of a card: nothing in a face-down deck but that it is there, and elsewhere
 * its back until its face is seen. */
#include "components/cards/card.h"
#include "components/cards/holder.h"
#include "engine/seat.h"

bool card_is_secret(const Game *game, Entity self, const Card *card, Text team) {
  return !card_face_is_seen(game, self, team);
}

static void show_only_its_back(Game *game, Card *card, const Veil *veil) {
  Card real = *card;
  const Deck *home = card_home(game, card);
  Entity entity = veil_replace(game, veil, card->part.entity, card->hidings, "Hidden card");
  Card *back = (Card *)part_add(game->world, entity, &card_type, NULL);
  back->face_up = false;
  back->size = real.size;
  back->slide = real.slide;
  back->first_deck = home ? home->part.entity : NO_ENTITY;
}

void card_conceal(Game *game, Entity self, Card *card, const Veil *veil) {
  if (!card_is_secret(game, self, card, veil->team)) return;
  Holder holder = holder_of(game, card);
  Balance balance = holder_take_balance(game, holder);
  balance.is_untidy |= card_busy(game, self, card);
  if (holder.deck)
    entity_delete(game->world, self);
  else
    show_only_its_back(game, card, veil);
  holder_put_balance(holder, balance);
}
