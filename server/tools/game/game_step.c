/* game_step and game_act */
#include "host/playback.h"
#include "tools/game/seat_step.h"
#include "tools/handlers.h"

enum { MOST_FRAMES_UNTIL = 3600 };

static bool step_slice(Call *call, void *state) {
  Stepping *stepping = state;
  Run *run = stepping->open.run;
  if (call_is_cancelled(call) || run->is_stopped) stepping->stopped = "cancelled";
  TimeSlice slice = slice_begin();
  while (!stepping->stopped) {
    schedule_give(&stepping->schedule, run);
    stepping_note(stepping, run_step(run));
    if (slice_is_over(&slice, run->head.game)) break;
  }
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
  if (!call_open_run(call, call_string(call, "run"), RUN_TO_OWN, &open)) return false;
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

bool tool_game_act(Call *call) {
  if (call->client.seat) return seat_step(call, false);
  OpenRun open;
  const char *handle = call_string(call, "run");
  if (!call_open_run(call, handle, RUN_TO_READ, &open)) return false;
  bool joins = open.run->playback != NULL;
  if (!joins && !call_open_run(call, handle, RUN_TO_OWN, &open)) return false;
  Stepping *stepping = stepping_create(call, open);
  if (!stepping) return false;
  stepping->ends_with_acts = schedule_has_later_acts(&stepping->schedule);
  if (!stepping->ends_with_acts) stepping->last_frame = open.run->frame + 1;
  return joins ? playback_join(stepping) : step(call, stepping);
}
