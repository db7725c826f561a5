#include "project/revision.h"

#include <time.h>

#include "project/project.h"

enum { PRUNE_EVERY = 64, CHECKPOINT_EDITS = 2000, CHECKPOINT_BYTES = 8 << 20, ENTITY_BYTES = 100 };
enum { SMALL_CHANGES = 64 << 10, FEW_STEPS = 64 };

void revision_begin(Revision *revision, Document *document) {
  assert(document->world);
  *revision = (Revision){.document = document,
                         .edit = {document->world, document->prefabs, .counts = &document->counts}};
  edit_begin(&revision->edit);
}

static void end(Revision *revision) {
  edit_free(&revision->edit);
  buffer_free(&revision->before);
}

void revision_abort(Revision *revision) {
  if (revision->has_replaced)
    document_set_world(revision->document, NULL);
  else
    edit_roll_back(&revision->edit);
  end(revision);
}

static void swap_world(Revision *revision, World *world) {
  Document *document = revision->document;
  world->scene.next_id = MAX(world->scene.next_id, document->world->scene.next_id);
  document_set_world(document, world);
  revision->edit.world = world;
  revision->edit.touched.count = revision->edit.lost.count = 0;
  revision->has_replaced = true;
}

void revision_replace(Revision *revision, World *world, bool is_file) {
  assert(world && !revision->has_replaced && !revision->is_undo);
  const Buffer *before = document_packed(revision->document);
  buffer_add(&revision->before, before->bytes, before->length);
  revision->is_file = is_file;
  swap_world(revision, world);
}

typedef struct {
  Revision *revision;
  bool redo, is_done;
  Error *error;
} Undoing;

static bool undo_row(void *context, const HistoryRow *row) {
  Undoing *undoing = context;
  if (!row->before) {
    undoing->revision->edit.world = document_own_world(undoing->revision->document);
    undoing->is_done = changes_apply(&undoing->revision->edit, row->changes, !undoing->redo);
    return false;
  }
  World *world = document_unpack(undoing->revision->document,
                                 undoing->redo ? row->after : row->before, undoing->error);
  if (world) swap_world(undoing->revision, world);
  undoing->is_done = world;
  return false;
}

/* Old edits leave the journal, and then can't be undone. */
static size_t undo_depth(Document *document) {
  History *history = &document->history;
  int64_t oldest = history_oldest(document->project->journal, document->name);
  size_t low = 0, high = history->position;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (history->states.items[middle + 1] < oldest)
      low = middle + 1;
    else
      high = middle;
  }
  return history->position - low;
}

bool revision_undo_is_quick(const Document *document, size_t steps, bool redo) {
  const History *history = &document->history;
  size_t possible = redo ? history->states.count - 1 - history->position : history->position;
  if (steps > possible || !steps) return true;
  size_t oldest = redo ? history->position + 1 : history->position + 1 - steps;
  return steps <= FEW_STEPS && history->states.items[oldest] >= document->small_from &&
         revision_commit_is_quick(document);
}

bool revision_undo(Revision *revision, size_t steps, bool redo, Error *error) {
  Document *document = revision->document;
  const History *history = &document->history;
  const char *verb = redo ? "redo" : "undo";
  size_t possible = redo ? history->states.count - 1 - history->position : undo_depth(document);
  if (!possible) return error_set(error, ERROR_REFUSED, "There is nothing to %s.", verb);
  if (steps > possible)
    return error_set(error, ERROR_REFUSED, "There %s only %zu edit%s to %s, not %zu.",
                     possible == 1 ? "is" : "are", possible, possible == 1 ? "" : "s", verb, steps);
  revision->is_undo = true;
  revision->position = history->position;
  while (steps--) {
    int64_t state = history->states.items[redo ? ++revision->position : revision->position--];
    Undoing undoing = {revision, redo, .error = error};
    error_fill(error, ERROR_REFUSED, "Revision %lld is too old to %s.", (long long)state, verb);
    if (!history_each(document->project->journal, document->name, state, state, undo_row, &undoing,
                      error) ||
        !undoing.is_done)
      return false;
  }
  return true;
}

static bool put_base(Document *document, History *history, Error *error) {
  Journal *journal = document->project->journal;
  history->is_kept = true;
  history->base_revision = history->revision;
  history->bytes_since_base = 0;
  return history_put_base(journal, document->name, history, document_packed(document), error) &&
         history_put_file(journal, document->name, history, error);
}

/* A transaction works on a copy of the History, which counts only once it is committed. */
typedef struct {
  Document *document;
  Revision *revision;
  HistoryRow row;
  const KeyedRequest *request;
  History next;
} Commit;

static bool write_checkpoint(void *context, Error *error) {
  Commit *commit = context;
  commit->next = commit->document->history;
  commit->next.next_id = commit->document->world->scene.next_id;
  return put_base(commit->document, &commit->next, error);
}

