#include "engine/format/csv.h"

#include <csv.h>
#include <limits.h>
#include <strings.h>

#include "base/spelling.h"
#include "engine/format/text_file.h"

enum { SAMPLED_ROWS = 60, MOST_TITLE_ROWS = 20 };

void sheet_trim(Buffer *out, const char *chars, size_t length) {
  static const char *const spaces[] = {" ", "\t", "\n", "\u00A0", "\u200B", "\u3000", "\uFEFF"};
  for (size_t before = SIZE_MAX; length && length != before;) {
    before = length;
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
      size_t size = strlen(spaces[i]);
      if (length >= size && memcmp(chars + length - size, spaces[i], size) == 0) length -= size;
      if (length < size || memcmp(chars, spaces[i], size) != 0) continue;
      chars += size;
      length -= size;
    }
  }
  buffer_add(out, chars, length);
}

typedef struct {
  Sheet *sheet;
  SheetRow row; /* the one being read */
  uint32_t line;
} Splitting;

static void end_cell(void *chars, size_t length, void *context) {
  Splitting *splitting = context;
  Sheet *sheet = splitting->sheet;
  SheetCell cell = {splitting->row.width++, (uint32_t)sheet->texts.length};
  sheet_trim(&sheet->texts, chars, length);
  if (sheet->texts.length == cell.text) return;
  buffer_add_char(&sheet->texts, '\0');
  array_push(&sheet->cells, cell);
  splitting->row.filled++;
}

static void end_row(int terminator, void *context) {
  Splitting *splitting = context;
  if (splitting->row.filled) array_push(&splitting->sheet->rows, splitting->row);
  splitting->row = (SheetRow){.first_cell = (uint32_t)splitting->sheet->cells.count,
                              .line = splitting->line + 1,
                              .follows_gap = !splitting->row.filled};
}

/* A quote inside a bare cell (5" nail) is just a character. One that breaks a quoted cell is an
 * error, since libcsv's lenient reading of it can swallow the rows below. */
static bool split_line(struct csv_parser *parser, const char *at, const char *end,
                       Splitting *splitting) {
  while ((at += csv_parse(parser, at, (size_t)(end - at), end_cell, end_row, splitting)) < end) {
    if (parser->quoted || csv_error(parser) != CSV_EPARSE) return false;
    int options = csv_get_opts(parser);
    csv_set_opts(parser, (unsigned char)(options & ~CSV_STRICT));
    at += csv_parse(parser, at, 1, end_cell, end_row, splitting);
    csv_set_opts(parser, (unsigned char)options);
  }
  return true;
}

static bool split(Sheet *sheet, const char *text, uint32_t first_line, size_t most_rows,
                  Error *error) {
  struct csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(&parser, (unsigned char)sheet->separator);
  /* libcsv grows its buffer by this much at a time, and its own 128 bytes would be quadratic. */
  csv_set_blk_size(&parser, strnlen(text, 1 << 20) + 2);
  Splitting splitting = {sheet, {.line = first_line}, first_line};
  bool ok = true, has_conflict = false;
  for (; ok && *text && sheet->rows.count < most_rows; splitting.line++) {
    const char *end = string_find_or_end(text, '\n');
    end += *end == '\n';
    has_conflict = splitting.row.line == splitting.line && text_is_merge_conflict(text, error);
    /* A table that was copied out of Markdown brings its fences along. */
    if (splitting.row.line == splitting.line && strncmp(text, "```", 3) == 0)
      text = end - (end[-1] == '\n');
    ok = !has_conflict && split_line(&parser, text, end, &splitting);
    text = end;
  }
  ok = ok && csv_fini(&parser, end_cell, end_row, &splitting) == 0;
  csv_free(&parser);
  if (ok) return true;
  if (!has_conflict)
    error_fill(error, ERROR_INVALID_ARGUMENT,
               "cell %u opens with a quote, but does not end with one. Put the whole cell in "
               "quotes, and double each quote inside it.",
               splitting.row.width + 1);
  return error_within(error, "line %u: ", splitting.row.line);
}

static bool has_name_cell(const Sheet *sheet, const SheetRow *row) {
  for (uint32_t i = 0; i < row->filled; i++)
    if (spelling_same(sheet_text(sheet, sheet_cells(sheet, row) + i), "Name")) return true;
  return false;
}

/* Headers are words. Numbers, dates and labels ("Author:") belong to titles and to data. */
static bool is_all_words(const Sheet *sheet, const SheetRow *row) {
  for (uint32_t i = 0; i < row->filled; i++) {
    const char *text = sheet_text(sheet, sheet_cells(sheet, row) + i);
    bool is_figure = !text[strspn(text, "0123456789+-.,:/ ")] && strpbrk(text, "0123456789");
    if (is_figure || text[strlen(text) - 1] == ':') return false;
  }
  return true;
}

