/* TurnOrder: teams take turns, with a gap between one turn and the next. */
#include "generated/turn_order.h"

#include <assert.h>

#include "components/core/format.h"
#include "components/turns/roster.h"
#include "components/turns/turns.h"
#include "engine/check/checker.h"
#include "engine/format/lua_source.h"
#include "engine/game/controls.h"
#include "engine/game/seat.h"

const char NOTICE_TURN_STARTED[] = "turn started";

static TextSpan teams_of(const Game *game, const TurnOrder *order) {
  return text_items(game->texts, order->teams.items);
}

static int current_index(const Game *game, const TurnOrder *order) {
  return text_index_in(game->texts, order->teams.items, order->current);
}

bool turns_computer_plays(const Game *game, const TurnOrder *order, Text team) {
  return text_index_in(game->texts, order->computer_teams.items, team) >= 0 &&
         !team_is_taken_over(game, team);
}

bool turns_is_turn_of(const Game *game, const TurnOrder *order, Text team) {
  return !order->awaits_turn && text_same(game->texts, order->current, team);
}

/* 0 for a turn with no limit. */
static double turn_length(const Game *game, const TurnOrder *order) {
  return turns_computer_plays(game, order, order->current) ? order->computer_turn_time
                                                           : order->turn_time;
}

/* A team with no takers is skipped, unless no team has any. */
static bool is_skipped(const Game *game, const TurnOrder *order, const TeamCount *team_counts,
                       size_t team) {
  if (team_counts[team].takers) return false;
  for (size_t other = 0; other < teams_of(game, order).count; other++)
    if (team_counts[other].takers) return true;
  return false;
}

/* Passing the turn. */

static void give_turn_to(Game *game, TurnOrder *order, Text team) {
  order->current = team;
  order->time_left = turn_length(game, order);
  order->awaits_turn = true;
  order->is_ending = false;
  for (TurnTaker *taker = turn_taker_first(game); taker; taker = turn_taker_next(game, taker))
    if (text_same(game->texts, roster_team_of(game, taker), team) &&
        roster_order_of_taker(game, taker) == order)
      taker->actions_used = 0;
  roster_recount(game);
}

/* The first place from `place` on whose team is not skipped. It counts on past the last. */
static size_t first_to_play(const Game *game, const TurnOrder *order, size_t place) {
  const TeamCount *team_counts = roster_peek_counts(game, order);
  assert(teams_of(game, order).count > 0);
  while (is_skipped(game, order, team_counts, place % teams_of(game, order).count)) place++;
  return place;
}

static size_t place_after_current(const Game *game, const TurnOrder *order) {
  return (size_t)((ptrdiff_t)current_index(game, order) + 1);
}

static void give_turn_from(Game *game, TurnOrder *order, size_t place) {
  TextSpan teams = teams_of(game, order);
  place = first_to_play(game, order, place);
  if (place >= teams.count) count_up(&order->round);
  give_turn_to(game, order, teams.items[place % teams.count]);
}

static void give_turn_to_next(Game *game, TurnOrder *order) {
  give_turn_from(game, order, place_after_current(game, order));
}

static void begin_turn(Game *game, Entity self, TurnOrder *order) {
  order->starts_in = 0;
  order->awaits_turn = false;
  order->wait_set_at = (int32_t)game->world->state.frame;
  game_send(game, self, format_name(game->world, order->message, order->current),
            value_text(order->current));
  game_sound(game, self, order->sound);
  game_broadcast(game, (Notice){NOTICE_TURN_STARTED, self});
}

static void begin_gap(Game *game, TurnOrder *order) {
  order->starts_in = order->between;
  order->wait_set_at = (int32_t)game->world->state.frame;
  if (order->between > 0)
    order->gap_cause = game_cause(game);
  else
    begin_turn(game, order->base.entity, order);
}

void turns_end(Game *game, TurnOrder *order) {
  give_turn_to_next(game, order);
  begin_gap(game, order);
}

/* The team that `current` names, or else the first that is not skipped. */
static void give_turn_to_current(Game *game, Entity self, TurnOrder *order) {
  int index = current_index(game, order);
  if (index >= 0) {
    give_turn_to(game, order, teams_of(game, order).items[index]);
    return;
  }
  if (order->current)
    game_warn(
        game, self, "unknown_team",
        "\"%.100s\" is not among the teams of \"%.100s\" (%.200s), so the first takes the turn.",
        game_chars(game, order->current), entity_name(game->world, self),
        game_chars(game, order->teams.text));
  give_turn_to_next(game, order);
}

