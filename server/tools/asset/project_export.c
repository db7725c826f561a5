/* project_export */
#include "export/export.h"
#include "host/loan.h"
#include "host/target.h"
#include "tools/bot_arguments.h"
#include "tools/handlers.h"

typedef struct {
  Export export;
  char path[PATH_SIZE];
  Buffer *file;
  json_t *warnings;
} Job;

static bool check_replaceable(Call *call, const char *path) {
  const Folder *folder = &call->workspace->project->folder;
  char resolved[PATH_SIZE];
  if (!folder_resolve(folder, path, resolved, &call->error)) return false;
  if (!folder_stamp(folder, path).exists) return true;
  Buffer old = {0};
  bool is_read = folder_read(folder, path, &old, NULL, &call->error);
  bool is_export = export_recognise(&old);
  buffer_free(&old);
  return is_read && (is_export || call_fail(call, ERROR_CONFLICT,
                                            "%.300s is there already, and is no export, so it was "
                                            "left alone. Give another `path`, or move that file.",
                                            path));
}

static void build(Call *call, void *state) {
  Job *job = state;
  export_build(&job->export, job->file, job->warnings, &call->error);
}

/* With `attach` the command line gets the file, to write wherever it was asked to. */
static bool deliver(Call *call, void *state) {
  const Job *job = state;
  if (call->error.code || call_is_cancelled(call)) return false;
  bool ok = call_flag(call, "attach");
  if (ok)
    call_attach(call, job->export.is_zip ? "application/zip" : "text/html", job->file->bytes,
                job->file->length);
  else
    with_project (call)
      ok = check_replaceable(call, job->path) &&
           folder_write(&call->workspace->project->folder, job->path, job->file->bytes,
                        job->file->length, &call->error);
  if (!ok) return false;
  write_string(&call->reply, "path", job->path);
  write_number(&call->reply, "bytes", (double)job->file->length);
  write_json(&call->reply, "warnings", job->warnings);
  return true;
}

static bool choose_path(Call *call, const char *name, Job *job) {
  const char *path = call_string(call, "path");
  if (!path) path = arena_format(&call->arena, "Export/%s.html", name);
  return path_clean(path, job->path, &call->error) &&
         export_check_path(job->path, &job->export.is_zip, &call->error) &&
         (call_flag(call, "attach") || check_replaceable(call, job->path));
}

bool tool_project_export(Call *call) {
  Project *project = call->workspace->project;
  if (!export_is_possible(&call->error)) return false;
  const Document *document = call_open_scene(call, call_string(call, "scene"), true);
  Content *content = document ? call_hold_content(call, call_open_content(call)) : NULL;
  const Settings *settings = content ? assets_settings(project->assets, &call->error) : NULL;
  if (!settings) return false;

  const char *name = arena_string(&call->arena, path_last_name(document->name));
  const char *title = call_string(call, "title");
  Job *job = arena_new(&call->arena, Job, 1);
  *job = (Job){.export = {project->engine, content,
                          call_keep(call, json_pack("{ss si}", "scene", document->name, "fps",
                                                    content->fps)),
                          call_keep(call, json_deep_copy(settings->inputs)),
                          title && *title ? title : name, .has_undo = call_flag(call, "undo")},
               .file = call_buffer(call),
               .warnings = call_keep(call, json_array())};
  call_read_bots(call, job->export.start);
  NameWarnings names = {call, content};
  call_check_bot_names(&names);
  json_array_extend(job->warnings, names.sentences);
  return choose_path(call, name, job) && call_in_background(call, build, deliver, job);
}
