#include "run/bots/tree_search.h"

#include "engine/game/guess.h"
#include "run/bots/move_tree.h"
#include "run/bots/refutation.h"
#include "run/bots/side.h"
#include "run/bots/waypoints.h"

enum {
  WORK_IN_A_PIECE = 4096,
  LONGEST_SECONDS = 300, /* of game time, in one simulation */
  LETS_GO_ONE_IN = 5,    /* in real time; random play that changed keys oftener would get nowhere */
  REFUTING_MOVES = 100,  /* for each simulation of `think` */
  SMALL_GAME = 25,       /* times `think` squared: the ways to play it out */
};

/* The moves in a simulation, by whether they are in real time and whether there is a score. */
static const size_t HORIZON[2][2] = {{200, 20}, {40, 10}};

static const double DISCOUNT = 0.99;    /* for each move, so that it wins soon and loses late */
static const double SCORE_WEIGHT = 0.4; /* the best score is worth less than a win */

/* A move that is listed last gives up the turn, which is seldom wise while there are others. Random
 * play makes it less often, and the tree holds a doubt against it that fades with each visit. */
enum { PASSES_ONE_IN = 10 };
static const double DOUBT_OF_A_PASS = 0.5;

static bool is_pass(const Move *move) { return move->type == MOVE_ACT && move->act.is_listed_last; }

typedef struct {
  MovePath path;
  Text team;
  bool is_pass;
} Visit;

typedef struct {
  Array(Visit) visits; /* of the tree's nodes */
  bool has_left_tree;
  size_t moves, held; /* the index of the last random move */
  Random dice;        /* the game's generator as it began */
  double ways;        /* the product of the numbers of moves: Knuth's estimate of a tree's size */
  double score;       /* summed over its moves, from that at the root */

  WaypointId waypoint;    /* the last that it came to */
  bool is_past_waypoints; /* it has made a move since */
  bool is_ahead_of_game;  /* the game has yet to be put at that waypoint */
} Simulation;

struct TreeSearch {
  const SearchAim *aim;
  Text side, team;
  Random random;
  Game *game;
  Chooser chooser;
  Buffer root;
  int32_t last_frame;
  Array(Move) options; /* at the root, less those that were refuted */
  bool is_real_time;
  double root_score, widest_score;

  Secrecy secrecy;
  Guess guess;
  Observer guess_listener;
  char *warning;

  MoveTree tree;
  Waypoints waypoints;
  Array(MovePath) paths;
  Simulation simulation;
  int32_t simulations;
  bool is_open_book; /* each so far has come to an ending, with no secrets and no chance */
  double ways;       /* summed over them */

  enum { SIMULATING, REFUTING, CHOSEN } stage;
  Refutation refutation;
  Move favourite, choice;
};

/* Simulating */

static double read_score(const TreeSearch *search, double otherwise) {
  double score;
  return search->aim->has_score &&
                 value_as_number(reading_get(search->game->world, &search->aim->score), &score)
             ? score
             : otherwise;
}

static bool is_rival(const TreeSearch *search, Text team) {
  return !act_concerns(search->game, search->team, team) &&
         (search->side || search->aim->endings.names_winners);
}

/* From 0 to 1. Where no ending names a winner, a rival wants the opposite of the bot. */
static double worth_to(const TreeSearch *search, Text team, int ending) {
  const Endings *endings = &search->aim->endings;
  const Simulation *simulation = &search->simulation;
  if (ending != NOT_ENDED && endings->names_winners)
    return endings_worth(endings, search->game->texts, ending, team ? team : TEXT_PLAYER);
  double worth = endings_worth(endings, search->game->texts, ending, team);
  if (ending == NOT_ENDED && search->widest_score > 0)
    worth += SCORE_WEIGHT * simulation->score / (double)simulation->moves / search->widest_score;
  return is_rival(search, team) ? 1 - worth : worth;
}

static void note_guess_warning(Observer *observer, const Game *game, const Event *event) {
  TreeSearch *search = CONTAINER_OF(observer, TreeSearch, guess_listener);
  if (event->type == EVENT_WARNING && !search->warning)
    search->warning = memory_copy_string(event->sentence);
}

