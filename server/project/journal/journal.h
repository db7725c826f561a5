/* The journal: a SQLite database in .diorama that holds whatever must outlive a crash and is not in
 * the project's own files. What was committed survives the process being killed at any moment.
 *
 * Nothing is written to the folder until someone who may write has something to keep. Until then
 * the file is only read, and writes go to a copy in memory, as for a --read-only server. One that
 * is damaged, or of another format, is set aside with a notice. The caller holds the project
 * lock.
 *
 * Threads may share it: a transaction or a query waits for another thread's to end. Only
 * `journal_is_behind`, `journal_recheck`, `journal_catch_up` and `journal_notices` need it alone.
 */
#pragma once

#include <sqlite3.h>

#include "project/files/folder.h"

typedef struct Journal Journal;

/* Opens nothing yet. It borrows the folder. */
Journal *journal_create(const Folder *folder);
void journal_destroy(Journal *journal);

/* Whether another thread is using it just now. */
bool journal_is_busy(Journal *journal);

/* Whether the client that is being served may write to the folder. The dispatcher says. */
void journal_allow_writes(Journal *journal, bool may_write);

/* Whether the files lack something that was acknowledged: the disk refused it, or another program
 * has deleted or replaced them. They are looked at once, until `journal_allow_writes` or
 * `journal_recheck` is next called. */
bool journal_is_behind(Journal *journal);
void journal_recheck(Journal *journal);

/* If they do, writes them again from what is open. False, with a notice, where that fails. */
bool journal_catch_up(Journal *journal);

/* All that is written between these two is kept, or none of it. They nest. Where the client may
 * write, what is kept is on disk, or else the error is `io`. `journal_end` commits if `ok`, rolls
 * back if not, and returns whether all went well; call it only after a `journal_begin` that did. */
bool journal_begin(Journal *journal, Error *error);
bool journal_end(Journal *journal, bool ok, Error *error);

/* A transaction for what a mere read has to note, since reads must work on a full disk too. Where
 * the disk refuses, `write` runs again in memory, and the journal is behind. */
bool journal_write_or_defer(Journal *journal, bool (*write)(void *context, Error *error),
                            void *context, Error *error);

/* What users should be told, one sentence a line; "" for nothing. It goes to stderr too. */
const char *journal_notices(Journal *journal);
void journal_notify(Journal *journal, const char *format, ...) PRINTF_LIKE(2);

/* Whether a failure to make sense of what the journal holds shows that it is damaged. Libraries
 * report a lack of memory as bad input, so clear `errno` before reading; such a `error` becomes
 * `limit`. */
bool journal_error_is_damage(Error *error);

/* Keeps a copy of the file as it is, before a part of it that makes no sense is dropped. */
void journal_keep_copy(Journal *journal, const char *reason);

/* Statements. `sql` is a constant, and is prepared once. `types` has a letter for each parameter
 * that follows: i for an int64_t, t for a string, and b for a `const Buffer *` that may be NULL. */
bool journal_run(Journal *journal, Error *error, const char *sql, const char *types, ...);

typedef struct {
  Journal *journal;
  sqlite3_stmt *statement;
  int status;
} Rows;

/* The parameters must last until `rows_end`, which is false if anything failed. */
Rows journal_query(Journal *journal, const char *sql, const char *types, ...);
bool rows_next(Rows *rows);
bool rows_end(Rows *rows, Error *error);

static inline int64_t rows_integer(const Rows *rows, int column) {
  return sqlite3_column_int64(rows->statement, column);
}

/* Never NULL. These two are good until the next row. */
const char *rows_text(const Rows *rows, int column);
Buffer rows_bytes(const Rows *rows, int column);
