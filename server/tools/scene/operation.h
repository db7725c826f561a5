/* One operation of scene_edit, as a client gives it: checking it, and making it. One with `each` or
 * `repeat` is made as many of the engine's plain operations. */
#pragma once

#include "engine/edit/edit.h"
#include "host/target.h"

typedef struct {
  EditResult single;
  bool is_many;      /* it had `each` or `repeat`. Of `single`, only `deleted` then counts */
  Entities entities; /* that it made or set */
  size_t count;      /* that it made or matched */
} OperationResult;

/* Both rewrite the operation into what the engine takes. The second is for a tool's own arguments,
 * which are checked already. */
bool operation_check(Call *call, json_t *operation, const Target *target);
bool operation_finish(Call *call, json_t *operation, const char *name);

/* Appends the plain operations to the array `made`, which may be NULL. Free the result either way.
 */
bool operation_apply(Edit *edit, const json_t *operation, json_t *made, OperationResult *result,
                     Error *error);
void operation_result_free(OperationResult *result);

/* Says in the call's error which operation it was. Returns false. */
bool operation_locate_error(Call *call, size_t index);

/* For the history: "component_set Boss Health". */
const char *operations_summarize(Call *call, const json_t *operations);
