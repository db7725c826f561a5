/* Any bytes, as a delimited table, a JSON one and a workbook. Every row and column that a table has
 * can be found by its name, and every cell is UTF-8. */
#include <math.h>
#include <minizip/zip.h>

#include "engine/format/table_file.h"
#include "engine/format/text_file.h"
#include "project/files/workbook_file.h"
#include "tests/fuzz/fuzz.h"

static void check_table(const Table *table) {
  for (int column = 0; column < table_column_count(table); column++) {
    const char *name = table_column_name(table, column);
    require(!*name || table_column(table, name, NULL) == column);
  }
  for (int row = 0; row < table_row_count(table); row++) {
    const char *name = table_row_name(table, row);
    require(strcmp(table_row_name(table, table_row(table, name, NULL)), name) == 0);
    for (int column = 0; column < MIN(table_column_count(table), 8); column++) {
      const char *cell = table_cell(table, row, column);
      double number;
      Error error;
      require(text_is_utf8(cell, strlen(cell)));
      require(table_number(table, row, column, &number, &error) ? isfinite(number)
                                                                : *error.message);
    }
  }
}

static void check_sheet(void *context, const char *name, Sheet *sheet, const Error *problem) {
  Table *table = sheet ? table_from_sheet(name, sheet, NULL) : NULL;
  if (table) check_table(table);
  table_destroy(table);
}

/* Hardly any change to an archive gets past its checksums, so this zips the XML of a workbook's
 * parts, which `xml` has with a zero byte after each. */
static void check_parts(const char *xml, size_t size) {
  static const char *const parts[] = {
      "_rels/.rels",    "xl/workbook.xml", "xl/_rels/workbook.xml.rels",
      "xl/strings.xml", "xl/styles.xml",   "xl/worksheets/0.xml"};
  enum { ROOM_FOR_HEADERS = 2048 };
  char *folder = scratch_create();
  Buffer path = {0}, bytes = {0};
  buffer_format(&path, "%s/a.xlsx", folder);
  zipFile zip = zipOpen(buffer_string(&path), APPEND_STATUS_CREATE);
  for (size_t i = 0, at = 0; i < COUNT_OF(parts) && at < size; i++) {
    size_t length = strnlen(xml + at, size - at);
    zipOpenNewFileInZip(zip, parts[i], NULL, NULL, 0, NULL, 0, NULL, 0, Z_NO_COMPRESSION);
    zipWriteInFileInZip(zip, xml + at, (unsigned)length);
    at += length + 1;
  }
  require(zipClose(zip, NULL) == ZIP_OK);
  FILE *file = fopen(path.bytes, "rb");
  require(file);
  size_t room = size + ROOM_FOR_HEADERS;
  bytes.length = fread(buffer_reserve(&bytes, room), 1, room, file);
  fclose(file);
  workbook_read(&bytes, check_sheet, NULL, NULL);
  buffer_free(&bytes);
  buffer_free(&path);
  scratch_remove(folder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size && *data == '<') check_parts((const char *)data, size);
  workbook_read(&(Buffer){.bytes = (char *)data, .length = size}, check_sheet, NULL, NULL);
  const char *const paths[] = {"Tables/Cards.csv", "Tables/Cards.json"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    Buffer bytes = {0};
    Error error = {0};
    buffer_add(&bytes, data, size);
    Table *table = table_file_parse(paths[i], "Cards", &bytes, &error);
    if (table)
      check_table(table);
    else
      require(error.code != ERROR_NONE);
    table_destroy(table);
    buffer_free(&bytes);
  }
  return 0;
}
