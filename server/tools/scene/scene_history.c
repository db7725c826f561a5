/* scene_undo, scene_revert and scene_history */
#include "host/retry.h"
#include "project/rename/project_edit.h"
#include "project/save.h"
#include "tools/handlers.h"
#include "tools/page.h"
#include "tools/report.h"
#include "tools/scene/transaction.h"

enum { CHANGES_SIZE = 4000, CHANGE_SIZE = 600, CHANGES_PARSED = 4 << 20 };

static bool begin_on(Call *call, Document *document, EditTransaction *txn) {
  return transaction_begin(txn, call,
                           (Target){document->world, document->prefabs, .document = document});
}

static bool undo_across_files(Call *call, const Document *document, ProjectUndo *undo,
                              const char *summary) {
  bool is_dry = call_flag(call, "dryRun");
  project_undo_write_files(&call->reply, undo);
  write_string(&call->reply, "scene", is_dry ? document->name : project_undo_scene(undo));
  write_number(&call->reply, "revision", (double)(document->history.revision + !is_dry));
  if (is_dry) write_boolean(&call->reply, "dryRun", true);
  warnings_end(&(Warnings){call}, true);
  bool ok = is_dry;
  with_project_files (call) {
    ok = ok || project_undo_commit(undo, (Authorship){call->client.name, summary, retry_take(call)},
                                   &call->error);
    project_undo_destroy(undo);
  }
  workspace_publish(call->workspace, TOPIC_RESOURCE_LIST);
  return ok;
}

bool tool_scene_undo(Call *call) {
  size_t steps = (size_t)call_integer(call, "steps", 1);
  bool redo = call_flag(call, "redo");
  Document *document = call_open_scene(call, call_string(call, "scene"), false);
  if (!document || !transaction_check_revision(call, document)) return false;
  bool is_long = !revision_undo_is_quick(document, steps, redo), ok = false;
  if (is_long && !(call_need_every_scene(call) && call_take_worker(call))) return false;
  write_number(&call->reply, redo ? "redone" : "undone", (double)steps);
  const char *summary = arena_format(&call->arena, "%s of %zu edit%s", redo ? "redo" : "undo",
                                     steps, steps == 1 ? "" : "s");
  ProjectUndo *across_files = NULL;
  with_project_if (call, is_long) {
    EditTransaction txn;
    ok = project_undo_plan(document, steps, redo, &across_files, &call->error);
    if (ok && !across_files)
      ok = begin_on(call, document, &txn) &&
           transaction_end(&txn, revision_undo(&txn.revision, steps, redo, &call->error), summary);
  }
  return ok && (!across_files || undo_across_files(call, document, across_files, summary));
}

static bool revert(Call *call, Document *document) {
  EditTransaction txn;
  if (!begin_on(call, document, &txn)) return false;
  World *world = document_read_file(document, &call->error);
  if (world) {
    write_number(&call->reply, "entityCount", world->state.entities);
    revision_replace(&txn.revision, world, true);
  }
  return transaction_end(&txn, world, "scene_revert");
}

bool tool_scene_revert(Call *call) {
  Document *document =
      call_take_worker(call) ? call_open_scene(call, call_string(call, "scene"), false) : NULL;
  bool ok = false;
  if (document)
    with_project (call) ok = revert(call, document);
  return ok;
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

static bool write_history(Call *call, const Document *document) {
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

bool tool_scene_history(Call *call) {
  const Document *document =
      call_need_project(call) ? call_open_scene(call, call_string(call, "scene"), true) : NULL;
  if (!document) return false;
  bool is_long = call_integer(call, "since", 0) + 1 < document->small_from, ok = false;
  if (is_long && !call_take_worker(call)) return false;
  with_project_if (call, is_long) ok = write_history(call, document);
  return ok;
}
