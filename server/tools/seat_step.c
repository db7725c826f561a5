/* Seats share one run, and one of them may wait long for another. So a seat's call never owns the
 * run: it plays frames while nobody else does, and otherwise sleeps until the run has moved. */
#include "tools/seat_step.h"

#include "engine/play.h"
#include "engine/seat.h"
#include "run/lasting_name.h"
#include "tools/playback.h"

enum { MOST_SECONDS = 25, MOST_FRAMES_UNTIL = 3600, NAP_MILLISECONDS = 1000 };

typedef struct {
  Stepping *stepping;
  Text team;
  bool waits;
  bool has_length; /* `frames` or `seconds` was given */
  int32_t seen_to; /* the last frame whose events it has looked at */
} Turn;

/* Acts */

static bool claim_act(json_t *act, const Game *view, Error *error) {
  Act parsed;
  const char *team = text_chars(view->texts, view->viewer);
  lasting_names_resolve(view->world, act);
  if (!act_parse((Game *)view, act, &parsed, error)) return false;
  if (parsed.type == ACT_DO || parsed.type == ACT_SEND)
    return error_set(error, ERROR_REFUSED, "A seat has only a player's acts, and \"%s\" is none.",
                     act_type_name(parsed.type));
  if (!act_concerns(view, parsed.team, view->viewer))
    return error_set(error, ERROR_REFUSED, "This seat acts only as %.100s.", team);
  json_object_set_new(act, "team", json_string(team));
  if (parsed.entity.slot)
    json_object_set_new(act, "entity", json_integer(seat_real_id(view, parsed.entity)));
  if (parsed.to.slot) json_object_set_new(act, "to", json_integer(seat_real_id(view, parsed.to)));
  return true;
}

/* Names are looked up in the view, and only ids go on to the real game. */
static bool claim_acts(Call *call, const Game *view) {
  json_t *acts = call_json(call, "acts");
  for (size_t i = 0; i < json_array_size(acts); i++) {
    if (claim_act(json_array_get(acts, i), view, &call->error)) continue;
    call->error.op = (int)i;
    return error_within(&call->error, "acts[%zu]: ", i);
  }
  return true;
}

/* Frames */

static bool has_acts_to_come(const Turn *turn, Game *game) {
  const Schedule *schedule = &turn->stepping->schedule;
  return schedule->performed < schedule->acts.count || game->state.frame < schedule->busy_until;
}

static void catch_up_on_events(Turn *turn, Seat seat) {
  const Events *all = &seat.run->events;
  Events seen = {0};
  seat_filter_events(seat, all, events_find(all, turn->seen_to + 1), &seen);
  while (seen.count && array_last(&seen).frame > seat.run->frame) seen.count--;
  stepping_hear(turn->stepping, &seen);
  array_free(&seen);
  turn->seen_to = seat.run->frame;
}

static int find_met(const Turn *turn, Seat seat) {
  if (!turn->stepping->until.count) return -1;
  Game *view = seat_look(seat);
  int met = goals_find_met(view->world, &turn->stepping->until);
  game_destroy(view);
  return met;
}

static const char *reason_to_stop(Turn *turn, Seat seat) {
  Stepping *stepping = turn->stepping;
  Game *game = seat.run->head.game;
  if (seat.run->frame == turn->seen_to) return NULL;
  catch_up_on_events(turn, seat);
  stepping->met = find_met(turn, seat);
  if (stepping->met >= 0) return "until";
  if (seat.run->frame >= stepping->last_frame) return "frames";
  if (turn->has_length || has_acts_to_come(turn, game)) return NULL;
  if (!turn->waits) return "frames";
  return !stepping->until.count && seat_may_move(game, turn->team) ? "until" : NULL;
}

/* It never plays away the time of a seat that the game is waiting for, nor outruns the clock. */
static bool may_play_frame(const Turn *turn, const Run *run) {
  Game *game = run->head.game;
  bool is_acting = schedule_has_due_acts(&turn->stepping->schedule, run);
  if (run->playback) return is_acting && run->playback->owed > -1;
  return is_acting || !game_is_idle(game) || seat_may_move(game, turn->team);
}