static void begin_simulation(TreeSearch *search) {
  Game *game = search->game;
  chooser_restore(&search->chooser, search->root.bytes);
  game->state.random = (Random){random_next(&search->random)};
  if (search->secrecy.has_secrets) {
    game->observer = &search->guess_listener;
    guess_make(&search->guess, game, random_next(&search->random));
    game->observer = &search->chooser.observer;
  }
  Simulation *simulation = &search->simulation;
  *simulation = (Simulation){.visits = simulation->visits,
                             .dice = game->state.random,
                             .ways = 1,
                             .is_past_waypoints = search->secrecy.has_secrets};
  simulation->visits.count = 0;
}

static void end_simulation(TreeSearch *search, int ending, bool was_refused) {
  Simulation *simulation = &search->simulation;
  bool is_certain = ending != NOT_ENDED && !search->secrecy.has_secrets &&
                    search->game->state.random.state == simulation->dice.state;
  double weight = 1;
  for (size_t i = 1; ending != NOT_ENDED && i < simulation->moves; i++) weight *= DISCOUNT;
  if (ending == NOT_ENDED)
    search->widest_score =
        MAX(search->widest_score, fabs(simulation->score) / (double)simulation->moves);
  array_each (visit, &simulation->visits) {
    TreeNode *node = move_tree_find(&search->tree, visit->path);
    double worth = was_refused ? 0 : worth_to(search, visit->team, ending);
    node->visits++;
    node->total += 0.5 + (worth - 0.5) * weight;
    if (visit->is_pass) node->total -= DOUBT_OF_A_PASS / node->visits;
    node->wins |=
        is_certain && worth == 1 && visit == simulation->visits.items + simulation->moves - 1;
  }
  search->is_open_book &= is_certain;
  search->ways += simulation->ways;
  search->simulations++;
  simulation->moves = 0;
}

static Text team_of(const TreeSearch *search, const Move *move) {
  return move->type == MOVE_ACT && move->act.team ? move->act.team : search->team;
}

/* Where several teams may move, any one of them does. It leaves only that team's moves. */
static void pick_mover(TreeSearch *search) {
  Chooser *chooser = &search->chooser;
  uint32_t pick = random_below(&search->random, (uint32_t)chooser->moves.count);
  Text team = team_of(search, &chooser->moves.items[pick]);
  size_t kept = 0;
  array_each (move, &chooser->moves)
    if (team_of(search, move) == team) chooser->moves.items[kept++] = *move;
  chooser->moves.count = kept;
}

static Move follow_tree(TreeSearch *search, const Move *moves, size_t count) {
  Simulation *simulation = &search->simulation;
  MovePath from = simulation->visits.count ? array_last(&simulation->visits).path : 0;
  MovePath *paths = array_reserve(&search->paths, count);
  for (size_t i = 0; i < count; i++)
    paths[i] = move_path_after(from, search->game->texts, &moves[i]);
  size_t pick = simulation->held = move_tree_select(&search->tree, paths, count, &search->random);
  simulation->has_left_tree = !move_tree_find(&search->tree, paths[pick]);
  if (simulation->has_left_tree) move_tree_add(&search->tree, paths[pick]);
  array_push(&simulation->visits,
             (Visit){paths[pick], team_of(search, &moves[pick]), is_pass(&moves[pick])});
  return moves[pick];
}

/* A move on a hidden card is a move on its place, whichever card the guess has put there. */
static Move first_move(TreeSearch *search) {
  Move move = follow_tree(search, search->options.items, search->options.count);
  if (move.type == MOVE_ACT) {
    move.act.entity = guess_stand_in(&search->guess, search->game->world, move.act.entity);
    move.act.to = guess_stand_in(&search->guess, search->game->world, move.act.to);
  }
  search->simulation.ways *= (double)search->options.count;
  return move;
}

static size_t pick_at_random(TreeSearch *search) {
  const Chooser *chooser = &search->chooser;
  uint32_t count = (uint32_t)chooser->moves.count, others = count;
  while (others && is_pass(&chooser->moves.items[others - 1])) others--;
  bool may_pass = !others || others == count || !random_below(&search->random, PASSES_ONE_IN);
  return random_below(&search->random, may_pass ? count : others);
}

