/* project_info */
#include "host/brief.h"
#include "host/loan.h"
#include "project/template.h"
#include "tools/handlers.h"
#include "tools/learn/selection.h"
#include "tools/page.h"
#include "tools/report.h"

enum { RUNS_IN_BRIEF = 5 };

static void write_runs(Call *call) {
  const Runs *runs = workspace_runs(call->workspace);
  size_t count = runs->all.count, first = call->is_brief ? count - MIN(count, RUNS_IN_BRIEF) : 0;
  if (first) {
    write_number(&call->reply, "runCount", (double)count);
    brief_write_more(call, "brief: false lists every run");
  }
  write_array(&call->reply, "runs");
  array_each (run, &runs->all) {
    if (run < runs->all.items + first) continue;
    write_object(&call->reply, NULL);
    write_string(&call->reply, "run", (*run)->handle);
    write_number(&call->reply, "frame", run_shown_frame(*run));
    write_string(&call->reply, "scene", run_scene(*run));
    write_boolean(&call->reply, "playing", (*run)->playback != NULL);
    if ((*run)->seating)
      write_json(&call->reply, "seats", json_object_get((*run)->recording.start, "seats"));
    write_object_end(&call->reply);
  }
  write_array_end(&call->reply);
}

static void write_names(Call *call, const char *key, void (*list)(Arena *, NameArray *)) {
  NameArray names = {0};
  list(&call->arena, &names);
  write_array(&call->reply, key);
  array_each (name, &names) write_string(&call->reply, NULL, *name);
  write_array_end(&call->reply);
  array_free(&names);
}

static void write_settings(Call *call) {
  Project *project = call_project(call);
  Error problem;
  const Settings *settings = assets_settings(project->assets, &problem);
  if (settings) {
    write_string(&call->reply, "startScene", settings->start_scene);
    write_number(&call->reply, "fps", settings->fps);
  }
  Warnings warnings = {.call = call};
  if (!settings) warnings_add(&warnings, "%s", problem.message);
  for (size_t i = 0; settings && i < json_array_size(settings->warnings); i++)
    warnings_add(&warnings, "%s", json_string_value(json_array_get(settings->warnings, i)));
  for (const char *at = project_notices(project); *at; at = strchr(at, '\n') + 1)
    warnings_add(&warnings, "%.*s", (int)strcspn(at, "\n"), at);
  warnings_end(&warnings, false);
}

static bool write_scenes(Call *call, const SceneList *list) {
  Page page;
  if (!page_begin(&page, call, "scenes")) return false;
  array_each (entry, &list->entries) {
    if (!page_next(&page)) continue;
    write_object(&call->reply, NULL);
    write_string(&call->reply, "name", entry->name);
    write_number(&call->reply, "revision", (double)entry->revision);
    write_boolean(&call->reply, "unsaved", entry->is_unsaved);
    if (entry->is_in_conflict) write_boolean(&call->reply, "changedOnDisk", true);
    write_object_end(&call->reply);
  }
  return page_end(&page);
}

bool tool_project_info(Call *call) {
  SceneList list = {0};
  bool ok = call_list_scenes(call, &list);
  if (ok) {
    write_string(&call->reply, "folder", folder_path(&call->workspace->folder).chars);
    write_string(&call->reply, "inspector", call->client.inspector);
    write_boolean(&call->reply, "readOnly", call->client.read_only);
    write_names(call, "templates", templates_list);
    write_names(call, "presets", presets_list);
    write_runs(call);
    selection_write(call);
    write_settings(call);
    ok = write_scenes(call, &list);
  }
  scene_list_free(&list);
  return ok;
}
