#include "project/journal.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "project/private_folder.h"

#define JOURNAL_FORMAT "1"

static const char tables[] =
    "CREATE TABLE scenes(name TEXT PRIMARY KEY, file_hash INTEGER, file_state INTEGER,"
    "  saving_hash INTEGER, saving_state INTEGER);"
    "CREATE TABLE bases(scene TEXT PRIMARY KEY, revision INTEGER, next_id INTEGER, snapshot BLOB);"
    "CREATE TABLE revisions(scene TEXT, revision INTEGER, state INTEGER, newest_state INTEGER,"
    "  previous_state INTEGER, next_id INTEGER, size INTEGER, checksum INTEGER, time INTEGER,"
    "  client TEXT, summary TEXT, changes TEXT, before BLOB, after BLOB,"
    "  PRIMARY KEY(scene, revision));"
    "CREATE TABLE requests(key TEXT PRIMARY KEY, fingerprint INTEGER, reply BLOB);"
    "CREATE TABLE shelves(shelf TEXT, name TEXT, place INTEGER, bytes BLOB,"
    "  PRIMARY KEY(shelf, name, place));"
    "PRAGMA user_version = " JOURNAL_FORMAT;

/* A commit is one append to the write-ahead log, which a killed process cannot take back. Only
 * checkpoints wait for the disk. The project's lock makes SQLite's own locks and shared memory
 * needless, so there are none: "unix-none", and exclusive mode. */
static const char disk_settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                                    "PRAGMA wal_autocheckpoint = 500;"
                                    "PRAGMA journal_size_limit = 4194304";

typedef struct {
  const char *sql;
  sqlite3_stmt *statement;
} Prepared;

typedef enum { FILE_SOUND, FILE_EMPTY, FILE_DAMAGED, FILE_FOREIGN, FILE_UNREACHABLE } FileState;

typedef enum {
  IN_MEMORY,
  PEEKING, /* at the file, read-only, or at nothing where that is of no use. Nothing was written yet
            */
  ON_DISK,
} Whereabouts;

struct Journal {
  const Folder *folder;
  Buffer path;
  sqlite3 *database; /* NULL until it is first used */
  Whereabouts whereabouts;
  bool may_write, has_tried_disk;
  FileState untold; /* what was wrong with the file that it peeks at */
  bool is_unread;   /* there is a file, which the copy in memory must not replace */
  ino_t inode;
  int depth; /* of transactions */
  bool is_doomed;
  Array(Prepared) prepared;
  Buffer notices;
};

Journal *journal_create(const Folder *folder) {
  Journal *journal = memory_zeroed(1, sizeof *journal);
  journal->folder = folder;
  buffer_format(&journal->path, "%s/" PRIVATE_FOLDER "/journal.db", folder->path);
  buffer_string(&journal->path);
  return journal;
}

static void use_database(Journal *journal, sqlite3 *database, Whereabouts whereabouts) {
  array_each (prepared, &journal->prepared) sqlite3_finalize(prepared->statement);
  journal->prepared.count = 0;
  sqlite3_close(journal->database);
  journal->database = database;
  journal->whereabouts = whereabouts;
  struct stat status;
  if (whereabouts == ON_DISK && stat(journal->path.bytes, &status) == 0)
    journal->inode = status.st_ino;
}

void journal_destroy(Journal *journal) {
  if (!journal) return;
  use_database(journal, NULL, IN_MEMORY);
  array_free(&journal->prepared);
  buffer_free(&journal->path);
  buffer_free(&journal->notices);
  free(journal);
}

void journal_notify(Journal *journal, const char *format, ...) {
  char notice[ERROR_MESSAGE_SIZE * 2];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(notice, sizeof notice, format, arguments);
  va_end(arguments);
  fprintf(stderr, "diorama: %s\n", notice);
  if (journal->notices.length < sizeof notice * 4) buffer_format(&journal->notices, "%s\n", notice);
}

