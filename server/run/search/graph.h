/* The positions that a search has seen, numbered from 0 in the order in which it saw them, and the
 * moves between them. */
#pragma once

#include "engine/game/position.h"

typedef uint32_t PositionId;

#define NO_POSITION UINT32_MAX

/* Which of two teams makes the moves at a position. */
typedef enum { MOVER_FIRST, MOVER_SECOND, MOVER_UNKNOWN } MoverSide;

typedef struct {
  PositionHash hash;
  PositionId parent;   /* from which it was first reached, */
  uint32_t move;       /* by the option with this index */
  uint32_t first_edge; /* where edges are kept, and it is expanded */
  int8_t ending;       /* or NOT_ENDED */
  uint8_t mover;       /* a MoverSide */
  bool is_expanded;    /* all that its moves lead to has been seen */
} Position;

/* Edges are kept only where positions are expanded in order. Zero is an empty graph. */
typedef struct {
  Array(Position) positions;
  Array(PositionId) edges;
  uint32_t *slots; /* a hash table of 1 + an id */
  size_t slot_count;
} Graph;

/* Any number of threads may look at once, while none adds. */
PositionId graph_find(const Graph *graph, PositionHash hash);
PositionId graph_add(Graph *graph, Position position);

/* The number of moves in the way by which it was first reached. */
uint32_t graph_depth(const Graph *graph, PositionId id);

size_t graph_size(const Graph *graph); /* in bytes, with what the functions below will need */
void graph_free(Graph *graph);

/* These need the edges. They take what is not expanded to go either way. */

/* The first position that is no ending, and from which the goal surely can't be reached. */
PositionId graph_find_dead_end(const Graph *graph);

/* For each position, whether a side can force one of the endings that `wins` marks. The doubtful
 * cases count for it where it `is_hopeful`. The caller frees the result. */
bool *graph_forced_wins(const Graph *graph, MoverSide side, const bool *wins, bool is_hopeful);
