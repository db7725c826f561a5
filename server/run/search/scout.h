/* A Scout is one thread's share of a search: a game of its own, in which it tries every move at a
 * position and reports what each leads to. What it finds depends only on that position. */
#pragma once

#include "run/search/chooser.h"
#include "run/search/frontier.h"
#include "run/search/question.h"

/* The same for all the scouts of one search. */
typedef struct {
  const Puzzle *puzzle;
  int32_t every;
  Reads reads;
  bool by_novelty;
  Map usual_facts;
} SearchRules;

/* What the moves and positions of a search have left out. A `met` also has `SearchGap`s. */
typedef enum {
  MET_TURNS = 1 << 0,
  MET_WALKS = 1 << 1,
  MET_REAL_TIME = 1 << 2,
  MET_WANDERERS = 1 << 3,
  MET_WAITING = 1 << 4, /* a game that changes while nobody moves */
  MET_UNKNOWN_MOVER = 1 << 5,
} Met;

typedef struct {
  PositionHash hash;
  uint32_t move;
  int ending;
  PositionId known;         /* where the graph had it already. Then the rest is not filled in */
  bool is_news, has_waited; /* see `OpenPosition` */
  size_t packed_at, packed_length;
  double distance; /* from the goal, where that compares a number; else INFINITY */
  Traits traits;
} Child;

/* What one position led to. Its children, their snapshots and their facts are in its scout. */
typedef struct {
  struct Scout *scout; /* NULL until it is whole */
  size_t first_child, child_count;
  MoverSide mover;
  Reads reads;
  uint32_t met;
  uint64_t effort; /* counted, and about a thirtieth of a microsecond each */
  Text warning;    /* the first that stopped a script */
  Text stranger;   /* a team that has moves and is neither of the question's */
} Expansion;

typedef struct Scout {
  const SearchRules *rules;
  Chooser chooser;
  Array(Move) options; /* from `scout_list_options` */
  Array(Child) children;
  Buffer packed;
  Facts facts;

  /* Private. */
  Observer listener;
  Buffer parent, snapshot;
  PositionBlur blur;
  Entity walked_to; /* by the last move */
  Expansion *expansion;
  uint64_t work_before;
  bool is_stopped;
} Scout;

/* At the start of the puzzle, before its first choice. */
Scout *scout_create(const SearchRules *rules);
void scout_destroy(Scout *scout);

/* The first drops its children, and the second gives the bytes that they hold. */
void scout_forget(Scout *scout);
size_t scout_size(const Scout *scout);

/* Runs on to the first choice, which is the one child. False where the time ran out. */
bool scout_begin(Scout *scout, Expansion *expansion);
bool scout_expand(Scout *scout, const Graph *graph, const OpenPosition *open, Expansion *expansion);

/* For following a way again. A child's `move` is an index of the options. */
void scout_list_options(Scout *scout);
int scout_make(Scout *scout, const Move *move);
PositionHash scout_hash(Scout *scout, int ending);
