#include "cli/host.h"

#include "components/registry.h"
#include "os/memory_limit.h"
#include "tools/catalog.h"

static bool open_project(Host *host, const char *folder, HostMode mode, Error *error) {
  *host = (Host){0};
  /* With libuv's usual four threads, four playtests would make everyone's screenshots wait. But
   * each thread's stack takes 8 MB of address space. */
  setenv("UV_THREADPOOL_SIZE", memory_limit() == SIZE_MAX ? "32" : "8", false);
  memory_respect_limit();
  int status = uv_loop_init(&host->loop);
  if (status) return error_set(error, ERROR_IO, "Can't start: %s.", uv_strerror(status));
  host->workspace = workspace_create(&host->loop, folder, &component_registry, error);
  if (host->workspace && mode == HOST_APART && workspace_open(host->workspace, error)) return true;
  if (host->workspace && mode == HOST_SHARED) host->share = share_join(host->workspace, error);
  if (host->share) return true;
  host_close(host);
  return false;
}

bool host_open(Host *host, const char *folder, Error *error) {
  return open_project(host, folder, HOST_SHARED, error);
}

void host_close(Host *host) {
  if (host->share) share_leave(host->share);
  if (host->workspace) workspace_destroy(host->workspace);
  while (uv_run(&host->loop, UV_RUN_DEFAULT)) continue;
  uv_loop_close(&host->loop);
}

static void keep_reply(Call *call) {
  Reply *reply = call->caller;
  reply->error = call->error;
  if (call->error.code) {
    call_format_error(&reply->text, &call->error);
  } else {
    buffer_add(&reply->text, call->text.bytes, call->text.length);
    buffer_add(&reply->media, call->media.bytes, call->media.length);
  }
  uv_stop(call->workspace->loop);
}

bool host_call(Host *host, const char *tool, json_t *arguments, Reply *reply) {
  *reply = (Reply){0};
  const Tool *found = tools_find(tool, &reply->error);
  if (found) {
    Client client = {.name = "command line", .read_only = !host->share};
    Call *call = call_create(host->workspace, found, &client, arguments);
    call->on_done = keep_reply;
    call->on_progress = host->on_progress;
    call->caller = reply;
    call_start(call);
    do uv_run(&host->loop, UV_RUN_DEFAULT);
    while (!reply->text.length);
  } else {
    call_format_error(&reply->text, &reply->error);
  }
  json_decref(arguments);
  return !reply->error.code;
}

void reply_free(Reply *reply) {
  buffer_free(&reply->text);
  buffer_free(&reply->media);
}

json_t *host_call_once(const char *folder, HostMode mode, const char *tool, json_t *arguments,
                       HostProgress *on_progress, Error *error) {
  Host host;
  if (!open_project(&host, folder, mode, error)) {
    json_decref(arguments);
    return NULL;
  }
  host.on_progress = on_progress;
  Reply reply;
  json_t *json = NULL;
  if (!host_call(&host, tool, arguments, &reply))
    *error = reply.error;
  else if (!(json = json_loadb(reply.text.bytes, reply.text.length, JSON_DECODE_INT_AS_REAL, NULL)))
    error_fill(error, ERROR_IO, "The reply of %s can't be read.", tool);
  host_close(&host);
  reply_free(&reply);
  return json;
}
