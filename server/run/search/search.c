#include "run/search/search.h"

#include "os/memory_limit.h"

enum {
  BREADTH_BATCH = 1024,
  NOVELTY_BATCH = 16,
  LEAST_SHARED_BATCH = 2,
  BATCH_BYTES = 128 << 20,
  SCOUTS_BYTES = 256 << 20,
};

static atomic_size_t bytes_of_all;

bool question_is_open(const Question *question) {
  double now = clock_seconds();
  return progress_report(question->progress,
                         floor(MIN(now - question->began, question->total) * 10) / 10,
                         question->total) &&
         now < question->deadline;
}

static const Question *question_of(const Search *search) { return search->rules.puzzle->question; }

/* Merging */

static void count_bytes(Search *search, size_t bytes) {
  bytes_of_all += bytes - search->counted_bytes;
  search->counted_bytes = bytes;
}

static void check_memory(Search *search) {
  size_t bytes = graph_size(&search->graph) + frontier_size(search->frontier);
  count_bytes(search, bytes + texts_size(search->rules.puzzle->texts));
  /* An array that doubles asks for as much again. */
  if (bytes_of_all > SEARCH_BYTES || !memory_has_room(2 * graph_size(&search->graph)))
    search->state = SEARCH_OUT_OF_MEMORY;
}

static void open_child(Search *search, const OpenPosition *parent, const Scout *scout,
                       const Child *child, PositionId id) {
  OpenPosition open = {id,
                       (uint32_t)child->packed_length,
                       memory_resize(NULL, child->packed_length, 1),
                       parent->level,
                       child->is_news,
                       child->has_waited};
  memcpy(open.packed, scout->packed.bytes + child->packed_at, open.length);
  bool is_nearer = child->distance < search->nearest.distance;
  const uint64_t *facts =
      child->traits.fact_count ? scout->facts.items + child->traits.first_fact : NULL;
  int level = frontier_push(search->frontier, open, &child->traits, facts, is_nearer);
  bool is_as_near = child->distance == search->nearest.distance;
  bool goes_by_depth = !search->rules.by_novelty && isinf(child->distance);
  if (is_nearer || (is_as_near && (level > search->nearest.level || goes_by_depth))) {
    search->nearest.id = id;
    search->nearest.distance = child->distance;
    search->nearest.level = level;
  }
}

static PositionId merge_child(Search *search, const OpenPosition *parent, const Scout *scout,
                              const Child *child) {
  PositionId id =
      child->known != NO_POSITION ? child->known : graph_find(&search->graph, child->hash);
  if (id != NO_POSITION) return id;
  if (search->graph.positions.count == question_of(search)->most_positions) {
    search->state = SEARCH_AT_MOST_POSITIONS;
    return NO_POSITION;
  }
  id = graph_add(&search->graph,
                 (Position){child->hash, parent->id, child->move, .ending = (int8_t)child->ending});
  if (child->ending == NOT_ENDED) open_child(search, parent, scout, child, id);
  if (child->ending == THE_GOAL && question_of(search)->ask == ASK_REACH) {
    search->nearest.id = id;
    search->state = SEARCH_REACHED;
  }
  return id;
}

static void note_results(Search *search, const Expansion *expansion) {
  search->effort += expansion->effort;
  search->met |= expansion->met;
  if (!search->warning) search->warning = expansion->warning;
  if (!expansion->stranger) return;
  search->stranger = expansion->stranger;
  search->state = SEARCH_MET_STRANGER;
}

static void merge(Search *search, const OpenPosition *open, const Expansion *expansion) {
  Graph *graph = &search->graph;
  size_t first_edge = graph->edges.count;
  note_results(search, expansion);
  for (size_t i = 0; i < expansion->child_count && !search->state; i++) {
    const Child *child = &expansion->scout->children.items[expansion->first_child + i];
    PositionId id = merge_child(search, open, expansion->scout, child);
    if (question_of(search)->ask != ASK_REACH) array_push(&graph->edges, id);
    if (!open->id && id != NO_POSITION)
      array_push(&search->first_moves, (FirstMove){child->move, id});
  }
  if (search->state) {
    graph->edges.count = first_edge;
    return;
  }
  Position *position = &graph->positions.items[open->id];
  position->first_edge = (uint32_t)first_edge;
  position->mover = (uint8_t)expansion->mover;
  position->is_expanded = true;
}

/* Starting */

void search_close(Search *search) {
  array_each (scout, &search->scouts) scout_destroy(*scout);
  array_each (open, &search->batch) free(open->packed);
  search->scouts.count = search->batch.count = 0;
  frontier_destroy(search->frontier);
  search->frontier = NULL;
  count_bytes(search, graph_size(&search->graph));
}

static size_t count_scouts(const Puzzle *puzzle) {
  enum { COPIES_IN_A_SCOUT = 6 };
  size_t each = COPIES_IN_A_SCOUT * puzzle->start.bytes.length;
  size_t count = MIN(puzzle->question->threads, 1 + SCOUTS_BYTES / each);
  while (count > 1 && !memory_has_room(count * (each + GROWTH_BYTES / 4))) count--;
  return count;
}

