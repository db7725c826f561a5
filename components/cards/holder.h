/* A holder is a Deck, a Hand or a PlayZone. Its cards are its active children that have a Card;
 * this module counts them, lays them out and moves them. A move costs the same however many there
 * are. */
#pragma once

#include <assert.h>

#include "engine/game/component_api.h"
#include "generated/components.h"

/* `component` and the one member of its type are set; all are NULL for what is no holder. */
typedef struct {
  Component *component;
  Deck *deck;
  Hand *hand;
  PlayZone *zone;
} Holder;

Holder holder_at(const Game *game, Entity entity);

/* The holder that a card is in. */
static inline Holder holder_of(const Game *game, const Card *card) {
  return holder_at(game, entity_parent(game->world, card->base.entity));
}

/* From the bottom to the top. The tree must keep its shape meanwhile. */
#define each_card(card, game, holder)                                                              \
  for (Card *card = holder_card_from(game, entity_first_child((game)->world, holder)); (card);     \
       (card) = holder_card_above(game, card))

/* The first card among this entity and its later siblings, or NULL. */
Card *holder_card_from(const Game *game, Entity child);

/* The first card among this entity and its earlier siblings, or NULL. */
Card *holder_card_down_from(const Game *game, Entity child);

static inline Card *holder_card_above(const Game *game, const Card *card) {
  return holder_card_from(game, entity_next_sibling(game->world, card->base.entity));
}

static inline Card *holder_top(const Game *game, Entity holder) {
  return holder_card_down_from(game, entity_last_child(game->world, holder));
}

int32_t holder_count(const Game *game, Entity holder);
double holder_total(const Game *game, Entity holder);

/* The cards as they are now, in scratch memory, for a loop that moves them. NULL ends the list. */
Card **holder_list(Game *game, Entity holder);

/* Moves a card from elsewhere to the holder's top, and starts it sliding from where it lay. False,
 * after a warning, if it can't be reparented. */
bool holder_receive(Game *game, Entity holder, Card *card);

/* Marks the count as stale, and has the cards laid out in the holder's next update. */
void holder_invalidate(Game *game, Entity holder);
bool holder_needs_layout(Holder holder);

/* Any change of its children invalidates a holder. Code that knows the exact effect of a change
 * saves this state before it, and restores it, adjusted, afterwards. */
typedef struct {
  int32_t count;
  bool needs_layout;
} HolderState;

HolderState holder_save_state(Game *game, Holder holder);
void holder_restore_state(Holder holder, HolderState saved);

typedef enum { LAYOUT_ANIMATED, LAYOUT_INSTANT } LayoutMode;

/* Sends every card to its place. */
void holder_lay_out(Game *game, Entity holder, LayoutMode mode);

/* The deck that a property names, or with no name the scene's first that lies that way up. */
Deck *deck_find(const Game *game, Entity from, const Link *link, bool face_up);

/* The same for a deck that is needed now: NULL comes with a warning. */
Deck *deck_require(Game *game, Entity from, Link *link, bool face_up);
