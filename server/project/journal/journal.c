#include "project/journal/journal.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

#include "project/files/private_folder.h"
#include "project/journal/journal_file.h"

typedef struct {
  const char *sql;
  sqlite3_stmt *statement;
} Prepared;

/* Where the open database is kept. */
typedef enum {
  IN_MEMORY,
  READ_ONLY, /* the files, read-only; or an empty one where they are of no use */
  ON_DISK,
  UNLINKED, /* files that another program has since deleted, replaced or overwritten */
} Storage;

struct Journal {
  pthread_mutex_t lock; /* recursive; held through a transaction, and while there are Rows */
  JournalFile file;
  sqlite3 *database; /* NULL until it is first used */
  Storage storage;
  bool may_write, has_tried_disk;
  bool is_checked;      /* the files were looked at for the client that is being served */
  bool is_behind;       /* the database has something acknowledged that the files lack */
  FileState unreported; /* what was wrong with the file that is open read-only */
  int depth;            /* of transactions */
  bool must_roll_back;
  Array(Prepared) prepared;
  Buffer notices;
};

Journal *journal_create(const Folder *folder) {
  Journal *journal = memory_zeroed(1, sizeof *journal);
  journal->file = (JournalFile){folder, FILE_EMPTY};
  pthread_mutexattr_t recursive;
  pthread_mutexattr_init(&recursive);
  pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init(&journal->lock, &recursive);
  pthread_mutexattr_destroy(&recursive);
  return journal;
}

static void lock(Journal *journal) { pthread_mutex_lock(&journal->lock); }

/* Returns `result`. */
static bool unlock(Journal *journal, bool result) {
  pthread_mutex_unlock(&journal->lock);
  return result;
}

bool journal_is_busy(Journal *journal) {
  return pthread_mutex_trylock(&journal->lock) != 0 || unlock(journal, false);
}

static void use_database(Journal *journal, sqlite3 *database, Storage storage) {
  assert(!journal->depth || !journal->database);
  array_each (prepared, &journal->prepared) sqlite3_finalize(prepared->statement);
  journal->prepared.count = 0;
  sqlite3_close(journal->database);
  journal->database = database;
  journal->storage = storage;
}

void journal_destroy(Journal *journal) {
  if (!journal) return;
  use_database(journal, NULL, IN_MEMORY);
  array_free(&journal->prepared);
  buffer_free(&journal->notices);
  pthread_mutex_destroy(&journal->lock);
  free(journal);
}

/* Notices */

void journal_notify(Journal *journal, const char *format, ...) {
  char notice[ERROR_MESSAGE_SIZE * 2];
  FORMAT_ARGUMENTS(notice, format);
  lock(journal);
  Buffer *notices = &journal->notices;
  if (!strstr(buffer_string(notices), notice)) {
    fprintf(stderr, "diorama: %s\n", notice);
    if (notices->length < sizeof notice * 4) buffer_format(notices, "%s\n", notice);
  }
  unlock(journal, true);
}

static const char *describe_file_state(FileState state) {
  if (state == FILE_UNREACHABLE) return "can't be read";
  return state == FILE_FOREIGN ? "is of a format that this version does not read" : "is damaged";
}

static void report_file_state(Journal *journal) {
  if (journal->unreported <= FILE_EMPTY) return;
  journal_notify(journal, "The journal %s. Scenes open as their files have them.",
                 describe_file_state(journal->unreported));
  journal->unreported = FILE_VALID;
}

/* Opening */

/* Returns whether there is still a file to read. */
static bool open_to_write(Journal *journal) {
  journal->has_tried_disk = true;
  use_database(journal, journal_file_open_to_write(&journal->file), ON_DISK);
  FileState state = journal->file.state;
  AsideName aside;
  if (state != FILE_DAMAGED && state != FILE_FOREIGN) return state != FILE_EMPTY;
  if (!journal_file_set_aside(&journal->file, &aside)) return true;
  journal_notify(journal,
                 "The journal %s, and was set aside as " PRIVATE_FOLDER "/%s. Scenes open as their "
                 "files have them, without unsaved edits or history.",
                 describe_file_state(state), aside.chars);
  return false;
}

/* NULL only where memory has run out. */
static sqlite3 *database_of(Journal *journal) {
  if (journal->database) return journal->database;
  journal->unreported = FILE_VALID;
  journal->file.state = FILE_EMPTY;
  bool has_file = journal_file_exists(&journal->file);
  if (has_file && journal->may_write) has_file = open_to_write(journal);
  if (has_file && !journal->database) {
    use_database(journal, journal_file_open_to_read(&journal->file), READ_ONLY);
    journal->unreported = journal->file.state;
  }
  if (!journal->database)
    use_database(journal, database_in_memory(NULL, NULL), has_file ? READ_ONLY : IN_MEMORY);
  return journal->database;
}