static void start(Search *search) {
  SearchRules *rules = &search->rules;
  Expansion first;
  do {
    graph_free(&search->graph);
    search_close(search);
    map_free(&rules->usual_facts);
    if (rules->by_novelty)
      rules->usual_facts = traits_list_usual(rules->puzzle->game, rules->reads);
    array_push(&search->scouts, scout_create(rules));
    if (!scout_begin(search->scouts.items[0], &first)) search->state = SEARCH_OUT_OF_TIME;
  } while (!search->state && reads_add(&rules->reads, first.reads));
  search->frontier = frontier_create(rules->by_novelty);
  search->first_moves.count = 0;
  search->nearest.id = 0;
  search->nearest.level = 0;
  search->nearest.distance = INFINITY;
  search->met = 0;
  if (search->state) return;
  note_results(search, &first);
  merge_child(search, &(OpenPosition){0}, first.scout, first.scout->children.items);
}

Search *search_create(const Puzzle *puzzle, int32_t every, bool by_novelty) {
  Search *search = memory_zeroed(1, sizeof *search);
  search->rules = (SearchRules){puzzle, every, .by_novelty = by_novelty};
  start(search);
  return search;
}

void search_destroy(Search *search) {
  if (!search) return;
  if (search->crew) crew_destroy(search->crew);
  graph_free(&search->graph);
  search_close(search);
  map_free(&search->rules.usual_facts);
  array_free(&search->first_moves);
  array_free(&search->scouts);
  array_free(&search->batch);
  array_free(&search->expansions);
  free(search);
}

/* Batches */

/* Whether merging would stop at it, so that the rest of its batch is wasted. */
static bool ends_batch(const Search *search, const Expansion *expansion) {
  Reads reads = search->rules.reads;
  if (!expansion->scout || reads_add(&reads, expansion->reads)) return true;
  for (size_t i = 0; i < expansion->child_count && question_of(search)->ask == ASK_REACH; i++)
    if (expansion->scout->children.items[expansion->first_child + i].ending == THE_GOAL)
      return true;
  return false;
}

static void expand_share(void *state, size_t member) {
  Search *search = state;
  Scout *scout = search->scouts.items[member];
  scout_forget(scout);
  for (size_t i; scout_size(scout) < BATCH_BYTES / search->scouts.count &&
                 (i = search->next++) <= search->last;) {
    Expansion expansion;
    scout_expand(scout, &search->graph, &search->batch.items[i], &expansion);
    search->expansions.items[i] = expansion;
    if (ends_batch(search, &expansion)) search->last = 0;
  }
}

static void expand_batch(Search *search) {
  size_t count = search->batch.count;
  memset(array_reserve(&search->expansions, count), 0, count * sizeof(Expansion));
  search->next = 0;
  search->last = count - 1;
  if (count < LEAST_SHARED_BATCH) {
    expand_share(search, 0);
    return;
  }
  if (!search->crew) {
    search->members = count_scouts(search->rules.puzzle);
    search->crew = crew_create(search->members, expand_share, search);
  }
  while (search->scouts.count < search->members)
    array_push(&search->scouts, scout_create(&search->rules));
  crew_run(search->crew);
}

/* What is not merged stays in the batch, and is expanded again. */
static void merge_batch(Search *search, uint64_t effort) {
  size_t merged = 0;
  for (; merged < search->batch.count && !search->state && search->effort < effort; merged++) {
    const Expansion *expansion = &search->expansions.items[merged];
    if (!expansion->scout) break;
    if (reads_add(&search->rules.reads, expansion->reads)) {
      start(search);
      return;
    }
    OpenPosition *open = &search->batch.items[merged];
    merge(search, open, expansion);
    free(open->packed);
    open->packed = NULL;
  }
  search->batch.count -= merged;
  memmove(search->batch.items, search->batch.items + merged,
          search->batch.count * sizeof(OpenPosition));
}

void search_run(Search *search, uint64_t effort) {
  const Question *question = question_of(search);
  size_t size = search->rules.by_novelty ? NOVELTY_BATCH : BREADTH_BATCH;
  while (!search->state && search->effort < effort) {
    OpenPosition open;
    if (!search->batch.count)
      while (search->batch.count < size && frontier_pop(search->frontier, &open))
        array_push(&search->batch, open);
    if (!search->batch.count) {
      search->state = SEARCH_COMPLETE;
    } else if (!question_is_open(question)) {
      search->state = SEARCH_OUT_OF_TIME;
    } else {
      expand_batch(search);
      merge_batch(search, effort);
      if (!search->state) check_memory(search);
    }
  }
}

/* Ways */

Scout *search_follow(const Search *search, PositionId id, ActLog *log) {
  const Position *positions = search->graph.positions.items;
  Array(uint32_t) moves = {0};
  for (PositionId at = id; at; at = positions[at].parent) array_push(&moves, positions[at].move);
  Scout *scout = scout_create(&search->rules);
  scout->chooser.log = log;
  int ending = chooser_settle(&scout->chooser);
  while (moves.count && ending == NOT_ENDED) {
    scout_list_options(scout);
    if (array_last(&moves) >= scout->options.count) break;
    uint32_t move = array_pop(&moves);
    ending = scout_make(scout, &scout->options.items[move]);
  }
  bool leads_there =
      !moves.count && position_hash_equal(scout_hash(scout, ending), positions[id].hash);
  array_free(&moves);
  scout->chooser.log = NULL;
  if (leads_there) return scout;
  scout_destroy(scout);
  return NULL;
}