static void play_frame(RunHost *host, Turn *turn, Run *run) {
  Schedule *schedule = &turn->stepping->schedule;
  schedule_give(schedule, run);
  schedule_note(schedule, playback_step(host, run));
  /* Why an act named nothing is said in the real game's names. */
  array_each (act, &schedule->in_frame)
    if ((*act)->outcome.named_nothing)
      (*act)->outcome.reason = text_of(run->head.game->texts, "What it named is no longer there.");
}

/* The call */

static bool reply(Call *call, Turn *turn, Seat seat) {
  Stepping *stepping = turn->stepping;
  stepping->open.game = seat_look(seat);
  stepping_write_reply(stepping);
  write_boolean(&call->reply, "canAct", seat_may_move(seat.run->head.game, turn->team));
  game_destroy(stepping->open.game);
  return true;
}

static bool go_on(Call *call, void *state) {
  Turn *turn = state;
  Stepping *stepping = turn->stepping;
  RunHost *host = call->workspace->runs;
  Seat seat = seating_find(&host->runs, call->client.seat);
  Run *run = seat.run;
  if (!run) return call_fail(call, ERROR_NOT_FOUND, "The host has stopped this game.");
  if (run->owner || !run_is_ready(run)) {
    if (!run->owner && !run_host_catch_up(host, run, &call->error)) return false;
    if (call_is_cancelled(call)) return false;
    return run->owner ? call_wait(call, NAP_MILLISECONDS, go_on, turn)
                      : call_continue(call, go_on, turn);
  }

  int32_t from = run->frame;
  bool is_out_of_time = false;
  Slice slice = slice_begin();
  while (!(stepping->stopped = reason_to_stop(turn, seat)) && !is_out_of_time &&
         may_play_frame(turn, run)) {
    play_frame(host, turn, run);
    is_out_of_time = slice_is_over(&slice, run->head.game);
  }
  if (run->frame != from) {
    if (!call->client.read_only) run_host_store(host, run, NULL);
    run_host_announce(host, run);
  }
  uint64_t now = uv_hrtime();
  if (!stepping->stopped && call_is_cancelled(call)) stepping->stopped = "cancelled";
  if (!stepping->stopped && now >= stepping->deadline) stepping->stopped = "budget";
  if (stepping->stopped) return reply(call, turn, seat);
  if (is_out_of_time) return call_continue(call, go_on, turn);
  return call_wait(call, (stepping->deadline - now) / MILLISECOND + 1, go_on, turn);
}

static void get_up(Call *call, void *unused) {
  RunHost *host = call->workspace->runs;
  for (size_t i = host->seated.count; i--;)
    if (host->seated.items[i] == call) array_remove(&host->seated, i);
  Run *run = seating_find(&host->runs, call->client.seat).run;
  if (run) run->guests--;
}

bool seat_step(Call *call, bool waits) {
  RunHost *host = call->workspace->runs;
  OpenRun open;
  if (!call_open_run(call, call->client.seat, RUN_TO_READ, &open)) return false;
  Stepping *stepping = stepping_create(call, open);
  if (!stepping || !claim_acts(call, open.game)) return false;

  Turn *turn = arena_new(&call->arena, Turn, 1);
  int64_t frames = stepping_frames_asked(stepping);
  if (!waits && !schedule_has_later_acts(&stepping->schedule)) frames = 1;
  *turn = (Turn){stepping, open.game->viewer, waits, frames >= 0, open.run->frame};
  if (frames < 0 && stepping->until.count) frames = MOST_FRAMES_UNTIL;
  if (frames >= 0) stepping->last_frame = (int32_t)MIN(open.run->frame + frames, MAX_FRAME);
  stepping->deadline =
      uv_hrtime() + MIN(host->step_budget, (uint64_t)MOST_SECONDS * 1000 * MILLISECOND);
  if (frames == 0) {
    stepping->stopped = "frames";
    return reply(call, turn, open.seat);
  }
  open.run->guests++;
  array_push(&host->seated, call);
  call_at_end(call, get_up, NULL);
  return go_on(call, turn);
}
