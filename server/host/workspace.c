#include "host/workspace.h"

#include <assert.h>
#include <errno.h>

#include "engine/check/checker.h"
#include "host/call.h"
#include "host/repairer.h"
#include "host/run_host.h"
#include "host/scene_watch.h"
#include "host/worker.h"
#include "os/memory_limit.h"
#include "project/project.h"

bool workspace_open(Workspace *workspace, Error *error) {
  assert(!workspace->is_open);
  workspace->project =
      project_open(folder_path(&workspace->folder).chars, workspace->registry, error);
  if (!workspace->project) return false;
  workspace->runs = run_host_create(workspace);
  workspace->scene_watch = scene_watch_create(workspace);
  workspace->is_open = true;
  workspace->is_ending = false;
  repairer_project_opened(workspace->repairer);
  workspace_runs(workspace); /* so that the seats of an earlier server's runs are let in */
  return true;
}

void workspace_run_briefly(Workspace *workspace) {
  uv_run(workspace->loop, UV_RUN_NOWAIT);
  uv_sleep(1);
}

void workspace_end_calls(Workspace *workspace) {
  while (workspace->calls.count) {
    array_each (call, &workspace->calls) call_cancel(*call);
    workspace_run_briefly(workspace);
  }
}

void workspace_close(Workspace *workspace) {
  workspace->is_ending = true;
  workspace_end_calls(workspace);
  if (!workspace->is_open) return;
  while (workspace->discards) workspace_run_briefly(workspace);
  run_host_pause_all(workspace->runs);
  repairer_restore(workspace->repairer);
  run_host_destroy(workspace->runs);
  workspace->runs = NULL;
  scene_watch_destroy(workspace->scene_watch);
  checker_project_destroy(workspace->project_checker);
  checker_project_destroy(workspace->scene_checker);
  workspace->project_checker = workspace->scene_checker = NULL;
  project_close(workspace->project);
  workspace->project = NULL;
  workspace->is_open = false;
}

static void on_worker_wake(uv_async_t *wake) {
  workspace_wake(CONTAINER_OF(wake, Workspace, worker_wake));
}

Workspace *workspace_create(uv_loop_t *loop, const char *folder, const Registry *registry,
                            Error *error) {
  Folder opened;
  if (!folder_open(&opened, folder, NULL)) {
    error_fill(error, ERROR_NOT_FOUND, "Can't open the project \"%s\": %s.", folder,
               errno == ENOTDIR ? "It is not a folder" : strerror(errno));
    return NULL;
  }
  Workspace *workspace = memory_zeroed(1, sizeof *workspace);
  workspace->loop = loop;
  workspace->folder = opened;
  workspace->registry = registry;
  workspace->repairer = repairer_create(workspace);
  uv_idle_init(loop, &workspace->idle);
  uv_timer_init(loop, &workspace->tick);
  uv_async_init(loop, &workspace->worker_wake, on_worker_wake);
  uv_unref((uv_handle_t *)&workspace->worker_wake);
  return workspace;
}

static void free_workspace(uv_handle_t *tick) {
  Workspace *workspace = CONTAINER_OF(tick, Workspace, tick);
  array_each (topic, &workspace->changes) free(*topic);
  workspace_revoke_seats(workspace);
  array_free(&workspace->changes);
  array_free(&workspace->seats);
  array_free(&workspace->watchers);
  array_free(&workspace->calls);
  array_free(&workspace->keyed_calls);
  array_free(&workspace->selections);
  array_free(&workspace->awaiting_scenes);
  array_free(&workspace->line);
  array_free(&workspace->deferred_changes);
  arena_free(&workspace->spare_arena);
  buffer_free(&workspace->spare_text);
  folder_close(&workspace->folder);
  free(workspace);
}

static void close_tick(uv_handle_t *idle) {
  uv_close((uv_handle_t *)&CONTAINER_OF(idle, Workspace, idle)->tick, free_workspace);
}

static void close_idle(uv_handle_t *wake) {
  uv_close((uv_handle_t *)&CONTAINER_OF(wake, Workspace, worker_wake)->idle, close_tick);
}

void workspace_destroy(Workspace *workspace) {
  workspace_close(workspace);
  array_each (worker, &workspace->idle_workers) worker_destroy(*worker);
  array_free(&workspace->idle_workers);
  repairer_destroy(workspace->repairer);
  uv_timer_stop(&workspace->tick);
  uv_idle_stop(&workspace->idle);
  uv_close((uv_handle_t *)&workspace->worker_wake, close_idle);
}