/* Defeat. */

static TeamStanding *standing_of(const Game *game, const TurnOrder *order, Text team) {
  TeamStanding *standings = list_items(&game->world->heap, &order->standings, TeamStanding);
  for (size_t i = 0; i < order->standings.count; i++)
    if (text_same(game->texts, standings[i].team, team)) return &standings[i];
  return NULL;
}

static bool is_beaten(const Game *game, const TurnOrder *order, const TeamCount *team_counts,
                      const TeamStanding *standing) {
  int team = text_index_in(game->texts, order->teams.items, standing->team);
  if (team < 0 || team_counts[team].takers) return false;
  TurnTaker *walker = turn_taker_of(game, standing->last_seen);
  return !walker || !entity_is_active(game->world, standing->last_seen) ||
         !text_same(game->texts, roster_team_of(game, walker), standing->team);
}

static void check_defeats(Game *game, Entity self, TurnOrder *order) {
  Heap *heap = &game->world->heap;
  TextSpan teams = teams_of(game, order);
  for (size_t i = 0; i < teams.count; i++) {
    Text team = teams.items[i];
    TeamCount count = roster_update_counts(game, order)[i];
    TeamStanding *standing = standing_of(game, order, team);
    if (count.takers) {
      if (!standing) standing = list_push(heap, &order->standings, TeamStanding);
      *standing = (TeamStanding){team, count.first};
    } else if (standing && is_beaten(game, order, roster_peek_counts(game, order), standing)) {
      list_remove(heap, &order->standings,
                  (size_t)(standing - list_items(heap, &order->standings, TeamStanding)),
                  sizeof *standing);
      game_resume_cause(game, game->world->state.last_removal);
      game_note(game, "%s has no turn takers left", game_chars(game, team));
      game_send(game, self, format_name(game->world, order->defeat_message, team),
                value_text(team));
    }
  }
}

/* Edits of the teams. */

/* Where play goes on once the team at `left` of the old list is gone: with the next of that list
 * that stayed, or else after all that stayed. */
static size_t place_of_successor(const Game *game, const TurnOrder *order, TextSpan old,
                                 size_t left) {
  size_t after_all = 0;
  for (size_t i = 0; i < old.count; i++) {
    int place = text_index_in(game->texts, order->teams.items, old.items[i]);
    if (place < 0) continue;
    if (i > left) return (size_t)place;
    after_all = MAX(after_all, (size_t)place + 1);
  }
  return after_all;
}

/* The current team keeps its turn while it is listed, or a new name stands in its very place. */
static void follow_teams(Game *game, TurnOrder *order) {
  Text known = order->known_teams;
  order->known_teams = order->teams.items;
  TextSpan old = text_items(game->texts, known), teams = teams_of(game, order);
  int place = current_index(game, order), was = text_index_in(game->texts, known, order->current);
  if (place < 0 && was >= 0 && old.count == teams.count &&
      text_index_in(game->texts, known, teams.items[was]) < 0)
    place = was;
  if (place >= 0) {
    order->current = teams.items[place];
    return;
  }
  bool was_between = order->awaits_turn;
  game_note(game, "%s left the order", game_chars(game, order->current));
  give_turn_from(game, order, place_of_successor(game, order, old, (size_t)was));
  if (!was_between) begin_gap(game, order);
}

/* The frame. */

static bool has_used_its_actions(const Game *game, const TurnOrder *order,
                                 const TeamCount *team_counts) {
  assert(current_index(game, order) >= 0);
  TeamCount count = team_counts[current_index(game, order)];
  return count.takers && !count.unfinished;
}

static bool has_lost_its_takers(const Game *game, const TurnOrder *order,
                                const TeamCount *team_counts) {
  return is_skipped(game, order, team_counts, (size_t)current_index(game, order));
}

static bool has_nobody_to_act(const Game *game, const TurnOrder *order,
                              const TeamCount *team_counts) {
  return has_used_its_actions(game, order, team_counts) ||
         has_lost_its_takers(game, order, team_counts);
}

static bool counts_down(const Game *game, const TurnOrder *order, double *seconds) {
  return order->wait_set_at != (int32_t)game->world->state.frame && countdown(game, seconds);
}

static bool is_off_clock(const Game *game, const TurnOrder *order) {
  return game->off_clock_team && seat_of_team(game, order->current) >= 0 &&
         !text_same(game->texts, game->off_clock_team, order->current);
}

