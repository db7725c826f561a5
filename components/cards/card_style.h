/* Drawing helpers that cards, decks and play zones share. */
#pragma once

#include "components/spatial/geometry_math.h"
#include "engine/draw/draw.h"
#include "generated/components.h"

/* Around whatever a held card would be played on. */
#define COLOR_DROP_TARGET ((Color)0xFFE082FF)

/* Every measure on a card is given for one of the usual size, and multiplied by this. */
double card_scale(Vec2 card_size);

/* The rounded shape of a card, with its shadow. */
void draw_blank_card(DrawList *list, Rect box, Color color);

/* A playing card's face, from its kind and value. */
void draw_classic_face(const Game *game, DrawList *list, const Card *card, Rect box);

/* A card's back, as a deck has it. With no deck, a plain one. */
void draw_card_back(const Game *game, DrawList *list, Rect box, const Deck *deck);

/* From 1 in the frame `since` down to 0 after `seconds`; 0 too where `since` is 0. */
double fading_since(const Game *game, int32_t since, double seconds);
