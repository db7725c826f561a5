#include "components/spatial/path.h"

#include <assert.h>

/* A point's key packs its steps from the start into 16 bits each. */
enum { FARTHEST_STEP = 32000, KEY_MIDDLE = 1 << 15 };

typedef struct {
  Vec2 point;
  double cost;
  int32_t x, y;
  uint32_t before; /* the node that it is reached from; an index + 1 */
  bool is_closed;
} PathNode;

typedef struct {
  double estimate, distance;
  uint32_t node;
} Candidate;

typedef struct {
  PathSearch *search;
  Vec2 first_step; /* the lattice point nearest the start, in steps from the origin */
  Array(PathNode) nodes;
  Array(Candidate) open;  /* a binary heap */
  Array(uint32_t) closed; /* the nodes that were expanded, in order */
  Map node_by_key;
} Frontier;

static bool is_better(Candidate a, Candidate b) {
  if (a.estimate != b.estimate) return a.estimate < b.estimate;
  return a.distance != b.distance ? a.distance < b.distance : a.node < b.node;
}

static void push_candidate(Frontier *frontier, Candidate candidate) {
  size_t at = frontier->open.count;
  array_push(&frontier->open, candidate);
  Candidate *open = frontier->open.items;
  for (; at && is_better(candidate, open[(at - 1) / 2]); at = (at - 1) / 2)
    open[at] = open[(at - 1) / 2];
  open[at] = candidate;
}

static Candidate pop_candidate(Frontier *frontier) {
  assert(frontier->open.count);
  Candidate *open = frontier->open.items, best = open[0], last = array_pop(&frontier->open);
  size_t at = 0, count = frontier->open.count;
  for (size_t child = 1; child < count; child = 2 * at + 1) {
    if (child + 1 < count && is_better(open[child + 1], open[child])) child++;
    if (!is_better(open[child], last)) break;
    open[at] = open[child];
    at = child;
  }
  open[at] = last;
  return best;
}

static Candidate candidate_for(const Frontier *frontier, uint32_t index) {
  const PathSearch *search = frontier->search;
  const PathNode *node = &frontier->nodes.items[index];
  if (!search->arrives) return (Candidate){.estimate = node->cost, .node = index};
  double across = fabs(search->goal.x - node->point.x) / search->spacing.x;
  double down = fabs(search->goal.y - node->point.y) / search->spacing.y;
  double saved = search->diagonal_cost ? (2 - search->diagonal_cost) * MIN(across, down) : 0;
  /* Rounded, so that rounding error does not choose between equal paths. */
  double discount = search->discount * (across + down - saved);
  double estimate = round((node->cost + across + down - saved - discount) * 0x1p16);
  return (Candidate){estimate, across * across + down * down, index};
}

static uint32_t key_of(int32_t x, int32_t y) {
  assert(abs(x) <= FARTHEST_STEP && abs(y) <= FARTHEST_STEP);
  return (uint32_t)(x + KEY_MIDDLE) << 16 | (uint32_t)(y + KEY_MIDDLE);
}

static Vec2 lattice_point(const Frontier *frontier, int32_t x, int32_t y) {
  const PathSearch *search = frontier->search;
  return vec2(search->origin.x + (frontier->first_step.x + x) * search->spacing.x,
              search->origin.y + (frontier->first_step.y + y) * search->spacing.y);
}

static void try_step(Frontier *frontier, uint32_t from, int32_t x, int32_t y, double length) {
  const PathSearch *search = frontier->search;
  PathNode before = frontier->nodes.items[from];
  PathNode node = {lattice_point(frontier, x, y), before.cost + length, x, y, from + 1, false};
  double least = node.cost - search->discount;
  if (abs(x) > FARTHEST_STEP || abs(y) > FARTHEST_STEP || least > search->most_cost ||
      !rect_contains(search->bounds, node.point))
    return;
  uint32_t number = map_get(&frontier->node_by_key, key_of(x, y));
  const PathNode *known = number ? &frontier->nodes.items[number - 1] : NULL;
  if (known && (known->is_closed || known->cost <= least)) return;
  node.cost += search->extra_cost(search, before.point, node.point);
  if (node.cost == INFINITY || node.cost > search->most_cost || (known && known->cost <= node.cost))
    return;

  if (number) {
    frontier->nodes.items[number - 1] = node;
  } else {
    array_push(&frontier->nodes, node);
    number = (uint32_t)frontier->nodes.count;
    map_set(&frontier->node_by_key, key_of(x, y), number);
  }
  push_candidate(frontier, candidate_for(frontier, number - 1));
}

static void expand(Frontier *frontier, uint32_t index) {
  /* The last is for a start that is off the lattice. */
  static const int8_t steps[][2] = {{1, 0},  {-1, 0}, {0, 1},   {0, -1}, {1, 1},
                                    {-1, 1}, {1, -1}, {-1, -1}, {0, 0}};
  int32_t x = frontier->nodes.items[index].x, y = frontier->nodes.items[index].y;
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    double length = steps[i][0] && steps[i][1] ? frontier->search->diagonal_cost : 1;
    if (length) try_step(frontier, index, x + steps[i][0], y + steps[i][1], length);
  }
}

/* The index + 1 of the node that arrives, or 0. */
static uint32_t explore(Frontier *frontier) {
  PathSearch *search = frontier->search;
  Vec2 offset = vec2_subtract(search->start, search->origin);
  frontier->first_step =
      vec2(round(offset.x / search->spacing.x), round(offset.y / search->spacing.y));
  array_push(&frontier->nodes, (PathNode){.point = search->start});
  if (vec2_is_near(search->start, lattice_point(frontier, 0, 0), 0))
    map_set(&frontier->node_by_key, key_of(0, 0), 1);
  push_candidate(frontier, candidate_for(frontier, 0));

  while (frontier->open.count) {
    uint32_t index = pop_candidate(frontier).node;
    PathNode *node = &frontier->nodes.items[index];
    if (node->is_closed) continue;
    node->is_closed = true;
    array_push(&frontier->closed, index);
    if (search->arrives && search->arrives(search, node->point)) return index + 1;
    search->ran_out = frontier->closed.count >= search->most_points;
    if (search->ran_out) break;
    expand(frontier, index);
  }
  return 0;
}

static void frontier_free(Frontier *frontier) {
  array_free(&frontier->nodes);
  array_free(&frontier->open);
  array_free(&frontier->closed);
  map_free(&frontier->node_by_key);
}

PointSpan path_find(Game *game, PathSearch *search) {
  assert(search->arrives && search->extra_cost);
  Frontier frontier = {.search = search};
  uint32_t last = explore(&frontier);
  game->work += frontier.closed.count;
  const PathNode *nodes = frontier.nodes.items;
  search->expanded = frontier.closed.count;
  size_t count = 0;
  for (uint32_t at = last; at; at = nodes[at - 1].before) count++;
  Vec2 *points = arena_new(search->game->scratch, Vec2, count), *point = points + count;
  for (uint32_t at = last; at; at = nodes[at - 1].before) *--point = nodes[at - 1].point;
  frontier_free(&frontier);
  return (PointSpan){points, count};
}

PointSpan path_flood(PathSearch *search) {
  assert(!search->arrives && search->extra_cost);
  Frontier frontier = {.search = search};
  explore(&frontier);
  size_t count = frontier.closed.count;
  Vec2 *points = arena_new(search->game->scratch, Vec2, count);
  for (size_t i = 0; i < count; i++)
    points[i] = frontier.nodes.items[frontier.closed.items[i]].point;
  frontier_free(&frontier);
  return (PointSpan){points, count};
}
