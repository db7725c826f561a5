/* A running game: its Worlds, and the state that they share.
 *
 * All that decides its future is plain data, and it has no clock, no I/O and no globals. So the
 * same content, options and acts give the same state on every build, a snapshot is a few copies,
 * and any thread may step it. One thread uses a Game at a time, for reading too.
 *
 * This header is for whoever runs a game. Components use component_api.h. */
#pragma once

#include "base/arena.h"
#include "base/random.h"
#include "engine/game/act.h"
#include "engine/game/budget.h"
#include "engine/game/input.h"
#include "engine/game/pointer.h"
#include "engine/reflect/variable_store.h"
#include "engine/world/lookup.h"

struct Message {
  Text name;
  Entity sender; /* NO_ENTITY for one from outside */
  Value data;
  uint32_t depth; /* 1, or one more than the message that led to it */
  Cause cause;
};

/* How a minigame ended. */
typedef struct {
  enum { RESULT_NONE, RESULT_WON, RESULT_LOST } result;
  int32_t score;
} MinigameResult;

typedef struct {
  double from, to; /* 0 is clear and 1 covered */
  int32_t frames, elapsed;
  Color color;
} Fade;

typedef struct {
  Text scene;   /* empty when no change is under way */
  Text arrival; /* what the player should stand at in the new scene; it lasts until that starts */
  double fade;  /* seconds out, and as many in */
  int32_t hops; /* changes in a row that each scene asked for as it loaded */
  enum { CHANGE_REPLACE, CHANGE_OPEN, CHANGE_CLOSE, CHANGE_NEW_GAME } kind;
  uint32_t level;         /* in the stack, of the World that is replaced, opened or closed */
  MinigameLaunch opening; /* of one that is opened */
  MinigameResult ending;  /* of one that is closed */
  Cause cause;
} SceneChange;

/* The state that outlives a scene, apart from what has a length. */
typedef struct {
  int32_t frame;
  int32_t fps;
  Random random;
  Text seats;   /* a list of the teams that have one; empty in a game on one screen */
  Text bots;    /* a list of the teams that a bot of their own plays */
  Text winners; /* a list of the teams that the conditions of its end name */
  Text warp_state;
  bool player_control;
  Vec2 pointer;     /* where it last was */
  uint32_t dragged; /* the id of the entity that the pointer holds for a declared move */
  PointerButton button;
  Fade fade;
  SceneChange change;
} GameState;

typedef Array(World *) Worlds;

struct Game {
  const Engine *engine;
  Content *content;
  Texts *texts;
  Observer *observer;       /* may be NULL */
  Observer *reader;         /* hears what a read between frames warns of; may be NULL */
  Reads *reads;             /* see `game_collect_reads` */
  Interpreter *interpreter; /* a cache, made when a Lua script first needs it */
  DeclaredMoves *declared;  /* a cache; see `declared_moves` */

  GameState state;
  Store flags, variables;
  Array(HeldInput) inputs;
  Worlds stack;      /* the scene, then each minigame on top of it */
  Worlds remembered; /* scenes as they were left */
  Budget budget;

  World *world; /* the one being stepped; between frames, the top of the stack */
  double dt;    /* seconds in a frame */

  /* Counts updates and deliveries: effort, measured with no clock. Not part of the state. */
  uint64_t work;

  /* With assertions, a hash of its snapshot after the last frame; 0 after any other change. */
  uint64_t seal;

  /* In a seat's view (seat.h): whose it is, and the ids behind its aliases. */
  Text viewer;
  Map real_ids;
  bool borrows_texts;

  /* These mean nothing between frames. */
  Arena *scratch; /* a read may use it too */
  Array(Message) messages;
  Array(ComponentId) audience;
  Entities targets; /* a stack, for components that look up several entities at once */
  uint32_t depth, deliveries, causes;
  uint32_t scripted_spawns;
  bool is_in_frame;
  const Act *act; /* that is being performed, for as long as `act_veto` may refuse it */
  bool is_vetoed;
  Text refusal;
  Map missing_media;   /* to 1 + the frame in which each was last warned of */
  Text off_clock_team; /* whose `is_off_clock` act this frame is played for */
  Error *failure;      /* while it begins: the first error that a component found */
};

typedef struct {
  const char *scene;
  uint64_t seed;
  int fps; /* 0 for the project's */
  const char *warp_state;
  const json_t *flags;     /* an array of names, or an object of booleans; may be NULL */
  const json_t *variables; /* an object; may be NULL */
  const json_t *seats;     /* an array of teams; may be NULL */
  const json_t *bots;      /* an object whose keys are teams; may be NULL */
  const json_t *until; /* an array of conditions, each `winner` of which is a team; may be NULL */
} GameOptions;

/* A game with no scene yet, to begin or to restore into. It retains `content`. */
Game *game_create(const Engine *engine, Content *content);

/* Runs frame 0, and fails where a component cannot start. A game may begin again and again, and
 * then allocates next to nothing. */
bool game_begin(Game *game, const GameOptions *options, Error *error);

/* A game whose scene is loaded and never started, to be looked at and destroyed. */
Game *game_preview(const Engine *engine, Content *content, const Asset *scene);

/* The same state in a game of its own, with no observer. The original's snapshots work in it. */
Game *game_fork(Game *game);

/* A fork that takes over `texts`, which must hold all of the game's under the same numbers. */
Game *game_copy_with(Game *game, Texts *texts);

void game_destroy(Game *game);

/* From now on it notes in `reads`, which may be NULL, what its rules and readings look at. */
void game_collect_reads(Game *game, Reads *reads);

/* An empty World with the game's texts, for the caller to destroy. */
World *game_create_world(Game *game);

/* Runs one frame with these acts at its start. `outcomes` has room for each, or is NULL. An act
 * whose entity has gone meanwhile is refused. */
void game_step(Game *game, const Act *acts, size_t count, ActOutcome *outcomes);

/* Starts new components and delivers messages. Call it after editing `game->world`. */
void game_flush(Game *game);

/* Appends a snapshot of the state, and goes back to one. It works in the game that made it and
 * in forks made from that game afterwards. Entity handles survive; World and Component pointers
 * don't.
 */
void game_save(Game *game, Buffer *snapshot);
void game_restore(Game *game, const char *snapshot);

/* Marks the texts that the state holds, before a sweep. It drops the game's caches of texts. */
void game_mark_texts(Game *game, TextMarks *marks);

/* Of values only: never addresses, padding, caches, causes, sleep or the order of interning. */
uint64_t game_hash(const Game *game);

/* Whether it waits for a person: nothing is deferred, fading or busy. */
bool game_is_idle(const Game *game);
bool game_is_paused(const Game *game);
