#include "run/schedule.h"

#include <assert.h>

#include "base/spelling.h"
#include "run/stable_name.h"

enum { MOST_FRAMES_UNTIL_IDLE = 3600 };

static bool locate_error(Error *error, size_t index) {
  error_prepend(error, "acts[%zu]: ", index);
  if (error) error->op = (int)index;
  return false;
}

static int compare_times(const void *a, const void *b) {
  const ScheduledAct *first = *(ScheduledAct *const *)a, *second = *(ScheduledAct *const *)b;
  if (first->at != second->at) return first->at < second->at ? -1 : 1;
  return (first > second) - (first < second);
}

bool schedule_read(Schedule *schedule, const json_t *acts, int32_t start, Error *error) {
  *schedule = (Schedule){.start = start, .busy_until = start};
  for (size_t i = 0; i < json_array_size(acts); i++) {
    ScheduledAct act = {.json = json_array_get(acts, i)};
    const json_t *at = json_object_get(act.json, "at");
    act.waits = json_object_get(act.json, "after") != NULL;
    if (at && act.waits) {
      error_fill(error, ERROR_INVALID_ARGUMENT, "An act takes `at` or `after`, not both.");
      return locate_error(error, i);
    }
    bool follows = act.waits || (!at && i && array_last(&schedule->acts).at < 0);
    act.at = follows ? -1 : (int32_t)json_integer_value(at);
    array_push(&schedule->acts, act);
  }
  array_each (act, &schedule->acts)
    if (act->at >= 0) array_push(&schedule->timed, act);
  if (schedule->timed.count)
    qsort(schedule->timed.items, schedule->timed.count, sizeof(ScheduledAct *), compare_times);
  if (schedule->acts.count && schedule->acts.items[0].waits)
    array_push(&schedule->waiting, schedule->acts.items);
  return true;
}

bool schedule_check(const Schedule *schedule, Game *game, Error *error) {
  bool is_later = false;
  for (size_t i = 0; i < schedule->acts.count; i++) {
    const ScheduledAct *act = &schedule->acts.items[i];
    if (act->at >= 0) is_later = act->at > 0;
    if (act->waits) is_later = i || !game_is_idle(game);
    json_t *json = json_deep_copy(act->json);
    stable_names_resolve(game->world, json);
    bool is_real = (is_later ? act_parse_form : act_parse)(game, json, &(Act){0}, error);
    json_decref(json);
    if (!is_real) return locate_error(error, i);
  }
  return true;
}

/* A press lasts its `frames`, and any other act one. */
static int32_t last_frame_of(const ScheduledAct *act) {
  int64_t frames =
      act->outcome.taken ? json_integer_value(json_object_get(act->json, "frames")) : 1;
  return (int32_t)MIN(act->frame + MAX(frames, 1) - 1, MAX_FRAME);
}

static void take(Schedule *schedule, Run *run, ScheduledAct *act) {
  const ScheduledAct *end = schedule->acts.items + schedule->acts.count;
  do {
    act->frame = run->frame + 1;
    array_push(&schedule->in_frame, act);
  } while (++act < end && act->at < 0 && !act->waits);
  if (act < end && act->waits) array_push(&schedule->waiting, act);
}

/* The index in `waiting` of the first whose wait is over; -1 for none. */
static ptrdiff_t find_waited(const Schedule *schedule, const Run *run) {
  Game *game = run->head.game;
  if (!schedule->waiting.count || !game_is_idle(game) || bots_alone_may_move(run->bots, game))
    return -1;
  for (size_t i = 0; i < schedule->waiting.count; i++) {
    const ScheduledAct *act = schedule->waiting.items[i];
    if (act == schedule->acts.items || last_frame_of(act - 1) <= run->frame) return (ptrdiff_t)i;
  }
  return -1;
}

/* Only one of those that wait goes in a frame, since it may leave the game busy. */
static ScheduledAct *take_waiting(Schedule *schedule, Run *run) {
  ptrdiff_t index = find_waited(schedule, run);
  if (index < 0) return NULL;
  ScheduledAct *act = schedule->waiting.items[index];
  array_remove(&schedule->waiting, (size_t)index);
  return act;
}

void schedule_take_due(Schedule *schedule, Run *run) {
  schedule->in_frame.count = 0;
  if (schedule->performed == schedule->acts.count) return;
  ScheduledAct *waited = take_waiting(schedule, run);
  while (schedule->next_timed < schedule->timed.count) {
    ScheduledAct *act = schedule->timed.items[schedule->next_timed];
    if (act->at > run->frame - schedule->start) break;
    if (waited && waited < act) {
      take(schedule, run, waited);
      waited = NULL;
    }
    take(schedule, run, act);
    schedule->next_timed++;
  }
  if (waited) take(schedule, run, waited);
}

void schedule_give(Schedule *schedule, Run *run) {
  schedule_take_due(schedule, run);
  array_each (act, &schedule->in_frame) (*act)->index = run_add_act(run, (*act)->json);
}

void schedule_note(Schedule *schedule, const Outcome *outcomes) {
  assert(schedule->performed + schedule->in_frame.count <= schedule->acts.count);
  array_each (entry, &schedule->in_frame) {
    ScheduledAct *act = *entry;
    if (act->index != NOT_GIVEN) act->outcome = outcomes[act->index];
    schedule->performed++;
    schedule->busy_until = MAX(schedule->busy_until, last_frame_of(act));
    const char *type = json_string_value(json_object_get(act->json, "type"));
    if (act->outcome.taken && spelling_same(type, act_type_name(ACT_WALK)))
      schedule->is_walking = true;
  }
}

bool schedule_is_over(const Schedule *schedule, Game *game) {
  int32_t quiet = game->state.frame - schedule->busy_until;
  if (quiet < 0 || schedule->next_timed < schedule->timed.count) return false;
  return quiet >= MOST_FRAMES_UNTIL_IDLE || (schedule->performed == schedule->acts.count &&
                                             (!schedule->is_walking || game_is_idle(game)));
}

bool schedule_has_later_acts(const Schedule *schedule) {
  array_each (act, &schedule->acts)
    if (act->at != 0) return true;
  return false;
}

bool schedule_has_due_acts(const Schedule *schedule, const Run *run) {
  return find_waited(schedule, run) >= 0 ||
         (schedule->next_timed < schedule->timed.count &&
          schedule->timed.items[schedule->next_timed]->at <= run->frame - schedule->start);
}

void schedule_free(Schedule *schedule) {
  array_free(&schedule->acts);
  array_free(&schedule->timed);
  array_free(&schedule->waiting);
  array_free(&schedule->in_frame);
}
