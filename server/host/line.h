/* The calls that have a step on a worker, or that wait for one which has. They stand in the order
 * in which they came, and each goes on as soon as nothing is in its way. */
#pragma once

#include "host/call.h"

/* Whether the call, which is ready or on a worker, may take a turn now. */
bool line_admits(const Call *call);

/* Either may be said twice. */
void line_join(Call *call);
void line_leave(Call *call);

/* Gives turns until none is due. */
void line_advance(Workspace *workspace);

/* Whether a call of that client has yet to get through its first step. */
bool line_has_first_step_of(const Workspace *workspace, uint64_t client);

/* Sets the call's `worker`. False where the system has no thread to give. */
bool line_hire_worker(Call *call);
void line_dismiss_worker(Call *call);
