/* One call of a tool, whoever makes it: an MCP client, the command line or a fuzzer.
 *
 * A handler reads its checked arguments, writes the members of its reply (the object is open
 * already) and returns true; or it fills `error` and returns false, and what it wrote is dropped.
 * One that needs longer returns `call_continue`, `call_in_background` or `call_wait`. The step
 * that it names then runs on the loop, exactly once, even if the call was cancelled meanwhile, and
 * returns as a handler does. A step that is long by itself moves to a worker: see loan.h. */
#pragma once

#include <stdatomic.h>

#include "base/arena.h"
#include "base/json_writer.h"
#include "host/tool.h"
#include "host/workspace.h"

enum { REPLY_LIMIT = 24000 }; /* characters, beyond which a list goes on at `nextCursor` */

typedef struct {
  const char *name;      /* for the history; never NULL */
  const char *seat;      /* the handle of the seat that it sits at, or NULL for full access */
  const char *inspector; /* the address of its server's inspector, or NULL */
  bool read_only;        /* nothing may be written to the project's folder for it */
  bool is_brief;         /* it wants brief replies, where a call does not say */
  uint64_t unlisted;     /* the tools that it is not told of, as bits by their index */
  uint64_t id;           /* calls with the same one begin in the order in which they came */
} Client;

Client client_copy(Arena *arena, const Client *client);

typedef struct Retry Retry;
typedef struct Run Run;
typedef bool CallStep(Call *call, void *state);
typedef void CallWork(Call *call, void *state);

struct Call {
  Workspace *workspace;
  const Tool *tool;
  Client client;
  json_t *arguments;
  bool is_brief; /* see brief.h */
  bool is_large; /* its arguments take long even to check */
  bool is_long;  /* its next steps are taken on a worker */
  Arena arena;   /* lasts until the call ends */

  JsonWriter reply;
  Buffer text;            /* what `reply` writes to */
  Buffer media;           /* see `call_attach` */
  const char *media_type; /* NULL where there is none */
  Error error;            /* its code is ERROR_NONE once the call has succeeded */

  /* The caller's. The call is destroyed when `on_done` returns. */
  void (*on_done)(Call *call);
  void (*on_progress)(Call *call, double done, double total);
  void *caller;

  /* Private. */
  atomic_bool cancelled;
  _Atomic double done, total;
  double reported;
  enum {
    CALL_RUNNING,
    CALL_READY,
    CALL_WORKING,
    CALL_WAITING,
    CALL_STARTING_OVER,
    CALL_DONE
  } state;
  CallStep *next;
  CallWork *work;
  void *next_state;
  uint64_t deadline;
  struct CallCleanup *cleanups;
  Retry *retry;
  uv_work_t job;
  JsonMark reply_start;
  uint64_t number; /* grows from each call to the next */
  bool is_listed, is_in_line;
  bool is_dispatched, has_paused; /* the latter since it was dispatched */
  Worker *worker;                 /* that is taking its step */
  bool needs_project, needs_every_scene;
  Array(Run *) borrowed_runs;
  Run *owned_run;
  const Run *awaited_run;
};

/* For handlers */

#define call_json(call, name) argument_json((call)->arguments, name)
#define call_string(call, name) argument_string((call)->arguments, name)
#define call_integer(call, name, otherwise) argument_integer((call)->arguments, name, otherwise)
#define call_number(call, name, otherwise) argument_number((call)->arguments, name, otherwise)
#define call_flag(call, name) argument_flag((call)->arguments, name)

#define call_fail(call, ...) error_set(&(call)->error, __VA_ARGS__)

/* Copies a picture ("image/png") to send beside a tool's reply, or the contents of a resource that
 * is not JSON. */
void call_attach(Call *call, const char *media_type, const void *bytes, size_t length);

/* Runs `cleanup` when the call ends, however it ends, and before the caller hears of it. The last
 * one added runs first. By then `text` or `error` is final. */
void call_at_end(Call *call, CallWork *cleanup, void *state);

/* Takes over a reference until the call ends, and returns it. */
json_t *call_keep(Call *call, json_t *json);

/* An empty buffer that lasts until the call ends. */
Buffer *call_buffer(Call *call);

/* 16 hex digits, as `hash` and `ifHash` have them. */
const char *call_hash_bytes(Call *call, const Buffer *bytes);

/* Lets other clients be served, then goes on. A slice should take a few milliseconds. */
bool call_continue(Call *call, CallStep *next, void *state);

/* Runs `work` on the thread pool. It may use the call, but not the workspace. */
bool call_in_background(Call *call, CallWork *work, CallStep *next, void *state);

/* The same, for work that is the whole rest of the handler. The call succeeds if `work` returns
 * true and the call was not cancelled. */
bool call_finish_in_background(Call *call, CallStep *work, void *state);

/* Has the rest of the call done on a worker. False where the handler will be called again from its
 * top for that, so ask before changing anything. What was written of the reply is dropped. */
bool call_take_worker(Call *call);

/* Has the handler called again from its top, as soon as what the call needs is free. Returns false,
 * for the handler to return. */
bool call_start_over(Call *call);

/* Waits in `queue` until woken, and then runs the handler again from its top. Returns false, for
 * the handler to return. `call_restart` is the step that does so; its `queue` may be NULL. */
bool call_wait_in(Call *call, Calls *queue);
bool call_restart(Call *call, void *queue);
void calls_remove(Calls *calls, const Call *call);

/* Goes on after `call_wake`, a cancellation, or `milliseconds` (0 for no limit). */
bool call_wait(Call *call, uint64_t milliseconds, CallStep *next, void *state);
void call_wake(Call *call); /* does nothing unless the call is waiting */

/* These two are cheap, and safe on any thread. `total` is 0 where it is not known. */
void call_progress(Call *call, double done, double total);
static inline bool call_is_cancelled(Call *call) { return atomic_load(&call->cancelled); }

/* For callers */

/* Copies the client. `arguments` may be NULL; the call takes a reference, and may rewrite them. */
Call *call_create(Workspace *workspace, const Tool *tool, const Client *client, json_t *arguments);

/* `on_done` follows exactly once, often before this returns. */
void call_start(Call *call);

/* Starts a call that the server makes for itself, and takes over `arguments`. It begins on the
 * loop's next turn, so a timer that starts one each time still lets clients be heard. */
void call_start_own(Workspace *workspace, const Tool *tool, json_t *arguments, bool is_read_only,
                    void (*on_done)(Call *call));

/* Asks the handler to stop soon. `on_done` still follows, though never before this returns. */
void call_cancel(Call *call);

/* An error as clients see it: its members ("code", "message"…), and the whole {"error": {…}}. */
void call_write_error(JsonWriter *writer, const Error *error);
void call_format_error(Buffer *out, const Error *error);

/* For the workspace: moves on the calls that did not end at once. Returns whether any of them can
 * go on again straight away. */
bool calls_advance(Workspace *workspace);

/* For line.c: takes the call's next step, or goes on with the one that its worker is in. */
void call_take_turn(Call *call);

/* The step that checks a call and runs its handler. A relay uses it to run a call locally. */
bool call_dispatch(Call *call, void *unused);
