#include "host/repairer.h"

#include <stdio.h>

#include "host/run_host.h"
#include "project/changeset.h"
#include "project/file_versions.h"
#include "project/files/private_folder.h"
#include "project/project.h"

enum { CHECK_MILLISECONDS = 250, RETRY_MILLISECONDS = 1000 };

typedef struct {
  char *name, *text;
} SmallFile;

struct Repairer {
  Workspace *workspace;
  uv_timer_t timer;
  bool may_write;
  bool found_missing; /* at the timer's last check */
  uint64_t retry_at;  /* after a failure, in the loop's time */
  Array(SmallFile) files;
};

static bool is_missing(const Repairer *repairer, const SmallFile *file) {
  char path[PATH_SIZE];
  snprintf(path, sizeof path, PRIVATE_FOLDER "/%s", file->name);
  return !folder_stamp(&repairer->workspace->folder, path).exists;
}

/* How much is checked: an edit pays only for the journal that it writes to. */
typedef enum { JOURNAL_ONLY, ONE_OF_EACH, EVERYTHING } Extent;

static bool needs_repair(const Repairer *repairer, Extent extent) {
  const Workspace *workspace = repairer->workspace;
  Project *project = workspace->project;
  if (project && (journal_is_behind(project->journal) || workspace->runs->is_behind)) return true;
  if (extent == JOURNAL_ONLY) return false;
  array_each (file, &repairer->files)
    if (is_missing(repairer, file)) return true;
  return project && versions_are_missing(project, extent == EVERYTHING);
}

static void restore(Repairer *repairer) {
  Workspace *workspace = repairer->workspace;
  Project *project = workspace->project;
  bool ok = true;
  if (project) {
    journal_allow_writes(project->journal, true);
    run_host_store_all(workspace->runs);
    ok = journal_catch_up(project->journal) && !workspace->runs->is_behind;
    ok &= versions_restore(project);
  }
  array_each (file, &repairer->files)
    if (is_missing(repairer, file))
      ok &= private_file_write(&workspace->folder, file->name, file->text, false, NULL);
  repairer->found_missing = false;
  repairer->retry_at = ok ? 0 : uv_now(workspace->loop) + RETRY_MILLISECONDS;
}

static bool is_due(const Repairer *repairer) {
  return repairer->may_write && uv_now(repairer->workspace->loop) >= repairer->retry_at;
}

static bool check_everything(Repairer *repairer) {
  Project *project = repairer->workspace->project;
  if (project) journal_recheck(project->journal);
  return needs_repair(repairer, EVERYTHING);
}

void repairer_restore(Repairer *repairer) {
  if (repairer->may_write && check_everything(repairer)) restore(repairer);
}

/* Repairs only on a second check, since new files would make an `rm -r` that is under way fail. */
static void on_timer(uv_timer_t *timer) {
  Repairer *repairer = CONTAINER_OF(timer, Repairer, timer);
  if (!is_due(repairer) || repairer->workspace->borrower) return;
  bool was_missing = repairer->found_missing;
  repairer->found_missing = check_everything(repairer);
  if (was_missing && repairer->found_missing) restore(repairer);
}

void repairer_project_opened(Repairer *repairer) {
  Project *project = repairer->workspace->project;
  if (!repairer->may_write || !project) return;
  journal_allow_writes(project->journal, true);
  versions_map(project);
  changeset_recover(project);
}

void repairer_allow_writes(Repairer *repairer) {
  if (repairer->may_write) return;
  repairer->may_write = true;
  repairer_project_opened(repairer);
}

bool repairer_may_write(const Repairer *repairer) { return repairer->may_write; }

/* While another has the project, a read leaves the journal alone, and others may write. */
void repairer_resume(Repairer *repairer, const Call *call) {
  const Workspace *workspace = repairer->workspace;
  bool is_lent = workspace->borrower && workspace->borrower != call;
  if (workspace->project && !(is_lent && call->tool->effect == EFFECT_READS))
    journal_allow_writes(workspace->project->journal, !call->client.read_only);
}

void repairer_prepare(Repairer *repairer, const Call *call) {
  Project *project = repairer->workspace->project;
  const Tool *tool = call->tool;
  bool may_write = !call->client.read_only, is_lent = repairer->workspace->borrower;
  if (may_write && !is_lent) repairer_allow_writes(repairer);
  repairer_resume(repairer, call);
  if (is_lent) return;
  Extent extent = tool->effect == EFFECT_WRITES  ? EVERYTHING
                  : tool->effect == EFFECT_EDITS ? JOURNAL_ONLY
                                                 : ONE_OF_EACH;
  if (!is_due(repairer) || !needs_repair(repairer, extent)) return;
  restore(repairer);
  if (project) journal_allow_writes(project->journal, may_write);
}

void repairer_add_file(Repairer *repairer, const char *name, const char *text) {
  array_push(&repairer->files, (SmallFile){memory_copy_string(name), memory_copy_string(text)});
}

void repairer_forget_files(Repairer *repairer) {
  array_each (file, &repairer->files) {
    free(file->name);
    free(file->text);
  }
  array_free(&repairer->files);
}

Repairer *repairer_create(Workspace *workspace) {
  Repairer *repairer = memory_zeroed(1, sizeof *repairer);
  repairer->workspace = workspace;
  uv_timer_init(workspace->loop, &repairer->timer);
  uv_timer_start(&repairer->timer, on_timer, CHECK_MILLISECONDS, CHECK_MILLISECONDS);
  uv_unref((uv_handle_t *)&repairer->timer);
  return repairer;
}

static void free_repairer(uv_handle_t *timer) { free(CONTAINER_OF(timer, Repairer, timer)); }

void repairer_destroy(Repairer *repairer) {
  repairer_forget_files(repairer);
  uv_close((uv_handle_t *)&repairer->timer, free_repairer);
}
