/* game_explain */
#include "host/run_host.h"
#include "run/explain/explain.h"
#include "tools/handlers.h"
#include "tools/name_warnings.h"

typedef struct {
  Run *copy;
  json_t *reading;
  int32_t last_seen; /* a frame at which its entity may have been there, if it is gone now */
} ExplainJob;

static int32_t frame_before_destruction(const Run *run, const char *entity) {
  const char *slash = strrchr(entity, '/');
  uint32_t id = (uint32_t)strtoul(entity + (*entity == '#'), NULL, 10);
  for (size_t i = run->events.count; i--;) {
    const RecordedEvent *event = &run->events.items[i];
    if (event->type == EVENT_DESTROY && event->frame <= run->frame &&
        (event->id == id || strcmp(text_chars(run->head.game->texts, event->entity_name),
                                   slash ? slash + 1 : entity) == 0))
      return MAX(event->frame - 1, 0);
  }
  return 0;
}

/* What became of an entity that has gone is a likely question, so it is looked for in the past. */
static bool parse_reading(ExplainJob *job, Reading *reading, Error *error) {
  Run *copy = job->copy;
  const json_t *entity = json_object_get(job->reading, "entity");
  if (entity && !lookup_entity_json(copy->head.game->world, entity, error).slot) {
    if (error->code != ERROR_NOT_FOUND) return false;
    playhead_seek(&copy->head, &copy->recording, job->last_seen);
    if (!lookup_entity_json(copy->head.game->world, entity, NULL).slot) return false;
  }
  if (!reading_parse(copy->head.game->world, job->reading, reading, error)) return false;
  return reading->source != READ_HASH ||
         error_set(error, ERROR_INVALID_ARGUMENT,
                   "The hash changes in every frame. game_diff tells which fields changed.");
}

static bool explain(Call *call, void *state) {
  ExplainJob *job = state;
  Reading reading;
  if (!parse_reading(job, &reading, &call->error)) return false;
  explain_reading(&call->reply, job->copy, &reading, call_as_progress(call));
  return true;
}

static void write_warnings(Call *call, OpenRun open, json_t *json) {
  NameWarnings warnings = {call, open.run->recording.content, .run = open.run};
  Reading reading;
  name_warnings_check(&warnings, "field", json);
  if (reading_parse(open.game->world, json, &reading, NULL))
    name_warnings_check_path(&warnings, "field", open.game->world, &reading);
  name_warnings_write(&warnings);
}

bool tool_game_explain(Call *call) {
  OpenRun open;
  if (!call_open_run(call, call_string(call, "run"), RUN_TO_READ, &open)) return false;
  const char *entity = call_string(call, "entity");
  ExplainJob *job = arena_new(&call->arena, ExplainJob, 1);
  job->reading =
      call_keep(call, json_pack("{ss* ss}", "entity", entity, "field", call_string(call, "field")));
  if (entity && !lookup_entity(open.game->world, entity, NULL).slot)
    job->last_seen = frame_before_destruction(open.run, entity);
  job->copy = call_copy_run(call, open.run);
  write_string(&call->reply, "run", open.run->handle);
  write_warnings(call, open, job->reading);
  return job->copy && call_finish_in_background(call, explain, job);
}
