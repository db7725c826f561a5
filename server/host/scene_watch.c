#include "host/scene_watch.h"

#include "host/loan.h"
#include "host/repairer.h"
#include "host/uri.h"
#include "project/project.h"

enum { POLL_INTERVAL = 500 }; /* milliseconds */

struct SceneWatch {
  Workspace *workspace;
  uv_timer_t timer;
  bool is_catching_up;
};

static void publish(void *workspace, const char *scene) { uri_publish_scene(workspace, scene); }

static bool catch_up(Call *call) {
  if (!call_need_project(call) || !call_take_worker(call)) return false;
  with_project (call) project_catch_up(call->workspace->project);
  return true;
}

static void after_catching_up(Call *call) { call->workspace->scene_watch->is_catching_up = false; }

static void poll_disk(uv_timer_t *timer) {
  static const Tool tool = {"following the disk", catch_up};
  SceneWatch *watch = CONTAINER_OF(timer, SceneWatch, timer);
  Workspace *workspace = watch->workspace;
  if (!workspace->watchers.count || workspace->borrower || watch->is_catching_up ||
      workspace->is_ending)
    return;
  if (!project_is_slow_to_catch_up(workspace->project)) {
    project_catch_up(workspace->project);
    return;
  }
  watch->is_catching_up = true;
  call_start_own(workspace, &tool, NULL, !repairer_may_write(workspace->repairer),
                 after_catching_up);
}

SceneWatch *scene_watch_create(Workspace *workspace) {
  SceneWatch *watch = memory_zeroed(1, sizeof *watch);
  watch->workspace = workspace;
  workspace->project->on_change = publish;
  workspace->project->listener = workspace;
  uv_timer_init(workspace->loop, &watch->timer);
  uv_timer_start(&watch->timer, poll_disk, POLL_INTERVAL, POLL_INTERVAL);
  uv_unref((uv_handle_t *)&watch->timer);
  return watch;
}

static void free_watch(uv_handle_t *timer) { free(CONTAINER_OF(timer, SceneWatch, timer)); }

void scene_watch_destroy(SceneWatch *watch) { uv_close((uv_handle_t *)&watch->timer, free_watch); }
