/* scene_create */
#include "engine/format/scene_file.h"
#include "engine/format/writer.h"
#include "host/brief.h"
#include "host/loan.h"
#include "host/retry.h"
#include "project/template.h"
#include "tools/handlers.h"
#include "tools/report.h"

static void write_assets(Call *call, const TemplatePlan *plan) {
  JsonMark start = write_mark(&call->reply);
  size_t count = 0;
  write_array(&call->reply, "assets");
  array_each (file, &plan->files) {
    if (file == plan->files.items || file->exists) continue;
    write_string(&call->reply, NULL, file->path);
    count++;
  }
  write_array_end(&call->reply);
  if (!call->is_brief) return;
  write_undo(&call->reply, start);
  write_number(&call->reply, "assetCount", (double)count);
  if (count) brief_write_more(call, "asset_list names them");
}

static void write_plan(Call *call, const TemplatePlan *plan) {
  write_assets(call, plan);
  Warnings warnings = {.call = call};
  array_each (file, &plan->files)
    if (file->differs)
      warnings_add(&warnings,
                   "The project has its own %s, which was kept and is not the template's.",
                   file->path);
  warnings_end(&warnings, true);
}

static bool apply_plan(Call *call, const TemplatePlan *plan) {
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

static bool create(Call *call, const char *template, const Document *original) {
  TemplatePlan plan;
  bool ok = template_plan(call->workspace->project, template, call_string(call, "scene"), &plan,
                          &call->error);
  if (ok && original) {
    plan.files.items->bytes.length = 0;
    scene_write(&plan.files.items->bytes, original->prefabs, original->world);
  }
  ok = ok && apply_plan(call, &plan);
  template_plan_free(&plan);
  return ok;
}

bool tool_scene_create(Call *call) {
  if (call_integer(call, "ifRevision", 0))
    return call_fail(call, ERROR_CONFLICT, "A scene that is yet to be made is at revision 0.");
  const char *template = call_string(call, "template"), *copy_of = call_string(call, "copyOf");
  if (template && copy_of)
    return call_fail(call, ERROR_INVALID_ARGUMENT, "Give `template` or `copyOf`, not both.");
  if (!call_take_worker(call)) return false;
  const Document *original = copy_of ? call_open_scene(call, copy_of, true) : NULL;
  bool ok = !copy_of || original;
  if (ok)
    with_project_files (call) ok = create(call, template, original);
  return ok;
}
