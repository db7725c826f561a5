/* What decks, hands and zones have in common: their cards are their active children with a Card,
 * and each card has a place to slide to. Moving a card costs the same however many there are. */
#pragma once

#include "engine/game/component_api.h"
#include "generated/components.h"

/* One of `deck`, `hand` and `zone` is set, and `component` is the same component; or all are NULL.
 */
typedef struct {
  Component *component;
  Deck *deck;
  Hand *hand;
  PlayZone *zone;
} Holder;

Holder holder_at(const Game *game, Entity entity);

/* The one that a card is in. */
static inline Holder holder_of(const Game *game, const Card *card) {
  return holder_at(game, entity_parent(game->world, card->base.entity));
}

/* From the bottom to the top. The tree must keep its shape meanwhile. */
#define each_card(card, game, holder)                                                              \
  for (Card *card = holder_card_from(game, entity_first_child((game)->world, holder)); (card);     \
       (card) = holder_card_from(game, entity_next_sibling((game)->world, (card)->base.entity)))

/* The first card among this entity and its later siblings, or NULL. */
Card *holder_card_from(const Game *game, Entity child);

/* The first card among this entity and its earlier siblings, or NULL. */
Card *holder_card_down_from(const Game *game, Entity child);

static inline Card *holder_top(const Game *game, Entity holder) {
  return holder_card_down_from(game, entity_last_child(game->world, holder));
}

int32_t holder_count(const Game *game, Entity holder);
double holder_total(const Game *game, Entity holder);

/* The cards as they are now, in scratch memory, for a loop that moves them. NULL ends the list. */
Card **holder_list(Game *game, Entity holder);

/* Puts a card from anywhere else on top, where it is on the table, and starts it sliding. False,
 * after a warning, where the tree cannot take that shape. */
bool holder_receive(Game *game, Entity holder, Card *card);

/* Puts the holder's own cards in this order. */
void holder_reorder(Game *game, Entity holder, Card *const *cards);

/* Its cards or its looks have changed: it counts and tidies them again before they next move. */
void holder_invalidate(Game *game, Entity holder);
bool holder_needs_layout(Holder holder);

/* The engine disturbs a holder whenever its children change. Whoever knows better what a change
 * means takes the holder's books before it, and puts them right after it. */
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
