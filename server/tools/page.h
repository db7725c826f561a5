/* One page of a list, cut by the call's `limit` and `cursor` and by the size of the reply.
 *
 *   Page page;
 *   if (!page_begin(&page, call, "entities")) return false;
 *   for (each item) if (page_next(&page)) write the item;
 *   return page_end(&page);
 */
#pragma once

#include "host/call.h"

typedef struct {
  Call *call;
  size_t first;   /* the index of the page's first item */
  size_t limit;   /* on its items; a handler may lower it */
  size_t size;    /* on the reply's characters; a handler may change it */
  size_t total;   /* the items so far; where the list can seek, set it instead of counting */
  size_t written; /* the items in the page */
  bool is_full;
  JsonMark before_last;
} Page;

/* The position that the call's `cursor` stands for; 0 without one. */
bool page_read_cursor(Call *call, size_t *position);
void page_write_cursor(Call *call, size_t position);

/* Opens the array `key` in the reply. */
bool page_begin(Page *page, Call *call, const char *key);

/* Counts one item, and says whether to write it. The first of a page is kept whatever its size. */
bool page_next(Page *page);

/* Closes the array, and writes `total` and, where there is more, `nextCursor`. Returns true. */
bool page_end(Page *page);