void revision_checkpoint(Document *document) {
  Commit commit = {.document = document};
  if (journal_write_or_defer(document->project->journal, write_checkpoint, &commit, NULL))
    document->history = commit.next;
}

/* A checkpoint costs by the scene's size, so a bigger scene takes one less often. */
static bool is_checkpoint_due(const Document *document, const History *history) {
  size_t entities = document->world->state.entities;
  return (size_t)(history->revision - history->base_revision) >
             MAX(CHECKPOINT_EDITS, entities / 2) ||
         history->bytes_since_base > MAX(CHECKPOINT_BYTES, entities * ENTITY_BYTES);
}

bool revision_commit_is_quick(const Document *document) {
  History next = document->history;
  next.revision++;
  next.bytes_since_base += SMALL_CHANGES;
  return !document_is_big(document) || !is_checkpoint_due(document, &next);
}

/* The scene as it was before its first edit. It was packed when it was loaded. */
static bool keep_first_base(const Revision *revision, History *next, Error *error) {
  return next->is_kept || revision->has_replaced || put_base(revision->document, next, error);
}

static bool write_revision(void *context, Error *error) {
  Commit *commit = context;
  Revision *revision = commit->revision;
  Document *document = commit->document;
  Journal *journal = document->project->journal;
  HistoryRow *row = &commit->row;
  History *next = &commit->next;
  *next = document->history;
  if (!keep_first_base(revision, next, error)) return false;
  buffer_free(&document->packed);
  row->previous_state = next->state;
  row->revision = ++next->revision;
  row->state = next->state =
      revision->is_undo ? next->states.items[revision->position] : row->revision;
  row->newest_state = revision->is_undo ? array_last(&next->states) : row->revision;
  row->next_id = next->next_id = document->world->scene.next_id;
  if (revision->before.length) {
    row->before = &revision->before;
    row->after = document_packed(document);
  }
  if (revision->is_file || revision->file_state) {
    next->file_hash = document->file_hash;
    next->file_state = revision->file_state ? *revision->file_state : next->state;
    next->saving_hash = 0;
  }
  next->bytes_since_base += history_row_size(row);
  next->bytes_since_pruning += history_row_size(row);
  bool checkpoints = revision->has_replaced || is_checkpoint_due(document, next);
  return history_add(journal, document->name, row, error) &&
         (!commit->request || request_key_store(journal, commit->request, error)) &&
         (!checkpoints || put_base(document, next, error)) &&
         ((!checkpoints && row->revision % PRUNE_EVERY) ||
          history_prune(journal, document->name, next, error));
}

static void note_state(History *history, const Revision *revision) {
  assert(history->position < history->states.count);
  if (revision->is_undo) {
    history->position = revision->position;
    return;
  }
  history->states.count = ++history->position;
  array_push(&history->states, history->state);
  if (history->position < 4 * (size_t)HISTORY_EDITS) return;
  size_t dropped = history->position - HISTORY_EDITS;
  history->states.count -= dropped;
  history->position -= dropped;
  memmove(history->states.items, history->states.items + dropped,
          history->states.count * sizeof(int64_t));
}

static Commit prepare(Revision *revision, const char *client, const char *summary) {
  const char *changes = revision->changes        ? revision->changes
                        : revision->has_replaced ? "[{\"op\":\"replace\"}]"
                                                 : edit_changes(&revision->edit);
  return (Commit){
      revision->document, revision,
      .row = {.time = time(NULL), .client = client, .summary = summary, .changes = changes}};
}

static bool conclude(const Commit *commit, bool is_committed) {
  Document *document = commit->document;
  if (!is_committed) {
    revision_abort(commit->revision);
    buffer_free(&document->packed);
    if (document->world && !document->history.is_kept) document_packed(document);
    return false;
  }
  document->history = commit->next;
  if (commit->row.before || history_row_size(&commit->row) > SMALL_CHANGES)
    document->small_from = document->history.revision + 1;
  note_state(&document->history, commit->revision);
  end(commit->revision);
  document_changed(document);
  return true;
}

bool revision_commit(Revision *revision, const char *client, const char *summary,
                     const KeyedRequest *request, Error *error) {
  world_validate(revision->document->world);
  Journal *journal = revision->document->project->journal;
  Commit commit = prepare(revision, client, summary);
  commit.request = request;
  return conclude(&commit, journal_begin(journal, error) &&
                               journal_end(journal, write_revision(&commit, error), error));
}

bool revision_note(Revision *revision, const char *client, const char *summary, Error *error) {
  Commit commit = prepare(revision, client, summary);
  return conclude(&commit, journal_write_or_defer(revision->document->project->journal,
                                                  write_revision, &commit, error));
}
