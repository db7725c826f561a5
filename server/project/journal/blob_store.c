#include "project/journal/blob_store.h"

bool blob_store_put(Journal *journal, BlobKey key, const void *bytes, size_t length, Error *error) {
  const Buffer blob = {.bytes = (char *)bytes, .length = length};
  return journal_begin(journal, error) &&
         journal_end(journal,
                     journal_run(journal, error, "REPLACE INTO shelves VALUES(?, ?, ?, ?)", "ttib",
                                 key.bucket, key.name, key.place, &blob),
                     error);
}

bool blob_store_truncate(Journal *journal, BlobKey from, Error *error) {
  static const char sql[] = "DELETE FROM shelves WHERE shelf = ? AND name = ? AND place >= ?";
  return journal_begin(journal, error) &&
         journal_end(journal,
                     journal_run(journal, error, sql, "tti", from.bucket, from.name, from.place),
                     error);
}

bool blob_store_get(Journal *journal, BlobKey key, Buffer *bytes, Error *error) {
  Rows rows =
      journal_query(journal, "SELECT bytes FROM shelves WHERE shelf = ? AND name = ? AND place = ?",
                    "tti", key.bucket, key.name, key.place);
  bool is_there = rows_next(&rows);
  if (is_there && bytes) {
    Buffer blob = rows_bytes(&rows, 0);
    bytes->length = 0;
    buffer_add(bytes, blob.bytes, blob.length);
  }
  return rows_end(&rows, error) &&
         (is_there ||
          error_set(error, ERROR_NOT_FOUND, "The journal has no \"%.100s\" among its %s.", key.name,
                    key.bucket));
}

bool blob_store_each(Journal *journal, BlobKey from, BlobVisit *visit, void *context,
                     Error *error) {
  static const char of_one[] = "SELECT name, place, bytes FROM shelves"
                               " WHERE shelf = ?1 AND name = ?2 AND place >= ?3 ORDER BY place";
  static const char of_all[] =
      "SELECT name, place, bytes FROM shelves WHERE shelf = ?1 AND place = ?3 ORDER BY name";
  Rows rows = journal_query(journal, from.name ? of_one : of_all, "tti", from.bucket, from.name,
                            from.place);
  while (rows_next(&rows)) {
    Buffer blob = rows_bytes(&rows, 2);
    visit(context, (BlobKey){from.bucket, rows_text(&rows, 0), rows_integer(&rows, 1)},
          blob.bytes ? blob.bytes : "", blob.length);
  }
  return rows_end(&rows, error);
}
