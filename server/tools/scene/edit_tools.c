/* scene_edit, and the six tools that are one of its operations each. */
#include <assert.h>

#include "base/spelling.h"
#include "engine/edit/edit.h"
#include "engine/edit/edit_estimate.h"
#include "host/run_host.h"
#include "project/template.h"
#include "run/headroom.h"
#include "tools/catalog.h"
#include "tools/handlers.h"
#include "tools/report.h"
#include "tools/scene/transaction.h"

enum {
  CHILDREN_SHOWN = 50,
  OPERATIONS_UNTIMED = 64,
  SMALLEST_FULL_RESULT = 150,
  SMALLEST_NAMED_RESULT = 60,
  REWRITE_SIZE = 1200
};

typedef struct {
  const char *name;
  const Parameters *parameters; /* NULL where it is a tool's own */
} OperationType;

static const OperationType operation_types[] = {
    {"entity_create", NULL},
    {"entity_update", NULL},
    {"entity_delete", NULL},
    {"component_add", NULL},
    {"component_set", NULL},
    {"component_remove", NULL},
    {"tiles_set", &parameters_tiles_set},
    {"script_set", &parameters_script_set},
    {"scene_set", &parameters_scene_set},
    {"rename", &parameters_rename},
};

static const OperationType *find_operation(const char *name, Error *error) {
  for (size_t i = 0; name && i < COUNT_OF(operation_types); i++)
    if (spelling_same(operation_types[i].name, name)) return &operation_types[i];
  Nearest nearest = {.wanted = name ? name : ""};
  for (size_t i = 0; i < COUNT_OF(operation_types); i++)
    nearest_offer(&nearest, operation_types[i].name);
  if (name)
    error_fill(error, ERROR_INVALID_ARGUMENT, "There is no operation \"%.100s\".", name);
  else
    error_fill(error, ERROR_INVALID_ARGUMENT, "An operation needs an \"op\".");
  nearest_explain(&nearest, error);
  return NULL;
}

static void unquote_container(json_t *operation, const char *key) {
  json_t *value = json_object_get(operation, key);
  if (!json_is_string(value)) return;
  json_t *inner = arguments_unquote(value);
  if (json_is_array(inner) || json_is_object(inner) || json_is_null(inner))
    json_object_set(operation, key, inner);
  json_decref(inner);
}

/* Makes checked arguments into what the engine takes. */
static bool finish_operation(json_t *operation, const char *name, Error *error) {
  json_object_set_new(operation, "op", json_string(name));
  unquote_container(operation, "components");
  unquote_container(operation, "steps");
  const char *preset = argument_string(operation, "preset");
  json_t *entity = preset ? preset_find(preset, error) : NULL;
  if (entity) json_object_set_new(operation, "preset", entity);
  return entity || !preset;
}

static void respell(json_t *operation, const char *from, const char *to) {
  if (!json_object_get(operation, from) || json_object_get(operation, to)) return;
  json_object_set(operation, to, json_object_get(operation, from));
  json_object_del(operation, from);
}

/* An operation may repeat the call's `scene` or `run`, as the tool of its name would take them. */
static bool drop_own_target(Call *call, json_t *operation, const Target *target) {
  assert(target->run || target->document);
  const char *key = target->run ? "run" : "scene", *given = argument_string(operation, key);
  const char *own = target->run ? target->run->handle : target->document->name;
  if (given && strcmp(given, own) != 0)
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "All operations work on the call's %s, \"%.200s\".", key, own);
  json_object_del(operation, key);
  return true;
}

static bool check_operation(Call *call, json_t *operation, const Target *target) {
  const OperationType *type = find_operation(argument_string(operation, "op"), &call->error);
  if (!type || !drop_own_target(call, operation, target)) return false;
  json_object_del(operation, "op");
  respell(operation, "on_load", "onLoad");
  respell(operation, "on_tick", "onTick");
  Parameters parameters =
      type->parameters ? *type->parameters : tools_own_parameters(tools_find(type->name, NULL));
  return arguments_check(operation, parameters, type->name, &call->error) &&
         finish_operation(operation, type->name, &call->error);
}

/* Results. */

