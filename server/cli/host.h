/* Lets a subcommand call tools on a project, opened here or through the server that owns it. */
#pragma once

#include "host/call.h"
#include "transport/share.h"

typedef void HostProgress(Call *call, double done, double total);

typedef struct {
  uv_loop_t loop;
  Workspace *workspace;
  Share *share;
  HostProgress *on_progress; /* may be NULL */
} Host;

/* Where this fails, there is nothing to close. */
bool host_open(Host *host, const char *folder, Error *error);
void host_close(Host *host);

typedef struct {
  Buffer text;  /* the JSON of the reply, or of the error */
  Buffer media; /* the picture, if there is one */
  Error error;
} Reply;

/* Calls a tool and waits for it. `arguments` may be NULL; the reference is taken over. */
bool host_call(Host *host, const char *tool, json_t *arguments, Reply *reply);
void reply_free(Reply *reply);

typedef enum {
  HOST_SHARED,
  HOST_APART, /* read-only and without the lock, so that the work is done in this very process */
} HostMode;

/* Opens a project for one call. Returns the reply, in which every number is a real, or NULL. */
json_t *host_call_once(const char *folder, HostMode mode, const char *tool, json_t *arguments,
                       HostProgress *on_progress, Error *error);
