/* Seats share one run, and one of them may wait long for another. So a seat's call never owns the
 * run: it plays frames while nobody else does, and otherwise sleeps until the run has moved. */
#include "tools/game/seat_step.h"

#include "engine/game/component_api.h"
#include "engine/game/seat.h"
#include "host/loan.h"
#include "host/playback.h"
#include "run/stable_name.h"
#include "tools/game/stepping.h"

enum { MOST_SECONDS = 25, MOST_ACTS_TRIED = 8, RETRY_MILLISECONDS = 1000 };

typedef struct {
  Stepping *stepping;
  Text team;
  bool waits;
  bool has_length; /* `frames` or `seconds` was given */
  int32_t from;    /* the frame at which it was called */
  int32_t seen_to; /* the last frame whose events it has looked at */
} SeatStep;

/* Acts */

static bool check_act(const json_t *json, Game *view, Error *error) {
  Act act;
  if (!act_parse_form(view, json, &act, error)) return false;
  if (act.type == ACT_DO || act.type == ACT_SEND)
    return error_set(error, ERROR_REFUSED, "A seat has only a player's acts, and \"%s\" is none.",
                     act_type_name(act.type));
  return act_concerns(view, act.team, view->viewer) ||
         error_set(error, ERROR_REFUSED, "This seat acts only as %.100s.",
                   game_chars(view, view->viewer));
}

static bool check_acts(Call *call, Game *view) {
  const json_t *acts = call_json(call, "acts");
  for (size_t i = 0; i < json_array_size(acts); i++) {
    if (check_act(json_array_get(acts, i), view, &call->error)) continue;
    call->error.op = (int)i;
    return error_within(&call->error, "acts[%zu]: ", i);
  }
  return true;
}

/* Names are looked up in the view, and only ids go on to the real game. False for an act that names
 * nothing there, which the run never sees. */
static bool give_act(Run *run, Game *view, ScheduledAct *scheduled, bool is_off_clock) {
  json_t *json = json_deep_copy(scheduled->json);
  json_object_set_new(json, "team", json_string(game_chars(view, view->viewer)));
  json_object_del(json, "offClock");
  if (is_off_clock) json_object_set_new(json, "offClock", json_true());
  stable_names_resolve(view->world, json);
  Act act;
  Error error;
  bool is_real = act_parse(view, json, &act, &error);
  if (act.entity.slot)
    json_object_set_new(json, "entity", json_integer(seat_real_id(view, act.entity)));
  if (act.to.slot) json_object_set_new(json, "to", json_integer(seat_real_id(view, act.to)));
  scheduled->index = is_real ? run_add_act(run, json) : NOT_GIVEN;
  if (!is_real)
    scheduled->outcome =
        (Outcome){.named_nothing = true, .reason = text_of(view->texts, error.message)};
  json_decref(json);
  return is_real;
}

/* Whether a press or a pointer's act would be lost if it were made now, between turns. A key may be
 * read by anything, so only a pointer's act can be tried out. */
static bool needs_turn(const json_t *json, Game *view, Game *game) {
  Act act;
  if (!act_parse(view, json, &act, NULL)) return false;
  if (act.type <= ACT_RELEASE) return act.type != ACT_RELEASE;
  act.team = view->viewer;
  act.entity = lookup_id(game->world, seat_real_id(view, act.entity));
  act.to = lookup_id(game->world, seat_real_id(view, act.to));
  ActOutcome outcome;
  Game *trial = game_fork(game);
  game_step(trial, &act, 1, &outcome);
  game_destroy(trial);
  return !outcome.taken;
}

/* For how many frames a call's acts are deferred, so that they come as the seat's turn begins. */
static int32_t frames_to_defer(const Schedule *schedule, Game *view, Game *game) {
  SeatTurn turn = seat_turn(game, view->viewer);
  if (!turn.begins_in || turn.is_own || game_is_paused(game)) return 0;
  array_each (act, &schedule->acts)
    if (json_object_get(act->json, "at")) return 0;
  for (size_t i = 0;
       i < MIN(schedule->acts.count, MOST_ACTS_TRIED) && !schedule->acts.items[i].waits; i++)
    if (needs_turn(schedule->acts.items[i].json, view, game)) return turn.begins_in;
  return 0;
}

