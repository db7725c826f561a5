#include "engine/edit/tile_rows.h"

#include <math.h>

#define EMPTY_TILE '.'

const char *tile_row_skip(const char *at, size_t count, size_t *skipped) {
  for (*skipped = 0; *at && *skipped < count; ++*skipped)
    for (at++; (*at & 0xC0) == 0x80;) at++;
  return at;
}

static Text stamp_row(Texts *texts, Text row, size_t column, Text stamp, size_t *width) {
  const char *old = text_chars(texts, row);
  size_t kept, replaced;
  tile_row_skip(text_chars(texts, stamp), SIZE_MAX, width);
  if (!*width) return row;
  const char *start = tile_row_skip(old, column, &kept);
  Buffer new = {0};
  buffer_add(&new, old, (size_t)(start - old));
  for (; kept < column; kept++) buffer_add_char(&new, EMPTY_TILE);
  buffer_add_string(&new, text_chars(texts, stamp));
  buffer_add_string(&new, tile_row_skip(start, *width, &replaced));
  row = text_intern(texts, new.bytes, new.length);
  buffer_free(&new);
  return row;
}

bool tile_rows_check_size(const Texts *texts, Vec2 corner, TextSpan stamp, size_t old_rows,
                          Error *error) {
  double rows = MAX(corner.y + (double)stamp.count, (double)old_rows), columns = 1;
  for (size_t i = 0; i < stamp.count; i++) {
    size_t width;
    tile_row_skip(text_chars(texts, stamp.items[i]), SIZE_MAX, &width);
    columns = MAX(columns, corner.x + (double)width);
  }
  return (rows <= MAX_ROWS && rows * columns <= MAX_TILES) ||
         error_set(error, ERROR_LIMIT,
                   "A map may have %d tiles in %d rows; that would be %g by %g.", MAX_TILES,
                   MAX_ROWS, columns, rows);
}

Text tile_rows_stamp(Texts *texts, Text rows, Vec2 corner, TextSpan stamp, size_t *written) {
  TextSpan old = text_items(texts, rows);
  size_t top = (size_t)corner.y,
         count = stamp.count ? MAX(old.count, top + stamp.count) : old.count;
  Text *new = memory_zeroed(count + 1, sizeof *new);
  for (size_t i = 0; i < old.count; i++) new[i] = old.items[i];
  for (size_t i = 0, width; i < stamp.count; i++) {
    new[top + i] = stamp_row(texts, new[top + i], (size_t)corner.x, stamp.items[i], &width);
    *written += width;
  }
  rows = text_intern_list(texts, new, count);
  free(new);
  return rows;
}
