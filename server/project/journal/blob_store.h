/* Storage in the journal for higher layers, such as runs and save slots. A bucket holds named lists
 * of byte strings, each at a numbered place. A write is atomic by itself; put several between
 * `journal_begin` and `journal_end`. Whoever fills a bucket must bound its size. */
#pragma once

#include "project/journal/journal.h"

typedef struct {
  const char *bucket, *name;
  int64_t place;
} BlobKey;

/* Replaces what is at that place. */
bool blob_store_put(Journal *journal, BlobKey key, const void *bytes, size_t length, Error *error);

/* Removes the list's items from that place on. */
bool blob_store_truncate(Journal *journal, BlobKey from, Error *error);

/* Replaces what `bytes` holds, which may be NULL. `not_found` where nothing is at that place. */
bool blob_store_get(Journal *journal, BlobKey key, Buffer *bytes, Error *error);

/* Visits a list's items from a place on; or, with a NULL name, the item at that very place of each
 * list in the bucket. The visit borrows the bytes, and must not use the journal. */
typedef void BlobVisit(void *context, BlobKey key, const char *bytes, size_t length);
bool blob_store_each(Journal *journal, BlobKey from, BlobVisit *visit, void *context, Error *error);
