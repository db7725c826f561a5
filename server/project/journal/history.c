#include "project/journal/history.h"

#include <xxhash.h>

static bool load_newest(Journal *journal, const char *scene, History *history, Error *error) {
  Rows rows = journal_query(journal,
                            "SELECT revision, state, next_id FROM revisions WHERE scene = ? ORDER "
                            "BY revision DESC LIMIT 1",
                            "t", scene);
  if (rows_next(&rows)) {
    history->revision = rows_integer(&rows, 0);
    history->state = rows_integer(&rows, 1);
    history->next_id = MAX(history->next_id, (uint32_t)rows_integer(&rows, 2));
  }
  return rows_end(&rows, error);
}

static bool load_base(Journal *journal, const char *scene, History *history, Buffer *base,
                      Error *error) {
  Rows rows = journal_query(
      journal, "SELECT revision, next_id, snapshot FROM bases WHERE scene = ?", "t", scene);
  if (rows_next(&rows)) {
    history->base_revision = rows_integer(&rows, 0);
    history->next_id = (uint32_t)rows_integer(&rows, 1);
    Buffer packed = rows_bytes(&rows, 2);
    buffer_add(base, packed.bytes, packed.length);
  }
  return rows_end(&rows, error);
}

bool history_load(Journal *journal, const char *scene, History *history, Buffer *base,
                  Error *error) {
  *history = (History){0};
  Rows rows = journal_query(
      journal, "SELECT file_hash, file_state, saving_hash, saving_state FROM scenes WHERE name = ?",
      "t", scene);
  if (rows_next(&rows))
    *history = (History){.is_kept = true,
                         .file_hash = (uint64_t)rows_integer(&rows, 0),
                         .file_state = rows_integer(&rows, 1),
                         .saving_hash = (uint64_t)rows_integer(&rows, 2),
                         .saving_state = rows_integer(&rows, 3)};
  if (!rows_end(&rows, error)) return false;
  return !history->is_kept || ((!base || load_base(journal, scene, history, base, error)) &&
                               load_newest(journal, scene, history, error));
}

static void reverse_states(History *history) {
  int64_t *states = history->states.items;
  for (size_t low = 0, high = history->states.count - 1; low < high; low++, high--) {
    int64_t state = states[low];
    states[low] = states[high];
    states[high] = state;
  }
}

bool history_load_states(Journal *journal, const char *scene, History *history, Error *error) {
  Rows rows = journal_query(journal,
                            "SELECT revision, newest_state, previous_state FROM revisions"
                            " WHERE scene = ? ORDER BY revision DESC",
                            "t", scene);
  history->states.count = 0;
  while (rows_next(&rows)) {
    if (!history->states.count) array_push(&history->states, rows_integer(&rows, 1));
    if (rows_integer(&rows, 0) == array_last(&history->states))
      array_push(&history->states, rows_integer(&rows, 2));
  }
  if (history->states.count) reverse_states(history);
  for (history->position = 0; history->position < history->states.count; history->position++)
    if (history->states.items[history->position] == history->state) return rows_end(&rows, error);
  /* The rows that led here were pruned. */
  history->states.count = history->position = 0;
  array_push(&history->states, history->state);
  return rows_end(&rows, error);
}

bool history_put_base(Journal *journal, const char *scene, const History *history,
                      const Buffer *base, Error *error) {
  return journal_run(journal, error, "REPLACE INTO bases VALUES(?, ?, ?, ?)", "tiib", scene,
                     history->base_revision, (int64_t)history->next_id, base);
}

bool history_put_file(Journal *journal, const char *scene, const History *history, Error *error) {
  return journal_run(journal, error, "REPLACE INTO scenes VALUES(?, ?, ?, ?, ?)", "tiiii", scene,
                     (int64_t)history->file_hash, history->file_state,
                     (int64_t)history->saving_hash, history->saving_state);
}

size_t history_row_size(const HistoryRow *row) {
  return strlen(row->changes) + (row->before ? row->before->length + row->after->length : 0);
}

/* SQLite notices damage to its structure, but not to what a row holds. */
static int64_t checksum(const HistoryRow *row) {
  return (int64_t)XXH3_64bits_withSeed(row->changes, strlen(row->changes), (uint64_t)row->revision);
}

