#include "tools/scene/edit_everywhere.h"

#include "engine/format/writer.h"
#include "host/retry.h"
#include "project/rename/project_edit.h"
#include "project/rename/rename.h"
#include "tools/scene/edit_results.h"
#include "tools/scene/transaction.h"

typedef struct {
  Call *call;
  Target target;
  Draft draft;
  Results results;
  size_t mentions;
  json_t *warnings;

  /* The call's own scene, while ordinary operations are being made on it. */
  Content *prefabs;
  Edit edit;
} Batch;

static bool reaches_everywhere(const json_t *operation) {
  json_t *flag = arguments_unquote(json_object_get(operation, "everywhere"));
  bool is_true = json_is_true(flag);
  json_decref(flag);
  return is_true;
}

bool operations_reach_everywhere(const json_t *operations) {
  for (size_t i = 0; i < json_array_size(operations); i++)
    if (json_object_get(json_array_get(operations, i), "everywhere") &&
        reaches_everywhere(json_array_get(operations, i)))
      return true;
  return false;
}

static DraftFile *own_file(const Batch *batch) {
  return draft_file_of(&batch->draft, batch->target.document);
}

static bool open_scene(Batch *batch) {
  if (batch->edit.world) return true;
  Error *error = &batch->call->error;
  batch->prefabs = draft_read_prefabs(&batch->draft, error);
  World *world =
      batch->prefabs ? draft_read_scene(&batch->draft, own_file(batch), batch->prefabs, error) : 0;
  if (!world) return false;
  batch->edit = (Edit){batch->results.report.world = world, batch->prefabs};
  edit_begin(&batch->edit);
  return true;
}

static void close_scene(Batch *batch) {
  World *world = batch->edit.world;
  if (world) {
    Buffer text = {0};
    scene_write(&text, batch->prefabs, world);
    draft_replace(own_file(batch), text);
    edit_free(&batch->edit);
    world_destroy(world);
  }
  content_release(batch->prefabs);
  batch->prefabs = NULL;
  batch->edit.world = NULL;
}

static bool apply_in_scene(Batch *batch, const json_t *operation) {
  OperationResult result = {0};
  bool ok = open_scene(batch) &&
            operation_apply(&batch->edit, operation, NULL, &result, &batch->call->error);
  if (ok) results_add(&batch->results, operation, &result);
  operation_result_free(&result);
  return ok;
}

/* As many as fit before `end`, and `KEYOmitted` for the rest. */
static void write_some(Call *call, const char *key, const json_t *items, size_t end) {
  size_t written = 0;
  write_array(&call->reply, key);
  while (written < json_array_size(items) && call->text.length < end)
    write_json(&call->reply, NULL, json_array_get(items, written++));
  write_array_end(&call->reply);
  if (written < json_array_size(items))
    write_number(&call->reply, arena_format(&call->arena, "%sOmitted", key),
                 (double)(json_array_size(items) - written));
}

/* With no `to`, a dry run asks what uses the name. Any other name will find that out. */
static bool apply_everywhere(Batch *batch, const json_t *operation) {
  Call *call = batch->call;
  const char *from = argument_string(operation, "from"), *to = argument_string(operation, "to");
  RenameReport report = {call_keep(call, json_array()), call_keep(call, json_array()),
                         to ? batch->warnings : call_keep(call, json_array())};
  close_scene(batch);
  if (!rename_everywhere(&batch->draft, argument_string(operation, "what"), from,
                         to ? to : arena_format(&call->arena, "Other %s", path_last_name(from)),
                         report, &call->error))
    return false;
  for (size_t i = 0; !to && i < json_array_size(report.rewrote); i++)
    json_object_del(json_array_get(report.rewrote, i), "to");
  batch->mentions += to ? json_array_size(report.mentions) : 0;
  size_t room = REPORT_SIZE - MIN(REPORT_SIZE, call->text.length);
  size_t share = room / 2 / batch->results.left--;
  write_object(&call->reply, NULL);
  write_some(call, "rewrote", report.rewrote, call->text.length + share);
  write_some(call, "mentions", report.mentions, call->text.length + share / 2);
  write_object_end(&call->reply);
  return true;
}

static bool apply_all(Batch *batch, const json_t *operations) {
  Call *call = batch->call;
  batch->results = results_begin(call, NULL, json_array_size(operations));
  for (size_t i = 0; i < json_array_size(operations); i++) {
    json_t *operation = json_array_get(operations, i);
    if (!operation_check(call, operation, &batch->target) ||
        !(argument_flag(operation, "everywhere") ? apply_everywhere : apply_in_scene)(batch,
                                                                                      operation))
      return operation_locate_error(call, i);
  }
  close_scene(batch);
  results_end(&batch->results);
  return true;
}

static void write_reply(const Batch *batch, bool is_dry) {
  Call *call = batch->call;
  json_t *files = call_keep(call, json_array());
  array_each (file, &batch->draft.files)
    if (draft_changes(file))
      json_array_append_new(files, json_string_nocheck(is_dry ? file->first_path : file->path));
  write_some(call, "files", files, REPORT_SIZE);
  const Document *document = batch->target.document;
  char name[PATH_SIZE];
  draft_identify(own_file(batch), &(AssetKind){0}, name);
  write_string(&call->reply, "scene", is_dry ? document->name : name);
  write_number(&call->reply, "revision", (double)(document->history.revision + !is_dry));
  if (is_dry) write_boolean(&call->reply, "dryRun", true);
  Warnings warnings = {call};
  if (batch->mentions)
    warnings_add(&warnings,
                 "%zu line%s may still hold the old name, and must be changed by hand: "
                 "see `mentions`.",
                 batch->mentions, batch->mentions == 1 ? "" : "s");
  for (size_t i = 0; i < json_array_size(batch->warnings); i++)
    warnings_add(&warnings, "%s", json_string_value(json_array_get(batch->warnings, i)));
  warnings_end(&warnings, true);
}

static bool edit_files(Call *call, Document *document) {
  const json_t *operations = call_json(call, "ops");
  bool is_dry = call_flag(call, "dryRun");
  Batch batch = {call, {.document = document}, .warnings = call_keep(call, json_array())};
  bool ok = false;
  with_project (call) {
    ok = draft_open(&batch.draft, call->workspace->project, &call->error) &&
         apply_all(&batch, operations) && project_edit_check(&batch.draft, &call->error);
    if (ok) write_reply(&batch, is_dry);
  }
  if (ok && !is_dry) {
    Authorship by = {call->client.name, operations_summarize(call, operations), retry_take(call)};
    with_project_files (call) ok = project_edit_commit(&batch.draft, document, by, &call->error);
    workspace_publish(call->workspace, TOPIC_RESOURCE_LIST);
  }
  close_scene(&batch);
  draft_free(&batch.draft);
  return ok;
}

bool call_edit_everywhere(Call *call) {
  if (call_json(call, "run"))
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "`everywhere` changes the project's files, so give a `scene`, not a `run`.");
  if (!call_need_every_scene(call) || !call_take_worker(call)) return false;
  Document *document = call_open_scene(call, call_string(call, "scene"), true);
  return document && transaction_check_revision(call, document) && edit_files(call, document);
}