static void tell_watchers(Workspace *workspace) {
  for (size_t i = 0; i < workspace->changes.count; i++) {
    for (size_t j = 0; j < workspace->watchers.count; j++)
      workspace->watchers.items[j]->changed(workspace->watchers.items[j],
                                            workspace->changes.items[i]);
  }
  array_each (topic, &workspace->changes) free(*topic);
  workspace->changes.count = 0;
}

static void on_tick(uv_timer_t *tick) { workspace_wake(CONTAINER_OF(tick, Workspace, tick)); }

static void on_idle(uv_idle_t *idle) {
  Workspace *workspace = CONTAINER_OF(idle, Workspace, idle);
  bool is_busy = calls_advance(workspace);
  tell_watchers(workspace);
  if (!is_busy) uv_idle_stop(idle);
  if (workspace->calls.count)
    uv_timer_start(&workspace->tick, on_tick, WORKSPACE_TICK, 0);
  else
    uv_timer_stop(&workspace->tick);
}

void workspace_wake(Workspace *workspace) { uv_idle_start(&workspace->idle, on_idle); }

bool workspace_may_be_watched(const Workspace *workspace) {
  return worker_is_off_loop() || workspace->watchers.count;
}

void workspace_publish(Workspace *workspace, const char *topic) {
  if (worker_is_off_loop()) {
    array_push(&workspace->deferred_changes, memory_copy_string(topic));
    return;
  }
  if (!workspace->watchers.count) return;
  array_each (known, &workspace->changes)
    if (strcmp(*known, topic) == 0) return;
  array_push(&workspace->changes, memory_copy_string(topic));
  workspace_wake(workspace);
}

void workspace_publish_deferred(Workspace *workspace) {
  array_each (topic, &workspace->deferred_changes) {
    workspace_publish(workspace, *topic);
    free(*topic);
  }
  workspace->deferred_changes.count = 0;
}

void workspace_watch(Workspace *workspace, Watcher *watcher) {
  array_push(&workspace->watchers, watcher);
}

void workspace_unwatch(Workspace *workspace, Watcher *watcher) {
  for (size_t i = workspace->watchers.count; i--;)
    if (workspace->watchers.items[i] == watcher) array_remove(&workspace->watchers, i);
}

void workspace_admit_seat(Workspace *workspace, const char *handle) {
  array_push(&workspace->seats, memory_copy_string(handle));
  workspace_publish(workspace, TOPIC_SEATS);
}

void workspace_revoke_seat(Workspace *workspace, const char *handle) {
  for (size_t i = 0; i < workspace->seats.count; i++) {
    if (strcmp(workspace->seats.items[i], handle) != 0) continue;
    free(workspace->seats.items[i]);
    array_remove(&workspace->seats, i);
    workspace_publish(workspace, TOPIC_SEATS);
    return;
  }
}

void workspace_revoke_seats(Workspace *workspace) {
  while (workspace->seats.count) free(array_pop(&workspace->seats));
}

typedef struct {
  uv_work_t job;
  Workspace *workspace;
  void (*destroy)(void *thing);
  void *thing;
} Discard;

static void do_discard(uv_work_t *job) {
  const Discard *discard = CONTAINER_OF(job, Discard, job);
  discard->destroy(discard->thing);
}

static void after_discard(uv_work_t *job, int status) {
  Discard *discard = CONTAINER_OF(job, Discard, job);
  discard->workspace->discards--;
  free(discard);
}

void workspace_discard(Workspace *workspace, void (*destroy)(void *thing), void *thing) {
  /* Under a limit, the next call may count on the room. */
  if (!workspace->is_open || memory_limit() != SIZE_MAX) {
    destroy(thing);
    return;
  }
  Discard *discard = memory_resize(NULL, 1, sizeof *discard);
  *discard = (Discard){.workspace = workspace, .destroy = destroy, .thing = thing};
  workspace->discards++;
  uv_queue_work(workspace->loop, &discard->job, do_discard, after_discard);
}

static void destroy_world(void *world) { world_destroy(world); }

void workspace_discard_world(Workspace *workspace, World *world) {
  workspace_discard(workspace, destroy_world, world);
}