static void write_rewrite(const Report *report, const Rewrite *rewrite) {
  JsonWriter *reply = &report->call->reply;
  const World *world = report->world;
  const Reference *where = &rewrite->where;
  write_object(reply, NULL);
  if (where->component) {
    Buffer label = {0};
    component_print_name(&label, world, where->component);
    write_object(reply, "entity");
    report_identity(report, where->component->entity);
    write_object_end(reply);
    write_string(reply, "component", buffer_string(&label));
    buffer_free(&label);
  } else {
    report_value(report, "script", value_text(where->script));
  }
  if (where->field) write_string(reply, "property", where->field->key);
  report_value(report, "from", value_text(where->name));
  report_value(report, "to", value_text(rewrite->to));
  write_object_end(reply);
}

static void write_rewrites(const Report *report, const EditResult *result) {
  JsonWriter *reply = &report->call->reply;
  size_t written = 0;
  write_array(reply, "rewrote");
  while (written < result->rewrote.count &&
         (!written || reply->out->length + REWRITE_SIZE < report->end))
    write_rewrite(report, &result->rewrote.items[written++]);
  write_array_end(reply);
  if (written < result->rewrote.count)
    write_number(reply, "rewroteOmitted", (double)(result->rewrote.count - written));
}

typedef enum { DETAIL_FULL, DETAIL_NAMED, DETAIL_ID } Detail;

static void write_result(const Report *report, const EditResult *result, Detail detail) {
  JsonWriter *reply = &report->call->reply;
  bool is_whole_entity = detail == DETAIL_FULL && !result->component && !result->tiles;
  if (result->entity.slot && is_whole_entity) {
    report_entity(report, "entity", result->entity, 0, CHILDREN_SHOWN);
  } else if (result->entity.slot) {
    write_object(reply, "entity");
    if (detail == DETAIL_ID)
      write_number(reply, "id", result->entity.id);
    else
      report_identity(report, result->entity);
    write_object_end(reply);
  }
  if (result->deleted) write_number(reply, "deleted", (double)result->deleted);
  if (result->tiles) write_number(reply, "tiles", (double)result->tiles);
  if (detail != DETAIL_FULL) return;
  if (result->component) report_component(report, "component", result->component);
  if (result->script) report_value(report, "script", value_text(result->script));
  if (result->has_renamed) write_rewrites(report, result);
}

/* The results of a batch share the reply. Each is as full as its share allows. */
typedef struct {
  Report report;
  size_t left; /* the results to come */
  size_t shortened, omitted;
} Results;

static void add_result(Results *results, const EditResult *result) {
  JsonWriter *reply = &results->report.call->reply;
  JsonMark start = write_mark(reply);
  size_t room = REPORT_SIZE - MIN(REPORT_SIZE, start.length);
  size_t others = --results->left * SMALLEST_NAMED_RESULT;
  size_t share = room > others ? room - others : room / (results->left + 1);
  if (results->omitted || room < SMALLEST_NAMED_RESULT) {
    results->omitted++;
    return;
  }
  results->report.end = start.length + share;
  for (Detail detail = share < SMALLEST_FULL_RESULT ? DETAIL_NAMED : DETAIL_FULL;; detail++) {
    write_object(reply, NULL);
    write_result(&results->report, result, detail);
    write_object_end(reply);
    if (detail == DETAIL_ID || reply->out->length <= results->report.end) {
      results->shortened += detail != DETAIL_FULL;
      return;
    }
    write_undo(reply, start);
  }
}

/* For the history: "component_set Boss Health". */
static const char *summarize(Call *call, const json_t *operations) {
  static const char *const keys[] = {"op",        "entity", "copyOf", "prefab", "name",
                                     "component", "what",   "from",   "to"};
  Buffer *summary = call_buffer(call);
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    const char *word = argument_string(json_array_get(operations, 0), keys[i]);
    if (word) buffer_format(summary, "%s%.60s", i ? " " : "", word);
  }
  if (json_array_size(operations) > 1)
    buffer_format(summary, ", and %zu more", json_array_size(operations) - 1);
  return buffer_string(summary);
}

typedef struct {
  EditTransaction txn;
  Results results;
  size_t next;
} Batch;

