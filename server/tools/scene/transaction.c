#include "tools/scene/transaction.h"

#include <assert.h>

#include "host/retry.h"
#include "project/names.h"
#include "tools/report.h"
#include "tools/scene/edit_checks.h"

bool transaction_check_revision(Call *call, const Document *document) {
  long long now = document->history.revision, expected = call_integer(call, "ifRevision", now);
  return expected == now ||
         call_fail(call, ERROR_CONFLICT,
                   "The scene \"%.200s\" is at revision %lld, not %lld. scene_history with `since` "
                   "shows what changed; then try again with ifRevision %lld.",
                   document->name, now, expected, now);
}

bool transaction_leave_loop(EditTransaction *txn) {
  if (!txn->is_long) return false;
  return txn->target.run ? run_loan_begin(txn->target.run, RUN_BEING_CHANGED) : worker_leave_loop();
}

void transaction_rejoin_loop(EditTransaction *txn) {
  if (txn->target.run)
    run_loan_end(txn->target.run);
  else
    worker_rejoin_loop();
}

static bool begin(EditTransaction *txn, Call *call, Target target, bool is_long) {
  assert(!target.document != !target.run);
  *txn = (EditTransaction){call, .target = target, .is_long = is_long};
  if (target.document) {
    if (!transaction_check_revision(call, target.document)) return false;
    if (is_long) call_hold_and_show_scene(call, target.document);
    txn->target.world = target.document->world;
    revision_begin(&txn->revision, target.document);
    txn->edit = &txn->revision.edit;
    return true;
  }
  if (call_json(call, "ifRevision"))
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "A run has frames, not revisions: leave out ifRevision.");
  if (is_long) run_make_stand_in(target.run);
  editing (txn) {
    World *world = txn->target.world = run_edit_begin(target.run)->world;
    txn->made = json_array();
    name_counts_build(&txn->run_counts, world);
    txn->run_edit = (Edit){world, target.prefabs, .counts = &txn->run_counts};
    edit_begin(txn->edit = &txn->run_edit);
  }
  return true;
}

bool transaction_begin(EditTransaction *txn, Call *call, Target target) {
  return begin(txn, call, target, false);
}

bool transaction_begin_long(EditTransaction *txn, Call *call, Target target) {
  return begin(txn, call, target, true);
}

typedef struct {
  Warnings warnings;
  const World *world;
} Dangling;

static bool warn_of_dangling(void *context, const Reference *reference, const char *why) {
  Dangling *dangling = context;
  Buffer place = {0};
  reference_print_place(&place, dangling->world, reference);
  bool has_room = warnings_add(&dangling->warnings, "%.300s: %s", buffer_string(&place), why);
  buffer_free(&place);
  return has_room;
}

static void warn_of_other_files(Warnings *warnings, NameScope *scope, const Edit *edit) {
  array_each (old, &edit->renamed)
    array_each (asset, &names_assets(scope)->assets)
      if (!warnings->is_full && asset_holds_name(*asset, edit->world, old->kind, old->name))
        warnings_add(
            warnings,
            "%.300s still has \"%.100s\": without `everywhere`, a rename changes only this scene.",
            (*asset)->path, world_chars(edit->world, old->name));
}

static void write_warnings(EditTransaction *txn) {
  const Edit *edit = txn->edit;
  Dangling dangling = {{.call = txn->call}, edit->world};
  NameScope scope = {txn->call->workspace->project, edit->world,
                     txn->target.run ? txn->target.prefabs : NULL};
  const Document *document = txn->target.document;
  if (document && !txn->revision.is_file) warnings_add_conflict(&dangling.warnings, document);
  array_each (sentence, &edit->warnings)
    warnings_add(&dangling.warnings, "%s", world_chars(edit->world, *sentence));
  warn_of_other_files(&dangling.warnings, &scope, edit);
  names_each_dangling(&scope, edit, warn_of_dangling, &dangling);
  warnings_add_checks(&dangling.warnings, &scope, edit);
  warnings_end(&dangling.warnings, true);
}

static void end_in_run(EditTransaction *txn, bool commits) {
  edit_free(txn->edit);
  name_counts_free(&txn->run_counts);
  if (commits)
    run_edit_commit(txn->target.run, txn->made);
  else
    run_edit_abort(txn->target.run);
  json_decref(txn->made);
}

static bool end(EditTransaction *txn, bool ok, const char *summary) {
  Call *call = txn->call;
  const Document *document = txn->target.document;
  bool is_dry = call_flag(call, "dryRun"), commits = ok && !is_dry;
  if (ok) {
    if (document) {
      write_string(&call->reply, "scene", document->name);
      write_number(&call->reply, "revision", (double)(document->history.revision + commits));
    } else {
      call_write_run(call, txn->target.run);
    }
    if (is_dry) write_boolean(&call->reply, "dryRun", true);
    write_warnings(txn);
  }
  if (!document)
    end_in_run(txn, commits);
  else if (commits)
    return revision_commit(&txn->revision, call->client.name, summary, retry_take(call),
                           &call->error);
  else
    revision_abort(&txn->revision);
  return ok;
}

bool transaction_end(EditTransaction *txn, bool ok, const char *summary) {
  Document *document = txn->target.document;
  if (!document) {
    editing (txn) ok = end(txn, ok, summary);
    return ok;
  }
  with_project_if (txn->call, txn->is_long) ok = end(txn, ok, summary);
  if (document->is_held) call_release_scene(txn->call, document);
  return ok;
}
