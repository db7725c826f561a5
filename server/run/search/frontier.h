/* The positions that a search has yet to expand, in the order in which it should.
 *
 * Breadth first, that is the order in which they came. By novelty it is a blend of Iterated Width
 * and Go-Explore: first what shows a fact never seen, then a fact that is new to its story, then a
 * new pose, and within each of those mostly the stories that have come furthest. Nothing is
 * dropped, so either order can finish a search. */
#pragma once

#include "run/search/graph.h"
#include "run/search/traits.h"

typedef struct {
  PositionId id;
  uint32_t length;
  char *packed;    /* its snapshot, which the entry owns */
  uint16_t level;  /* how many stories came before its own */
  bool is_news;    /* more than the walker's place differs from its parent */
  bool has_waited; /* a frame since its parent, whose long wait is therefore its own too */
} OpenPosition;

typedef struct Frontier Frontier;

Frontier *frontier_create(bool by_novelty);
void frontier_destroy(Frontier *frontier);

/* `open.level` is its parent's. By novelty it needs the traits and their facts, and one that
 * `is_nearer` the goal than any so far goes first. Returns how far its story has come. */
int frontier_push(Frontier *frontier, OpenPosition open, const Traits *traits,
                  const uint64_t *facts, bool is_nearer);

/* False where there is none. */
bool frontier_pop(Frontier *frontier, OpenPosition *open);

size_t frontier_size(const Frontier *frontier); /* in bytes */