static uint32_t used_width(const Sheet *sheet, const SheetRow *row) {
  return sheet_cells(sheet, row)[row->filled - 1].column + 1;
}

/* Whether most of the rows from `first` on hold more than `header` has names for. */
static bool is_outgrown(const Sheet *sheet, const SheetRow *header, size_t first) {
  size_t end = MIN(sheet->rows.count, SAMPLED_ROWS), wider = 0;
  for (size_t i = first; i < end; i++)
    wider += used_width(sheet, &sheet->rows.items[i]) > used_width(sheet, header);
  return 2 * wider > end - first;
}

/* Whether row `index` is a better header than `best`, which lies above it. */
static bool is_better_header(const Sheet *sheet, const SheetRow *best, size_t index) {
  const SheetRow *row = &sheet->rows.items[index];
  if (row->filled < best->filled) return false;
  bool is_wider = row->filled > best->filled, has_name = has_name_cell(sheet, row);
  if (best->filled == 1) return is_wider || has_name;
  if (!is_all_words(sheet, row)) return false;
  if (has_name) return is_wider || row->follows_gap || !is_all_words(sheet, best);
  if (!is_all_words(sheet, best)) return row->follows_gap;
  return is_wider && is_outgrown(sheet, best, index);
}

static void find_header(Sheet *sheet) {
  for (size_t i = 1; i < MIN(sheet->rows.count, MOST_TITLE_ROWS + 1); i++) {
    const SheetRow *best = &sheet->rows.items[sheet->header];
    if (has_name_cell(sheet, best)) return;
    if (is_better_header(sheet, best, i)) sheet->header = i;
  }
}

/* How much the start of the text looks like a table when it is cut at this separator. */
static int rate_separator(const char *text, char separator) {
  Sheet sample = {.separator = separator};
  int score = split(&sample, text, 1, SAMPLED_ROWS, NULL) ? 0 : -1;
  find_header(&sample);
  if (sample.rows.count) {
    const SheetRow *header = &sample.rows.items[sample.header];
    if (has_name_cell(&sample, header)) score += 10 * SAMPLED_ROWS;
    if (header->width == 1) score++;
    for (size_t i = sample.header; header->width > 1 && i < sample.rows.count; i++) {
      const SheetRow *row = &sample.rows.items[i];
      if (row->width > 1)
        score += used_width(&sample, row) <= header->width ? 4 : 1;
      else if (sample.header)
        score -= 4;
    }
  }
  sheet_free(&sample);
  return score;
}

/* On a tie the rarer character wins: commas also stand in sentences and numbers. */
static char find_separator(const char *text) {
  char best = 0;
  int best_score = INT_MIN;
  for (const char *separator = "\t;,|"; *separator; separator++) {
    int score = rate_separator(text, *separator);
    if (score <= best_score) continue;
    best = *separator;
    best_score = score;
  }
  return best;
}

bool sheet_read(Sheet *sheet, const char *text, Error *error) {
  /* Excel's way to state the separator. */
  bool is_stated = strncasecmp(text, "sep=", 4) == 0 && text[4] && text[5] == '\n';
  *sheet = (Sheet){.separator = (char)(is_stated ? text[4] : find_separator(text))};
  if (!split(sheet, is_stated ? text + 6 : text, is_stated ? 2 : 1, SIZE_MAX, error)) return false;
  find_header(sheet);
  return true;
}

void sheet_put(Sheet *sheet, uint32_t line, uint32_t column, const char *chars, size_t length) {
  SheetCell cell = {column, (uint32_t)sheet->texts.length};
  if (length) sheet_trim(&sheet->texts, chars, length);
  if (sheet->texts.length == cell.text) return;
  buffer_add_char(&sheet->texts, '\0');
  const SheetRow *last = sheet->rows.count ? &array_last(&sheet->rows) : NULL;
  if (!last || last->line != line || array_last(&sheet->cells).column >= column) {
    SheetRow row = {(uint32_t)sheet->cells.count, .line = line,
                    .follows_gap = line > (last ? last->line : 0) + 1};
    array_push(&sheet->rows, row);
  }
  array_push(&sheet->cells, cell);
  array_last(&sheet->rows).filled++;
}

/* A spreadsheet gives every line of a CSV as many cells as the widest. */
void sheet_finish(Sheet *sheet) {
  uint32_t width = 0;
  array_each (cell, &sheet->cells) width = MAX(width, cell->column + 1);
  array_each (row, &sheet->rows) row->width = width;
  sheet->separator = ',';
  find_header(sheet);
}

void sheet_free(Sheet *sheet) {
  array_free(&sheet->rows);
  array_free(&sheet->cells);
  buffer_free(&sheet->texts);
}
