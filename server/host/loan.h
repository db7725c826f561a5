/* How a long step keeps from holding others up. It moves to a worker (worker.h), borrows the
 * project or a run, and works on that off the loop:
 *
 *   if (!call_take_worker(call)) return false;
 *   with_project (call) ok = save_document(document, &call->error);
 *
 * Meanwhile other clients' reads are answered from a stand-in, which is what was lent as it stood
 * before. Calls that need the real thing wait, and so do the later calls of the same client.
 *
 * Where no thread can be had, all of this runs on the loop. */
#pragma once

#include "host/call.h"
#include "host/worker.h"
#include "project/project.h"
#include "run/run.h"

/* The project */

/* From now on the call goes on only while nobody else has borrowed the project. That holds from the
 * start for a tool that writes. False where the handler will be called again. */
bool call_need_project(Call *call);

/* The same, and no other call is halfway through an edit of any scene. */
bool call_need_every_scene(Call *call);

/* What a read may look at in this turn: the project, or its stand-in. */
Project *call_project(const Call *call);

/* Off the loop, the statement may use the project and its journal, and `workspace_publish`. The
 * call needs the project. Between two of these with nothing off the loop, no other call runs. */
#define with_project_if(call, condition)                                                           \
  BRACKETED((condition) && project_loan_begin(call, false), project_loan_end(call))
#define with_project(call) with_project_if (call, true)

/* The same for a change to several files, which no read of files may see half made. */
#define with_project_files(call) BRACKETED(project_loan_begin(call, true), project_loan_end(call))

/* Runs */

/* Whether a copy of its game takes longer than the loop can spare. */
bool game_is_big(const Game *game); /* which may be NULL */
bool run_is_big(const Run *run);

/* Makes the run the call's until its step ends, if that is on a worker. No other call has it. */
void call_borrow_run(Call *call, Run *run);
void call_return_run(Call *call, Run *run); /* sooner; nothing happens unless it has the run */

/* Has the handler called again once the run is given back. Returns false, for it to return. */
bool call_await_run(Call *call, const Run *run);

/* Off the loop, the statement may read a borrowed run. So may others, and they intern texts, so
 * clone its table of texts beforehand. */
#define reading_run(run) BRACKETED(run_loan_begin(run, RUN_BEING_READ), run_loan_end(run))

/* Off the loop, the statement may do anything to a borrowed run. Reads wait for it, unless
 * `run_make_stand_in` came first. */
#define changing_run_if(run, condition)                                                            \
  BRACKETED((condition) && run_loan_begin(run, RUN_BEING_CHANGED), run_loan_end(run))
#define changing_run(run) changing_run_if (run, true)

/* Copies a borrowed run that is ready, if there is room, for reads to see until the step ends. */
void run_make_stand_in(Run *run);

/* Its frame, for one who has not borrowed it. */
int32_t run_shown_frame(const Run *run);

/* `run_destroy`, on another thread if it is big. */
void workspace_discard_run(Workspace *workspace, Run *run);

/* Private to server/host, and the macros above. */

bool loans_admit(const Call *call); /* whether it can take its next turn */
void loans_end(Call *call);         /* at the end of each step */
bool project_loan_begin(Call *call, bool changes_files);
void project_loan_end(Call *call);
bool run_loan_begin(Run *run, RunUse use);
void run_loan_end(Run *run);