const char *journal_notices(Journal *journal) {
  database_of(journal);
  report_file_state(journal);
  return buffer_string(&journal->notices);
}

/* Keeping the files whole */

static void check_files(Journal *journal) {
  if (journal->is_checked) return;
  journal->is_checked = true;
  if (journal->is_behind || journal->file.state != FILE_VALID ||
      journal_file_is_intact(&journal->file))
    return;
  journal->is_behind = true;
  if (journal->storage != ON_DISK) return;
  journal_file_detach(journal->database);
  journal->storage = UNLINKED;
}

void journal_allow_writes(Journal *journal, bool may_write) {
  lock(journal);
  journal->may_write = may_write;
  journal->is_checked = false;
  if (may_write && journal->storage == READ_ONLY && !journal->has_tried_disk) {
    check_files(journal);
    if (!journal->is_behind) use_database(journal, NULL, IN_MEMORY);
    database_of(journal);
  }
  report_file_state(journal);
  unlock(journal, true);
}

void journal_recheck(Journal *journal) { journal->is_checked = false; }

bool journal_is_behind(Journal *journal) {
  check_files(journal);
  return journal->is_behind;
}

static bool move_to_disk(Journal *journal, Error *error) {
  JournalFile *file = &journal->file;
  if (file->state == FILE_UNREACHABLE && journal_file_exists(file))
    return error_set(error, ERROR_IO,
                     "The journal in " PRIVATE_FOLDER
                     " could not be read when this server started, "
                     "and may hold unsaved edits. Check that it is readable, and start the server "
                     "again.");
  AsideName aside;
  if (journal_file_is_unread(file) && journal_file_set_aside(file, &aside))
    journal_notify(journal,
                   "A journal that is not this server's was set aside as " PRIVATE_FOLDER
                   "/%s. To restore a journal, end the server first.",
                   aside.chars);
  sqlite3 *database = journal_file_replace(file, journal->database, error);
  if (!database) return false;
  use_database(journal, database, ON_DISK);
  journal->is_behind = false;
  return true;
}

bool journal_catch_up(Journal *journal) {
  Error error;
  if (!journal_is_behind(journal) || move_to_disk(journal, &error)) return true;
  journal_notify(journal, "Some work is only in memory until the journal can be written. %s",
                 error.message);
  return false;
}

static bool move_to_memory(Journal *journal, Error *error) {
  if (journal->storage == IN_MEMORY) return true;
  sqlite3 *copy = database_in_memory(journal->database, error);
  if (copy) use_database(journal, copy, IN_MEMORY);
  return copy;
}

bool journal_error_is_damage(Error *error) {
  if (errno == ENOMEM) database_explain(NULL, SQLITE_NOMEM, error);
  return error->code != ERROR_LIMIT;
}

void journal_keep_copy(Journal *journal, const char *reason) {
  AsideName aside;
  lock(journal);
  if (journal->storage == ON_DISK &&
      journal_file_copy_aside(&journal->file, journal->database, &aside))
    journal_notify(journal, "%s The damaged journal was set aside as " PRIVATE_FOLDER "/%s.",
                   reason, aside.chars);
  else
    journal_notify(journal, "%s", reason);
  unlock(journal, true);
}

/* Transactions */

static bool explain_rollback(Error *error) {
  return error_set(error, ERROR_IO, "The journal in " PRIVATE_FOLDER " could not be written.");
}

static bool make_writable(Journal *journal, Error *error) {
  if (!database_of(journal)) return database_explain(NULL, SQLITE_NOMEM, error);
  check_files(journal);
  if (journal->storage == ON_DISK) return true;
  return journal->may_write ? move_to_disk(journal, error) : move_to_memory(journal, error);
}

static bool begin(Journal *journal, Error *error) {
  if (journal->must_roll_back) return explain_rollback(error);
  if (!journal->depth && !make_writable(journal, error)) return false;
  /* Files that were just opened are in a transaction already. */
  if (!journal->depth && sqlite3_get_autocommit(journal->database) &&
      !journal_run(journal, error, "BEGIN", ""))
    return false;
  journal->depth++;
  return true;
}

