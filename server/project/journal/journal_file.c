#include "project/journal/journal_file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "os/memory_limit.h"
#include "project/files/private_folder.h"

#define DATABASE PRIVATE_FOLDER "/journal.db"
#define LOG DATABASE "-wal"
#define DRAFT DATABASE ".new"

/* Whoever changes the tables must go on reading every earlier format. */
#define FORMAT "1"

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
    "PRAGMA user_version = " FORMAT;

/* A commit is one append to the log, which a killed process cannot take back. Only checkpoints wait
 * for the disk. */
static const char write_settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                                     "PRAGMA journal_size_limit = 4194304";

/* SQLite's usual size of a page, and the headers of its log. */
enum { PAGE_SIZE = 4096, LOG_HEADER_SIZE = 32, FRAME_HEADER_SIZE = 24 };

enum { CHECKPOINT_FRAMES = 500, ASIDES_KEPT = 5, CACHE_BYTES = 64 << 20 };

static bool execute(sqlite3 *database, const char *sql) {
  return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

bool database_explain(sqlite3 *database, int code, Error *error) {
  if (code == SQLITE_NOMEM)
    return error_set(error, ERROR_LIMIT,
                     "There is too little memory to use the journal. Nothing has changed. Stop "
                     "some runs, or give the server more memory.");
  int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(database) : 0;
  return error_set(error, ERROR_IO,
                   "The journal in " PRIVATE_FOLDER " can't be used: %s%s%s. Nothing has changed. "
                   "Check that the disk has room and that the project's folder is writable.",
                   sqlite3_errstr(code), cause ? ", " : "", cause ? strerror(cause) : "");
}

/* Explains the last failure of a database, and closes it. */
static sqlite3 *give_up(sqlite3 *database, Error *error) {
  database_explain(database, sqlite3_errcode(database), error);
  sqlite3_close(database);
  return NULL;
}

static bool copy_database(sqlite3 *to, sqlite3 *from) {
  sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
  bool is_whole = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
  return sqlite3_backup_finish(backup) == SQLITE_OK && is_whole;
}

sqlite3 *database_in_memory(sqlite3 *source, Error *error) {
  sqlite3 *database;
  bool ok = sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                            NULL) == SQLITE_OK &&
            (source ? copy_database(database, source) : execute(database, tables));
  return ok ? database : give_up(database, error);
}

/* Opening */

/* A failure that says nothing of the file, such as a lack of memory, must not mark it damaged. */
static FileState state_after(int code) {
  bool is_damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
  return is_damaged ? FILE_DAMAGED : FILE_UNREACHABLE;
}

/* FILE_VALID where the first value of the query is `expected`. */
static FileState expect(sqlite3 *database, const char *query, const char *expected,
                        FileState otherwise) {
  sqlite3_stmt *statement;
  int code = sqlite3_prepare_v2(database, query, -1, &statement, NULL);
  if (code != SQLITE_OK) return state_after(code);
  const unsigned char *value =
      sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_text(statement, 0) : NULL;
  bool is_expected = value && strcmp((const char *)value, expected) == 0;
  code = sqlite3_finalize(statement);
  return code != SQLITE_OK ? state_after(code) : is_expected ? FILE_VALID : otherwise;
}

/* quick_check reports a page that it could not get as damage, and only `errno` tells why. */
static FileState examine(sqlite3 *database) {
  errno = 0;
  FileState state = expect(database, "SELECT count(*) > 0 FROM sqlite_schema", "1", FILE_EMPTY);
  if (state == FILE_VALID) state = expect(database, "PRAGMA user_version", FORMAT, FILE_FOREIGN);
  if (state == FILE_VALID) state = expect(database, "PRAGMA quick_check(1)", "ok", FILE_DAMAGED);
  return state == FILE_DAMAGED && (errno == ENOMEM || errno == EIO) ? FILE_UNREACHABLE : state;
}

/* Examining a file reads all of its pages. They stay in the cache, as far as memory can be spared,
 * so that the journal can be written again even after its files were overwritten in place. */
static bool size_cache(sqlite3 *database) {
  char pragma[48];
  snprintf(pragma, sizeof pragma, "PRAGMA cache_size = %d",
           (int)(MIN(memory_limit() / 16, CACHE_BYTES) / PAGE_SIZE));
  return execute(database, pragma);
}