static Move later_move(TreeSearch *search) {
  Simulation *simulation = &search->simulation;
  const Chooser *chooser = &search->chooser;
  simulation->ways = MIN(simulation->ways * (double)chooser->moves.count, 1e100);
  if (!simulation->has_left_tree) {
    pick_mover(search);
    return follow_tree(search, chooser->moves.items, chooser->moves.count);
  }
  bool keeps_hold = simulation->held < chooser->moves.count &&
                    chooser->moves.items[simulation->held].type == MOVE_HOLD &&
                    random_below(&search->random, LETS_GO_ONE_IN);
  if (!keeps_hold) simulation->held = pick_at_random(search);
  return chooser->moves.items[simulation->held];
}

/* Of the move that the tree has just chosen. */
static Turning turning_of(const Simulation *simulation) {
  return (Turning){array_last(&simulation->visits).team, (uint32_t)simulation->held};
}

/* Takes the chosen move without playing it, if it leads to a waypoint. */
static bool skip_to_waypoint(TreeSearch *search) {
  Simulation *simulation = &search->simulation;
  if (simulation->is_past_waypoints) return false;
  WaypointId next =
      waypoints_find(&search->waypoints, simulation->waypoint, turning_of(simulation));
  if (next) {
    simulation->waypoint = next;
    simulation->moves++;
    simulation->score += waypoints_recall(&search->waypoints, next, &search->chooser);
  } else if (simulation->is_ahead_of_game) {
    waypoints_restore(&search->waypoints, simulation->waypoint, &search->chooser);
    search->game->state.random = simulation->dice;
  }
  simulation->is_ahead_of_game = next;
  return next;
}

/* A position is worth keeping once the tree has led to it twice. */
static void keep_waypoint(TreeSearch *search, double score) {
  Simulation *simulation = &search->simulation;
  if (simulation->is_past_waypoints) return;
  bool is_by_chance = search->game->state.random.state != simulation->dice.state;
  simulation->waypoint = simulation->has_left_tree || is_by_chance
                             ? 0
                             : waypoints_add(&search->waypoints, simulation->waypoint,
                                             turning_of(simulation), &search->chooser, score);
  simulation->is_past_waypoints = !simulation->waypoint;
}

/* Plays one move. In real time only the bot's own side holds any input. */
static void simulate(TreeSearch *search) {
  Simulation *simulation = &search->simulation;
  Chooser *chooser = &search->chooser;
  bool is_first = !simulation->moves;
  if (is_first) begin_simulation(search);
  Move move = is_first ? first_move(search) : later_move(search);
  if (skip_to_waypoint(search)) return;
  int ending = chooser_make(chooser, &move);
  double score = read_score(search, search->root_score) - search->root_score;
  simulation->moves++;
  simulation->score += score;
  bool was_refused = is_first && chooser->was_refused;
  bool goes_on = ending == NOT_ENDED && !was_refused &&
                 simulation->moves < HORIZON[search->is_real_time][search->aim->has_score] &&
                 search->game->state.frame < search->last_frame;
  if (goes_on) chooser_list(chooser, search->is_real_time ? search->side : 0);
  if (goes_on && chooser->moves.count)
    keep_waypoint(search, score);
  else
    end_simulation(search, ending, was_refused);
}

/* Choosing */

static const TreeNode *node_of(const TreeSearch *search, const Move *option) {
  return move_tree_find(&search->tree, move_path_after(0, search->game->texts, option));
}

/* Of equals it takes any: the order of the moves may have to do with what is hidden. */
static void take_best_option(TreeSearch *search) {
  size_t count = search->options.count, best = random_below(&search->random, (uint32_t)count);
  for (size_t i = 0; i < count; i++)
    if (tree_node_is_better(node_of(search, &search->options.items[i]),
                            node_of(search, &search->options.items[best])))
      best = i;
  search->choice = search->options.items[best];
  array_remove(&search->options, best);
}

static void begin_refuting(TreeSearch *search) {
  chooser_restore(&search->chooser, search->root.bytes);
  refutation_begin(&search->refutation, &search->chooser, &search->choice);
  search->stage = REFUTING;
}

static void end_simulating(TreeSearch *search) {
  double think = search->aim->think;
  take_best_option(search);
  search->favourite = search->choice;
  search->stage = CHOSEN;
  if (search->is_open_book && !search->is_real_time &&
      search->ways / think <= SMALL_GAME * think * think)
    begin_refuting(search);
}

