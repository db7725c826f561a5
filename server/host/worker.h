/* A thread that takes turns with the event loop. While a worker has the turn the loop stands still,
 * so the worker may use all that the loop may. For the length of an `off_loop_if` block it gives
 * the turn back, and both run. */
#pragma once

#include <stdbool.h>
#include <uv.h>

typedef struct Worker Worker;

/* For the loop. NULL where the system has no thread to give. `wake` is sent whenever the worker
 * wants the turn. */
Worker *worker_create(uv_async_t *wake);
void worker_destroy(Worker *worker); /* it has no job */

/* These give it the turn, and return when it gives that back: true if its job is done. */
bool worker_start(Worker *worker, void (*job)(void *state), void *state);
bool worker_resume(Worker *worker);

bool worker_wants_turn(Worker *worker);

/* For any thread. Both are false on one that is no worker. */
bool worker_has_turn(void);
bool worker_is_off_loop(void);

/* Gives the turn back, if this thread is a worker that has it, and says whether it did. */
bool worker_leave_loop(void);
void worker_rejoin_loop(void);

/* Runs the statement after it once, between `begin` and, if that was true, `end`. The statement
 * must not be left by `return` or `break`. */
#define BRACKETED(begin, end) BRACKETED_AT(__LINE__, begin, end)
#define BRACKETED_AT(line, begin, end) BRACKETED_AS(line, begin, end)
#define BRACKETED_AS(line, begin, end)                                                             \
  for (bool began##line = (begin), is_due##line = true; is_due##line;                              \
       is_due##line = false, began##line ? (end) : (void)0)

/* On a worker, the loop goes on during the statement, which may use only what is the call's own or
 * never changes. Anywhere else the statement just runs. See loan.h for more to use. */
#define off_loop_if(condition) BRACKETED((condition) && worker_leave_loop(), worker_rejoin_loop())
