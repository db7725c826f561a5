#include "components/spatial/path.h"

/* A point's key packs its steps from the start into 16 bits each. */
enum { FARTHEST_STEP = 32000, KEY_MIDDLE = 1 << 15 };

typedef struct {
  Vec2 point;
  double cost;
  int32_t x, y;
  uint32_t before; /* an index + 1 */
  bool is_done;
} Visit;

typedef struct {
  double estimate, distance;
  uint32_t visit;
} Lead;

typedef struct {
  PathSearch *search;
  Vec2 first_step; /* the lattice point nearest the start, in steps from the origin */
  Array(Visit) visits;
  Array(Lead) leads;     /* a binary heap */
  Array(uint32_t) order; /* the visits that are done */
  Map visit_by_key;
} Frontier;

static bool is_better(Lead a, Lead b) {
  if (a.estimate != b.estimate) return a.estimate < b.estimate;
  return a.distance != b.distance ? a.distance < b.distance : a.visit < b.visit;
}

static void push_lead(Frontier *frontier, Lead lead) {
  size_t at = frontier->leads.count;
  array_push(&frontier->leads, lead);
  Lead *leads = frontier->leads.items;
  for (; at && is_better(lead, leads[(at - 1) / 2]); at = (at - 1) / 2)
    leads[at] = leads[(at - 1) / 2];
  leads[at] = lead;
}

static Lead pop_lead(Frontier *frontier) {
  Lead *leads = frontier->leads.items, best = leads[0], last = array_pop(&frontier->leads);
  size_t at = 0, count = frontier->leads.count;
  for (size_t child = 1; child < count; child = 2 * at + 1) {
    if (child + 1 < count && is_better(leads[child + 1], leads[child])) child++;
    if (!is_better(leads[child], last)) break;
    leads[at] = leads[child];
    at = child;
  }
  leads[at] = last;
  return best;
}

static Lead lead_to(const Frontier *frontier, uint32_t index) {
  const PathSearch *search = frontier->search;
  const Visit *visit = &frontier->visits.items[index];
  if (!search->arrives) return (Lead){.estimate = visit->cost, .visit = index};
  double across = fabs(search->goal.x - visit->point.x) / search->spacing.x;
  double down = fabs(search->goal.y - visit->point.y) / search->spacing.y;
  double saved = search->diagonal_cost ? (2 - search->diagonal_cost) * MIN(across, down) : 0;
  /* Rounded, so that rounding error does not choose between equal ways. */
  double estimate = round((visit->cost + across + down - saved) * 0x1p16);
  return (Lead){estimate, across * across + down * down, index};
}

static uint32_t key_of(int32_t x, int32_t y) {
  return (uint32_t)(x + KEY_MIDDLE) << 16 | (uint32_t)(y + KEY_MIDDLE);
}

static Vec2 lattice_point(const Frontier *frontier, int32_t x, int32_t y) {
  const PathSearch *search = frontier->search;
  return vec2(search->origin.x + (frontier->first_step.x + x) * search->spacing.x,
              search->origin.y + (frontier->first_step.y + y) * search->spacing.y);
}

static void try_step(Frontier *frontier, uint32_t from, int32_t x, int32_t y, double length) {
  const PathSearch *search = frontier->search;
  Visit before = frontier->visits.items[from];
  Visit visit = {lattice_point(frontier, x, y), before.cost + length, x, y, from + 1, false};
  if (abs(x) > FARTHEST_STEP || abs(y) > FARTHEST_STEP || visit.cost > search->most_cost ||
      !rect_contains(search->bounds, visit.point))
    return;
  uint32_t number = map_get(&frontier->visit_by_key, key_of(x, y));
  const Visit *known = number ? &frontier->visits.items[number - 1] : NULL;
  if (known && (known->is_done || known->cost <= visit.cost)) return;
  visit.cost += search->extra_cost(search, before.point, visit.point);
  if (visit.cost == INFINITY || (known && known->cost <= visit.cost)) return;

  if (number) {
    frontier->visits.items[number - 1] = visit;
  } else {
    array_push(&frontier->visits, visit);
    number = (uint32_t)frontier->visits.count;
    map_set(&frontier->visit_by_key, key_of(x, y), number);
  }
  push_lead(frontier, lead_to(frontier, number - 1));
}

static void expand(Frontier *frontier, uint32_t index) {
  /* The last is for a start that is off the lattice. */
  static const int8_t steps[][2] = {{1, 0},  {-1, 0}, {0, 1},   {0, -1}, {1, 1},
                                    {-1, 1}, {1, -1}, {-1, -1}, {0, 0}};
  int32_t x = frontier->visits.items[index].x, y = frontier->visits.items[index].y;
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    double length = steps[i][0] && steps[i][1] ? frontier->search->diagonal_cost : 1;
    if (length) try_step(frontier, index, x + steps[i][0], y + steps[i][1], length);
  }
}

/* The index + 1 of the visit that arrives, or 0. */
static uint32_t explore(Frontier *frontier) {
  PathSearch *search = frontier->search;
  Vec2 offset = vec2_subtract(search->start, search->origin);
  frontier->first_step =
      vec2(round(offset.x / search->spacing.x), round(offset.y / search->spacing.y));
  array_push(&frontier->visits, (Visit){.point = search->start});
  if (vec2_is_near(search->start, lattice_point(frontier, 0, 0), 0))
    map_set(&frontier->visit_by_key, key_of(0, 0), 1);
  push_lead(frontier, lead_to(frontier, 0));

  while (frontier->leads.count) {
    uint32_t index = pop_lead(frontier).visit;
    Visit *visit = &frontier->visits.items[index];
    if (visit->is_done) continue;
    visit->is_done = true;
    array_push(&frontier->order, index);
    if (search->arrives && search->arrives(search, visit->point)) return index + 1;
    search->ran_out = frontier->order.count >= search->most_points;
    if (search->ran_out) break;
    expand(frontier, index);
  }
  return 0;
}

static void frontier_free(Frontier *frontier) {
  array_free(&frontier->visits);
  array_free(&frontier->leads);
  array_free(&frontier->order);
  map_free(&frontier->visit_by_key);
}

PointSpan path_find(Game *game, PathSearch *search) {
  Frontier frontier = {.search = search};
  uint32_t last = explore(&frontier);
  game->work += frontier.order.count;
  const Visit *visits = frontier.visits.items;
  size_t count = 0;
  for (uint32_t at = last; at; at = visits[at - 1].before) count++;
  Vec2 *points = arena_new(search->game->scratch, Vec2, count), *point = points + count;
  for (uint32_t at = last; at; at = visits[at - 1].before) *--point = visits[at - 1].point;
  frontier_free(&frontier);
  return (PointSpan){points, count};
}

PointSpan path_flood(PathSearch *search) {
  Frontier frontier = {.search = search};
  explore(&frontier);
  size_t count = frontier.order.count;
  Vec2 *points = arena_new(search->game->scratch, Vec2, count);
  for (size_t i = 0; i < count; i++)
    points[i] = frontier.visits.items[frontier.order.items[i]].point;
  frontier_free(&frontier);
  return (PointSpan){points, count};
}