static bool apply_next(Call *call, Batch *batch) {
  size_t index = batch->next++;
  json_t *operation = json_array_get(batch->txn.operations, index);
  EditResult result = {0};
  bool ok = check_operation(call, operation, &batch->txn.target) &&
            edit_apply(batch->txn.edit, operation, &result, &call->error);
  /* Elsewhere a default may be the new value, and has to show. */
  batch->results.report.is_brief =
      ok && strcmp(argument_string(operation, "op"), "entity_create") == 0;
  if (ok) add_result(&batch->results, &result);
  array_free(&result.rewrote);
  if (ok) return true;
  call->error.op = (int)index;
  return error_within(&call->error, "Operation %zu: ", index);
}

/* A long batch holds its scene and lets other work go on between slices. A run can't be held half
 * edited, since anyone may read it while it has an owner. */
static bool apply_slice(Call *call, void *state) {
  Batch *batch = state;
  EditTransaction *txn = &batch->txn;
  TimeSlice slice = slice_begin();
  bool ok = !call_is_cancelled(call);
  while (ok && batch->next < json_array_size(txn->operations)) {
    if (txn->target.document && batch->next % OPERATIONS_UNTIMED == OPERATIONS_UNTIMED - 1 &&
        uv_hrtime() >= slice.end) {
      call_hold_scene(call, txn->target.document);
      call_progress(call, (double)batch->next, (double)json_array_size(txn->operations));
      return call_continue(call, apply_slice, batch);
    }
    ok = apply_next(call, batch);
  }
  const Results *results = &batch->results;
  write_array_end(&call->reply);
  if (results->shortened)
    write_number(&call->reply, "resultsShortened", (double)results->shortened);
  if (results->omitted) write_number(&call->reply, "resultsOmitted", (double)results->omitted);
  return transaction_end(txn, ok, summarize(call, txn->operations));
}

/* A copy passes through JSON and into the journal, so it takes far more than the entity keeps. */
static bool copies_fit(Call *call, const Target *target, const json_t *operations) {
  enum { BYTES_TO_COPY_AN_ENTITY = 2048 };
  size_t entities;
  return edit_estimate(target->world, operations, &entities, &call->error) &&
         (!entities || headroom_check(entities * BYTES_TO_COPY_AN_ENTITY, &call->error));
}

bool tool_scene_edit(Call *call) {
  Target target;
  Batch *batch = arena_new(&call->arena, Batch, 1);
  if (!call_edit_target(call, &target) || !copies_fit(call, &target, call_json(call, "ops")) ||
      !transaction_begin(&batch->txn, call, target))
    return false;
  batch->txn.operations = call_json(call, "ops");
  batch->results = (Results){{call, .world = batch->txn.edit->world},
                             .left = json_array_size(batch->txn.operations)};
  write_array(&call->reply, "results");
  return apply_slice(call, batch);
}

static bool apply_one(Call *call) {
  Target target;
  if (!call_edit_target(call, &target)) return false;
  json_t *operation = json_object(), *operations = call_keep(call, json_pack("[o]", operation));
  Parameters own = tools_own_parameters(call->tool);
  array_each (parameter, &own)
    if (call_json(call, parameter->name))
      json_object_set(operation, parameter->name, call_json(call, parameter->name));
  EditTransaction txn;
  if (!finish_operation(operation, call->tool->name, &call->error) ||
      !copies_fit(call, &target, operations) || !transaction_begin(&txn, call, target))
    return false;
  txn.operations = operations;
  EditResult result;
  bool ok = edit_apply(txn.edit, operation, &result, &call->error);
  if (ok) write_result(&(Report){call, txn.edit->world, .end = REPORT_SIZE}, &result, DETAIL_FULL);
  array_free(&result.rewrote);
  return transaction_end(&txn, ok, summarize(call, operations));
}

bool tool_entity_create(Call *call) { return apply_one(call); }
bool tool_entity_update(Call *call) { return apply_one(call); }
bool tool_entity_delete(Call *call) { return apply_one(call); }
bool tool_component_add(Call *call) { return apply_one(call); }
bool tool_component_set(Call *call) { return apply_one(call); }
bool tool_component_remove(Call *call) { return apply_one(call); }