static bool end(Journal *journal, bool ok, Error *error) {
  assert(journal->depth > 0);
  ok = ok && (!journal->must_roll_back || explain_rollback(error));
  journal->must_roll_back = !ok;
  if (--journal->depth) return ok;
  journal->must_roll_back = false;
  if (ok && journal_run(journal, error, "COMMIT", "")) return true;
  if (!sqlite3_get_autocommit(journal->database)) journal_run(journal, NULL, "ROLLBACK", "");
  /* The log may be unable to grow. After a checkpoint it has no need to. */
  if (journal->storage == ON_DISK) journal_file_checkpoint(&journal->file, journal->database);
  return false;
}

bool journal_begin(Journal *journal, Error *error) {
  lock(journal);
  return begin(journal, error) || unlock(journal, false);
}

bool journal_end(Journal *journal, bool ok, Error *error) {
  return unlock(journal, end(journal, ok, error));
}

static bool write_or_defer(Journal *journal, bool (*write)(void *context, Error *error),
                           void *context, Error *error) {
  if (journal_begin(journal, error) && journal_end(journal, write(context, error), error))
    return true;
  if (journal->depth || !journal->database) return false;
  bool may_write = journal->may_write;
  if (!move_to_memory(journal, error)) return false;
  journal->is_behind |= may_write;
  journal->may_write = false;
  bool ok = journal_begin(journal, error) && journal_end(journal, write(context, error), error);
  journal->may_write = may_write;
  return ok;
}

bool journal_write_or_defer(Journal *journal, bool (*write)(void *context, Error *error),
                            void *context, Error *error) {
  lock(journal);
  return unlock(journal, write_or_defer(journal, write, context, error));
}

/* Statements */

static Rows query(Journal *journal, const char *sql, const char *types, va_list values) {
  Rows rows = {.journal = journal};
  lock(journal);
  array_each (prepared, &journal->prepared)
    if (prepared->sql == sql) rows.statement = prepared->statement;
  if (!rows.statement) {
    sqlite3 *database = database_of(journal);
    rows.status =
        database ? sqlite3_prepare_v2(database, sql, -1, &rows.statement, NULL) : SQLITE_NOMEM;
    if (rows.statement) array_push(&journal->prepared, (Prepared){sql, rows.statement});
  }
  for (int i = 0; rows.status == SQLITE_OK && types[i]; i++) {
    if (types[i] == 'i') {
      rows.status = sqlite3_bind_int64(rows.statement, i + 1, va_arg(values, int64_t));
    } else if (types[i] == 't') {
      rows.status =
          sqlite3_bind_text(rows.statement, i + 1, va_arg(values, const char *), -1, NULL);
    } else {
      assert(types[i] == 'b');
      const Buffer *blob = va_arg(values, const Buffer *);
      rows.status = sqlite3_bind_blob64(rows.statement, i + 1, blob ? blob->bytes : NULL,
                                        blob ? blob->length : 0, NULL);
    }
  }
  return rows;
}

Rows journal_query(Journal *journal, const char *sql, const char *types, ...) {
  va_list values;
  va_start(values, types);
  Rows rows = query(journal, sql, types, values);
  va_end(values);
  return rows;
}

bool journal_run(Journal *journal, Error *error, const char *sql, const char *types, ...) {
  va_list values;
  va_start(values, types);
  Rows rows = query(journal, sql, types, values);
  va_end(values);
  while (rows_next(&rows)) continue;
  return rows_end(&rows, error);
}

bool rows_next(Rows *rows) {
  if (rows->status != SQLITE_OK && rows->status != SQLITE_ROW) return false;
  return (rows->status = sqlite3_step(rows->statement)) == SQLITE_ROW;
}

/* A column that there was no memory for reads as empty, and only the reset tells of it. */
bool rows_end(Rows *rows, Error *error) {
  int code = sqlite3_reset(rows->statement);
  if (rows->status != SQLITE_OK && rows->status != SQLITE_ROW && rows->status != SQLITE_DONE)
    code = rows->status;
  if (code == SQLITE_TOOBIG)
    error_fill(error, ERROR_LIMIT, "One edit may change at most 1 GB of a scene.");
  else if (code != SQLITE_OK)
    database_explain(rows->journal->database, code, error);
  return unlock(rows->journal, code == SQLITE_OK);
}

const char *rows_text(const Rows *rows, int column) {
  const unsigned char *text = sqlite3_column_text(rows->statement, column);
  return text ? (const char *)text : "";
}

Buffer rows_bytes(const Rows *rows, int column) {
  char *bytes = (char *)sqlite3_column_blob(rows->statement, column);
  return (Buffer){.bytes = bytes, .length = (size_t)sqlite3_column_bytes(rows->statement, column)};
}
