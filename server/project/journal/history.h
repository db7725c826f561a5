/* One scene's rows in the journal: its base, and a row for each revision.
 *
 * Revisions only grow: an undo is a revision too. A *state* is the revision of the edit that made
 * the scene what it is, so undoing goes back to an earlier state, and a scene is saved when its
 * state is the one that its file holds. */
#pragma once

#include "project/journal/journal.h"

/* How much is kept of each scene's past, besides what a recovery needs. */
enum { HISTORY_EDITS = 10000, HISTORY_BYTES = 64 << 20 };

typedef struct {
  bool is_kept; /* the journal has this scene */
  int64_t revision, state;
  uint32_t next_id; /* no id below it may be given again */

  uint64_t file_hash; /* of the file that it was last read from or saved to */
  int64_t file_state;
  uint64_t saving_hash; /* of a save that may or may not have reached the file; else 0 */
  int64_t saving_state;

  int64_t base_revision;
  size_t bytes_since_base, bytes_since_pruning;

  /* The states in a line, oldest first; `states[position]` is the present one. */
  Array(int64_t) states;
  size_t position;
} History;

static inline bool history_is_unsaved(const History *history) {
  return history->state != history->file_state;
}

/* A file that has the hash of an unfinished save is that save's, not someone else's. */
static inline void history_settle_save(History *history, uint64_t file_hash) {
  if (!history->saving_hash || file_hash != history->saving_hash) return;
  history->file_hash = file_hash;
  history->file_state = history->saving_state;
  history->saving_hash = 0;
}

typedef struct {
  int64_t revision, time; /* in seconds since 1970 */
  const char *client, *summary;
  const char *changes;          /* as engine/edit/change.h records them */
  const Buffer *before, *after; /* where the whole scene was replaced, its packed scenes */
  int64_t state, newest_state;  /* after it; the newest is the last that a redo can reach */
  int64_t previous_state;
  uint32_t next_id;
} HistoryRow;

/* Fills all but `states`, with zeros for a scene that the journal lacks. `base` may be NULL. */
bool history_load(Journal *journal, const char *scene, History *history, Buffer *base,
                  Error *error);
bool history_load_states(Journal *journal, const char *scene, History *history, Error *error);

/* These write what `history` says. The base is the packed scene at `base_revision`. */
bool history_put_base(Journal *journal, const char *scene, const History *history,
                      const Buffer *base, Error *error);
bool history_put_file(Journal *journal, const char *scene, const History *history, Error *error);

size_t history_row_size(const HistoryRow *row);
bool history_add(Journal *journal, const char *scene, const HistoryRow *row, Error *error);

/* Visits the rows from revision `first` to `last` until the visit, which borrows the row and must
 * not use the journal, returns false. A row that is damaged is an error. */
typedef bool HistoryVisit(void *context, const HistoryRow *row);
bool history_each(Journal *journal, const char *scene, int64_t first, int64_t last,
                  HistoryVisit *visit, void *context, Error *error);

/* The oldest revision that still has its row. */
int64_t history_oldest(Journal *journal, const char *scene);

/* Drops the oldest rows beyond the limits, but none after the base. */
bool history_prune(Journal *journal, const char *scene, History *history, Error *error);
bool history_forget(Journal *journal, const char *scene, Error *error);

/* Gives a scene's rows to another name, in place of any that it had. */
bool history_move(Journal *journal, const char *from, const char *to, Error *error);

/* Visits the name of each scene that the journal has. The visit must not use the journal. */
bool history_each_scene(Journal *journal, void (*visit)(void *context, const char *scene),
                        void *context, Error *error);
