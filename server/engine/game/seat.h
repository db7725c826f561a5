/* Network games. A seat is one team's access to a game, and shows only what that team may see.
 *
 * Nothing that reads a game knows about secrets. A seat is given a view: a copy of the game from
 * which every component has taken what that team may not see. What is not there can't leak. */
#pragma once

#include "engine/game/game.h"

enum { MAX_SEATS = 32 };

typedef uint32_t SeatSet; /* a bit for each, in the order of `GameState.seats` */

static inline TextSpan seat_teams(const Game *game) {
  return text_items(game->texts, game->state.seats);
}

/* -1 for a team that has no seat. */
static inline int seat_of_team(const Game *game, Text team) {
  return game->state.seats ? text_index_in(game->texts, game->state.seats, team) : -1;
}

static inline bool team_has_bot(const Game *game, Text team) {
  return game->state.bots && text_index_in(game->texts, game->state.bots, team) >= 0;
}

/* Whether a seat or a bot plays the team, so that the game's own computer player must not. */
static inline bool team_is_taken_over(const Game *game, Text team) {
  return seat_of_team(game, team) >= 0 || team_has_bot(game, team);
}

/* Whether the entity, or one that it is inside, is kept from a team that has a seat. */
bool seat_cannot_see(const Game *game, Text team, Entity entity);
SeatSet seats_hidden_from(const Game *game, Entity entity);

/* How the turns stand for a seat, over all of the scene's turn orders. */
struct SeatTurn {
  Text team;
  bool is_own;       /* its turn is on */
  bool is_anothers;  /* another seat's is */
  bool is_on_clock;  /* and each frame uses up some of that one's time */
  int32_t begins_in; /* between turns, where its own is next: the frames until then. Else 0 */
};

/* All zero for a team that has neither a seat nor a bot. */
SeatTurn seat_turn(const Game *game, Text team);

/* Whether it is another seat's turn, and not this team's too. */
bool seat_waits(const Game *game, Text team);

/* Whether a frame that was played for this team would use up time of a seat that it waits for. */
bool seat_waits_on_clock(Game *game, Text team);

/* Whether the team may make a move now: the game is idle, and is not waiting for another seat or
 * for a bot. */
bool seat_may_move(const Game *game, Text team);

/* A game to read and draw, and never to step. `salt` is a secret that makes its aliases
 * unguessable. It borrows the original's texts, so it must not be read once that is gone. */
Game *seat_view(Game *game, Text team, uint64_t salt);

/* The id that an entity of the view has in the real game. */
uint32_t seat_real_id(const Game *view, Entity entity);

/* The reverse. A hidden card goes by an alias, and what the view lacks is NO_ENTITY. */
Entity seat_find_in_view(const Game *view, Entity real);

/* For `conceal` hooks. */
struct Redaction {
  Text team;
  uint64_t salt;
};

/* Replaces a property's value, and does not tell the component. */
void redact_property(Game *view, Component *component, const Field *property, Value value);

/* Puts in an entity's place one with its pose and nothing else, under an alias for an id. Each
 * `generation` gives another alias, so that what is hidden again can't be followed. */
Entity redact_entity(Game *view, const Redaction *redaction, Entity entity, int32_t generation,
                     const char *name);
