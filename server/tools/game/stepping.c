#include "tools/game/stepping.h"

#include <assert.h>

#include "engine/game/component_api.h"

enum { ROOM_FOR_EVENTS = 4000, ROOM_FOR_ACTS = 2000, FEW_ACTS = 20 };

static void free_stepping(Call *call, void *state) {
  Stepping *stepping = state;
  schedule_free(&stepping->schedule);
  array_free(&stepping->until);
  series_free(&stepping->series);
}

static bool has_frames_left(const Stepping *stepping) {
  Call *call = stepping->call;
  int32_t left = MAX_FRAME - stepping->open.run->frame;
  double asked = MAX((double)call_integer(call, "frames", 1),
                     call_number(call, "seconds", 0) * stepping->open.game->state.fps);
  return asked <= left ||
         call_fail(call, ERROR_LIMIT,
                   "A run ends at frame %d, and this one has %d frames left. Ask for fewer, rewind "
                   "it, or start another.",
                   MAX_FRAME, left);
}

Stepping *stepping_create(Call *call, OpenRun open) {
  Stepping *stepping = arena_new(&call->arena, Stepping, 1);
  *stepping = (Stepping){call, open, .last_frame = MAX_FRAME, .met = -1};
  call_at_end(call, free_stepping, stepping);
  stepping->events = digest_create(call, open.run);
  call_hold_texts(call, (TextHolder){open.run, .schedule = &stepping->schedule});
  Error *error = &call->error;
  World *world = open.game->world;
  bool is_valid =
      has_frames_left(stepping) && run_host_make_room(call->workspace->runs, open.run, error) &&
      schedule_read(&stepping->schedule, call_json(call, "acts"), open.run->frame, error) &&
      schedule_check(&stepping->schedule, open.game, error) &&
      goals_parse(world, call_json(call, "until"), "until", &stepping->until, error) &&
      readings_parse(call, world, "watch", &stepping->watch) &&
      series_begin(&stepping->series, call, stepping->watch, open.run->frame);
  return is_valid ? stepping : NULL;
}

int64_t stepping_frames_asked(const Stepping *stepping) {
  Call *call = stepping->call;
  int64_t frames = call_integer(call, "frames", -1);
  if (call_json(call, "seconds"))
    frames = game_frames_in(stepping->open.game, call_number(call, "seconds", 0));
  return frames;
}

void stepping_check_room(Stepping *stepping, Run *run) {
  Call *call = stepping->call;
  Error error;
  if (stepping->stopped || run_host_make_room(call->workspace->runs, run, &error)) return;
  stepping->stopped = "limit";
  stepping->limit = arena_string(&call->arena, error.message);
}

void stepping_hear(Stepping *stepping, const Events *latest) {
  Texts *texts = stepping->open.run->head.game->texts;
  goals_hear_events(&stepping->until, texts, latest);
  digest_add(stepping->events, texts, latest);
}

void stepping_note(Stepping *stepping, const Outcome *outcomes) {
  const Run *run = stepping->open.run;
  schedule_note(&stepping->schedule, outcomes);
  if (run->latest.events.count) stepping_hear(stepping, &run->latest.events);
  if (series_is_due(&stepping->series, run->frame))
    series_add_row(&stepping->series, run->head.game->world, stepping->watch, run->frame);
  stepping->met = goals_find_met(run->head.game->world, &stepping->until);
  if (stepping->met >= 0)
    stepping->stopped = "until";
  else if (run->frame >= stepping->last_frame ||
           (stepping->ends_with_acts && schedule_is_over(&stepping->schedule, run->head.game)))
    stepping->stopped = "frames";
}

static void write_outcome(JsonWriter *reply, const Game *game, const ScheduledAct *act) {
  write_object(reply, NULL);
  write_boolean(reply, "taken", act->outcome.taken);
  if (!act->frame)
    write_string(reply, "reason",
                 act->at < 0 ? "It was still waiting for the game to be idle when the step ended."
                             : "The step ended before its frame.");
  else if (!act->outcome.taken)
    write_string(reply, "reason", text_chars(game->texts, act->outcome.reason));
  write_object_end(reply);
}

/* How many outcomes a brief reply lists: none where every act was taken, and of many acts those up
 * to the last that was refused, or the first that the step did not get to. */
static size_t count_brief_outcomes(const Schedule *schedule) {
  size_t count = 0;
  bool has_unreached = false;
  for (size_t i = 0; i < schedule->acts.count; i++) {
    const ScheduledAct *act = &schedule->acts.items[i];
    if (!act->outcome.taken && (act->frame || !has_unreached)) count = MAX(i + 1, FEW_ACTS);
    has_unreached |= !act->frame;
  }
  return count;
}

static void write_outcomes(const Stepping *stepping) {
  Call *call = stepping->call;
  size_t most = call->is_brief ? count_brief_outcomes(&stepping->schedule) : SIZE_MAX;
  if (!most) return;
  size_t written = 0, left_out = 0, refused = 0;
  write_array(&call->reply, "acts");
  array_each (act, &stepping->schedule.acts) {
    refused += !act->outcome.taken;
    if (written++ < most && call->text.length < REPLY_LIMIT - ROOM_FOR_EVENTS)
      write_outcome(&call->reply, stepping->open.run->head.game, act);
    else
      left_out++;
  }
  write_array_end(&call->reply);
  if (!left_out) return;
  write_number(&call->reply, "actsLeftOut", (double)left_out);
  write_number(&call->reply, "actsNotTaken", (double)refused);
}

static void write_warnings(const Stepping *stepping, World *world) {
  Call *call = stepping->call;
  const Run *run = stepping->open.run;
  NameWarnings warnings = {call, run->recording.content, .run = run};
  for (size_t i = 0; i < stepping->until.count; i++) {
    const Goal *goal = &stepping->until.items[i];
    const char *place = call_item_name(call, "until", i);
    if (goal->was_sent) continue;
    name_warnings_check(&warnings, place, json_array_get(call_json(call, "until"), i));
    name_warnings_check_path(&warnings, place, world, &goal->condition.reading);
  }
  readings_check(&warnings, world, "watch", stepping->watch);
  digest_check_names(stepping->events, world->texts, &warnings);
  name_warnings_write(&warnings);
}

static void write_condition(Call *call, size_t index) {
  const char *winner = argument_string(json_array_get(call_json(call, "until"), index), "winner");
  write_number(&call->reply, "condition", (double)index);
  if (winner) write_string(&call->reply, "winner", winner);
}

void stepping_write_reply(Stepping *stepping) {
  assert(stepping->stopped);
  Call *call = stepping->call;
  World *world = stepping->open.game->world;
  call_write_run(call, stepping->open.run);
  write_string(&call->reply, "stopped", stepping->stopped);
  if (stepping->limit) write_string(&call->reply, "reason", stepping->limit);
  if (stepping->met >= 0) write_condition(call, (size_t)stepping->met);
  write_warnings(stepping, world);
  if (!call->is_brief || stepping->watch.count) readings_write(call, world, stepping->watch);
  series_write(&stepping->series, call, REPLY_LIMIT - ROOM_FOR_EVENTS - ROOM_FOR_ACTS);
  write_outcomes(stepping);
  digest_write(stepping->events, world);
}
