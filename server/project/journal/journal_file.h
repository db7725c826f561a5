/* The journal's two files in .diorama: journal.db, and its write-ahead log journal.db-wal. This
 * opens them, notices when another program has removed or replaced one, and writes them again. */
#pragma once

#include <sqlite3.h>

#include "project/files/folder.h"

typedef enum { FILE_VALID, FILE_EMPTY, FILE_DAMAGED, FILE_FOREIGN, FILE_UNREACHABLE } FileState;

typedef struct {
  const Folder *folder;
  FileState state;         /* as it was last opened; FILE_EMPTY where there was none */
  FileStamp database, log; /* as this process last knew them; `log.size` is a lower bound */
} JournalFile;

bool journal_file_exists(const JournalFile *file);

/* Each returns a database that is valid, or NULL; `state` says why. One that is open for writing is
 * locked against other programs, and borrows `file`. Opening for reading locks and writes nothing.
 */
sqlite3 *journal_file_open_to_write(JournalFile *file);
sqlite3 *journal_file_open_to_read(JournalFile *file);

/* Moves the log into the database, so that the log's space is used again. */
void journal_file_checkpoint(JournalFile *file, sqlite3 *database);

/* Whether both files are still those that were opened. It costs a `stat` for each. */
bool journal_file_is_intact(const JournalFile *file);

/* Whether journal.db is a file that holds something, and that this process has not read. */
bool journal_file_is_unread(const JournalFile *file);

/* Stops a database from writing to, or deleting, files that may be someone else's by now. */
void journal_file_detach(sqlite3 *database);

/* Replaces both files with a copy of `source`, and opens that for writing. */
sqlite3 *journal_file_replace(JournalFile *file, sqlite3 *source, Error *error);

typedef struct {
  char chars[32];
} AsideName;

/* These keep the files, or a copy of `source`, in .diorama under the `name` that they fill in. */
bool journal_file_set_aside(JournalFile *file, AsideName *name);
bool journal_file_copy_aside(const JournalFile *file, sqlite3 *source, AsideName *name);

/* A database in memory, with what `source` holds or else empty. NULL where that fails. */
sqlite3 *database_in_memory(sqlite3 *source, Error *error);

/* Fills `error` from a result code of SQLite's, and returns false. Lack of memory is `limit`. */
bool database_explain(sqlite3 *database, int code, Error *error);
