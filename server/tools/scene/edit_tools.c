/* scene_edit, and the six tools that are one of its operations each. */
#include "engine/edit/edit_estimate.h"
#include "host/run_host.h"
#include "run/headroom.h"
#include "tools/catalog.h"
#include "tools/handlers.h"
#include "tools/scene/edit_everywhere.h"
#include "tools/scene/edit_results.h"
#include "tools/scene/transaction.h"

enum { OPERATIONS_UNTIMED = 64, MANY_ENTITIES = 2000 };

typedef struct {
  EditTransaction txn;
  const json_t *operations;
  Results results;
  size_t next;
} Batch;

static bool apply_next(Call *call, Batch *batch) {
  size_t index = batch->next++;
  json_t *operation = json_array_get(batch->operations, index);
  OperationResult result = {0};
  bool ok = operation_check(call, operation, &batch->txn.target) &&
            operation_apply(batch->txn.edit, operation, batch->txn.made, &result, &call->error);
  if (ok) results_add(&batch->results, operation, &result);
  operation_result_free(&result);
  return ok || operation_locate_error(call, index);
}

static bool is_done(const Batch *batch) {
  return batch->next == json_array_size(batch->operations);
}

/* A long batch holds its scene, and its client's other calls go on between slices. A run's edit is
 * one step, since a run is lent for no longer. */
static bool apply_slice(Call *call, void *state) {
  Batch *batch = state;
  EditTransaction *txn = &batch->txn;
  Document *document = txn->target.document;
  TimeSlice slice = slice_begin();
  bool ok = !call_is_cancelled(call), is_over = false;
  editing (txn)
    while (ok && !is_over && !is_done(batch)) {
      ok = apply_next(call, batch) && !call_is_cancelled(call);
      is_over = document && batch->next % OPERATIONS_UNTIMED == 0 && uv_hrtime() >= slice.end;
    }
  if (ok && document && !is_done(batch)) {
    call_hold_scene(call, document);
    txn->is_long = call->is_long = true;
    call_progress(call, (double)batch->next, (double)json_array_size(batch->operations));
    return call_continue(call, apply_slice, batch);
  }
  editing (txn) results_end(&batch->results);
  return transaction_end(txn, ok, operations_summarize(call, batch->operations));
}

/* Roughly how many entities an operation goes through, besides those that it copies. */
static size_t count_touched(World *world, const json_t *operation) {
  const char *name = argument_string(operation, "op");
  const json_t *repeat = json_object_get(operation, "repeat");
  if (repeat)
    return (size_t)MIN(MAX(argument_number(repeat, "columns", 1), 1) *
                           MAX(argument_number(repeat, "rows", 1), 1),
                       MANY_ENTITIES);
  if (world->state.entities < MANY_ENTITIES || !name) return 1;
  if (json_object_get(operation, "each") || strcmp(name, "rename") == 0) return MANY_ENTITIES;
  size_t count = 1;
  const json_t *given = json_object_get(operation, "entity");
  Entity top = given && strcmp(name, "entity_delete") == 0 ? lookup_entity_json(world, given, NULL)
                                                           : NO_ENTITY;
  if (top.slot)
    each_inside (inner, world, top)
      if (++count == MANY_ENTITIES) break;
  return count;
}

static bool takes_long(const Call *call, const Target *target, const json_t *operations,
                       size_t copies) {
  if (call->is_large ||
      (target->run ? run_is_big(target->run) : !revision_commit_is_quick(target->document)))
    return true;
  size_t count = copies;
  for (size_t i = 0; count < MANY_ENTITIES && i < json_array_size(operations); i++)
    count += count_touched(target->world, json_array_get(operations, i));
  return count >= MANY_ENTITIES;
}

static bool begin(EditTransaction *txn, Call *call, Target target, const json_t *operations) {
  size_t copies;
  if (!edit_estimate(target.world, operations, &copies, &call->error) ||
      (copies && !headroom_check(copies * BYTES_TO_COPY_AN_ENTITY, &call->error)))
    return false;
  if (!takes_long(call, &target, operations, copies)) return transaction_begin(txn, call, target);
  return call_take_worker(call) && transaction_begin_long(txn, call, target);
}

bool tool_scene_edit(Call *call) {
  Target target;
  Batch *batch = arena_new(&call->arena, Batch, 1);
  batch->operations = call_json(call, "ops");
  if (operations_reach_everywhere(batch->operations)) return call_edit_everywhere(call);
  if (!call_edit_target(call, &target) || !begin(&batch->txn, call, target, batch->operations))
    return false;
  batch->results = results_begin(call, batch->txn.edit->world, json_array_size(batch->operations));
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
  if (!operation_finish(call, operation, call->tool->name) ||
      !begin(&txn, call, target, operations))
    return false;
  bool ok = false;
  editing (&txn) {
    OperationResult result;
    ok = operation_apply(txn.edit, operation, txn.made, &result, &call->error);
    if (ok) result_write_alone(call, txn.edit->world, &result);
    operation_result_free(&result);
  }
  return transaction_end(&txn, ok, operations_summarize(call, operations));
}

bool tool_entity_create(Call *call) { return apply_one(call); }
bool tool_entity_update(Call *call) { return apply_one(call); }
bool tool_entity_delete(Call *call) { return apply_one(call); }
bool tool_component_add(Call *call) { return apply_one(call); }
bool tool_component_set(Call *call) { return apply_one(call); }
bool tool_component_remove(Call *call) { return apply_one(call); }
