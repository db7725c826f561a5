/* Taking cards from a PlayZone or Deck whose takeFrom allows it, to another zone or pile: by a
 * drag, or by a click on the card and a click on the place. A carried card stays where it is until
 * it is dropped, and is only drawn elsewhere. */
#pragma once

#include "components/cards/holder.h"

/* Whether it is a zone or deck that any card can be taken from. */
bool carry_is_open(Holder holder);

/* The `act` and `moves` hooks of such a holder. */
Verdict carry_act(Game *game, Holder from, const Act *act);
void carry_list_moves(const Game *game, Holder from, Moves *moves);

/* Puts back what is being taken from one holder, or from any. */
void carry_release(Holder holder);
void carry_release_all(Game *game);

/* The carry that a card is part of, or NULL. */
const Carry *carry_of_card(const Game *game, const Card *card);

/* Whether cards that would be taken are carried over this zone or deck. */
bool carry_highlights(const Game *game, Entity aim);

/* Whether a person of `team` may use a zone or deck now, and where not, the refusal. */
bool carry_may_act(const Game *game, Entity holder, Text team);
Verdict carry_refuse_player(Game *game, Entity holder, Text team);
