#include "tools/game/stepping.h"

#include <assert.h>

#include "engine/game/component_api.h"
#include "tools/report.h"

enum {
  EVENTS_SHOWN = 100,
  EARLIER_WARNINGS_SHOWN = 5,
  EARLIER_WARNINGS_KEPT = 1000,
  ROWS_BEFORE_TRIMMING = 4096,
  ROOM_FOR_EVENTS = 4000,
  ROOM_FOR_THE_END = 300,
};

bool readings_parse(Call *call, World *world, const char *argument, Readings *readings) {
  const json_t *list = call_json(call, argument);
  readings->count = json_array_size(list);
  readings->items = arena_new(&call->arena, Reading, readings->count);
  for (size_t i = 0; i < readings->count; i++)
    if (!reading_parse(world, json_array_get(list, i), &readings->items[i], &call->error))
      return error_within(&call->error, "%s[%zu]: ", argument, i);
  return true;
}

void readings_check(NameWarnings *warnings, World *world, const char *argument, Readings readings) {
  name_warnings_check_all(warnings, argument, call_json(warnings->call, argument));
  for (size_t i = 0; i < readings.count; i++)
    name_warnings_check_path(warnings, call_item_name(warnings->call, argument, i), world,
                             &readings.items[i]);
}

void readings_write(Call *call, World *world, Readings readings) {
  size_t written = 0;
  write_array(&call->reply, "values");
  for (; written < readings.count; written++) {
    JsonMark mark = write_mark(&call->reply);
    Value value = reading_get(world, &readings.items[written]);
    value_write(&call->reply, NULL, world, value);
    if (call->text.length <= REPLY_LIMIT - ROOM_FOR_THE_END) continue;
    bool is_huge = call->text.length - mark.length > REPLY_LIMIT / 2;
    write_undo(&call->reply, mark);
    if (!is_huge || mark.length > REPLY_LIMIT - 2 * ROOM_FOR_THE_END) break;
    report_value(&(Report){call, world, .end = mark.length}, NULL, value);
  }
  write_array_end(&call->reply);
  if (written < readings.count)
    write_number(&call->reply, "valuesLeftOut", (double)(readings.count - written));
}

static size_t count_events(const Events *events, size_t end) {
  size_t count = 0;
  for (size_t i = 0; i < end; i++) count += events->items[i].type != EVENT_HEARD;
  return count;
}

/* The index of the first of the last `count` events. */
static size_t find_latest(const Events *events, size_t count) {
  size_t first = events->count;
  while (first && count) count -= events->items[--first].type != EVENT_HEARD;
  return first;
}

/* A flood of events must not hide the warning that explains it. */
static void write_earlier_warnings(JsonWriter *reply, const World *world, const Events *events,
                                   size_t end, size_t most) {
  size_t written = 0;
  for (size_t i = 0; i < end && written < most; i++) {
    if (events->items[i].type != EVENT_WARNING) continue;
    if (!written++) write_array(reply, "earlierWarnings");
    events_write(reply, world, events, i);
  }
  if (written) write_array_end(reply);
}

void call_write_events(Call *call, const World *world, const Events *events, size_t earlier) {
  JsonWriter *reply = &call->reply;
  JsonMark mark = write_mark(reply);
  size_t kept = count_events(events, events->count), shown = MIN(kept, EVENTS_SHOWN);
  for (;; shown /= 2) {
    size_t first = find_latest(events, shown);
    write_earlier_warnings(reply, world, events, first, MIN(shown, EARLIER_WARNINGS_SHOWN));
    write_array(reply, "events");
    for (size_t i = first; i < events->count; i++)
      if (events->items[i].type != EVENT_HEARD) events_write(reply, world, events, i);
    write_array_end(reply);
    if (call->text.length <= REPLY_LIMIT - ROOM_FOR_THE_END || !shown) break;
    write_undo(reply, mark);
  }
  write_number(reply, "eventCount", (double)(earlier + kept));
  if (shown == earlier + kept) return;
  write_number(reply, "eventsLeftOut", (double)(earlier + kept - shown));
  write_string(reply, "note", "These are the latest events; game_events has them all.");
}

static void free_stepping(Call *call, void *state) {
  Stepping *stepping = state;
  schedule_free(&stepping->schedule);
  array_free(&stepping->until);
  array_free(&stepping->events);
  map_free(&stepping->warning_rows);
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
  call_hold_texts(
      call, (TextHolder){open.run, .events = &stepping->events, .schedule = &stepping->schedule});
  Error *error = &call->error;
  World *world = open.game->world;
  bool is_valid =
      has_frames_left(stepping) && run_host_make_room(call->workspace->runs, open.run, error) &&
      schedule_read(&stepping->schedule, call_json(call, "acts"), open.run->frame, error) &&
      schedule_check(&stepping->schedule, open.game, error) &&
      goals_parse(world, call_json(call, "until"), "until", &stepping->until, error) &&
      readings_parse(call, world, "watch", &stepping->watch);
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

/* Keeps the latest events, and the first warnings, whose repeats are still to be counted. */
static void trim_events(Stepping *stepping) {
  Events all = stepping->events, *kept = &stepping->events;
  size_t first = find_latest(&all, EVENTS_SHOWN);
  *kept = (Events){0};
  map_free(&stepping->warning_rows);
  for (size_t i = 0; i < all.count; i++) {
    const RecordedEvent *event = &all.items[i];
    if (i >= first || (event->type == EVENT_WARNING && kept->count < EARLIER_WARNINGS_KEPT))
      events_add(kept, &stepping->warning_rows, event);
    else
      stepping->earlier += event->type != EVENT_HEARD;
  }
  stepping->trimmed_to = kept->count;
  array_free(&all);
}

void stepping_hear(Stepping *stepping, const Events *latest) {
  goals_hear_events(&stepping->until, stepping->open.run->head.game->texts, latest);
  Events *events = &stepping->events;
  array_each (event, latest) {
    events_add(events, &stepping->warning_rows, event);
    if (event->type == EVENT_WARNING) stepping->warnings += 1 + event->repeats;
  }
  if (events->count >= 2 * stepping->trimmed_to + ROWS_BEFORE_TRIMMING) trim_events(stepping);
}

void stepping_note(Stepping *stepping, const Outcome *outcomes) {
  const Run *run = stepping->open.run;
  schedule_note(&stepping->schedule, outcomes);
  if (run->latest.events.count) stepping_hear(stepping, &run->latest.events);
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

static void write_outcomes(const Stepping *stepping) {
  Call *call = stepping->call;
  size_t left_out = 0, refused = 0;
  write_array(&call->reply, "acts");
  array_each (act, &stepping->schedule.acts) {
    refused += !act->outcome.taken;
    if (call->text.length < REPLY_LIMIT - ROOM_FOR_EVENTS)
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
  name_warnings_write(&warnings);
}

void stepping_write_reply(Stepping *stepping) {
  assert(stepping->stopped);
  Call *call = stepping->call;
  World *world = stepping->open.game->world;
  call_write_run(call, stepping->open.run);
  write_string(&call->reply, "stopped", stepping->stopped);
  if (stepping->limit) write_string(&call->reply, "reason", stepping->limit);
  if (stepping->met >= 0) write_number(&call->reply, "condition", stepping->met);
  write_warnings(stepping, world);
  readings_write(call, world, stepping->watch);
  write_outcomes(stepping);
  if (stepping->warnings) write_number(&call->reply, "warningCount", (double)stepping->warnings);
  call_write_events(call, world, &stepping->events, stepping->earlier);
}