typedef enum { TO_WRITE, TO_CREATE, TO_READ, TO_READ_WITHOUT_LOG } Access;

/* Another program that closes the database would checkpoint it and delete its log, so a writer
 * keeps all others out: "unix-excl" takes one lock, and holds it. Exclusive mode needs no shared
 * memory. A reader without a log to read must say "immutable", or SQLite would make one. */
static bool open_database(const Folder *folder, const char *name, Access access,
                          sqlite3 **database) {
  Buffer uri = {0};
  FolderPath project = folder_path(folder);
  buffer_add_string(&uri, "file:");
  for (const unsigned char *at = (const unsigned char *)project.chars; *at; at++)
    buffer_format(&uri, isalnum(*at) || *at == '/' ? "%c" : "%%%02X", *at);
  buffer_format(&uri, "/%s%s", name, access == TO_READ_WITHOUT_LOG ? "?immutable=1" : "");
  bool writes = access == TO_WRITE || access == TO_CREATE;
  int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_NOFOLLOW |
              (writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY) |
              (access == TO_CREATE ? SQLITE_OPEN_CREATE : 0);
  int code =
      sqlite3_open_v2(buffer_string(&uri), database, flags, writes ? "unix-excl" : "unix-none");
  buffer_free(&uri);
  return code == SQLITE_OK && execute(*database, "PRAGMA locking_mode = EXCLUSIVE");
}

static void take_stamps(JournalFile *file) {
  file->database = folder_stamp(file->folder, DATABASE);
  file->log = folder_stamp(file->folder, LOG);
}

void journal_file_detach(sqlite3 *database) {
  if (!database) return;
  sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  sqlite3_wal_hook(database, NULL, NULL);
}

/* The transaction that this begins lasts until the first write is committed. Without it SQLite
 * would measure the file before each statement, and so distrust its cache if that was cut short. */
static sqlite3 *open_sound(JournalFile *file, Access access) {
  sqlite3 *database;
  bool is_open = open_database(file->folder, DATABASE, access, &database) && size_cache(database);
  file->state = is_open ? examine(database) : state_after(sqlite3_errcode(database));
  if (file->state == FILE_VALID &&
      !((access != TO_WRITE ||
         (execute(database, write_settings) && !sqlite3_db_readonly(database, "main"))) &&
        execute(database, "BEGIN; SELECT 1 FROM sqlite_schema")))
    file->state = FILE_UNREACHABLE;
  take_stamps(file);
  if (file->state == FILE_VALID) return database;
  journal_file_detach(database);
  sqlite3_close(database);
  return NULL;
}

void journal_file_checkpoint(JournalFile *file, sqlite3 *database) {
  sqlite3_wal_checkpoint(database, "main");
  file->database.modified = folder_stamp(file->folder, DATABASE).modified;
}

static int after_commit(void *context, sqlite3 *database, const char *schema, int frames) {
  JournalFile *file = context;
  file->log.size = LOG_HEADER_SIZE + (uint64_t)frames * (FRAME_HEADER_SIZE + PAGE_SIZE);
  if (frames >= CHECKPOINT_FRAMES) journal_file_checkpoint(file, database);
  return SQLITE_OK;
}

bool journal_file_exists(const JournalFile *file) {
  return faccessat(file->folder->descriptor, DATABASE, F_OK, 0) == 0 || errno == EACCES;
}

sqlite3 *journal_file_open_to_write(JournalFile *file) {
  sqlite3 *database = open_sound(file, TO_WRITE);
  if (database) sqlite3_wal_hook(database, after_commit, file);
  return database;
}

sqlite3 *journal_file_open_to_read(JournalFile *file) {
  bool has_log = folder_stamp(file->folder, LOG).exists;
  sqlite3 *database = open_sound(file, has_log ? TO_READ : TO_READ_WITHOUT_LOG);
  journal_file_detach(database);
  return database;
}

/* Changes by other programs */

