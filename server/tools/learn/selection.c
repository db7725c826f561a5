#include "tools/learn/selection.h"

#include "host/loan.h"
#include "host/run_access.h"

enum { MAX_ENTITIES_SELECTED = 1000, ENTITIES_SIZE = 4000 /* characters of a reply */ };

static bool let_go(Call *call, void *unused) {
  calls_remove(&call->workspace->selections, call);
  return true;
}

static bool hold_selection(Call *call) {
  if (!call_string(call, "scene") == !call_string(call, "run"))
    return call_fail(call, ERROR_INVALID_ARGUMENT, "A selection is in a `scene` or in a `run`.");
  array_push(&call->workspace->selections, call);
  return call_wait(call, 0, let_go, NULL);
}

static const Parameter entity_parameter = {.name = "entities", .type = PARAMETER_OBJECT};
static const Parameter parameters[] = {
    {.name = "scene", .type = PARAMETER_STRING},
    {.name = "run", .type = PARAMETER_STRING},
    {.name = "frame", .type = PARAMETER_INTEGER, .maximum = INT32_MAX},
    {.name = "entities",
     .type = PARAMETER_ARRAY,
     .maximum = MAX_ENTITIES_SELECTED,
     .members = {&entity_parameter, 1}},
};

const Tool selection_method = {"diorama/select", hold_selection,
                               .parameters = {parameters, COUNT_OF(parameters)}};

static void write_entities(JsonWriter *reply, const json_t *entities) {
  size_t end = reply->out->length + ENTITIES_SIZE, written = 0, total = json_array_size(entities);
  write_array(reply, "entities");
  for (; written < total; written++) {
    JsonMark start = write_mark(reply);
    write_json(reply, NULL, json_array_get(entities, written));
    if (reply->out->length <= end) continue;
    write_undo(reply, start);
    break;
  }
  write_array_end(reply);
  if (written < total) write_number(reply, "entitiesOmitted", (double)(total - written));
}

void selection_write(Call *call) {
  const Calls *selections = &call->workspace->selections;
  const Call *latest = NULL;
  array_each (each, selections)
    if (!call_is_cancelled(*each)) latest = *each;
  if (!latest) return;
  const char *handle = call_string(latest, "run");
  const Run *run = handle ? runs_find(workspace_runs(call->workspace), handle, &(Error){0}) : NULL;
  if (handle && !run) return;
  JsonWriter *reply = &call->reply;
  write_object(reply, "selection");
  if (run) {
    write_string(reply, "run", run->handle);
    write_number(reply, "frame", (double)call_integer(latest, "frame", run_shown_frame(run)));
  } else {
    write_string(reply, "scene", call_string(latest, "scene"));
  }
  write_entities(reply, call_json(latest, "entities"));
  write_object_end(reply);
}