static bool turn_is_over(Game *game, TurnOrder *order) {
  const char *team = game_chars(game, order->current);
  const TeamCount *team_counts = roster_update_counts(game, order);
  if (has_used_its_actions(game, order, team_counts)) {
    game_resume_cause(game, order->last_action);
    game_note(game, "%s used all its actions", team);
  } else if (has_lost_its_takers(game, order, team_counts)) {
    game_note(game, "%s has no turn takers to act", team);
  } else if (order->time_left > 0 && !is_off_clock(game, order) &&
             counts_down(game, order, &order->time_left)) {
    game_note(game, "%s's turn ran out of time", team);
  } else {
    return false;
  }
  return true;
}

void turn_order_start(Game *game, Entity self, TurnOrder *order) {
  double time_left = order->time_left;
  order->known_teams = order->teams.items;
  check_defeats(game, self, order);
  give_turn_to_current(game, self, order);
  order->round = MAX(order->round, 1);
  if (time_left > 0) order->time_left = time_left;
  if (order->starts_in == 0) begin_turn(game, self, order);
}

void turn_order_update(Game *game, Entity self, TurnOrder *order) {
  check_defeats(game, self, order);
  if (!order->awaits_turn) {
    if (turn_is_over(game, order)) turns_end(game, order);
    return;
  }
  if (has_lost_its_takers(game, order, roster_update_counts(game, order)))
    give_turn_to_next(game, order);
  if (!counts_down(game, order, &order->starts_in)) return;
  game_resume_cause(game, order->gap_cause);
  game_note(game, "the gap before %s's turn was over", game_chars(game, order->current));
  begin_turn(game, self, order);
}

void turn_order_changed(Game *game, Entity self, TurnOrder *order, int property) {
  roster_reassign(game);
  if (property == TURN_ORDER_TEAMS) {
    follow_teams(game, order);
  } else if (property == TURN_ORDER_CURRENT) {
    give_turn_to_current(game, self, order);
    begin_turn(game, self, order);
  } else if (property == TURN_ORDER_STARTS_IN && order->starts_in > 0) {
    order->awaits_turn = true;
  } else if (property == TURN_ORDER_TURN_TIME || property == TURN_ORDER_COMPUTER_TURN_TIME ||
             property == TURN_ORDER_COMPUTER_TEAMS) {
    double length = turn_length(game, order);
    order->time_left = order->time_left > 0 ? MIN(order->time_left, length) : length;
  }
}

bool turn_order_busy(const Game *game, Entity self, const TurnOrder *order) {
  if (order->awaits_turn || turns_computer_plays(game, order, order->current)) return true;
  const TeamCount *team_counts = roster_peek_counts(game, order);
  const TeamStanding *standings = list_items(&game->world->heap, &order->standings, TeamStanding);
  for (size_t i = 0; i < order->standings.count; i++)
    if (is_beaten(game, order, team_counts, &standings[i])) return true;
  return has_nobody_to_act(game, order, team_counts);
}

void turn_order_seat_turn(const Game *game, Entity self, const TurnOrder *order, SeatTurn *turn) {
  bool is_ending =
      order->is_ending || has_nobody_to_act(game, order, roster_peek_counts(game, order));
  if (order->awaits_turn || is_ending) {
    TextSpan teams = teams_of(game, order);
    size_t next = first_to_play(game, order, place_after_current(game, order) - order->awaits_turn);
    double gap = order->awaits_turn ? order->starts_in : order->between;
    if (text_same(game->texts, teams.items[next % teams.count], turn->team))
      turn->begins_in =
          MIN(game_frames_in(game, gap), INT32_MAX - 1) + !(order->awaits_turn && gap > 0);
  } else if (text_same(game->texts, order->current, turn->team)) {
    turn->is_own = true;
  } else if (seat_of_team(game, order->current) >= 0) {
    turn->is_anothers = true;
    turn->is_on_clock |= order->time_left > 0;
  }
}

/* Checking. */

static bool has_taker(const Game *game, Text team) {
  for (TurnTaker *taker = turn_taker_first(game); taker; taker = turn_taker_next(game, taker))
    if (text_same(game->texts, roster_team_of(game, taker), team)) return true;
  return false;
}

