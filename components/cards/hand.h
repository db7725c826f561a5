/* A player's hand of cards: when it may act, its queued draws and discards, and the picked card. */
#pragma once

#include "generated/components.h"

/* Turns. A hand takes turns if an order lists its team, with or without a TurnTaker. */

typedef struct {
  Text team;
  TurnOrder *order;  /* NULL for a hand that plays whenever it likes */
  bool has_turn;     /* its team is the current one, even in the gap before the turn starts */
  bool is_automatic; /* the computer plays it, so no person may */
} HandTurn;

HandTurn hand_turn_state(const Game *game, const Hand *hand);

bool hand_may_act(const Game *game, const Hand *hand);

/* Where `hand_may_act` is false: refuses, and says why. */
Verdict hand_refuse_turn(Game *game, const Hand *hand);

/* Whether it is the own hand of a team, or (empty) of the one person who is at the screen now. */
bool hand_is_viewers(const Game *game, const Hand *hand, Text viewer);

/* Drawing. */

Deck *hand_deck(const Game *game, const Hand *hand);
bool hand_is_full(const Game *game, const Hand *hand);

/* Draws one card now. False where the hand is full or its deck has none. */
bool hand_draw_card(Game *game, Hand *hand);

/* Queued draws are made one at a time. If the queue was empty, the first is due at once. */
void hand_queue_draws(Game *game, Hand *hand, int32_t count);
void hand_make_due_draw(Game *game, Hand *hand);

/* Clears its queues, and deals its startWith. */
void hand_redeal(Game *game, Hand *hand);

/* It discards that many at random, in its next update. */
void hand_queue_discards(Game *game, Hand *hand, int32_t count);

/* The card that the player is pointing at, has picked or is dragging. */

typedef enum { GRIP_NONE, GRIP_POINTED, GRIP_PICKED, GRIP_DRAGGED } Grip;

/* The card that it has any grip on, and the one that is picked or dragged. NULL for none. */
Card *hand_pointed(const Game *game, const Hand *hand);
Card *hand_picked(const Game *game, const Hand *hand);

/* Lets go of that card, which slides back to its place. */
void hand_release_card(Game *game, Hand *hand);

/* One frame of the computer's turn: it thinks, plays a card, or ends the turn. */
void hand_play_automatically(Game *game, Hand *hand);