bool journal_file_is_intact(const JournalFile *file) {
  FileStamp database = folder_stamp(file->folder, DATABASE), log = folder_stamp(file->folder, LOG);
  return database.inode == file->database.inode && database.modified == file->database.modified &&
         log.inode == file->log.inode && log.size >= file->log.size;
}

bool journal_file_is_unread(const JournalFile *file) {
  FileStamp now = folder_stamp(file->folder, DATABASE);
  return now.size && (now.inode != file->database.inode || file->state > FILE_EMPTY);
}

static bool move(const Folder *folder, const char *from, const char *to) {
  return renameat(folder->descriptor, from, folder->descriptor, to) == 0;
}

static void discard(const Folder *folder, const char *name) {
  unlinkat(folder->descriptor, name, 0);
}

/* Nobody reads a copy before it is whole, so it needs no rollback journal. */
static bool write_copy(const Folder *folder, const char *name, sqlite3 *source, bool must_be_sound,
                       Error *error) {
  sqlite3 *copy;
  discard(folder, name);
  bool ok = open_database(folder, name, TO_CREATE, &copy) &&
            execute(copy, "PRAGMA journal_mode = OFF") && copy_database(copy, source) &&
            execute(copy, "PRAGMA journal_mode = WAL");
  FileState state = ok && must_be_sound ? examine(copy) : FILE_VALID;
  if (!ok)
    database_explain(copy, sqlite3_errcode(copy), error);
  else if (state == FILE_UNREACHABLE)
    ok = database_explain(copy, errno == ENOMEM ? SQLITE_NOMEM : SQLITE_IOERR, error);
  else if (state != FILE_VALID)
    ok = error_set(error, ERROR_IO,
                   "The journal in " PRIVATE_FOLDER " was overwritten, and no sound copy of it can "
                   "be made. Nothing has changed. Start the server again.");
  sqlite3_close(copy);
  if (!ok) discard(folder, name);
  return ok;
}

/* A log must never lie beside a database that it does not belong to. `source` is either the files
 * themselves, whose log fits its copy too, or in memory, and then the log is folded in first. */
sqlite3 *journal_file_replace(JournalFile *file, sqlite3 *source, Error *error) {
  const Folder *folder = file->folder;
  if (!private_folder_make(folder, error) || !write_copy(folder, DRAFT, source, true, error))
    return NULL;
  if (!*sqlite3_db_filename(source, "main"))
    sqlite3_close(journal_file_open_to_write(&(JournalFile){.folder = folder}));
  if (!move(folder, DRAFT, DATABASE)) {
    error_fill(error, ERROR_IO, "Can't replace " DATABASE ": %s.", strerror(errno));
    discard(folder, DRAFT);
    return NULL;
  }
  discard(folder, LOG);
  discard(folder, DATABASE "-shm");
  sqlite3 *database = journal_file_open_to_write(file);
  if (database) return database;
  file->state = FILE_VALID; /* it is this process's own copy, and the next try may replace it */
  database_explain(NULL, SQLITE_CANTOPEN, error);
  return NULL;
}

/* Setting aside */

typedef struct {
  char database[64], log[64];
} AsidePaths;

/* A few are kept, and then the last is used again. */
static AsidePaths choose_aside(const Folder *folder, AsideName *name) {
  AsidePaths paths;
  for (int number = 1; number <= ASIDES_KEPT; number++) {
    snprintf(name->chars, sizeof name->chars, "journal.db.aside-%d", number);
    snprintf(paths.database, sizeof paths.database, PRIVATE_FOLDER "/%s", name->chars);
    if (!folder_stamp(folder, paths.database).exists) break;
  }
  snprintf(paths.log, sizeof paths.log, PRIVATE_FOLDER "/%s-wal", name->chars);
  discard(folder, paths.log);
  return paths;
}

bool journal_file_set_aside(JournalFile *file, AsideName *name) {
  AsidePaths aside = choose_aside(file->folder, name);
  if (!move(file->folder, DATABASE, aside.database)) return false;
  move(file->folder, LOG, aside.log);
  file->state = FILE_EMPTY;
  return true;
}

bool journal_file_copy_aside(const JournalFile *file, sqlite3 *source, AsideName *name) {
  AsidePaths aside = choose_aside(file->folder, name);
  return write_copy(file->folder, aside.database, source, false, NULL);
}