static bool is_listened_for(Checker *checker, Text message) {
  const World *world = checker->world;
  const FileNames *files = checker_files(checker);
  array_each (file, &files->assets)
    if ((*file)->kind == ASSET_LUA &&
        lua_source_has_key(&(*file)->bytes, world_chars(world, message)))
      return true;
  return name_counts_uses(checker->counts, world, NAMES_MESSAGE, message) ||
         name_counts_uses(&files->counts, world, NAMES_MESSAGE, message);
}

/* A team may be listed for nothing, but not while something listens for its turn. */
void turn_order_lint(const Game *game, Entity self, const TurnOrder *order, Checker *checker) {
  const FileNames *files = checker_files(checker);
  if (!turn_taker_first(game) || type_set_has(files->spawnable_types, TYPE_TURN_TAKER)) return;
  TextSpan teams = teams_of(game, order);
  array_each (team, &teams) {
    Text message = format_name(game->world, order->message, *team);
    if (!message || has_taker(game, *team) || !is_listened_for(checker, message)) continue;
    checker_report(checker,
                   (Problem){SEVERITY_WARNING, "team_is_skipped",
                             .site = checker_site_of(checker, &order->base, "teams")},
                   "Nothing on the team \"%.100s\" has a TurnTaker, so its turn is skipped and "
                   "\"%.100s\" is never sent. Give one of its entities a TurnTaker.",
                   game_chars(game, *team), game_chars(game, message));
  }
}

/* Ending a turn. */

const char *turns_why_not_end(const Game *game, const TurnOrder *order, Text team) {
  const char *reason = NULL;
  if (order->awaits_turn)
    reason = "has not begun: it is between turns";
  else if (turns_computer_plays(game, order, order->current))
    reason = "is the computer's to end";
  else if (!act_concerns(game, team, order->current))
    reason = "is not this team's to end";
  if (!reason) return NULL;
  return arena_format(game->scratch, "%.100s's turn %s.", game_chars(game, order->current), reason);
}

Verdict turn_order_act(Game *game, Entity self, TurnOrder *order, const Act *act) {
  bool goes_down = act->type == ACT_PRESS || act->type == ACT_HOLD;
  if (!goes_down || !text_same(game->texts, act->name, order->end_action)) return VERDICT_IGNORED;
  const char *reason = turns_why_not_end(game, order, act->team);
  if (reason) return act_refuse(game, "%s", reason);
  game_note(game, "%s ended its turn", game_chars(game, order->current));
  turns_end(game, order);
  return VERDICT_TAKEN;
}

void turn_order_moves(const Game *game, Entity self, const TurnOrder *order, Moves *moves) {
  if (order->end_action && !turns_why_not_end(game, order, moves->team))
    array_push(&moves->acts,
               (Act){ACT_PRESS, order->current, .name = order->end_action, .is_listed_last = true});
}

void turn_order_controls(const Game *game, Entity self, const TurnOrder *order,
                         Controls *controls) {
  controls_add(controls, order->end_action);
}

bool turn_order_guard_end_turn(Game *game, Entity self, TurnOrder *order) {
  if (order->awaits_turn || order->is_ending) return false;
  order->is_ending = true;
  return true;
}

/* The turn may have ended some other way since this action was deferred. */
void turn_order_do_end_turn(Game *game, Entity self, TurnOrder *order) {
  if (order->is_ending) turns_end(game, order);
}

/* What it shows. */

void turn_order_caption(const Game *game, Entity self, const TurnOrder *order, Buffer *words) {
  FormatArg args[] = {
      {.value = value_text(order->current)},
      {.value = value_number(order->round)},
      {order->time_left > 0 ? value_number(order->time_left) : NO_VALUE, .round_up = true},
  };
  format_fill(words, game->world, order->format, args, COUNT_OF(args));
}

int32_t turn_order_output_left(const Game *game, Entity self, const TurnOrder *order, Text team) {
  int32_t left = 0;
  for (TurnTaker *taker = turn_taker_first(game); taker; taker = turn_taker_next(game, taker))
    left += !team || text_same(game->texts, roster_team_of(game, taker), team);
  return left;
}

Text turn_order_get_team_list(const Game *game, Entity self, const TurnOrder *order) {
  return order->teams.items;
}

Text turn_order_get_side_list(const Game *game, Entity self, const TurnOrder *order) {
  return order->teams.items;
}

Text turn_order_get_sides(const Game *game, Entity self, const TurnOrder *order) {
  return order->teams.text;
}

bool turn_order_get_is_between_turns(const Game *game, Entity self, const TurnOrder *order) {
  return order->awaits_turn;
}