/* Where every move loses, the favourite gives an opponent the most room to go wrong. */
static void refute(TreeSearch *search) {
  RefutationResult result = refutation_advance(&search->refutation, &search->chooser);
  if (result == REFUTATION_GOES_ON) return;
  search->stage = CHOSEN;
  if (result != MOVE_LOSES) return;
  search->choice = search->favourite;
  if (!search->options.count) return;
  take_best_option(search);
  begin_refuting(search);
}

bool tree_search_advance(TreeSearch *search) {
  uint64_t end = search->game->work + WORK_IN_A_PIECE;
  while (search->stage != CHOSEN && search->game->work < end) {
    if (search->stage == REFUTING)
      refute(search);
    else if (search->simulations < search->aim->think)
      simulate(search);
    else
      end_simulating(search);
  }
  return search->stage == CHOSEN;
}

/* Its life */

static void add_option(TreeSearch *search, Move move) {
  if (move.type == MOVE_ACT && !side_may_make(search->game, search->side, &move.act)) return;
  if (move.type == MOVE_ACT && !search->side &&
      !act_concerns(search->game, search->team, move.act.team))
    return;
  if (move.type == MOVE_ACT && !move.act.team) move.act.team = search->side;
  array_push(&search->options, move);
  search->is_real_time |= move.is_real_time;
}

TreeSearch *tree_search_create(Game *game, const SearchAim *aim, Text side, Text team,
                               Random random) {
  TreeSearch *search = memory_zeroed(1, sizeof *search);
  *search =
      (TreeSearch){aim,
                   side,
                   team,
                   random,
                   game_fork(game),
                   .secrecy = game_secrecy(game, team),
                   .guess.team = team,
                   .guess_listener.event = note_guess_warning,
                   .is_open_book = true,
                   .refutation = {team ? team : TEXT_PLAYER, side || aim->endings.names_winners,
                                  (int64_t)aim->think * REFUTING_MOVES},
                   .choice.type = MOVE_WAIT};
  search->last_frame = (int32_t)MIN(
      (int64_t)game->state.frame + (int64_t)LONGEST_SECONDS * game->state.fps, INT32_MAX);
  Chooser *chooser = &search->chooser;
  chooser_init(chooser, search->game, &aim->endings, (Reads){0});
  chooser->every = aim->every;
  game_save(search->game, &search->root);
  search->root_score = read_score(search, 0);
  if (chooser_judge(chooser) == NOT_ENDED) chooser_list(chooser, side);
  array_each (move, &chooser->moves) add_option(search, *move);
  if (search->options.count == 1) search->choice = search->options.items[0];
  if (search->options.count <= 1) search->stage = CHOSEN;
  return search;
}

void tree_search_destroy(TreeSearch *search) {
  if (!search) return;
  chooser_free(&search->chooser);
  game_destroy(search->game);
  buffer_free(&search->root);
  array_free(&search->options);
  guess_free(&search->guess);
  free(search->warning);
  move_tree_free(&search->tree);
  waypoints_free(&search->waypoints);
  array_free(&search->paths);
  array_free(&search->simulation.visits);
  refutation_free(&search->refutation);
  free(search);
}

/* The fork has numbered some texts of its own. */
static Text adopt(Game *game, const Game *fork, Text text) {
  return text_intern(game->texts, text_chars(fork->texts, text), text_length(fork->texts, text));
}

void tree_search_give_acts(TreeSearch *search, Game *game, Acts *acts) {
  assert(search->stage == CHOSEN);
  chooser_restore(&search->chooser, search->root.bytes);
  size_t count;
  const Act *first = chooser_first_acts(&search->chooser, &search->choice, &count);
  for (size_t i = 0; i < count; i++) {
    Act act = first[i];
    bool is_anothers = search->side && !text_same(search->game->texts, act.team, search->side);
    if (act.type == ACT_RELEASE && is_anothers) continue;
    act.team = adopt(game, search->game, act.team);
    act.name = adopt(game, search->game, act.name);
    if (value_held_text(act.value)) act.value.text = adopt(game, search->game, act.value.text);
    array_push(acts, act);
  }
}

bool tree_search_has_peeked(const TreeSearch *search) {
  return search->simulations && (search->secrecy.peeks || search->warning);
}

const char *tree_search_warning(const TreeSearch *search) { return search->warning; }
