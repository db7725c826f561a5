/* game_step, game_act and game_play */
#include "base/spelling.h"
#include "host/loan.h"
#include "host/playback.h"
#include "tools/game/seat_step.h"
#include "tools/game/stepping.h"
#include "tools/handlers.h"

/* Finding a route may take long, however light the frames before it were. */
static const uint64_t WALK_TIME = UINT64_C(500) * MILLISECOND;

static bool is_walk(const json_t *act) {
  const char *type = json_string_value(json_object_get(act, "type"));
  return type && spelling_same(type, act_type_name(ACT_WALK));
}

/* False where the handler will be called again. */
static bool choose_thread(Call *call, const Run *run) {
  const json_t *acts = call_json(call, "acts");
  bool is_long = run_is_heavy(run);
  for (size_t i = 0; !is_long && i < json_array_size(acts); i++)
    is_long = is_walk(json_array_get(acts, i));
  return !is_long || call_take_worker(call);
}

static void play_slice(Stepping *stepping, TimeSlice *slice) {
  Run *run = stepping->open.run;
  while (!stepping->stopped && slice_think(slice, run)) {
    schedule_give(&stepping->schedule, run);
    array_each (act, &stepping->schedule.in_frame)
      if (is_walk((*act)->json)) run->frame_time = MAX(run->frame_time, WALK_TIME);
    stepping_note(stepping, run_host_step(run));
    if (slice_is_over(slice, run->head.game)) break;
  }
}

static bool step_slice(Call *call, void *state) {
  Stepping *stepping = state;
  Run *run = stepping->open.run;
  if (call_is_cancelled(call) || run->is_stopped) stepping->stopped = "cancelled";
  TimeSlice slice = slice_begin();
  changing_run_if (run, run_is_huge(run)) play_slice(stepping, &slice);
  slice_end(&slice, run);
  stepping_check_room(stepping, run);
  if (!stepping->stopped && uv_hrtime() >= stepping->deadline) stepping->stopped = "budget";
  if (stepping->stopped) {
    stepping_write_reply(stepping);
    return true;
  }
  int32_t start = stepping->schedule.start;
  call_progress(call, run->frame - start,
                stepping->ends_with_acts ? 0 : stepping->last_frame - start);
  run_host_announce(call->workspace->runs, run);
  call->is_long |= run_is_heavy(run);
  return call_continue(call, step_slice, stepping);
}

static bool step(Call *call, Stepping *stepping) {
  stepping->deadline = uv_hrtime() + call->workspace->runs->step_budget;
  return step_slice(call, stepping);
}

static void set_length(Stepping *stepping) {
  const Run *run = stepping->open.run;
  int64_t frames = stepping_frames_asked(stepping);
  if (frames < 0 && stepping->until.count) frames = MOST_FRAMES_UNTIL;
  if (frames < 0 && !stepping->schedule.acts.count)
    frames = MAX(run->replay.last_frame - run->frame, 1);
  stepping->ends_with_acts = frames < 0;
  if (frames >= 0) stepping->last_frame = (int32_t)MIN(run->frame + frames, MAX_FRAME);
  if (frames == 0) stepping->stopped = "frames";
}

bool tool_game_step(Call *call) {
  if (call_json(call, "frames") && call_json(call, "seconds"))
    return call_fail(call, ERROR_INVALID_ARGUMENT, "Give `frames` or `seconds`, not both.");
  if (call->client.seat) return seat_step(call, true);
  OpenRun open;
  if (!call_open_run(call, call_string(call, "run"), RUN_TO_OWN, &open) ||
      !choose_thread(call, open.run))
    return false;
  Stepping *stepping = stepping_create(call, open);
  if (!stepping) return false;
  if (open.run->playback) {
    playback_end(call->workspace->runs, open.run);
    stepping->schedule.start = open.run->frame;
    write_boolean(&call->reply, "playing", false);
  }
  set_length(stepping);
  return step(call, stepping);
}

static bool after_frame(FrameListener *listener, const Outcome *outcomes) {
  Stepping *stepping = CONTAINER_OF(listener, Stepping, listener);
  stepping_note(stepping, outcomes);
  return stepping->stopped;
}

static void reply_and_wake(FrameListener *listener) {
  Stepping *stepping = CONTAINER_OF(listener, Stepping, listener);
  if (!stepping->stopped) stepping->stopped = "frames";
  stepping_write_reply(stepping);
  call_wake(stepping->call);
}

static bool leave_playback(Call *call, void *state) {
  Stepping *stepping = state;
  if (stepping->stopped) return true;
  stepping->stopped = "cancelled";
  playback_leave(stepping->open.run, &stepping->listener);
  return true;
}

/* The clock plays the frames of a playing run, so the call only waits for them. */
static bool join_playback(Call *call, Stepping *stepping) {
  stepping->listener = (FrameListener){&stepping->schedule, after_frame, reply_and_wake};
  playback_join(stepping->open.run, &stepping->listener, !call->client.read_only);
  return call_wait(call, 0, leave_playback, stepping);
}

bool tool_game_act(Call *call) {
  if (call->client.seat) return seat_step(call, false);
  OpenRun open;
  const char *handle = call_string(call, "run");
  if (!call_open_run(call, handle, RUN_TO_READ, &open)) return false;
  bool joins = open.run->playback != NULL;
  if (!joins && !(call_open_run(call, handle, RUN_TO_OWN, &open) && choose_thread(call, open.run)))
    return false;
  Stepping *stepping = stepping_create(call, open);
  if (!stepping) return false;
  stepping->ends_with_acts = schedule_has_later_acts(&stepping->schedule);
  if (!stepping->ends_with_acts) stepping->last_frame = open.run->frame + 1;
  return joins ? join_playback(call, stepping) : step(call, stepping);
}

static bool start_playing(Call *call, OpenRun open) {
  Goals until = {0};
  if (!goals_parse(open.game->world, call_json(call, "until"), "until", &until, &call->error)) {
    array_free(&until);
    return false;
  }
  playback_start(call->workspace->runs, open.run, call_number(call, "speed", 1), until,
                 !call->client.read_only);
  NameWarnings warnings = {call, open.run->recording.content, .run = open.run};
  name_warnings_check_all(&warnings, "until", call_json(call, "until"));
  name_warnings_write(&warnings);
  return true;
}

bool tool_game_play(Call *call) {
  OpenRun open;
  if (!call_open_run(call, call_string(call, "run"), RUN_TO_OWN, &open)) return false;
  if (!call_flag(call, "playing"))
    playback_end(call->workspace->runs, open.run);
  else if (!run_host_make_room(call->workspace->runs, open.run, &call->error) ||
           !start_playing(call, open))
    return false;
  call_write_run(call, open.run);
  write_boolean(&call->reply, "playing", open.run->playback != NULL);
  if (open.run->playback) write_number(&call->reply, "speed", open.run->playback->speed);
  return true;
}
