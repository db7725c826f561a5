#include "engine/format/table_file.h"

#include "base/json_writer.h"
#include "engine/format/json_file.h"
#include "engine/format/path.h"
#include "engine/format/text_file.h"

enum { COLUMN_LIMIT = 16384 };

static bool too_many_columns(Error *error) {
  return error_set(error, ERROR_LIMIT, "a table may have %d columns.", COLUMN_LIMIT);
}

/* The header again, as where two files were joined. */
static bool repeats_header(const Sheet *sheet, const SheetRow *header, const SheetRow *row) {
  if (row->filled != header->filled || row->filled < 2) return false;
  for (uint32_t i = 0; i < row->filled; i++)
    if (strcmp(sheet_text(sheet, sheet_cells(sheet, row) + i),
               sheet_text(sheet, sheet_cells(sheet, header) + i)) != 0)
      return false;
  return true;
}

static bool copy_rows(const Sheet *sheet, Table *table, Error *error) {
  const SheetRow *header = &sheet->rows.items[sheet->header];
  const SheetRow *end = sheet->rows.items + sheet->rows.count;
  /* Empty columns to the left and the right of the table are none of its own. */
  uint32_t left = UINT32_MAX, right = 0;
  for (const SheetRow *row = header; row < end; row++) {
    const SheetCell *first = sheet_cells(sheet, row), *last = first + row->filled - 1;
    if (last->column >= header->width)
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "line %u: the row \"%.100s\" has %u cells, but the header (line %u) has %u. "
                       "Put a cell that holds '%c' in quotes, or name the extra column.",
                       row->line, sheet_text(sheet, first), last->column + 1, header->line,
                       header->width, sheet->separator);
    left = MIN(left, first->column);
    right = MAX(right, last->column);
  }
  if (right - left >= COLUMN_LIMIT) return too_many_columns(error);
  for (uint32_t column = left, named = 0; column <= right; column++) {
    const SheetCell *cell = sheet_cells(sheet, header) + named;
    bool has_name = named < header->filled && cell->column == column;
    table_add_column(table, has_name ? sheet_text(sheet, cell) : "");
    named += has_name;
  }
  for (const SheetRow *row = header + 1; row < end; row++) {
    if (repeats_header(sheet, header, row)) continue;
    table_add_row(table, row->line);
    const SheetCell *cells = sheet_cells(sheet, row);
    for (uint32_t i = 0; i < row->filled; i++)
      table_add_cell(table, (int)(cells[i].column - left), sheet_text(sheet, cells + i));
  }
  return true;
}

static bool read_delimited(const char *path, const char *name, Buffer *bytes, Table **table,
                           Error *error) {
  if (!text_file_decode(path, bytes, error)) return false;
  Sheet sheet;
  bool ok = sheet_read(&sheet, bytes->bytes, error);
  if (ok && !sheet.rows.count)
    ok = error_set(error, ERROR_INVALID_ARGUMENT,
                   "line 1: the file is empty. A table starts with a row of column names.");
  *table = table_create(name, sheet.separator);
  ok = ok && copy_rows(&sheet, *table, error);
  sheet_free(&sheet);
  return ok || error_within(error, "%.300s, ", path);
}

static const char *cell_text(const json_t *value, Buffer *text) {
  text->length = 0;
  if (json_is_string(value))
    sheet_trim(text, json_string_value(value), json_string_length(value));
  else if (!json_is_null(value))
    write_json(&(JsonWriter){.out = text}, NULL, value);
  return buffer_string(text);
}

static bool add_object(Table *table, json_t *object, size_t line, Error *error) {
  if (json_is_null(object)) return true;
  if (!json_is_object(object))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "a row is an object, such as {\"Name\": \"Imp\", \"Cost\": 1}.");
  Buffer text = {0};
  bool has_row = false;
  const char *key;
  json_t *value;
  json_object_foreach (object, key, value) {
    text.length = 0;
    sheet_trim(&text, key, strlen(key));
    int column = table_column(table, buffer_string(&text), NULL);
    if (column < 0 && text.length) column = table_add_column(table, text.bytes);
    if (column < 0 || !*cell_text(value, &text)) continue;
    if (!has_row) table_add_row(table, line);
    has_row = true;
    table_add_cell(table, column, text.bytes);
  }
  buffer_free(&text);
  return table_column_count(table) <= COLUMN_LIMIT || too_many_columns(error);
}

static bool read_json(const char *path, const char *name, Buffer *bytes, Table **table,
                      Error *error) {
  JsonList rows;
  json_t *root = json_file_split(path, bytes, NULL, &rows, error);
  if (!root) return false;
  bool is_array = json_is_array(root);
  json_decref(root);
  if (!is_array)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "%.300s, line 1: a table is an array with an object for each row, such as "
                     "[{\"Name\": \"Imp\", \"Cost\": 1}].",
                     path);
  *table = table_create(name, 0);
  for (size_t line = 1, counted = 0; json_list_has_more(&rows);) {
    JsonList place = rows;
    for (; counted < rows.at; counted++) line += rows.text[counted] == '\n';
    json_t *object = json_list_take(&rows, NULL, NULL, error);
    bool ok = object &&
              (add_object(*table, object, line, error) || json_list_locate_error(&place, error));
    json_decref(object);
    if (!ok) return false;
  }
  return true;
}

Table *table_file_parse(const char *path, const char *name, Buffer *bytes, Error *error) {
  Table *table = NULL;
  bool ok = path_ends_with(path, ".json") ? read_json(path, name, bytes, &table, error)
                                          : read_delimited(path, name, bytes, &table, error);
  if (ok && table_finish(table, error)) return table;
  table_destroy(table);
  return NULL;
}

Table *table_from_sheet(const char *name, const Sheet *sheet, Error *error) {
  Table *table = table_create(name, sheet->separator);
  bool has_rows = sheet->rows.count ||
                  error_set(error, ERROR_INVALID_ARGUMENT,
                            "the sheet is empty. A table starts with a row of column names.");
  if (has_rows && copy_rows(sheet, table, error) && table_finish(table, error)) return table;
  table_destroy(table);
  return NULL;
}
