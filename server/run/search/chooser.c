#include "run/search/chooser.h"

#include "engine/game/component_api.h"
#include "engine/world/gaps.h"

enum { LONGEST_RUN_SECONDS = 30, LONGEST_WAIT_SECONDS = 10, WORK_BETWEEN_QUESTIONS = 4096 };

static void watch(Observer *observer, const Game *game, const Event *event) {
  Chooser *chooser = CONTAINER_OF(observer, Chooser, observer);
  if (event->type == EVENT_SPAWN) world_note_read(game->world, READS_FREE_ROWS);
  if (event->type == EVENT_MESSAGE) {
    chooser->messages++;
    goals_hear(&chooser->endings.goals, game->texts, event->name);
    array_each (goal, &chooser->endings.goals) chooser->has_heard_ending |= goal->was_sent;
  }
  if (chooser->listener) chooser->listener->event(chooser->listener, game, event);
}

void chooser_init(Chooser *chooser, Game *game, const Endings *endings, Reads reads) {
  *chooser = (Chooser){.game = game,
                       .endings = endings_copy(endings),
                       .hasher = position_hasher_create(game->engine, reads),
                       .reads = reads,
                       .observer.event = watch};
  array_each (goal, &endings->goals) chooser->has_heard_ending |= goal->was_sent;
  game->observer = &chooser->observer;
  game_collect_reads(game, &chooser->reads);
}

void chooser_free(Chooser *chooser) {
  chooser->game->observer = NULL;
  game_collect_reads(chooser->game, NULL);
  endings_free(&chooser->endings);
  position_hasher_destroy(chooser->hasher);
  array_free(&chooser->moves);
  array_free(&chooser->listed.acts);
  array_free(&chooser->acts);
}

void chooser_restore(Chooser *chooser, const char *snapshot) {
  game_restore(chooser->game, snapshot);
  array_each (goal, &chooser->endings.goals) goal->was_sent = false;
  chooser->has_heard_ending = chooser->is_listed = false;
}

/* Listing */

static void list_acts(Chooser *chooser, Text team, bool walks) {
  Moves *listed = &chooser->listed;
  listed->team = team;
  listed->walks = walks ? WALKS_LIKELY : WALKS_NONE;
  listed->holds = true;
  listed->acts.count = 0;
  game_list_moves(chooser->game, listed);
  listed->is_real_time |= chooser->every > 0;
  if (listed->is_real_time) listed->walker = listed->roamer = NO_ENTITY;
  chooser->is_listed = !team && !walks;
}

const Moves *chooser_peek(Chooser *chooser) {
  chooser->listed.needs_only_one = true;
  if (!chooser->is_listed) list_acts(chooser, 0, false);
  chooser->listed.needs_only_one = false;
  return &chooser->listed;
}

static size_t count_acts(Chooser *chooser) {
  list_acts(chooser, 0, false);
  return chooser->listed.acts.count;
}

static bool can_join(const Move *move, size_t count, Text action) {
  size_t buttons = 0;
  for (size_t i = 0; i < count; i++) {
    Text held = move->inputs[i].action;
    bool share_an_axis = input_is_direction(held) && input_is_direction(action) &&
                         (held <= TEXT_RIGHT) == (action <= TEXT_RIGHT);
    if (held == action || share_an_axis) return false;
    buttons += !input_is_direction(held);
  }
  return input_is_direction(action) || buttons < MOST_BUTTONS_HELD;
}

/* Each input in turn joins every combination so far that it can. */
static void list_combinations(Chooser *chooser) {
  array_push(&chooser->moves, (Move){MOVE_HOLD, true, .inputs = {{0}}});
  array_each (act, &chooser->listed.acts) {
    if (act->type != ACT_PRESS) continue;
    bool is_repeated = false;
    for (const Act *other = chooser->listed.acts.items; other < act; other++)
      is_repeated |= other->type == ACT_PRESS && other->name == act->name;
    for (size_t i = 0, known = chooser->moves.count; i < known && !is_repeated; i++) {
      Move move = chooser->moves.items[i];
      size_t count = 0;
      while (count < MOST_INPUTS_HELD && move.inputs[count].action) count++;
      if (!can_join(&move, count, act->name)) continue;
      move.inputs[count] = (MoveInput){act->name, act->team};
      array_push(&chooser->moves, move);
    }
  }
}

void chooser_list(Chooser *chooser, Text team) {
  const Moves *listed = &chooser->listed;
  chooser->moves.count = 0;
  if (team || !chooser->is_listed || listed->is_partial) list_acts(chooser, team, false);
  chooser->walker = listed->walker;
  if (!listed->acts.count || (!listed->is_real_time && !game_is_idle(chooser->game))) return;
  if (listed->walker.slot) list_acts(chooser, team, true);
  if (listed->is_real_time) list_combinations(chooser);
  array_each (act, &listed->acts)
    if (!listed->is_real_time || act->type != ACT_PRESS)
      array_push(&chooser->moves, (Move){MOVE_ACT, listed->is_real_time, .act = *act});
}

/* Playing */

static bool is_among(const Move *move, const HeldInput *input) {
  for (size_t i = 0; move->type == MOVE_HOLD && i < MOST_INPUTS_HELD; i++)
    if (move->inputs[i].action == input->action && move->inputs[i].team == input->team) return true;
  return false;
}

static bool is_held(const Game *game, MoveInput wanted) {
  array_each (input, &game->inputs)
    if (input->until == INT32_MAX && input->action == wanted.action && input->team == wanted.team)
      return true;
  return false;
}

