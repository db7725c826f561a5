#include "host/loan.h"

#include "host/run_host.h"
#include "project/stand_in.h"
#include "run/headroom.h"

enum { BIG_GAME = 2 << 20 }; /* bytes */

/* The project */

static bool is_project_lent_to_another(const Call *call) {
  return call->workspace->borrower && call->workspace->borrower != call;
}

bool call_need_project(Call *call) {
  call->needs_project = true;
  return !is_project_lent_to_another(call) || call_start_over(call);
}

bool call_need_every_scene(Call *call) {
  call->needs_every_scene = true;
  return call_need_project(call) && (!call->workspace->scenes_held || call_start_over(call));
}

Project *call_project(const Call *call) {
  Project *project = call->workspace->project;
  return is_project_lent_to_another(call) ? project->stand_in : project;
}

bool project_loan_begin(Call *call, bool changes_files) {
  Workspace *workspace = call->workspace;
  assert(!is_project_lent_to_another(call));
  if (!worker_has_turn()) return false;
  stand_in_begin(workspace->project);
  workspace->borrower = call;
  workspace->is_changing_files = changes_files;
  return worker_leave_loop();
}

void project_loan_end(Call *call) {
  Workspace *workspace = call->workspace;
  worker_rejoin_loop();
  workspace->borrower = NULL;
  workspace->is_changing_files = false;
  Worlds replaced = {0};
  stand_in_end(workspace->project, &replaced);
  array_each (world, &replaced) workspace_discard_world(workspace, *world);
  array_free(&replaced);
  workspace_publish_deferred(workspace);
}

/* Runs */

bool game_is_big(const Game *game) { return game && game_footprint(game) > BIG_GAME; }
bool run_is_big(const Run *run) { return game_is_big(run->head.game); }

static void destroy_run(void *run) { run_destroy(run); }

void workspace_discard_run(Workspace *workspace, Run *run) {
  if (run_is_big(run))
    workspace_discard(workspace, destroy_run, run);
  else
    run_destroy(run);
}

void call_borrow_run(Call *call, Run *run) {
  assert(!run->lent_to || run->lent_to == call);
  if (run->lent_to || !worker_has_turn()) return;
  run->lent_to = call;
  array_push(&call->borrowed_runs, run);
}

void call_return_run(Call *call, Run *run) {
  if (run->lent_to != call) return;
  array_remove_item(&call->borrowed_runs, run);
  run->lent_to = NULL;
  if (run->stand_in) workspace_discard_run(call->workspace, run->stand_in);
  run->stand_in = NULL;
}

bool call_await_run(Call *call, const Run *run) {
  call->awaited_run = run;
  return call_start_over(call);
}

bool run_loan_begin(Run *run, RunUse use) {
  if (!run->lent_to || !worker_has_turn()) return false;
  run->use = use;
  run->frame_when_lent = run->frame;
  return worker_leave_loop();
}

void run_loan_end(Run *run) {
  worker_rejoin_loop();
  run->use = RUN_AT_REST;
}

void run_make_stand_in(Run *run) {
  if (!run->lent_to || run->stand_in || !run_is_ready(run) ||
      !headroom_check(2 * headroom_to_copy(run->head.game), NULL))
    return;
  Texts *texts = texts_clone(run->head.game->texts);
  Run *twin = NULL;
  reading_run (run) twin = run_twin(run, texts);
  twin->playback = run->playback;
  twin->use = RUN_BEING_READ; /* so nobody can borrow it */
  run->stand_in = twin;
}

int32_t run_shown_frame(const Run *run) {
  if (run->stand_in) return run->stand_in->frame;
  return run->use == RUN_AT_REST ? run->frame : run->frame_when_lent;
}

/* Turns */

/* The run may have been stopped and destroyed since. */
static bool is_still_lent(const Call *call, const Run *awaited) {
  array_each (run, &call->workspace->runs->runs.all)
    if (*run == awaited) return (*run)->lent_to && (*run)->lent_to != call;
  return false;
}

bool loans_admit(const Call *call) {
  const Workspace *workspace = call->workspace;
  if (workspace->borrower == call) return true;
  /* Whoever plays meanwhile shares the journal, and must leave it free to write to the disk. */
  if (workspace->borrower &&
      (call->needs_project ||
       (call->tool->effect != EFFECT_READS &&
        (call->client.read_only || journal_is_busy(workspace->project->journal)))))
    return false;
  const Run *owned = call->owned_run;
  return !(call->needs_every_scene && workspace->scenes_held) &&
         !(owned && owned->lent_to && owned->lent_to != call) &&
         !(call->awaited_run && is_still_lent(call, call->awaited_run));
}

void loans_end(Call *call) {
  while (call->borrowed_runs.count) call_return_run(call, array_last(&call->borrowed_runs));
  array_free(&call->borrowed_runs);
}
