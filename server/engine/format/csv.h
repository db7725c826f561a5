/* Delimited text as rows of cells, and the guesses that it needs: which separator, which header. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"

typedef struct {
  uint32_t column, text; /* `text` is an offset in the sheet's texts */
} SheetCell;

typedef struct {
  uint32_t first_cell, filled; /* only cells with text are kept */
  uint32_t width;              /* with the empty ones */
  uint32_t line;
  bool follows_gap;
} SheetRow;

typedef struct {
  Array(SheetRow) rows; /* without the empty ones */
  Array(SheetCell) cells;
  Buffer texts;
  char separator;
  size_t header; /* the rows above it are a title */
} Sheet;

/* Reads decoded text. An error starts with its line. The sheet needs freeing either way. */
bool sheet_read(Sheet *sheet, const char *text, Error *error);
void sheet_free(Sheet *sheet);

/* For cells that come from elsewhere than text: put them into a zeroed sheet in reading order, and
 * finish it. A `line` counts from 1 and a `column` from 0. */
void sheet_put(Sheet *sheet, uint32_t line, uint32_t column, const char *chars, size_t length);
void sheet_finish(Sheet *sheet);

static inline const SheetCell *sheet_cells(const Sheet *sheet, const SheetRow *row) {
  return sheet->cells.items + row->first_cell;
}

static inline const char *sheet_text(const Sheet *sheet, const SheetCell *cell) {
  return sheet->texts.bytes + cell->text;
}

/* Appends a cell's text without the spaces, also unseen ones, at its ends. */
void sheet_trim(Buffer *out, const char *chars, size_t length);
