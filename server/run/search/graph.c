#include "run/search/graph.h"

#include "run/search/endings.h"

PositionId graph_find(const Graph *graph, PositionHash hash) {
  if (!graph->slot_count) return NO_POSITION;
  for (size_t at = hash.low;; at++) {
    uint32_t slot = graph->slots[at & (graph->slot_count - 1)];
    if (!slot || position_hash_equal(graph->positions.items[slot - 1].hash, hash)) return slot - 1;
  }
}

static void place(Graph *graph, PositionId id) {
  size_t at = graph->positions.items[id].hash.low, mask = graph->slot_count - 1;
  while (graph->slots[at & mask]) at++;
  graph->slots[at & mask] = id + 1;
}

PositionId graph_add(Graph *graph, Position position) {
  PositionId id = (PositionId)graph->positions.count;
  array_push(&graph->positions, position);
  if (graph->positions.count * 2 > graph->slot_count) {
    free(graph->slots);
    graph->slot_count = MAX(graph->slot_count * 2, 1024);
    graph->slots = memory_zeroed(graph->slot_count, sizeof *graph->slots);
    for (PositionId old = 0; old < id; old++) place(graph, old);
  }
  place(graph, id);
  return id;
}

uint32_t graph_depth(const Graph *graph, PositionId id) {
  uint32_t depth = 0;
  for (; id; id = graph->positions.items[id].parent) depth++;
  return depth;
}

size_t graph_size(const Graph *graph) {
  size_t to_judge = graph->edges.count ? graph->edges.count + 4 * graph->positions.count : 0;
  return graph->positions.count * sizeof(Position) +
         (graph->edges.count + graph->slot_count + to_judge) * sizeof(uint32_t);
}

void graph_free(Graph *graph) {
  array_free(&graph->positions);
  array_free(&graph->edges);
  free(graph->slots);
  *graph = (Graph){0};
}

/* Retrograde analysis: what is known of a position is passed back along the edges into it. */

typedef struct {
  uint32_t *moves;  /* how many each position has */
  uint32_t *starts; /* of each position's sources, and one more for the end */
  PositionId *sources;
} BackEdges;

static BackEdges reverse_edges(const Graph *graph) {
  size_t count = graph->positions.count;
  const PositionId *edges = graph->edges.items;
  BackEdges back = {memory_zeroed(count, sizeof(uint32_t)),
                    memory_zeroed(count + 1, sizeof(uint32_t)),
                    memory_zeroed(graph->edges.count + 1, sizeof(PositionId))};
  array_each (target, &graph->edges) back.starts[*target]++;
  for (size_t id = 0; id < count; id++) back.starts[id + 1] += back.starts[id];
  size_t edge = graph->edges.count;
  for (PositionId id = (PositionId)count; id--;) {
    const Position *position = &graph->positions.items[id];
    for (; position->is_expanded && edge > position->first_edge; back.moves[id]++)
      back.sources[--back.starts[edges[--edge]]] = id;
  }
  assert(!edge);
  return back;
}

/* Marks each position that has a move into a marked one, if it is `side`'s, and otherwise each that
 * has only such moves. With MOVER_UNKNOWN every position counts as that side's. */
static void spread(const Graph *graph, bool *is_marked, MoverSide side, bool is_hopeful) {
  BackEdges back = reverse_edges(graph);
  PositionId *stack = memory_zeroed(graph->positions.count, sizeof *stack), *top = stack;
  for (PositionId id = 0; id < graph->positions.count; id++)
    if (is_marked[id]) *top++ = id;
  while (top > stack) {
    PositionId id = *--top;
    for (uint32_t i = back.starts[id]; i < back.starts[id + 1]; i++) {
      PositionId source = back.sources[i];
      MoverSide mover = graph->positions.items[source].mover;
      bool chooses = side == MOVER_UNKNOWN || (mover == MOVER_UNKNOWN ? is_hopeful : mover == side);
      if (is_marked[source] || (!chooses && --back.moves[source])) continue;
      is_marked[source] = true;
      *top++ = source;
    }
  }
  free(stack);
  free(back.moves);
  free(back.starts);
  free(back.sources);
}

static bool is_open(const Position *position) {
  return position->ending == NOT_ENDED && !position->is_expanded;
}

PositionId graph_find_dead_end(const Graph *graph) {
  const Position *positions = graph->positions.items;
  size_t count = graph->positions.count;
  bool *is_alive = memory_zeroed(count, sizeof *is_alive);
  for (PositionId id = 0; id < count; id++)
    is_alive[id] = positions[id].ending == THE_GOAL || is_open(&positions[id]);
  spread(graph, is_alive, MOVER_UNKNOWN, true);
  PositionId id = 0;
  while (id < count && (is_alive[id] || positions[id].ending != NOT_ENDED)) id++;
  free(is_alive);
  return id < count ? id : NO_POSITION;
}

bool *graph_forced_wins(const Graph *graph, MoverSide side, const bool *wins, bool is_hopeful) {
  bool *is_won = memory_zeroed(graph->positions.count, sizeof *is_won), *next = is_won;
  array_each (position, &graph->positions)
    *next++ =
        position->ending == NOT_ENDED ? is_hopeful && is_open(position) : wins[position->ending];
  spread(graph, is_won, side, is_hopeful);
  return is_won;
}