const Act *chooser_first_acts(Chooser *chooser, const Move *move, size_t *count) {
  const Game *game = chooser->game;
  chooser->acts.count = 0;
  array_each (input, &game->inputs)
    if (input->until == INT32_MAX && !is_among(move, input))
      array_push(&chooser->acts, (Act){ACT_RELEASE, input->team, input->action});
  if (move->type == MOVE_ACT) array_push(&chooser->acts, move->act);
  for (size_t i = 0; move->type == MOVE_HOLD && i < MOST_INPUTS_HELD; i++)
    if (move->inputs[i].action && !is_held(game, move->inputs[i]))
      array_push(&chooser->acts, (Act){ACT_HOLD, move->inputs[i].team, move->inputs[i].action});
  *count = chooser->acts.count;
  return chooser->acts.items;
}

/* With a move, its first frame. */
static void step(Chooser *chooser, const Move *move) {
  Game *game = chooser->game;
  size_t count = 0;
  const Act *acts = move ? chooser_first_acts(chooser, move, &count) : NULL;
  for (size_t i = 0; chooser->log && i < count; i++)
    chooser->log->add(chooser->log, game, &acts[i]);
  ActOutcome outcome = {.taken = true};
  chooser->reads.flags &= ~(uint32_t)(GAP_SCENERY_MOVES | GAP_RULES_MOVE);
  game_step(game, acts, count, count == 1 && move->type == MOVE_ACT ? &outcome : NULL);
  chooser->was_refused |= !outcome.taken;
  chooser->is_listed = false;
  chooser->frames++;
}

void chooser_pass_frame(Chooser *chooser) { step(chooser, NULL); }

int chooser_judge(Chooser *chooser) {
  return goals_find_met(chooser->game->world, &chooser->endings.goals);
}

static bool is_stopped(Chooser *chooser) {
  uint64_t work = chooser->game->work;
  if (!chooser->is_stopped || work - chooser->asked_at < WORK_BETWEEN_QUESTIONS) return false;
  chooser->asked_at = work;
  return chooser->is_stopped(chooser);
}

static const Move no_move = {MOVE_WAIT};

/* Passes a frame. Whether the game stood still in it is asked only in the 1st, 2nd, 4th… */
static bool stands_still(Chooser *chooser, const Move *move, int32_t nth) {
  bool compares = nth && !(nth & (nth - 1));
  PositionHash before = {0};
  if (compares) before = position_hash(chooser->hasher, chooser->game, NULL);
  step(chooser, move);
  return compares &&
         position_hash_equal(before, position_hash(chooser->hasher, chooser->game, NULL));
}

static int run_to_choice(Chooser *chooser, bool is_real_time, bool judges_each_frame) {
  Game *game = chooser->game;
  for (int32_t frames = 0, idle_frames = 0;; frames++) {
    bool is_idle = game_is_idle(game);
    if (is_stopped(chooser)) return NOT_ENDED;
    if (is_idle || judges_each_frame || chooser->has_heard_ending) {
      int ending = chooser_judge(chooser);
      if (ending != NOT_ENDED) return ending;
    }
    uint32_t unheld = chooser->reads.flags & (GAP_SCENERY_MOVES | GAP_RULES_MOVE);
    if ((is_idle || is_real_time || unheld) && chooser_peek(chooser)->acts.count) {
      if (is_idle || chooser->listed.is_real_time) return NOT_ENDED;
      if (unheld) world_note_gap(game->world, unheld & GAP_RULES_MOVE ? GAP_RACE : GAP_HASTE);
    }
    if (frames >= LONGEST_RUN_SECONDS * game->state.fps) return NOT_ENDED;
    idle_frames += is_idle;
    if (stands_still(chooser, frames ? NULL : &no_move, is_idle ? idle_frames : 0))
      return chooser_judge(chooser);
  }
}

int chooser_settle(Chooser *chooser) {
  return run_to_choice(chooser, chooser->every, chooser->every);
}

static int wait_for_news(Chooser *chooser) {
  Game *game = chooser->game;
  uint64_t messages = chooser->messages;
  size_t moves = count_acts(chooser);
  for (int32_t frames = 0; frames < LONGEST_WAIT_SECONDS * game->state.fps; frames++) {
    if (stands_still(chooser, frames ? NULL : &no_move, frames) || chooser->messages != messages ||
        !game_is_idle(game) || is_stopped(chooser) || chooser_judge(chooser) != NOT_ENDED ||
        count_acts(chooser) != moves)
      break;
  }
  return chooser_settle(chooser);
}

int chooser_make(Chooser *chooser, const Move *move) {
  chooser->was_refused = false;
  if (move->type == MOVE_LONG_WAIT) return wait_for_news(chooser);
  step(chooser, move);
  int32_t length = !move->is_real_time ? 1 : chooser->every ? chooser->every : DEFAULT_EVERY;
  for (int32_t frame = 1; frame < length && !is_stopped(chooser); frame++) {
    int ending = chooser_judge(chooser);
    if (ending != NOT_ENDED) return ending;
    step(chooser, NULL);
  }
  bool is_real_time = move->is_real_time || chooser->every;
  bool is_walk = move->type == MOVE_ACT && move->act.type == ACT_WALK;
  int ending = run_to_choice(chooser, is_real_time, is_real_time || is_walk);
  if (ending != NOT_ENDED || !is_walk || chooser->was_refused) return ending;
  step(chooser, NULL); /* a script notices an arrival a frame later */
  return run_to_choice(chooser, is_real_time, true);
}
