/* scene_create, scene_undo, scene_history, scene_save and scene_revert, and scenes as resources. */
#include "engine/format/scene_file.h"
#include "engine/format/writer.h"
#include "host/retry.h"
#include "project/save.h"
#include "project/template.h"
#include "tools/handlers.h"
#include "tools/report.h"
#include "tools/resources.h"
#include "tools/scene/transaction.h"

enum { CHANGES_SIZE = 4000, CHANGE_SIZE = 600, CHANGES_PARSED = 4 << 20 };

static void write_plan(Call *call, const TemplatePlan *plan) {
  write_array(&call->reply, "assets");
  array_each (file, &plan->files)
    if (file != plan->files.items && !file->exists) write_string(&call->reply, NULL, file->path);
  write_array_end(&call->reply);
  Warnings warnings = {.call = call};
  array_each (file, &plan->files)
    if (file->differs)
      warnings_add(&warnings,
                   "The project has its own %s, which was kept and is not the template's.",
                   file->path);
  warnings_end(&warnings, true);
}

static bool carry_out(Call *call, const TemplatePlan *plan) {
  Project *project = call->workspace->project;
  const PlannedFile *file = plan->files.items;
  const char *name =
      arena_copy(&call->arena, file->path, strlen(file->path) - strlen(SCENE_ENDING));
  bool is_dry = call_flag(call, "dryRun");
  write_string(&call->reply, "scene", name);
  write_string(&call->reply, "path", file->path);
  write_boolean(&call->reply, is_dry ? "dryRun" : "saved", true);
  write_plan(call, plan);
  JsonMark before_revision = write_mark(&call->reply);
  write_number(&call->reply, "revision", 0);
  if (is_dry) return true;
  if (!retry_announce(call, file->path, &file->bytes) ||
      !template_write(project, plan, &call->error))
    return false;
  /* The revisions of an earlier scene of this name go on. */
  const Document *document = project_scene(project, name, NULL);
  write_undo(&call->reply, before_revision);
  write_number(&call->reply, "revision", document ? (double)document->history.revision : 0);
  workspace_publish(call->workspace, TOPIC_RESOURCE_LIST);
  return true;
}

bool tool_scene_create(Call *call) {
  if (call_integer(call, "ifRevision", 0))
    return call_fail(call, ERROR_CONFLICT, "A scene that is yet to be made is at revision 0.");
  TemplatePlan plan;
  bool ok = template_plan(call->workspace->project, call_string(call, "template"),
                          call_string(call, "scene"), &plan, &call->error) &&
            carry_out(call, &plan);
  template_plan_free(&plan);
  return ok;
}

static bool begin_on_scene(Call *call, EditTransaction *txn) {
  Document *document = call_open_scene(call, call_string(call, "scene"), false);
  return document &&
         transaction_begin(txn, call,
                           (Target){document->world, document->prefabs, .document = document});
}

bool tool_scene_undo(Call *call) {
  EditTransaction txn;
  if (!begin_on_scene(call, &txn)) return false;
  size_t steps = (size_t)call_integer(call, "steps", 1);
  bool redo = call_flag(call, "redo"), ok = revision_undo(&txn.revision, steps, redo, &call->error);
  write_number(&call->reply, redo ? "redone" : "undone", (double)steps);
  return transaction_end(&txn, ok,
                         arena_format(&call->arena, "%s of %zu edit%s", redo ? "redo" : "undo",
                                      steps, steps == 1 ? "" : "s"));
}

bool tool_scene_revert(Call *call) {
  EditTransaction txn;
  if (!begin_on_scene(call, &txn)) return false;
  World *world = document_read_file(txn.target.document, &call->error);
  if (world) {
    write_number(&call->reply, "entityCount", world->state.entities);
    revision_replace(&txn.revision, world, true);
  }
  return transaction_end(&txn, world, "scene_revert");
}

/* History. */

/* Without the values that are long, such as all of an entity that was deleted. */
static void write_change(JsonWriter *reply, json_t *change) {
  const char *key;
  json_t *value;
  write_object(reply, NULL);
  json_object_foreach (change, key, value) {
    JsonMark start = write_mark(reply);
    write_json(reply, key, value);
    if (reply->out->length - start.length <= CHANGE_SIZE) continue;
    write_undo(reply, start);
    write_boolean(reply, "shortened", true);
    break;
  }
  write_object_end(reply);
}

