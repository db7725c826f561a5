/* Which searches a question takes, and what may be concluded from them. */
#include "run/search/solver.h"

#include "engine/game/component_api.h"
#include "engine/world/gaps.h"

/* In the units of `Expansion.effort`, of which a core does some 30 million a second. */
enum {
  FIRST_EFFORT = 16000000,     /* for breadth first, before novelty gets its first turn */
  GLANCE_EFFORT = 1000000,     /* for learning early that a game needs real time */
  SHORTEST_EFFORT = 250000000, /* for finding the shortest way, once any is known */
  CHECK_EFFORT = 30000000,     /* for trying in real time what other moves could not reach */
};

/* The question */

static bool name_teams(Question *question, const Texts *texts, Error *error) {
  Text *teams = question->teams;
  teams[0] = teams[1] = 0;
  array_each (winner, &question->endings.winners) {
    if (!*winner || text_same(texts, *winner, teams[0]) || text_same(texts, *winner, teams[1]))
      continue;
    if (teams[1])
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "bestPlay is for two teams, and `until` names a third winner, \"%.100s\".",
                       text_chars(texts, *winner));
    teams[teams[0] != 0] = *winner;
  }
  return teams[0] || error_set(error, ERROR_INVALID_ARGUMENT,
                               "bestPlay needs to know who wins: give `until` conditions such as "
                               "{\"message\": \"XWins\", \"winner\": \"X\"}.");
}

bool question_parse(Question *question, Game *game, const json_t *until, const json_t *by,
                    Error *error) {
  if (!endings_parse(game->world, until, &question->endings, error)) return false;
  question->by.count = json_array_size(by);
  array_reserve(&question->by, question->by.count);
  for (size_t i = 0; i < question->by.count; i++)
    if (!reading_parse(game->world, json_array_get(by, i), &question->by.items[i], error))
      return error_within(error, "by[%zu]: ", i);
  return question->ask != ASK_BEST_PLAY || name_teams(question, game->texts, error);
}

void question_free(Question *question) {
  endings_free(&question->endings);
  array_free(&question->by);
}

/* Walks end only at things, so they may miss a goal that is a place. */
static bool may_be_a_place(const Puzzle *puzzle) {
  static const char *const words[] = {"position", "touching", "within", "nearest", "distance"};
  const Condition *goal = &puzzle->question->endings.goals.items[THE_GOAL].condition;
  for (size_t i = 0; i < COUNT_OF(words) && !goal->message; i++)
    if (strcasestr(text_chars(puzzle->texts, goal->reading.key), words[i])) return true;
  return false;
}

/* What real time may add to a search by walks or turns. Where that is unlikely it is only tried for
 * a while, and the answer's `assumes` covers the rest. */
typedef enum { NO_DOUBT, SOME_DOUBT, REAL_DOUBT } Doubt;

static Doubt doubt_about(const Search *search) {
  uint32_t met = search->met;
  if (search->rules.every) return NO_DOUBT;
  if ((met & MET_WALKS) && ((met & GAP_PLACES) || may_be_a_place(search->rules.puzzle)))
    return REAL_DOUBT;
  if (met & GAP_RACE) return REAL_DOUBT;
  return met & (MET_WALKS | GAP_HASTE | GAP_KEYS) ? SOME_DOUBT : NO_DOUBT;
}

/* Searching for the goal */

static bool is_settled(const Search *search) {
  return search->state == SEARCH_COMPLETE || search->state == SEARCH_REACHED;
}

/* Returns `kept`, with what is worth knowing of the other. */
static Search *keep(Search *kept, Search *other, Answer *answer) {
  if (!other) return kept;
  if (kept->state != SEARCH_COMPLETE)
    answer->positions = MAX(answer->positions, other->graph.positions.count);
  search_destroy(other);
  return kept;
}

static Search *run_by_novelty(const Puzzle *puzzle, int32_t every, uint64_t effort) {
  Search *search = search_create(puzzle, every, true);
  search_run(search, effort);
  return search;
}

/* It gets longer where it has come a good part of the length of the way that is known. */
static void seek_shortest(Search *broad, uint32_t known_moves) {
  enum { MOST_EXTENSION = 8, GOOD_PART = 3 };
  search_run(broad, SHORTEST_EFFORT);
  if (broad->state) return;
  uint32_t depth = graph_depth(&broad->graph, (PositionId)broad->graph.positions.count - 1);
  if (depth * GOOD_PART >= known_moves)
    search_run(broad, (uint64_t)SHORTEST_EFFORT * MOST_EXTENSION);
}

/* Breadth first finds the shortest way, and novelty finds some way in games that are far too large
 * for that. They take turns, each twice as long as its last. */
