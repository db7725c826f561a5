/* scene_edit, and the six tools that are one of its operations each. */
#include "engine/edit/edit_estimate.h"
#include "host/run_host.h"
#include "run/headroom.h"
#include "tools/catalog.h"
#include "tools/handlers.h"
#include "tools/scene/edit_everywhere.h"
#include "tools/scene/edit_results.h"
#include "tools/scene/transaction.h"

enum { OPERATIONS_UNTIMED = 64 };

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

/* A long batch holds its scene and lets other work go on between slices. A run can't be held half
 * edited, since anyone may read it while it has an owner. */
static bool apply_slice(Call *call, void *state) {
  Batch *batch = state;
  EditTransaction *txn = &batch->txn;
  TimeSlice slice = slice_begin();
  bool ok = !call_is_cancelled(call);
  while (ok && batch->next < json_array_size(batch->operations)) {
    if (txn->target.document && batch->next % OPERATIONS_UNTIMED == OPERATIONS_UNTIMED - 1 &&
        uv_hrtime() >= slice.end) {
      call_hold_scene(call, txn->target.document);
      call_progress(call, (double)batch->next, (double)json_array_size(batch->operations));
      return call_continue(call, apply_slice, batch);
    }
    ok = apply_next(call, batch);
  }
  results_end(&batch->results);
  return transaction_end(txn, ok, operations_summarize(call, batch->operations));
}

static bool copies_fit(Call *call, const Target *target, const json_t *operations) {
  size_t entities;
  return edit_estimate(target->world, operations, &entities, &call->error) &&
         (!entities || headroom_check(entities * BYTES_TO_COPY_AN_ENTITY, &call->error));
}

bool tool_scene_edit(Call *call) {
  Target target;
  Batch *batch = arena_new(&call->arena, Batch, 1);
  batch->operations = call_json(call, "ops");
  if (operations_reach_everywhere(batch->operations)) return call_edit_everywhere(call);
  if (!call_edit_target(call, &target) || !copies_fit(call, &target, batch->operations) ||
      !transaction_begin(&batch->txn, call, target))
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
      !copies_fit(call, &target, operations) || !transaction_begin(&txn, call, target))
    return false;
  OperationResult result;
  bool ok = operation_apply(txn.edit, operation, txn.made, &result, &call->error);
  if (ok) result_write_alone(call, txn.edit->world, &result);
  operation_result_free(&result);
  return transaction_end(&txn, ok, operations_summarize(call, operations));
}

bool tool_entity_create(Call *call) { return apply_one(call); }
bool tool_entity_update(Call *call) { return apply_one(call); }
bool tool_entity_delete(Call *call) { return apply_one(call); }
bool tool_component_add(Call *call) { return apply_one(call); }
bool tool_component_set(Call *call) { return apply_one(call); }
bool tool_component_remove(Call *call) { return apply_one(call); }
