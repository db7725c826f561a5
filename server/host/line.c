#include "host/line.h"

#include "host/loan.h"

enum { MOST_WORKERS = 8 };

static bool is_at_its_top(const Call *call) {
  return !call->has_paused || call->next == call_restart;
}

/* To its own client, a step on a worker is no different from one on the loop. */
static bool is_behind_own_client(const Call *call) {
  array_each (entry, &call->workspace->line) {
    const Call *other = *entry;
    if (other->number >= call->number) break;
    if (other->client.id == call->client.id && (other->worker || is_at_its_top(other))) return true;
  }
  return false;
}

bool line_admits(const Call *call) {
  if (call->worker) return worker_wants_turn(call->worker) && loans_admit(call);
  return !(call->is_long && call->workspace->busy_workers == MOST_WORKERS) &&
         !(is_at_its_top(call) && is_behind_own_client(call)) && loans_admit(call);
}

void line_join(Call *call) {
  if (call->is_in_line) return;
  call->is_in_line = true;
  Calls *line = &call->workspace->line;
  array_push(line, call);
  size_t at = line->count - 1;
  for (; at && line->items[at - 1]->number > call->number; at--)
    line->items[at] = line->items[at - 1];
  line->items[at] = call;
}

void line_leave(Call *call) {
  if (!call->is_in_line) return;
  call->is_in_line = false;
  calls_remove(&call->workspace->line, call);
}

/* A turn may free what an earlier call waits for. */
void line_advance(Workspace *workspace) {
  for (size_t i = 0; i < workspace->line.count;) {
    Call *call = workspace->line.items[i++];
    if (!line_admits(call)) continue;
    call_take_turn(call);
    i = 0;
  }
}

bool line_has_first_step_of(const Workspace *workspace, uint64_t client) {
  array_each (call, &workspace->line)
    if ((*call)->client.id == client && !(*call)->has_paused) return true;
  return false;
}

bool line_hire_worker(Call *call) {
  Workspace *workspace = call->workspace;
  call->worker = workspace->idle_workers.count ? array_pop(&workspace->idle_workers)
                                               : worker_create(&workspace->worker_wake);
  workspace->busy_workers += call->worker != NULL;
  return call->worker;
}

void line_dismiss_worker(Call *call) {
  array_push(&call->workspace->idle_workers, call->worker);
  call->workspace->busy_workers--;
  call->worker = NULL;
}
