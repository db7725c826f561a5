/* What the looks of cards, decks and zones share. */
#pragma once

#include "engine/draw/draw.h"
#include "generated/components.h"

/* Around whatever a held card would be played on. */
#define COLOR_DROP_TARGET ((Color)0xFFE082FF)

/* Every measure on a card is given for one of the usual size, and multiplied by this. */
double look_scale(Vec2 card_size);

/* The rounded shape of a card, with its shadow. */
void look_blank(DrawList *list, Rect box, Color color);

/* A card's back, as a deck has it. With no deck, a plain one. */
void look_back(const Game *game, DrawList *list, Rect box, const Deck *deck);

/* From 1 in the frame `since` down to 0 after `seconds`; 0 too where `since` is 0. */
double look_fading(const Game *game, int32_t since, double seconds);

static inline Rect look_inset(Rect box, double by) {
  return (Rect){vec2_add(box.min, vec2(by, by)), vec2_subtract(box.max, vec2(by, by))};
}
