/* diorama://runs/HANDLE/VIEW: what a client can read of a run whole, and subscribe to. */
#include "engine/game/controls.h"
#include "host/playback.h"
#include "run/save_slot.h"
#include "tools/report.h"
#include "tools/view/render_source.h"
#include "tools/view/view_resources.h"

static bool read_status(Call *call, OpenRun open) {
  JsonWriter *reply = &call->reply;
  call_write_run(call, open.run);
  write_number(reply, "lastFrame", run_last_frame(open.run));
  write_number(reply, "fps", open.game->state.fps);
  write_string(reply, "scene", world_chars(open.game->world, open.game->world->scene.name));
  write_boolean(reply, "playing", open.run->playback != NULL);
  if (open.run->playback) write_number(reply, "speed", open.run->playback->speed);
  write_boolean(reply, "idle", game_is_idle(open.game));
  game_write_stores(reply, open.game);
  return true;
}

static bool write_entities(Call *call, void *game) {
  World *world = ((Game *)game)->world;
  Report report = {call, world, .end = SIZE_MAX / 2, .with_live = true};
  write_array(&call->reply, "entities");
  each_inside (entity, world, WORLD_ROOT)
    if (!entity_is_root(entity) && !call_is_cancelled(call))
      report_entity(&report, NULL, entity, 0, SIZE_MAX / 2);
  write_array_end(&call->reply);
  return true;
}

static bool read_state(Call *call, OpenRun open) {
  enum { FEW_ENTITIES = 500 };
  read_status(call, open);
  if (open.game->world->state.entities <= FEW_ENTITIES) return write_entities(call, open.game);
  Game *fork = call_fork_game(call, open);
  return fork && call_finish_in_background(call, write_entities, fork);
}

static bool write_past_entities(Call *call, void *state) {
  RenderSource *source = state;
  render_source_write(&call->reply, source);
  return render_source_seek(call, source, source->frame) && write_entities(call, source->game);
}

static bool read_controls(Call *call, OpenRun open) {
  call_write_run(call, open.run);
  write_string(&call->reply, "scene", run_scene(open.run));
  if (open.seat.run) {
    write_string(&call->reply, "team", seat_team_name(open.seat));
    write_boolean(&call->reply, "canAct", seat_may_move(open.run->head.game, open.game->viewer));
  }
  controls_write(&call->reply, open.game);
  return true;
}

/* `uri_publish_run` names these too. */
static const struct {
  const char *name, *description;
  bool (*read)(Call *call, OpenRun open);
} views[] = {
    {"state", "Its status, and every entity as entity_get gives it", read_state},
    {"status", "Its frame, scene, flags and variables", read_status},
    {"controls", "The input actions that it uses, and a seat's team", read_controls},
};

static void list_views(Call *call, ResourceList *list) {
  if (call->client.seat) return;
  array_each (run, &workspace_runs(call->workspace)->all)
    for (size_t i = 0; i < COUNT_OF(views); i++)
      resources_add(list, arena_format(&call->arena, "%s/%s", (*run)->handle, views[i].name),
                    views[i].description);
}

static bool read_view(Call *call, const char *name) {
  static const char past[] = "/state?frame=";
  const char *slash = strchr(name, '/');
  const char *handle = slash ? arena_copy(&call->arena, name, (size_t)(slash - name)) : NULL;
  if (slash && strncmp(slash, past, strlen(past)) == 0) {
    RenderSource *source = render_source_of_frame(call, handle, slash + strlen(past));
    return source && call_finish_in_background(call, write_past_entities, source);
  }
  for (size_t i = 0; slash && i < COUNT_OF(views); i++) {
    if (strcmp(slash + 1, views[i].name) != 0) continue;
    OpenRun open;
    return call_open_run(call, handle, RUN_TO_READ, &open) && views[i].read(call, open);
  }
  return call_fail(call, ERROR_NOT_FOUND,
                   "A run has no resource \"%.100s\". They are named like \"r1/state\".", name);
}

const ResourceFamily run_resources = {
    .prefix = URI_RUNS,
    .description = "A running game, as HANDLE/state, HANDLE/status or HANDLE/controls",
    .media_type = "application/json",
    .seat = true,
    .list = list_views,
    .read = read_view,
};
