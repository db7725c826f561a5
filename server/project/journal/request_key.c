#include "project/journal/request_key.h"

bool request_key_find(Journal *journal, const KeyedRequest *request, Buffer *reply, Error *error) {
  Rows rows = journal_query(journal, "SELECT fingerprint, reply FROM requests WHERE key = ?", "t",
                            request->key);
  bool is_known = rows_next(&rows);
  bool is_same = is_known && (uint64_t)rows_integer(&rows, 0) == request->fingerprint;
  if (is_same) {
    Buffer kept = rows_bytes(&rows, 1);
    buffer_add(reply, kept.bytes, kept.length);
  }
  if (!rows_end(&rows, error)) return false;
  return is_same || !is_known ||
         error_set(error, ERROR_CONFLICT,
                   "That requestKey was used already, for a call with other arguments. Repeat that "
                   "call exactly to get its reply, or give this one a key of its own.");
}

bool request_key_store(Journal *journal, const KeyedRequest *request, Error *error) {
  if (!journal_begin(journal, error)) return false;
  bool ok =
      journal_run(journal, error, "REPLACE INTO requests VALUES(?, ?, ?)", "tib", request->key,
                  (int64_t)request->fingerprint, request->reply) &&
      journal_run(journal, error, "DELETE FROM requests WHERE rowid <= last_insert_rowid() - ?",
                  "i", (int64_t)REQUESTS_KEPT);
  return journal_end(journal, ok, error);
}
