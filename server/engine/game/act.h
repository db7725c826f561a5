/* An act is one input to a game from outside: a key press, a click, a drag, a choice. Acts and
 * edits are all that reaches a game, so a log of them replays it. */
#pragma once

#include "engine/world/world.h"

typedef enum {
  ACT_PRESS,
  ACT_HOLD,
  ACT_RELEASE,
  ACT_CLICK,
  ACT_POINT,
  ACT_DRAG,
  ACT_WALK,
  ACT_CHOOSE,
  ACT_MOVE, /* one that a component declares; see declared_moves.h */
  ACT_DO,
  ACT_SEND,
} ActType;

/* Before components see a pointer's act, the engine fills in whichever of the entity and the
 * position was left out; the entity stays NO_ENTITY where nothing clickable is there. */
struct Act {
  ActType type;
  Text team;     /* who does it; empty for whoever may act just then */
  Text name;     /* the input action, the action to do, or the message */
  Entity entity; /* clicked, pointed at, dragged, walked to, acted on, or sending */
  Entity to;     /* of a drag */
  Vec2 position; /* in the world; of a drag, where it ends */
  Rect area;     /* what the picture showed of the world; empty for the game's own view */
  bool has_position;
  bool keeps_hold;                                      /* a drag that does not drop */
  int32_t frames;                                       /* of a press; 0 is 1 */
  enum { POINT_AS_IT_IS, POINT_DOWN, POINT_UP } button; /* of a point */
  bool is_listed_last; /* of a move that gives up the turn or the scene, or merely presses a button
                        */
  bool is_off_clock;   /* its frame does not count against another seat's timed turn */
  bool is_secret;      /* other seats are not told its value */
  Value value;         /* `with`, `data` or `choice` */
};

typedef struct {
  bool taken;
  Text reason;
} ActOutcome;

/* The points of a rough lattice that a walker can get to within `bounds`. They are scratch. */
typedef struct {
  PointSpan points;
  Rect bounds;
} WalkRegion;

/* The acts that would be taken now. */
struct Moves {
  /* Whether one who walks freely is offered walks in place of the direction keys. To save finding
   * each route, WALKS_LIKELY may include some that would be refused. */
  enum { WALKS_NONE, WALKS_SURE, WALKS_LIKELY } walks;
  bool holds; /* they are to be held for a while, so add inputs that may soon have an effect */

  bool needs_only_one; /* so a component may stop at its first, and then sets `is_partial` */

  /* Told by the listing. */
  bool is_partial;
  WalkRegion region; /* the walker's, if that had to be found */
  Entity walker;     /* the first such player who may be steered */
  Entity roamer;     /* the first, whether or not it may be steered now */
  Entity steered;    /* the first that an input is offered for */
  bool is_real_time; /* a player may be steered who runs and jumps, and so needs timing */

  Text team; /* whose moves are wanted; empty for any person's */
  Array(Act) acts;
};

/* For an `act` hook to return: the rules say no, and why. Another component may still take it. An
 * input that nobody refuses is taken, and held; any other act needs a taker. */
Verdict act_refuse(Game *game, const char *format, ...) PRINTF_LIKE(2);

/* For the component that is carrying out `game->act`, if nothing has changed the game since the act
 * began: the act is refused after all, and goes no further. */
void act_veto(Game *game, const char *reason);

/* Whether an act or a list of moves that is limited to team `by` concerns something of `team`.
 * Where either is empty it does. */
bool act_concerns(const Game *game, Text by, Text team);

/* Whether a team, unless it is empty, is one of this game's. */
bool act_check_team(const Game *game, Text team, Error *error);

/* Appends to `moves->acts`. */
void game_list_moves(const Game *game, Moves *moves);

/* Why a game that has no moves would stay so; NULL where the engine knows of no reason. */
const char *game_why_no_moves(const Game *game);

/* Reads an act as clients write it, finds what it names in the game as it is now, and checks that
 * all of it is real. The keys `at` and `after` are allowed, and left to the caller. */
bool act_parse(Game *game, const json_t *json, Act *act, Error *error);

/* For an act of a later frame, when the game may hold other entities and teams: the same, but it
 * does not look for those, and leaves `entity` and `to` empty. */
bool act_parse_form(Game *game, const json_t *json, Act *act, Error *error);

/* Writes its keys into an open object, so that `act_parse` gives it back. Entities are "#17". */
void act_write_keys(JsonWriter *writer, const Game *game, const Act *act);

const char *act_type_name(ActType type);