bool history_add(Journal *journal, const char *scene, const HistoryRow *row, Error *error) {
  return journal_run(
      journal, error, "INSERT INTO revisions VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      "tiiiiiiiitttbb", scene, row->revision, row->state, row->newest_state, row->previous_state,
      (int64_t)row->next_id, (int64_t)history_row_size(row), checksum(row), row->time, row->client,
      row->summary, row->changes, row->before, row->after);
}

bool history_each(Journal *journal, const char *scene, int64_t first, int64_t last,
                  HistoryVisit *visit, void *context, Error *error) {
  Rows rows =
      journal_query(journal,
                    "SELECT revision, time, client, summary, changes, before, after, checksum"
                    " FROM revisions WHERE scene = ? AND revision BETWEEN ? AND ?"
                    " ORDER BY revision",
                    "tii", scene, first, last);
  bool is_sound = true;
  while (rows_next(&rows)) {
    Buffer before = rows_bytes(&rows, 5), after = rows_bytes(&rows, 6);
    HistoryRow row = {rows_integer(&rows, 0), rows_integer(&rows, 1),
                      rows_text(&rows, 2),    rows_text(&rows, 3),
                      rows_text(&rows, 4),    .before = before.length ? &before : NULL,
                      .after = &after};
    is_sound = checksum(&row) == rows_integer(&rows, 7);
    if (!is_sound || !visit(context, &row)) break;
  }
  return rows_end(&rows, error) &&
         (is_sound || error_set(error, ERROR_IO, "The journal's record of an edit is damaged."));
}

int64_t history_oldest(Journal *journal, const char *scene) {
  Rows rows =
      journal_query(journal, "SELECT min(revision) FROM revisions WHERE scene = ?", "t", scene);
  int64_t oldest = rows_next(&rows) ? rows_integer(&rows, 0) : 0;
  rows_end(&rows, NULL);
  return MAX(oldest, 1);
}

/* The newest revision that, with those after it, takes more than HISTORY_BYTES; else 0. */
static int64_t too_heavy(Journal *journal, const char *scene, int64_t newest) {
  Rows rows = journal_query(journal,
                            "SELECT revision, size FROM revisions WHERE scene = ? AND revision < ? "
                            "ORDER BY revision DESC",
                            "ti", scene, newest);
  int64_t bytes = 0, revision = 0;
  while (!revision && rows_next(&rows))
    if ((bytes += rows_integer(&rows, 1)) > HISTORY_BYTES) revision = rows_integer(&rows, 0);
  rows_end(&rows, NULL);
  return revision;
}

bool history_prune(Journal *journal, const char *scene, History *history, Error *error) {
  int64_t last = history->revision - HISTORY_EDITS;
  if (history->bytes_since_pruning > HISTORY_BYTES / 8) {
    last = MAX(last, too_heavy(journal, scene, history->revision));
    history->bytes_since_pruning = 0;
  }
  last = MIN(last, history->base_revision);
  return last <= 0 ||
         journal_run(journal, error, "DELETE FROM revisions WHERE scene = ? AND revision <= ?",
                     "ti", scene, last);
}

bool history_forget(Journal *journal, const char *scene, Error *error) {
  return journal_run(journal, error, "DELETE FROM scenes WHERE name = ?", "t", scene) &&
         journal_run(journal, error, "DELETE FROM bases WHERE scene = ?", "t", scene) &&
         journal_run(journal, error, "DELETE FROM revisions WHERE scene = ?", "t", scene);
}

bool history_move(Journal *journal, const char *from, const char *to, Error *error) {
  return history_forget(journal, to, error) &&
         journal_run(journal, error, "UPDATE scenes SET name = ? WHERE name = ?", "tt", to, from) &&
         journal_run(journal, error, "UPDATE bases SET scene = ? WHERE scene = ?", "tt", to,
                     from) &&
         journal_run(journal, error, "UPDATE revisions SET scene = ? WHERE scene = ?", "tt", to,
                     from);
}

bool history_each_scene(Journal *journal, void (*visit)(void *context, const char *scene),
                        void *context, Error *error) {
  Rows rows = journal_query(journal, "SELECT name FROM scenes", "");
  while (rows_next(&rows)) visit(context, rows_text(&rows, 0));
  return rows_end(&rows, error);
}