static void write_changes(JsonWriter *reply, const char *changes) {
  size_t length = strlen(changes), end = reply->out->length + CHANGES_SIZE, written = 0;
  if (length <= CHANGES_SIZE) {
    write_raw(reply, "changes", changes, length);
    return;
  }
  json_t *list = length <= CHANGES_PARSED ? json_parse_written(changes) : NULL;
  write_array(reply, "changes");
  while (written < json_array_size(list) && reply->out->length < end)
    write_change(reply, json_array_get(list, written++));
  write_array_end(reply);
  if (!list)
    write_boolean(reply, "changesOmitted", true);
  else if (written < json_array_size(list))
    write_number(reply, "changesOmitted", (double)(json_array_size(list) - written));
  json_decref(list);
}

static bool write_edit(void *context, const HistoryRow *row) {
  Page *page = context;
  JsonWriter *reply = &page->call->reply;
  if (!page_next(page)) return false;
  write_object(reply, NULL);
  write_number(reply, "revision", (double)row->revision);
  write_chars(reply, "client", row->client, strnlen(row->client, CHANGE_SIZE));
  write_number(reply, "time", (double)row->time);
  write_string(reply, "summary", row->summary);
  write_changes(reply, row->changes);
  write_object_end(reply);
  return true;
}

bool tool_scene_history(Call *call) {
  const Document *document = call_open_scene(call, call_string(call, "scene"), true);
  if (!document) return false;
  Journal *journal = call->workspace->project->journal;
  int64_t since = call_integer(call, "since", 0), newest = document->history.revision;
  int64_t oldest = history_oldest(journal, document->name), first = MAX(since + 1, oldest);
  call_write_scene(call, document);
  if (since + 1 < oldest) write_number(&call->reply, "forgotten", (double)(oldest - since - 1));
  Page page;
  if (!page_begin(&page, call, "edits")) return false;
  page.total = page.first;
  if (!history_each(journal, document->name, first + (int64_t)page.first, newest, write_edit, &page,
                    &call->error))
    return false;
  page.total = (size_t)MAX(newest - first + 1, 0);
  return page_end(&page);
}

/* Saving. */

typedef Array(Document *) Documents;

static bool find_unsaved(Call *call, Documents *documents) {
  Project *project = call->workspace->project;
  if (call_json(call, "ifRevision"))
    return call_fail(call, ERROR_INVALID_ARGUMENT, "ifRevision needs the `scene` that it is of.");
  SceneList list = {0};
  bool ok = project_list_scenes(project, &list, &call->error);
  array_each (entry, &list.entries) {
    /* Edits may be under way, or waiting for a scene that is still being parsed. */
    const Document *known = project_document(project, entry->name);
    if (!ok || !(entry->is_unsaved || known->preload || known->is_held)) continue;
    Document *document = call_open_scene(call, arena_string(&call->arena, entry->name), false);
    ok = document;
    if (ok && history_is_unsaved(&document->history)) array_push(documents, document);
  }
  scene_list_free(&list);
  return ok;
}

static bool save_all(Call *call, const Documents *documents) {
  array_each (document, documents)
    if (!save_check(*document, call_flag(call, "force"), &call->error)) return false;
  write_array(&call->reply, "saved");
  for (size_t i = 0; i < documents->count; i++) {
    Document *document = documents->items[i];
    if (!call_flag(call, "dryRun") && !save_document(document, &call->error)) {
      if (i) error_append(&call->error, " The %zu before it were saved.", i);
      return false;
    }
    write_string(&call->reply, NULL, document->name);
  }
  write_array_end(&call->reply);
  if (call_flag(call, "dryRun")) write_boolean(&call->reply, "dryRun", true);
  return true;
}

bool tool_scene_save(Call *call) {
  Documents documents = {0};
  if (call_json(call, "scene")) {
    Document *document = call_open_scene(call, call_string(call, "scene"), false);
    if (!document || !transaction_check_revision(call, document)) return false;
    call_write_scene(call, document);
    array_push(&documents, document);
  }
  bool ok = (documents.count || find_unsaved(call, &documents)) && save_all(call, &documents);
  array_free(&documents);
  return ok;
}

/* Resources. */

static void list_scenes(Call *call, ResourceList *resources) {
  SceneList list = {0};
  project_list_scenes(call->workspace->project, &list, NULL);
  array_each (entry, &list.entries) resources_add(resources, entry->name, NULL);
  scene_list_free(&list);
}

static bool read_scene(Call *call, const char *name) {
  const Document *document = call_open_scene(call, name, true);
  if (!document) return false;
  Buffer text = {0};
  scene_write(&text, document->prefabs, document->world);
  call_attach(call, "application/json", text.bytes, text.length);
  buffer_free(&text);
  return true;
}

const ResourceFamily scene_resources = {
    .prefix = "diorama://scenes/",
    .description = "A scene as it is edited, in the form of its file",
    .media_type = "application/json",
    .list = list_scenes,
    .read = read_scene,
};
