/* The server's state for one project folder: the open project, its runs, the calls under way and
 * the watchers of changes. Only its event loop may use it, or a worker that has the loop's turn.
 *
 * Opening it writes nothing to the folder. Each call's client decides whether that call may write,
 * since a read-only server may own the project on behalf of others that are not read-only. */
#pragma once

#include <uv.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"
#include "engine/reflect/schema.h"
#include "project/files/folder.h"

typedef struct Call Call;
typedef Array(Call *) Calls;
typedef struct RunHost RunHost;
typedef struct Project Project;
typedef struct SceneWatch SceneWatch;
typedef struct Repairer Repairer;
typedef struct Worker Worker;

enum { WORKSPACE_TICK = 50 }; /* milliseconds between progress reports, and checks of deadlines */

/* Topics that are published beside the URIs of resources. */
#define TOPIC_RESOURCE_LIST "resources" /* one was added or removed */
#define TOPIC_SEATS "seats"

typedef struct Watcher {
  void (*changed)(struct Watcher *watcher, const char *topic);
} Watcher;

typedef struct Workspace {
  uv_loop_t *loop;
  Folder folder;
  const Registry *registry;
  Project *project; /* while it is open */
  RunHost *runs;
  Repairer *repairer;
  Calls selections; /* oldest first: see tools/learn/selection.h */

  /* Private. While another process owns the project, calls go to `relay` and nothing is open. */
  bool is_open;
  bool is_ending; /* so it starts no calls of its own */
  bool (*relay)(Call *call, void *state);
  void *relay_state;
  Calls calls;       /* those that did not end at once */
  Calls keyed_calls; /* those under way that have a request key */
  Calls awaiting_scenes;
  size_t scenes_held;
  Calls line; /* see line.h */
  Array(Worker *) idle_workers;
  size_t busy_workers;
  Call *borrower; /* of the project; see loan.h */
  bool is_changing_files;
  Array(char *) deferred_changes; /* that the borrower published */
  size_t discards;                /* under way */
  uint64_t last_call, last_client;
  uv_async_t worker_wake;
  Array(Watcher *) watchers;
  SceneWatch *scene_watch;
  struct Checker *project_checker, *scene_checker; /* see tools/name_warnings.h */
  Array(char *) changes;
  Array(char *) seats;
  uv_idle_t idle;
  uv_timer_t tick;
  uint64_t next_report;
  Arena spare_arena;
  Buffer spare_text;
} Workspace;

/* Fails where `folder` is not a folder. */
Workspace *workspace_create(uv_loop_t *loop, const char *folder, const Registry *registry,
                            Error *error);

/* Opens the project. The caller holds its lock. */
bool workspace_open(Workspace *workspace, Error *error);

/* An id for a Client. Its low half is zero, for a peer to tell its own clients apart. */
static inline uint64_t workspace_new_client(Workspace *workspace) {
  return ++workspace->last_client << 32;
}

/* For waiting while things end: turns the loop once, and never blocks for long. */
void workspace_run_briefly(Workspace *workspace);

/* Cancels the calls, and runs the loop until they have ended. */
void workspace_end_calls(Workspace *workspace);

/* Ends the calls, and closes the project. */
void workspace_close(Workspace *workspace);

/* The loop must run once more afterwards, to give back the memory. */
void workspace_destroy(Workspace *workspace);

/* Says that a resource changed. Watchers hear of it on the loop's next turn, once however often it
 * was said. */
void workspace_publish(Workspace *workspace, const char *topic);
void workspace_publish_deferred(Workspace *workspace); /* what was said off the loop */
bool workspace_may_be_watched(const Workspace *workspace);
void workspace_watch(Workspace *workspace, Watcher *watcher);
void workspace_unwatch(Workspace *workspace, Watcher *watcher);

/* A handle that is admitted works as a network token. Its calls have it as `client.seat`. */
void workspace_admit_seat(Workspace *workspace, const char *handle);
void workspace_revoke_seat(Workspace *workspace, const char *handle);
void workspace_revoke_seats(Workspace *workspace);

/* Has the loop look at the calls and the changes on its next turn. */
void workspace_wake(Workspace *workspace);

/* Destroys a big thing that nobody uses any more on another thread, unless memory is limited. */
void workspace_discard(Workspace *workspace, void (*destroy)(void *thing), void *thing);
void workspace_discard_world(Workspace *workspace, World *world);
