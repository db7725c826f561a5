/* game_play */
#include "host/playback.h"

#include "tools/handlers.h"

/* A run that can't keep up slows down; it doesn't race to make up for more than this. */
static const double MOST_SECONDS_OWED = 0.25;

static void dismiss(Playback *playback, size_t index) {
  Stepping *stepping = playback->joined.items[index];
  array_remove(&playback->joined, index);
  stepping_write_reply(stepping);
  call_wake(stepping->call);
}

/* Returns whether it should play on. */
static bool play_frame(Run *run) {
  Playback *playback = run->playback;
  array_each (stepping, &playback->joined) schedule_give(&(*stepping)->schedule, run);
  const Outcome *outcomes = run_step(run);
  for (size_t i = 0; i < playback->joined.count;) {
    stepping_note(playback->joined.items[i], outcomes);
    if (playback->joined.items[i]->stopped)
      dismiss(playback, i);
    else
      i++;
  }
  goals_hear_events(&playback->until, run->head.game->texts, &run->latest.events);
  return goals_find_met(run->head.game->world, &playback->until) < 0 && run->frame < MAX_FRAME;
}

void playback_end(RunHost *host, Run *run) {
  Playback *playback = run->playback;
  if (!playback) return;
  if (playback->joined.count && array_last(&playback->joined)->schedule.start == run->frame)
    play_frame(run);
  while (playback->joined.count) {
    playback->joined.items[0]->stopped = "frames";
    dismiss(playback, 0);
  }
  array_free(&playback->joined);
  array_free(&playback->until);
  free(playback);
  run->playback = NULL;
}

const Outcome *playback_step(RunHost *host, Run *run) {
  if (!run->playback) return run_step(run);
  run->playback->owed--;
  if (!play_frame(run)) playback_end(host, run);
  return run->outcomes.items;
}

static void play_due_frames(RunHost *host, Run *run, TimeSlice *slice) {
  Playback *playback = run->playback;
  double rate = playback->speed * run->head.game->state.fps;
  uint64_t now = uv_hrtime();
  playback->owed += (double)(now - playback->counted_at) * 1e-9 * rate;
  playback->owed = MIN(playback->owed, MOST_SECONDS_OWED * rate + 1);
  playback->counted_at = now;
  int32_t from = run->frame;
  bool plays_on = run_host_make_room(host, run, NULL), has_calls = playback->joined.count;
  while (plays_on && playback->owed >= 1) {
    playback->owed--;
    plays_on = play_frame(run);
    if (slice_is_over(slice, run->head.game)) break;
  }
  /* An act is journalled before its reply. Of frames alone, a crash may lose a second's worth. */
  if (playback->may_write &&
      (!plays_on || has_calls || run->recording.log.entries.count != run->stored.entries ||
       run->frame - run->stored.frame >= rate))
    run_host_store(host, run, NULL);
  /* Never 0: libuv would run such a timer again before it looks at the clients. */
  if (plays_on)
    run_host_set_alarm(host, (uint64_t)(MAX(1 - playback->owed, 0) / rate * 1000) + 1);
  else
    playback_end(host, run);
  if (run->frame != from) run_host_announce(host, run);
}

void playback_tick(RunHost *host) {
  TimeSlice slice = slice_begin();
  array_each (run, &host->runs.all)
    if ((*run)->playback) play_due_frames(host, *run, &slice);
  uv_update_time(host->clock.loop);
}

static bool leave(Call *call, void *state) {
  Stepping *stepping = state;
  if (stepping->stopped) return true;
  Playback *playback = stepping->open.run->playback;
  stepping->stopped = "cancelled";
  for (size_t i = playback->joined.count; i--;)
    if (playback->joined.items[i] == stepping) dismiss(playback, i);
  return true;
}

bool playback_join(Stepping *stepping) {
  Playback *playback = stepping->open.run->playback;
  playback->may_write |= !stepping->call->client.read_only;
  array_push(&playback->joined, stepping);
  return call_wait(stepping->call, 0, leave, stepping);
}

static bool start_playing(Call *call, OpenRun open) {
  Goals until = {0};
  if (!goals_parse(open.game->world, call_json(call, "until"), "until", &until, &call->error)) {
    array_free(&until);
    return false;
  }
  Run *run = open.run;
  if (!run->playback) {
    run->playback = memory_zeroed(1, sizeof *run->playback);
    run->playback->counted_at = uv_hrtime();
  }
  array_free(&run->playback->until);
  run->playback->until = until;
  run->playback->may_write = !call->client.read_only;
  run->playback->speed = call_number(call, "speed", 1);
  run_host_set_alarm(call->workspace->runs, 1);
  NameWarnings warnings = {call, run->recording.content, .run = run};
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
