/* A game as a search sees it: a series of choices. A Chooser lists the moves at a choice, makes
 * one, runs the game on to the next choice, and judges the endings on the way.
 *
 * In a turn game a move is one of `game_list_moves`, and for a player who walks freely those are
 * walks. In real time it is a combination of inputs that is held for some frames. A game may pass
 * from one kind of choice to another. There are no threads, clock or I/O here. */
#pragma once

#include "engine/game/position.h"
#include "run/search/endings.h"

enum { DEFAULT_EVERY = 6, MOST_BUTTONS_HELD = 3, MOST_INPUTS_HELD = MOST_BUTTONS_HELD + 2 };

typedef enum {
  MOVE_ACT,
  MOVE_HOLD,      /* `inputs`, and no others, which may be none */
  MOVE_WAIT,      /* a frame */
  MOVE_LONG_WAIT, /* until a message, new moves or a standstill, for ten seconds at most */
} MoveType;

typedef struct {
  Text action, team;
} MoveInput;

/* Plain data, good at any equal position of a game with the same texts. */
typedef struct {
  MoveType type;
  bool is_real_time; /* it lasts `every` frames, and the endings are judged in each */
  union {
    Act act;
    MoveInput inputs[MOST_INPUTS_HELD]; /* up to the first with no action */
  };
} Move;

typedef struct ActLog {
  void (*add)(struct ActLog *log, const Game *game, const Act *act);
} ActLog;

typedef struct Chooser Chooser;

struct Chooser {
  /* The caller may set these. */
  int32_t every; /* frames that a move lasts; with 0, only a player who jumps is in real time */
  bool (*is_stopped)(Chooser *chooser); /* asked now and then in a long move; may be NULL */
  Observer *listener;                   /* gets the game's events; may be NULL */
  ActLog *log;                          /* is told of each act before its frame; may be NULL */

  Game *game;
  Endings endings;
  PositionHasher *hasher;
  Reads reads;       /* what the game has looked at, with those that it began with */
  Array(Move) moves; /* from `chooser_list` */
  Entity walker;     /* from `chooser_list`, where that gave walks */
  bool was_refused;  /* the act of the last move */
  uint64_t frames;   /* played so far */

  /* Private. */
  Observer observer;
  Moves listed;
  bool is_listed; /* `listed` is of the game as it is, for any team */
  Array(Act) acts;
  uint64_t messages;
  bool has_heard_ending;
  uint64_t asked_at;
};

/* It watches `game`, which is the caller's, and must not be moved. It copies the endings. `reads`
 * is what its hasher takes as read. */
void chooser_init(Chooser *chooser, Game *game, const Endings *endings, Reads reads);
void chooser_free(Chooser *chooser);

/* The only way, other than a move, in which its game may be changed. */
void chooser_restore(Chooser *chooser, const char *snapshot);

/* Each of these runs the game to its next choice, and returns the ending that it met or NOT_ENDED.
 * They stop short of one where the game stands still, and after half a minute of its time. */
int chooser_settle(Chooser *chooser); /* which may be now */
int chooser_make(Chooser *chooser, const Move *move);

/* One frame with no act, wherever that leaves the game; and the ending that holds now. */
void chooser_pass_frame(Chooser *chooser);
int chooser_judge(Chooser *chooser);

/* Fills `moves` with those of a team, or with no team of anyone. There may be none. Outside real
 * time it leaves out waiting, which is always possible. */
void chooser_list(Chooser *chooser, Text team);

/* What a listing tells, with no walks or combinations, and perhaps only some of the acts. */
const Moves *chooser_peek(Chooser *chooser);

/* The acts of a move's first frame, which include letting go of inputs. Good until the next call.
 */
const Act *chooser_first_acts(Chooser *chooser, const Move *move, size_t *count);