static Search *run_both(const Puzzle *puzzle, Search *broad, Answer *answer) {
  Search *novel = NULL;
  for (uint64_t effort = FIRST_EFFORT;; effort *= 2) {
    search_run(broad, effort);
    if (is_settled(broad)) return keep(broad, novel, answer);
    if (broad->state) search_close(broad);
    if (!novel && broad->state == SEARCH_OUT_OF_TIME) return broad;
    if (!novel) novel = search_create(puzzle, broad->rules.every, true);
    search_run(novel, effort < SHORTEST_EFFORT / 4 ? effort : effort / 2);
    if (novel->state) search_close(novel);
    if (is_settled(novel) || (novel->state && broad->state)) break;
  }
  if (novel->state == SEARCH_REACHED)
    seek_shortest(broad, graph_depth(&novel->graph, novel->nearest.id));
  bool is_nearer = !is_settled(novel) && broad->nearest.distance < novel->nearest.distance;
  return is_settled(broad) || is_nearer ? keep(broad, novel, answer) : keep(novel, broad, answer);
}

static Search *search_for_goal(const Puzzle *puzzle, Answer *answer) {
  int32_t every = puzzle->question->every;
  Search *search = search_create(puzzle, every, false);
  if (search->met & MET_REAL_TIME)
    return keep(run_by_novelty(puzzle, every, UINT64_MAX), search, answer);
  search = run_both(puzzle, search, answer);
  Doubt doubt = doubt_about(search);
  if (search->state != SEARCH_COMPLETE || !doubt) return search;
  Search *timed =
      run_by_novelty(puzzle, DEFAULT_EVERY, doubt == REAL_DOUBT ? UINT64_MAX : CHECK_EFFORT);
  timed->met |= search->met & GAP_UNLISTED;
  return doubt == REAL_DOUBT || timed->state == SEARCH_REACHED || timed->state == SEARCH_OUT_OF_TIME
             ? keep(timed, search, answer)
             : keep(search, timed, answer);
}

/* Searching everything */

static Search *run_in_real_time(const Puzzle *puzzle, uint64_t effort) {
  Search *search = search_create(puzzle, DEFAULT_EVERY, false);
  search_run(search, effort);
  return search;
}

/* Keys that are held are coarser than presses, so they are believed only where they save a game
 * that was lost from the start. */
static Search *check_dead_ends(Search *search) {
  PositionId dead_end = graph_find_dead_end(&search->graph);
  if (!(search->met & GAP_HASTE) && !((search->met & GAP_KEYS) && !dead_end)) return search;
  Search *timed = run_in_real_time(search->rules.puzzle, CHECK_EFFORT);
  bool is_better = timed->state == SEARCH_OUT_OF_TIME;
  if (timed->state == SEARCH_COMPLETE) {
    PositionId other = graph_find_dead_end(&timed->graph);
    is_better = other && (!dead_end || (dead_end == NO_POSITION) != (other == NO_POSITION));
  }
  search_destroy(is_better ? search : timed);
  return is_better ? timed : search;
}

static Search *search_for_dead_ends(const Puzzle *puzzle) {
  Search *search = search_create(puzzle, puzzle->question->every, false);
  if (doubt_about(search) != REAL_DOUBT) search_run(search, GLANCE_EFFORT);
  if (doubt_about(search) != REAL_DOUBT) search_run(search, UINT64_MAX);
  if (doubt_about(search) == REAL_DOUBT) {
    search_destroy(search);
    return run_in_real_time(puzzle, UINT64_MAX);
  }
  return search->state == SEARCH_COMPLETE && doubt_about(search) ? check_dead_ends(search) : search;
}

static Search *search_all(const Puzzle *puzzle) {
  if (puzzle->question->ask == ASK_DEAD_ENDS) return search_for_dead_ends(puzzle);
  Search *search = search_create(puzzle, puzzle->question->every, false);
  search_run(search, UINT64_MAX);
  return search;
}

/* Conclusions */

static bool conclude_reach(const Search *search, Answer *answer, Error *error) {
  if (answer->is_complete) {
    answer->result = SOLVED_UNREACHABLE;
    return true;
  }
  if (search->state == SEARCH_REACHED) {
    answer->result = SOLVED_REACHED;
    answer->is_shortest = !search->rules.by_novelty || !search->nearest.id;
  }
  return way_find(search, search->nearest.id, &answer->way, error);
}

