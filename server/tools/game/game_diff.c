/* game_diff */
#include "host/run_host.h"
#include "run/explain/diff.h"
#include "run/reply_format.h"
#include "tools/handlers.h"
#include "tools/page.h"

enum { LONGEST_VALUE = 2000 };

typedef struct {
  Page page;
  Run *first, *second; /* copies */
  int32_t from, to;
  bool has_other;
} DiffJob;

static void write_difference(void *state, const Difference *difference) {
  Page *page = state;
  if (!page_next(page)) return;
  JsonWriter *reply = &page->call->reply;
  write_object(reply, NULL);
  value_write(reply, "entity", difference->world,
              difference->entity.slot ? value_entity(difference->entity) : NO_VALUE);
  write_string(reply, "field", difference->field);
  write_truncated(reply, "from", difference->from, LONGEST_VALUE);
  write_truncated(reply, "to", difference->to, LONGEST_VALUE);
  write_object_end(reply);
}

static void write_frame(JsonWriter *reply, const char *key, int32_t frame) {
  if (frame < 0)
    write_null(reply, key);
  else
    write_number(reply, key, frame);
}

static bool compare(Call *call, void *state) {
  DiffJob *job = state;
  Run *first = job->first, *second = job->second;
  if (job->has_other) {
    Divergence divergence = diff_find_divergence(first, second, call_as_progress(call));
    write_frame(&call->reply, "firstDifference", divergence.state);
    write_frame(&call->reply, "firstDifferentEvent", divergence.events);
  }
  if (call_is_cancelled(call)) return false;
  playhead_seek(&first->head, &first->recording, job->from);
  playhead_seek(&second->head, &second->recording, job->to);
  page_begin(&job->page, call, "changes");
  diff_games(first->head.game, second->head.game, write_difference, &job->page);
  return page_end(&job->page);
}

/* Between runs, a frame that is given for one holds for both. */
static bool read_frames(Call *call, const Run *run, const Run *other, DiffJob *job) {
  const char *from = "from", *to = "to";
  if (job->has_other && !call_json(call, from)) from = "to";
  if (job->has_other && !call_json(call, to)) to = "from";
  return call_read_frame(call, from, run, job->has_other ? run->frame : 0, &job->from) &&
         call_read_frame(call, to, other, other->frame, &job->to);
}

bool tool_game_diff(Call *call) {
  const char *other_handle = call_string(call, "other");
  OpenRun open, other;
  if (!call_open_run(call, call_string(call, "run"), RUN_TO_READ, &open)) return false;
  open.run->borrowers++; /* so that loading the other run does not unload this one */
  bool is_open =
      call_open_run(call, other_handle ? other_handle : open.run->handle, RUN_TO_READ, &other);
  open.run->borrowers--;
  if (!is_open) return false;
  if (other.seat.run)
    return call_fail(call, ERROR_REFUSED, "A seat can't use game_diff: give its run as `other`.");
  DiffJob *job = arena_new(&call->arena, DiffJob, 1);
  job->has_other = other_handle != NULL;
  if (!read_frames(call, open.run, other.run, job) || !page_read_cursor(call, &(size_t){0}))
    return false;
  call_write_run(call, open.run);
  if (other_handle) write_string(&call->reply, "other", other.run->handle);
  write_number(&call->reply, "from", job->from);
  write_number(&call->reply, "to", job->to);
  other.run->borrowers++;
  job->first = call_copy_run(call, open.run);
  other.run->borrowers--;
  job->second = job->first ? call_copy_run(call, other.run) : NULL;
  return job->second && call_finish_in_background(call, compare, job);
}
