/* scene_save */
#include "project/save.h"
#include "tools/handlers.h"
#include "tools/scene/transaction.h"

typedef Array(Document *) Documents;

static bool find_unsaved(Call *call, Documents *documents) {
  Project *project = call->workspace->project;
  if (call_json(call, "ifRevision"))
    return call_fail(call, ERROR_INVALID_ARGUMENT, "ifRevision needs the `scene` that it is of.");
  SceneList list = {0};
  bool ok = call_list_scenes(call, &list);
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
  if (!call_take_worker(call)) return false;
  Documents documents = {0};
  if (call_json(call, "scene")) {
    Document *document = call_open_scene(call, call_string(call, "scene"), false);
    if (!document || !transaction_check_revision(call, document)) return false;
    call_write_scene(call, document);
    array_push(&documents, document);
  }
  bool ok = documents.count || find_unsaved(call, &documents);
  if (ok)
    with_project (call) ok = save_all(call, &documents);
  array_free(&documents);
  return ok;
}
