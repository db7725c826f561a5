#include "tools/view/render_source.h"

#include "base/number.h"
#include "host/loan.h"
#include "host/target.h"
#include "run/headroom.h"

static void discard_run(Call *call, void *run) { workspace_discard_run(call->workspace, run); }

RenderSource *render_source_of_run(Call *call, const char *handle, bool can_seek) {
  OpenRun open;
  if (!call_open_run(call, handle, RUN_TO_READ, &open)) return NULL;
  if (can_seek && open.game != open.run->head.game) {
    error_fill(&call->error, ERROR_REFUSED, "A seat sees only the present. Leave out \"frames\".");
    return NULL;
  }
  if (!call_make_room_to_copy(call, open.run)) return NULL;
  RenderSource *source = arena_new(&call->arena, RenderSource, 1);
  *source = (RenderSource){
      .content = open.game->content,
      .entity_count = open.game->world->state.entities,
      .handle = arena_string(&call->arena, handle),
      .frame = open.run->frame,
      .present_frame = open.run->frame,
      .last_frame = run_last_frame(open.run),
      .is_playing = open.run->playback != NULL,
  };
  if (!can_seek) return (source->game = call_fork_game(call, open)) ? source : NULL;
  Texts *texts = texts_clone(open.game->texts);
  reading_run (open.run) source->run = run_fork(open.run, texts, source->last_frame);
  call_at_end(call, discard_run, source->run);
  return source;
}

RenderSource *render_source_of_frame(Call *call, const char *handle, const char *frame) {
  RenderSource *source = render_source_of_run(call, handle, true);
  if (!source) return NULL;
  double number;
  if (number_parse(frame, strlen(frame), &number) && number >= 0 && number <= source->last_frame) {
    source->frame = (int32_t)number;
    return source;
  }
  error_fill(&call->error, ERROR_INVALID_ARGUMENT,
             "%s has been played from frame 0 to %d, and has no frame \"%.40s\".", handle,
             source->last_frame, frame);
  return NULL;
}

RenderSource *render_source_of_scene(Call *call, const char *name) {
  Project *project = call->workspace->project;
  if (!call_need_project(call) || !call_take_worker(call)) return NULL;
  const Document *document = call_open_scene(call, name, true);
  Content *content = document ? call_open_content(call) : NULL;
  if (!content) return NULL;
  RenderSource *source = arena_new(&call->arena, RenderSource, 1);
  *source = (RenderSource){
      .run = run_create(project->engine, content,
                        call_keep(call, json_pack("{ss}", "scene", document->name))),
      .content = content,
      .entity_count = document->world->state.entities,
      .scene = arena_string(&call->arena, document->name),
      .revision = document->history.revision,
      .first_spawned = document->world->scene.next_id,
  };
  call_at_end(call, discard_run, source->run);
  return source;
}

bool render_source_seek(Call *call, RenderSource *source, int32_t frame) {
  const uint64_t time_limit = UINT64_C(30000000000); /* nanoseconds, as for game_step */
  Run *run = source->run;
  if (!run) return true;
  if (!run->head.game && !run_begin(run, &call->error)) return false;
  run_seek(run, frame);
  uint64_t checked_at = 0;
  for (uint64_t start = uv_hrtime(); !run_is_ready(run);) {
    if (call_is_cancelled(call)) return call_fail(call, ERROR_REFUSED, "It was cancelled.");
    if (uv_hrtime() - start > time_limit)
      return call_fail(
          call, ERROR_LIMIT,
          "Getting to frame %d takes more than 30 s. Play up to it with game_step first.", frame);
    if (!headroom_check_often(run->head.game, &checked_at, &call->error) ||
        !run_catch_up(run, &call->error))
      return false;
  }
  source->game = run->head.game;
  return true;
}

void render_source_write(JsonWriter *writer, const RenderSource *source) {
  write_string(writer, source->handle ? "run" : "scene",
               source->handle ? source->handle : source->scene);
  if (source->handle)
    write_number(writer, "frame", source->frame);
  else
    write_number(writer, "revision", (double)source->revision);
}
