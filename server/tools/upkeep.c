#include "tools/upkeep.h"

#include <stdio.h>

#include "project/private_folder.h"
#include "project/project.h"
#include "project/versions.h"
#include "tools/run_host.h"

enum { LOOK_MILLISECONDS = 250, RETRY_MILLISECONDS = 1000 };

typedef struct {
  char *name, *text;
} SmallFile;

struct Upkeep {
  Workspace *workspace;
  uv_timer_t timer;
  bool may_write;
  bool saw_loss;     /* at the timer's last look */
  uint64_t retry_at; /* after a failure, in the loop's time */
  Array(SmallFile) files;
};

static bool is_missing(const Upkeep *upkeep, const SmallFile *file) {
  char path[PATH_SIZE];
  snprintf(path, sizeof path, PRIVATE_FOLDER "/%s", file->name);
  return !folder_stamp(&upkeep->workspace->folder, path).exists;
}

/* How much is looked at: an edit pays only for the journal that it writes to. */
typedef enum { JOURNAL_ONLY, ONE_OF_EACH, EVERYTHING } Extent;

static bool finds_loss(const Upkeep *upkeep, Extent extent) {
  const Workspace *workspace = upkeep->workspace;
  Project *project = workspace->project;
  if (project && (journal_is_behind(project->journal) || workspace->runs->is_behind)) return true;
  if (extent == JOURNAL_ONLY) return false;
  array_each (file, &upkeep->files)
    if (is_missing(upkeep, file)) return true;
  return project && versions_are_missing(project, extent == EVERYTHING);
}

static void restore(Upkeep *upkeep) {
  Workspace *workspace = upkeep->workspace;
  Project *project = workspace->project;
  bool ok = true;
  if (project) {
    journal_permit(project->journal, true);
    run_host_store_all(workspace->runs);
    ok = journal_catch_up(project->journal) && !workspace->runs->is_behind;
    ok &= versions_restore(project);
  }
  array_each (file, &upkeep->files)
    if (is_missing(upkeep, file))
      ok &= private_file_write(&workspace->folder, file->name, file->text, false, NULL);
  upkeep->saw_loss = false;
  upkeep->retry_at = ok ? 0 : uv_now(workspace->loop) + RETRY_MILLISECONDS;
}

static bool is_due(const Upkeep *upkeep) {
  return upkeep->may_write && uv_now(upkeep->workspace->loop) >= upkeep->retry_at;
}

static bool look_at_everything(Upkeep *upkeep) {
  Project *project = upkeep->workspace->project;
  if (project) journal_look_again(project->journal);
  return finds_loss(upkeep, EVERYTHING);
}

void upkeep_restore(Upkeep *upkeep) {
  if (upkeep->may_write && look_at_everything(upkeep)) restore(upkeep);
}

/* It waits for a second look, since new files would make an `rm -r` that is under way fail. */
static void on_timer(uv_timer_t *timer) {
  Upkeep *upkeep = CONTAINER_OF(timer, Upkeep, timer);
  if (!is_due(upkeep)) return;
  bool saw_loss_before = upkeep->saw_loss;
  upkeep->saw_loss = look_at_everything(upkeep);
  if (saw_loss_before && upkeep->saw_loss) restore(upkeep);
}

void upkeep_project_opened(Upkeep *upkeep) {
  Project *project = upkeep->workspace->project;
  if (!upkeep->may_write || !project) return;
  journal_permit(project->journal, true);
  versions_map(project);
}

void upkeep_permit(Upkeep *upkeep) {
  if (upkeep->may_write) return;
  upkeep->may_write = true;
  upkeep_project_opened(upkeep);
}

void upkeep_prepare(Upkeep *upkeep, const Tool *tool, bool may_write) {
  Project *project = upkeep->workspace->project;
  if (may_write) upkeep_permit(upkeep);
  if (project) journal_permit(project->journal, may_write);
  Extent extent = tool->effect == EFFECT_WRITES  ? EVERYTHING
                  : tool->effect == EFFECT_EDITS ? JOURNAL_ONLY
                                                 : ONE_OF_EACH;
  if (!is_due(upkeep) || !finds_loss(upkeep, extent)) return;
  restore(upkeep);
  if (project) journal_permit(project->journal, may_write);
}

void upkeep_add_file(Upkeep *upkeep, const char *name, const char *text) {
  array_push(&upkeep->files, (SmallFile){memory_copy_string(name), memory_copy_string(text)});
}

void upkeep_forget_files(Upkeep *upkeep) {
  array_each (file, &upkeep->files) {
    free(file->name);
    free(file->text);
  }
  array_free(&upkeep->files);
}

Upkeep *upkeep_create(Workspace *workspace) {
  Upkeep *upkeep = memory_zeroed(1, sizeof *upkeep);
  upkeep->workspace = workspace;
  uv_timer_init(workspace->loop, &upkeep->timer);
  uv_timer_start(&upkeep->timer, on_timer, LOOK_MILLISECONDS, LOOK_MILLISECONDS);
  uv_unref((uv_handle_t *)&upkeep->timer);
  return upkeep;
}

static void free_upkeep(uv_handle_t *timer) { free(CONTAINER_OF(timer, Upkeep, timer)); }

void upkeep_destroy(Upkeep *upkeep) {
  upkeep_forget_files(upkeep);
  uv_close((uv_handle_t *)&upkeep->timer, free_upkeep);
}
