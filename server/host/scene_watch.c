#include "host/scene_watch.h"

#include "host/uri.h"
#include "project/project.h"

enum { POLL_INTERVAL = 500 }; /* milliseconds */

struct SceneWatch {
  Workspace *workspace;
  uv_timer_t timer;
};

static void publish(void *workspace, const char *scene) { uri_publish_scene(workspace, scene); }

static void poll_disk(uv_timer_t *timer) {
  Workspace *workspace = CONTAINER_OF(timer, SceneWatch, timer)->workspace;
  if (workspace->watchers.count) project_catch_up(workspace->project);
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