/* Frames */

static bool has_acts_to_come(const SeatStep *step, Game *game) {
  const Schedule *schedule = &step->stepping->schedule;
  return schedule->performed < schedule->acts.count || game->state.frame < schedule->busy_until;
}

static bool has_acts_due(const SeatStep *step, const Run *run) {
  return schedule_has_due_acts(&step->stepping->schedule, run);
}

static void catch_up_on_events(SeatStep *step, Seat seat) {
  const Events *all = &seat.run->events;
  Events seen = {0};
  seat_filter_events(seat, all, events_find(all, step->seen_to + 1), &seen);
  while (seen.count && array_last(&seen).frame > seat.run->frame) seen.count--;
  stepping_hear(step->stepping, &seen);
  array_free(&seen);
  step->seen_to = seat.run->frame;
}

static int find_met(const SeatStep *step, Seat seat) {
  if (!step->stepping->until.count) return -1;
  Game *view = seat_create_view(seat);
  int met = goals_find_met(view->world, &step->stepping->until);
  game_destroy(view);
  return met;
}

/* Where others play the frames, the seat may see the run again only after its row was due. */
static void sample(Stepping *stepping, Seat seat) {
  if (!series_is_due(&stepping->series, seat.run->frame)) return;
  Game *view = seat_create_view(seat);
  series_add_row(&stepping->series, view->world, stepping->watch, seat.run->frame);
  game_destroy(view);
}

static const char *reason_to_stop(SeatStep *step, Seat seat) {
  Stepping *stepping = step->stepping;
  Game *game = seat.run->head.game;
  if (seat.run->frame == step->from) return NULL;
  catch_up_on_events(step, seat);
  sample(stepping, seat);
  stepping->met = find_met(step, seat);
  if (stepping->met >= 0) return "until";
  if (seat.run->frame >= stepping->last_frame && (step->waits || !has_acts_due(step, seat.run)))
    return "frames";
  if (step->has_length || has_acts_to_come(step, game)) return NULL;
  if (!step->waits) return "frames";
  return !stepping->until.count && seat_may_move(game, step->team) ? "until" : NULL;
}

/* A seat never uses up the time of a seat that the game is waiting for, nor outruns the clock. */
static bool may_play_frame(const SeatStep *step, const Run *run) {
  Game *game = run->head.game;
  bool is_acting = has_acts_due(step, run);
  if (run->playback) return is_acting && run->playback->frames_due > -1;
  return is_acting || (!seat_waits_on_clock(game, step->team) &&
                       (!game_is_idle(game) || seat_may_move(game, step->team) ||
                        bots_have_moves(run->bots, game)));
}

/* Returns whether the run was given any. */
static bool give_acts(Schedule *schedule, Seat seat, bool is_off_clock) {
  schedule_take_due(schedule, seat.run);
  if (!schedule->in_frame.count) return false;
  Game *view = seat_create_view(seat);
  bool has_given = false;
  array_each (act, &schedule->in_frame) has_given |= give_act(seat.run, view, *act, is_off_clock);
  game_destroy(view);
  return has_given;
}

static void play_frame(RunHost *host, SeatStep *step, Seat seat) {
  Run *run = seat.run;
  Schedule *schedule = &step->stepping->schedule;
  bool is_off_clock = !run->playback && seat_waits_on_clock(run->head.game, step->team);
  if (!give_acts(schedule, seat, is_off_clock) && is_off_clock) {
    array_each (act, &schedule->in_frame) (*act)->frame = MAX(run->frame, 1);
    schedule_note(schedule, NULL);
    return;
  }
  schedule_note(schedule, playback_step(host, run));
  /* Why an act named nothing is said in the real game's names. */
  array_each (act, &schedule->in_frame)
    if ((*act)->outcome.named_nothing && (*act)->index != NOT_GIVEN)
      (*act)->outcome.reason = text_of(run->head.game->texts, "What it named is no longer there.");
}