static bool execute(sqlite3 *database, const char *sql) {
  return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

static bool explain(sqlite3 *database, Error *error) {
  int cause = sqlite3_system_errno(database), code = sqlite3_errcode(database);
  bool has_cause = cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
  return error_set(error, ERROR_IO,
                   "The journal in " PRIVATE_FOLDER " can't be used: %s%s%s. Nothing has changed. "
                   "Check that the disk has room and that the project's folder is writable.",
                   sqlite3_errmsg(database), has_cause ? ", " : "",
                   has_cause ? strerror(cause) : "");
}

static bool copy_database(sqlite3 *to, sqlite3 *from) {
  sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
  bool is_whole = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
  return sqlite3_backup_finish(backup) == SQLITE_OK && is_whole;
}

/* With what `from` holds, or else empty. */
static sqlite3 *open_memory(sqlite3 *from) {
  sqlite3 *database;
  sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  if (!from || !copy_database(database, from)) execute(database, tables);
  return database;
}

static bool answers(sqlite3 *database, const char *question, const char *answer) {
  sqlite3_stmt *statement = NULL;
  bool does = sqlite3_prepare_v2(database, question, -1, &statement, NULL) == SQLITE_OK &&
              sqlite3_step(statement) == SQLITE_ROW && sqlite3_column_text(statement, 0) &&
              strcmp((const char *)sqlite3_column_text(statement, 0), answer) == 0;
  int code = sqlite3_finalize(statement);
  return does && code == SQLITE_OK;
}

static FileState examine(sqlite3 *database) {
  execute(database, "PRAGMA locking_mode = EXCLUSIVE");
  if (!execute(database, "SELECT 1 FROM sqlite_schema")) {
    int code = sqlite3_errcode(database);
    bool is_damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
    return is_damaged ? FILE_DAMAGED : FILE_UNREACHABLE;
  }
  if (answers(database, "SELECT count(*) FROM sqlite_schema", "0")) return FILE_EMPTY;
  if (!answers(database, "PRAGMA user_version", JOURNAL_FORMAT)) return FILE_FOREIGN;
  return answers(database, "PRAGMA quick_check(1)", "ok") ? FILE_SOUND : FILE_DAMAGED;
}

static const char *beside(const Journal *journal, Buffer *path, const char *ending) {
  path->length = 0;
  buffer_format(path, "%s%s", journal->path.bytes, ending);
  return buffer_string(path);
}

/* A name for a journal that is put aside. A few are kept, and then the last is reused. */
static const char *aside_path(const Journal *journal, Buffer *path) {
  for (char ending[] = ".aside-1";; ending[sizeof ending - 2]++)
    if (access(beside(journal, path, ending), F_OK) != 0 || ending[sizeof ending - 2] == '5')
      return path->bytes;
}

static const char *fault_of(FileState state) {
  return state == FILE_FOREIGN ? "is of a format that this version does not read" : "is damaged";
}

static void set_aside(Journal *journal, FileState state) {
  Buffer aside = {0}, log = {0};
  if (rename(journal->path.bytes, aside_path(journal, &aside)) == 0) {
    journal_notify(journal,
                   "The journal %s, and was set aside as " PRIVATE_FOLDER "/%s. Scenes open as "
                   "their files have them, without unsaved edits or history.",
                   fault_of(state), path_last_name(aside.bytes));
    buffer_add_string(&aside, "-wal");
    rename(beside(journal, &log, "-wal"), buffer_string(&aside));
  }
  buffer_free(&aside);
  buffer_free(&log);
}

static sqlite3 *open_file(const char *name, int flags, FileState *state) {
  sqlite3 *database;
  flags |= SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_NOFOLLOW;
  bool is_open = sqlite3_open_v2(name, &database, flags, "unix-none") == SQLITE_OK;
  *state = is_open ? examine(database) : FILE_UNREACHABLE;
  /* Closing must not fold the log into a file that is about to be set aside. */
  if (is_open && *state != FILE_SOUND && *state != FILE_EMPTY)
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  return database;
}

/* For writing. It is sound or empty, since any other is set aside. */
static sqlite3 *open_disk(Journal *journal, FileState *state, Error *error) {
  enum { FLAGS = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE };
  if (!private_folder_make(journal->folder->path, error)) return NULL;
  sqlite3 *database = open_file(journal->path.bytes, FLAGS, state);
  if (*state == FILE_DAMAGED || *state == FILE_FOREIGN) {
    sqlite3_close(database);
    set_aside(journal, *state);
    database = open_file(journal->path.bytes, FLAGS, state);
  }
  if (*state <= FILE_EMPTY && execute(database, disk_settings) &&
      !sqlite3_db_readonly(database, "main"))
    return database;
  explain(database, error);
  sqlite3_close(database);
  return NULL;
}

/* Without a log to read, the file is opened as immutable, or SQLite would make one. */
static void peek(Journal *journal) {
  Buffer uri = {0};
  bool has_log = access(beside(journal, &uri, "-wal"), F_OK) == 0;
  uri.length = 0;
  buffer_add_string(&uri, "file:");
  for (const unsigned char *at = (const unsigned char *)journal->path.bytes; *at; at++)
    buffer_format(&uri, isalnum(*at) || *at == '/' ? "%c" : "%%%02X", *at);
  if (!has_log) buffer_add_string(&uri, "?immutable=1");
  FileState state;
  sqlite3 *file = open_file(buffer_string(&uri), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, &state);
  sqlite3_db_config(file, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  journal->untold = state;
  journal->is_unread = state == FILE_UNREACHABLE;
  use_database(journal, state == FILE_SOUND ? file : open_memory(NULL), PEEKING);
  if (state != FILE_SOUND) sqlite3_close(file);
  buffer_free(&uri);
}

static sqlite3 *database_of(Journal *journal) {
  if (journal->database) return journal->database;
  if (access(journal->path.bytes, F_OK) != 0 && errno != EACCES)
    return journal->database = open_memory(NULL);
  FileState state;
  sqlite3 *file = journal->may_write ? open_disk(journal, &state, NULL) : NULL;
  journal->has_tried_disk |= journal->may_write;
  journal->untold = FILE_SOUND;
  journal->is_unread = false;
  if (!file) {
    peek(journal);
  } else if (state == FILE_SOUND) {
    use_database(journal, file, ON_DISK);
  } else {
    sqlite3_close(file);
    use_database(journal, open_memory(NULL), IN_MEMORY);
  }
  return journal->database;
}

static void tell_fault(Journal *journal) {
  if (journal->untold <= FILE_EMPTY) return;
  journal_notify(journal, "The journal %s. Scenes open as their files have them.",
                 journal->untold == FILE_UNREACHABLE ? "can't be read" : fault_of(journal->untold));
  journal->untold = FILE_SOUND;
}

void journal_permit(Journal *journal, bool may_write) {
  journal->may_write = may_write;
  if (may_write && journal->whereabouts == PEEKING && !journal->has_tried_disk) {
    use_database(journal, NULL, IN_MEMORY);
    database_of(journal);
  }
  tell_fault(journal);
}

const char *journal_notices(Journal *journal) {
  database_of(journal);
  tell_fault(journal);
  return buffer_string(&journal->notices);
}

static bool move_to_disk(Journal *journal, Error *error) {
  struct stat status;
  if (journal->whereabouts == ON_DISK) {
    if (stat(journal->path.bytes, &status) == 0 && status.st_ino == journal->inode) return true;
    /* Someone deleted it, as `git clean` would. What is open of it is written anew. */
    use_database(journal, open_memory(journal->database), IN_MEMORY);
  }
  FileState state;
  sqlite3 *file = open_disk(journal, &state, error);
  if (file && journal->is_unread && state == FILE_SOUND) {
    sqlite3_close(file);
    return error_set(error, ERROR_IO,
                     "The journal in " PRIVATE_FOLDER
                     " could not be read when this server started, "
                     "and may hold unsaved edits. Start the server again.");
  }
  if (file && copy_database(file, journal->database)) {
    use_database(journal, file, ON_DISK);
    return true;
  }
  if (file) explain(file, error);
  sqlite3_close(file);
  return false;
}

void journal_keep_copy(Journal *journal, const char *reason) {
  Buffer aside = {0};
  sqlite3 *copy = NULL;
  bool is_kept = journal->whereabouts == ON_DISK &&
                 sqlite3_open(aside_path(journal, &aside), &copy) == SQLITE_OK &&
                 copy_database(copy, journal->database);
  sqlite3_close(copy);
  journal_notify(journal, "%s%s%s%s", reason,
                 is_kept ? " The damaged journal was set aside as " PRIVATE_FOLDER "/" : "",
                 is_kept ? path_last_name(aside.bytes) : "", is_kept ? "." : "");
  buffer_free(&aside);
}

static bool explain_doom(Error *error) {
  return error_set(error, ERROR_IO, "The journal in " PRIVATE_FOLDER " could not be written.");
}

bool journal_begin(Journal *journal, Error *error) {
  database_of(journal);
  if (journal->is_doomed) return explain_doom(error);
  if (journal->whereabouts == PEEKING)
    use_database(journal, open_memory(journal->database), IN_MEMORY);
  if (!journal->depth) {
    if (journal->may_write && !move_to_disk(journal, error)) return false;
    if (!journal_run(journal, error, "BEGIN", "")) return false;
  }
  journal->depth++;
  return true;
}

bool journal_end(Journal *journal, bool ok, Error *error) {
  ok = ok && (!journal->is_doomed || explain_doom(error));
  journal->is_doomed = !ok;
  if (--journal->depth) return ok;
  ok = ok && journal_run(journal, error, "COMMIT", "");
  if (!sqlite3_get_autocommit(journal->database)) journal_run(journal, NULL, "ROLLBACK", "");
  journal->is_doomed = false;
  return ok;
}

bool journal_insist(Journal *journal, bool (*write)(void *context, Error *error), void *context,
                    Error *error) {
  if (journal_begin(journal, error) && journal_end(journal, write(context, error), error))
    return true;
  if (journal->depth) return false;
  if (journal->whereabouts == ON_DISK)
    use_database(journal, open_memory(journal->database), IN_MEMORY);
  bool may_write = journal->may_write;
  journal->may_write = false;
  bool ok = journal_begin(journal, error) && journal_end(journal, write(context, error), error);
  journal->may_write = may_write;
  return ok;
}

static Rows query(Journal *journal, const char *sql, const char *types, va_list values) {
  Rows rows = {.journal = journal};
  array_each (prepared, &journal->prepared)
    if (prepared->sql == sql) rows.statement = prepared->statement;
  if (!rows.statement) {
    rows.status = sqlite3_prepare_v2(database_of(journal), sql, -1, &rows.statement, NULL);
    if (rows.statement) array_push(&journal->prepared, (Prepared){sql, rows.statement});
  }
  for (int i = 0; rows.status == SQLITE_OK && types[i]; i++) {
    if (types[i] == 'i') {
      rows.status = sqlite3_bind_int64(rows.statement, i + 1, va_arg(values, int64_t));
    } else if (types[i] == 't') {
      rows.status =
          sqlite3_bind_text(rows.statement, i + 1, va_arg(values, const char *), -1, NULL);
    } else {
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

bool rows_end(Rows *rows, Error *error) {
  bool ok = rows->status == SQLITE_OK || rows->status == SQLITE_ROW || rows->status == SQLITE_DONE;
  if (rows->status == SQLITE_TOOBIG)
    error_fill(error, ERROR_LIMIT, "One edit may change at most 1 GB of a scene.");
  else if (!ok)
    explain(rows->journal->database, error);
  sqlite3_reset(rows->statement);
  return ok;
}

const char *rows_text(const Rows *rows, int column) {
  const unsigned char *text = sqlite3_column_text(rows->statement, column);
  return text ? (const char *)text : "";
}

Buffer rows_bytes(const Rows *rows, int column) {
  char *bytes = (char *)sqlite3_column_blob(rows->statement, column);
  return (Buffer){.bytes = bytes, .length = (size_t)sqlite3_column_bytes(rows->statement, column)};
}
