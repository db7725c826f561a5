/* game_diff */
#include <strings.h>

#include "base/spelling.h"
#include "engine/query/reading.h"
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
  uint32_t id;       /* of the only entity to list, or 0 */
  const char *field; /* the only one to list, or NULL */
} DiffJob;

static void write_changed_parts(JsonWriter *reply, const Difference *difference) {
  size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
  json_t *from = json_loads(difference->from, flags, NULL),
         *to = json_loads(difference->to, flags, NULL);
  diff_prune(&from, &to);
  write_json_truncated(reply, "from", from, LONGEST_VALUE);
  write_json_truncated(reply, "to", to, LONGEST_VALUE);
  json_decref(from);
  json_decref(to);
}

static void write_difference(void *state, const Difference *difference) {
  Page *page = &((DiffJob *)state)->page;
  if (!page_next(page)) return;
  JsonWriter *reply = &page->call->reply;
  write_object(reply, NULL);
  value_write(reply, "entity", difference->world,
              difference->entity.slot ? value_entity(difference->entity) : NO_VALUE);
  write_string(reply, "field", difference->field);
  if (spelling_matches("Script*.values*", difference->field)) {
    write_changed_parts(reply, difference);
  } else {
    write_truncated(reply, "from", difference->from, LONGEST_VALUE);
    write_truncated(reply, "to", difference->to, LONGEST_VALUE);
  }
  write_object_end(reply);
}

/* "Health.current" is meant by itself, by "Health" and by "current". */
static bool field_fits(const char *field, const char *wanted) {
  size_t length = strlen(wanted);
  const char *dot = strchr(field, '.');
  return (strncasecmp(field, wanted, length) == 0 && strchr(".#", field[length])) ||
         (dot && strcasecmp(dot + 1, wanted) == 0);
}

static void write_if_wanted(void *state, const Difference *difference) {
  const DiffJob *job = state;
  if ((!job->id || difference->entity.id == job->id) &&
      (!job->field || field_fits(difference->field, job->field)))
    write_difference(state, difference);
}

/* It may be in only one of the two games. */
static bool find_entity(Call *call, DiffJob *job) {
  const char *name = call_string(call, "entity");
  if (!name) return true;
  Entity entity = lookup_entity(job->second->head.game->world, name, &call->error);
  if (!entity.slot && call->error.code == ERROR_NOT_FOUND)
    entity = lookup_entity(job->first->head.game->world, name, NULL);
  job->id = entity.id;
  return entity.slot;
}

static bool names_a_group(const Registry *registry, const char *field) {
  return spelling_same(field, "flags") || spelling_same(field, "variables") ||
         spelling_same(field, "children") || registry_find(registry, field, NULL);
}

static bool refuse_field(Call *call, const DiffJob *job) {
  World *world = job->second->head.game->world;
  Entity entity = lookup_id(world, job->id);
  if (job->id && !entity.slot) {
    world = job->first->head.game->world;
    entity = lookup_id(world, job->id);
  }
  if (!job->id)
    return call_fail(call, ERROR_NOT_FOUND,
                     "Neither the game nor any entity has the field \"%.100s\". Write it as in a "
                     "reading (Health.current, flags.Won), or give a component's type.",
                     job->field);
  Reading reading;
  return reading_bind(world, entity, job->field, &reading, &call->error) &&
         reading_check_path(world, &reading, &call->error);
}

/* A field that no difference is named for may still be a reading, as "position.x" is. */
static bool write_changes(Call *call, DiffJob *job) {
  Game *from = job->first->head.game, *to = job->second->head.game;
  page_begin(&job->page, call, "changes");
  diff_games(from, to, write_if_wanted, job);
  bool is_known = !job->field || job->page.total ||
                  names_a_group(to->engine->registry, job->field) ||
                  diff_reading(from, to, job->id, job->field, write_difference, job);
  return (is_known || refuse_field(call, job)) && page_end(&job->page);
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
  return find_entity(call, job) && write_changes(call, job);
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
  job->field = call_string(call, "field");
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
