/* Declared moves: rules that state what may be done now as a list, as a Lua script's `moves` does.
 *
 * A component only lists its moves, each with the action that makes it. From that list the engine
 * answers game_moves, takes or refuses a `move` act, turns a click, drag or key into its move, and
 * shows a person what can be done. */
#pragma once

#include "engine/game/game.h"

typedef struct {
  Act act; /* an ACT_MOVE */
  ComponentId component;
  const Action *action;
  const char *waits; /* for what, if it can't be made yet: "its turn" */

  /* Its gestures: how a person makes it. With none it is offered as a button. */
  Entity click, drag, to;
  Text press, label;
} DeclaredMove;

typedef struct {
  Entity entity;
  const char *code;
  Text sentence;
} DeclaredWarning;

struct DeclaredMoves {
  Array(DeclaredMove) all;
  Array(DeclaredWarning) warnings;
  bool has_rules;   /* some component declares moves, even if it has none now */
  uint64_t steps;   /* of the frame's budget, that it took to list them */
  bool reads_clock; /* it depends on more than the World, and so may change as a frame begins */

  bool is_current; /* the engine's */
};

/* The moves of the game as it is. They are good until it changes or they are next asked for. In a
 * seat's view they are that seat's moves in the real game. */
const DeclaredMoves *declared_moves(const Game *game);

/* For whatever changes a game between frames, and does not end with `game_flush`. */
static inline void declared_moves_forget(Game *game) { game->declared->is_current = false; }

/* Gestures. */

/* Whether a person of `team` may make the move now. An empty team stands for the person at the
 * keyboard, who plays every team that no bot does. */
bool gesture_is_offered(const Game *game, const DeclaredMove *move, Text team);

static inline bool gesture_is_button(const DeclaredMove *move) {
  return !move->click.slot && !move->drag.slot && !move->press;
}

/* Makes the move that a click or a drag stands for, if there is one. */
Verdict gesture_point(Game *game, const Act *act);

/* Appends the words on its button. */
void gesture_print_label(Buffer *out, const Game *game, const DeclaredMove *move);

/* Where a pointer finds an entity, in its own coordinates: the box around its areas, or with none
 * around those of all that is inside it. False if there is none. */
bool gesture_area(const Game *game, Entity entity, Rect *area);
