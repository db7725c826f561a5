/* Calls lines of "TOOL JSON" in turn on a small project. Each must give a JSON object, or an error
 * with a message. */
#pragma once

#include "cli/host.h"
#include "tests/fuzz/fuzz.h"
#include "tools/catalog.h"

enum { MILLISECONDS_BEFORE_CANCELLING = 20 };

static const char scene[] =
    "{\"format\": 1, \"entities\": ["
    "{\"name\": \"Turns\", \"components\": [{\"type\": \"TurnOrder\", \"teams\": \"Blue, Red\"}]},"
    "{\"name\": \"Boss\", \"components\": [{\"type\": \"Health\"}, {\"type\": \"Timer\"}],"
    " \"children\": [{\"name\": \"Label\", \"components\": [{\"type\": \"Text\"}]}]}]}";

static void check_reply(Call *call) {
  if (call->error.code) {
    require(*call->error.message);
  } else {
    json_t *reply = json_loadb(call->text.bytes, call->text.length, JSON_ALLOW_NUL, NULL);
    require(json_is_object(reply));
    json_decref(reply);
  }
  *(bool *)call->caller = true;
}

static void call_line(Workspace *workspace, char *line) {
  char *text = string_find_or_end(line, ' ');
  if (*text) *text++ = '\0';
  const Tool *tool = tools_find(line, NULL);
  json_t *arguments = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
  if (tool && arguments) {
    bool is_done = false;
    Call *call = call_create(workspace, tool, &(Client){.name = "fuzzer"}, arguments);
    call->on_done = check_reply;
    call->caller = &is_done;
    uint64_t deadline = uv_hrtime() + (uint64_t)MILLISECONDS_BEFORE_CANCELLING * 1000000;
    call_start(call);
    while (!is_done) {
      if (uv_hrtime() > deadline) call_cancel(call);
      /* Most calls end within one turn of the loop, and need not pay for a sleep. */
      uv_run(workspace->loop, UV_RUN_NOWAIT);
      if (!is_done) workspace_run_briefly(workspace);
    }
  }
  json_decref(arguments);
}

/* Takes over `folder`, from `scratch_create`, and adds the scene A to it. */
static void call_lines(char *folder, const void *lines, size_t size) {
  /* A leak check stops and scans every thread, and the host would start 32. */
  setenv("UV_THREADPOOL_SIZE", "2", false);
  Host host;
  Error error;
  scratch_write(folder, "A.scene.json", scene, strlen(scene));
  require(host_open(&host, folder, &error));
  Arena arena = {0};
  for (char *rest = arena_copy(&arena, lines, size); rest;)
    call_line(host.workspace, strsep(&rest, "\n"));
  arena_free(&arena);
  host_close(&host);
  scratch_remove(folder);
}