/* The call */

static bool reply(Call *call, SeatStep *step, Seat seat) {
  Stepping *stepping = step->stepping;
  stepping->open.game = seat_create_view(seat);
  stepping_write_reply(stepping);
  write_boolean(&call->reply, "canAct", seat_may_move(seat.run->head.game, step->team));
  game_destroy(stepping->open.game);
  return true;
}

static bool advance(Call *call, void *state) {
  SeatStep *step = state;
  Stepping *stepping = step->stepping;
  RunHost *host = call->workspace->runs;
  Seat seat = seating_find(&host->runs, call->client.seat);
  Run *run = seat.run;
  if (!run) return call_fail(call, ERROR_NOT_FOUND, "The host has stopped this game.");
  if (run->lent_to && run->lent_to != call) return call_wait(call, 1, advance, step);
  call_borrow_run(call, run);
  if (run->owner || !run_is_ready(run)) {
    if (!run->owner && !run_host_catch_up(host, run, &call->error)) return false;
    if (call_is_cancelled(call)) return false;
    return run->owner ? call_wait(call, RETRY_MILLISECONDS, advance, step)
                      : call_continue(call, advance, step);
  }

  int32_t from = run->frame;
  bool is_out_of_time = false;
  TimeSlice slice = slice_begin();
  while (!(stepping->stopped = reason_to_stop(step, seat)) && !is_out_of_time &&
         may_play_frame(step, run)) {
    bool is_ready = slice_think(&slice, run);
    if (is_ready) play_frame(host, step, seat);
    is_out_of_time = !is_ready || slice_is_over(&slice, run->head.game);
  }
  slice_end(&slice, run);
  call->is_long |= run_is_slow(run);
  if (run->frame != from) {
    if (!call->client.read_only) run_host_store(host, run, NULL);
    run_host_announce(host, run);
  }
  stepping_check_room(stepping, run);
  uint64_t now = uv_hrtime();
  if (!stepping->stopped && call_is_cancelled(call)) stepping->stopped = "cancelled";
  if (!stepping->stopped && now >= stepping->deadline) stepping->stopped = "budget";
  if (stepping->stopped) return reply(call, step, seat);
  if (is_out_of_time) return call_continue(call, advance, step);
  return call_wait(call, (stepping->deadline - now) / MILLISECOND + 1, advance, step);
}

bool seat_step(Call *call, bool waits) {
  RunHost *host = call->workspace->runs;
  OpenRun open;
  if (!call_open_run(call, call->client.seat, RUN_TO_READ, &open)) return false;
  Stepping *stepping = stepping_create(call, open);
  if (!stepping || !check_acts(call, open.game)) return false;

  SeatStep *step = arena_new(&call->arena, SeatStep, 1);
  int64_t frames = stepping_frames_asked(stepping);
  int32_t delay = frames_to_defer(&stepping->schedule, open.game, open.run->head.game);
  if (delay >= (frames >= 0 ? frames : MOST_FRAMES_UNTIL)) delay = 0;
  stepping->schedule.start += delay;
  if (!waits && !schedule_has_later_acts(&stepping->schedule)) frames = delay + 1;
  *step =
      (SeatStep){stepping, open.game->viewer, waits, frames >= 0, open.run->frame, open.run->frame};
  if (frames < 0 && stepping->until.count) frames = MOST_FRAMES_UNTIL;
  if (frames >= 0) stepping->last_frame = (int32_t)MIN(open.run->frame + frames, MAX_FRAME);
  stepping->deadline =
      uv_hrtime() + MIN(host->step_budget, (uint64_t)MOST_SECONDS * 1000 * MILLISECOND);
  if (frames == 0) {
    stepping->stopped = "frames";
    return reply(call, step, open.seat);
  }
  call_follow_seat(call, open.run);
  return advance(call, step);
}
