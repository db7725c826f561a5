/* Room in the journal for other layers: runs, save slots. A shelf holds named lists of byte
 * strings, each at a numbered place. A write is atomic by itself; put several between
 * `journal_begin` and `journal_end`. Whoever fills a shelf keeps it from growing without bound. */
#pragma once

#include "project/journal.h"

typedef struct {
  const char *shelf, *name;
  int64_t place;
} ShelfKey;

/* Replaces what is at that place. */
bool shelf_put(Journal *journal, ShelfKey key, const void *bytes, size_t length, Error *error);

/* Removes the list's items from that place on. */
bool shelf_cut(Journal *journal, ShelfKey from, Error *error);

/* Replaces what `bytes` holds, which may be NULL. `not_found` where nothing is at that place. */
bool shelf_get(Journal *journal, ShelfKey key, Buffer *bytes, Error *error);

/* Visits a list's items from a place on; or, with a NULL name, the item at that very place of each
 * list on the shelf. The visit borrows the bytes, and must not use the journal. */
typedef void ShelfVisit(void *context, ShelfKey key, const char *bytes, size_t length);
bool shelf_each(Journal *journal, ShelfKey from, ShelfVisit *visit, void *context, Error *error);