static bool conclude_dead_ends(const Search *search, Answer *answer, Error *error) {
  PositionId id = graph_find_dead_end(&search->graph);
  if (id != NO_POSITION) answer->result = SOLVED_FOUND;
  if (id == NO_POSITION && answer->is_complete) answer->result = SOLVED_NONE;
  answer->is_shortest = answer->is_complete || !id;
  return answer->result == SOLVED_NONE ||
         way_find(search, id != NO_POSITION ? id : search->nearest.id, &answer->way, error);
}

static bool *forced_wins(const Search *search, MoverSide side, bool is_hopeful) {
  const Question *question = search->rules.puzzle->question;
  bool wins[INT8_MAX + 1] = {0};
  for (size_t i = 0; i < question->endings.winners.count && question->teams[side]; i++)
    wins[i] = text_same(search->rules.puzzle->texts, question->endings.winners.items[i],
                        question->teams[side]);
  return graph_forced_wins(&search->graph, side, wins, is_hopeful);
}

/* The first moves into positions at which `marks` is `wanted`. */
static void list_best(const Search *search, const bool *marks, bool wanted, Answer *answer) {
  Array(uint32_t) moves = {0};
  array_each (first, &search->first_moves)
    if (marks[first->target] == wanted) array_push(&moves, first->move);
  answer->best = way_first_moves(search, moves.items, moves.count);
  array_free(&moves);
}

static void conclude_best_play(const Search *search, Answer *answer) {
  const Puzzle *puzzle = search->rules.puzzle;
  for (MoverSide side = 0; side < MOVER_UNKNOWN && !answer->best; side++) {
    bool *is_won = forced_wins(search, side, false);
    if (is_won[0]) {
      answer->result = SOLVED_WIN;
      answer->winner = memory_copy_string(text_chars(puzzle->texts, puzzle->question->teams[side]));
      list_best(search, is_won, true, answer);
    }
    free(is_won);
  }
  if (answer->best || !answer->is_complete) return;
  bool *may_win[] = {forced_wins(search, MOVER_FIRST, true),
                     forced_wins(search, MOVER_SECOND, true)};
  if (!may_win[0][0] && !may_win[1][0]) {
    answer->result = SOLVED_DRAW;
    list_best(search, may_win[search->graph.positions.items[0].mover == MOVER_FIRST], false,
              answer);
  }
  free(may_win[0]);
  free(may_win[1]);
}

static bool conclude(const Search *search, Answer *answer, Error *error) {
  const Puzzle *puzzle = search->rules.puzzle;
  if (search->state == SEARCH_MET_STRANGER)
    return error_set(error, ERROR_NOT_FOUND,
                     "The team \"%.100s\" has moves, and the winners of `until` are \"%.100s\" and "
                     "\"%.100s\". bestPlay is for two teams, named as their moves name them.",
                     text_chars(puzzle->texts, search->stranger),
                     text_chars(puzzle->texts, puzzle->question->teams[0]),
                     text_chars(puzzle->texts, puzzle->question->teams[1]));
  if (!search->graph.positions.count) return true;
  if ((search->met & GAP_UNLISTED) && search->state != SEARCH_REACHED) {
    answer->is_complete = false;
    return way_find(search, search->nearest.id, &answer->way, error);
  }
  switch (puzzle->question->ask) {
  case ASK_REACH: return conclude_reach(search, answer, error);
  case ASK_DEAD_ENDS: return conclude_dead_ends(search, answer, error);
  case ASK_BEST_PLAY: conclude_best_play(search, answer);
  }
  return true;
}

bool solver_answer(const Question *question, Game *game, Answer *answer, Error *error) {
  Buffer snapshot = {0};
  game_save(game, &snapshot);
  Puzzle puzzle = {question, game, texts_create_pool(game->texts), delta_base_make(snapshot)};
  *answer = (Answer){SOLVED_UNKNOWN};
  Search *search =
      question->ask == ASK_REACH ? search_for_goal(&puzzle, answer) : search_all(&puzzle);
  search_close(search);
  answer->positions = MAX(answer->positions, search->graph.positions.count);
  answer->is_complete = search->state == SEARCH_COMPLETE;
  if (answer->is_complete) answer->positions = search->graph.positions.count;
  answer->stopped = search->state;
  answer->met = search->met;
  answer->every = search->rules.every ? search->rules.every : DEFAULT_EVERY;
  if (search->warning)
    answer->warning = memory_copy_string(text_chars(puzzle.texts, search->warning));
  bool ok = conclude(search, answer, error);
  search_destroy(search);
  delta_base_free(&puzzle.start);
  texts_destroy(puzzle.texts);
  return ok;
}

void answer_free(Answer *answer) {
  way_free(&answer->way);
  json_decref(answer->best);
  free(answer->winner);
  free(answer->warning);
  *answer = (Answer){0};
}
