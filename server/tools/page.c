#include "tools/page.h"

#include <assert.h>

enum { ROOM_FOR_THE_END = 100 };

bool page_read_cursor(Call *call, size_t *position) {
  const char *cursor = call_string(call, "cursor");
  *position = 0;
  if (!cursor) return true;
  size_t digits = strspn(cursor, "0123456789");
  if (cursor[digits] || digits > 15)
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "\"%.100s\" is not a cursor. Give the nextCursor of the last reply, or none "
                     "to start again.",
                     cursor);
  *position = strtoull(cursor, NULL, 10);
  return true;
}

void page_write_cursor(Call *call, size_t position) {
  write_string(&call->reply, "nextCursor", arena_format(&call->arena, "%zu", position));
}

bool page_begin(Page *page, Call *call, const char *key) {
  *page = (Page){.call = call,
                 .limit = (size_t)call_integer(call, "limit", INT32_MAX),
                 .size = REPLY_LIMIT - ROOM_FOR_THE_END};
  write_array(&call->reply, key);
  return page_read_cursor(call, &page->first);
}

static void undo_overflow(Page *page) {
  if (page->is_full || !page->written || page->call->text.length <= page->size) return;
  page->is_full = true;
  if (page->written == 1) return;
  write_undo(&page->call->reply, page->before_last);
  page->written--;
}

bool page_next(Page *page) {
  assert(page->written <= page->limit);
  undo_overflow(page);
  if (page->written == page->limit) page->is_full = true;
  if (page->total++ < page->first || page->is_full) return false;
  page->before_last = write_mark(&page->call->reply);
  page->written++;
  return true;
}

bool page_end(Page *page) {
  undo_overflow(page);
  write_array_end(&page->call->reply);
  write_number(&page->call->reply, "total", (double)page->total);
  size_t next = page->first + page->written;
  if (next < page->total) page_write_cursor(page->call, next);
  return true;
}
