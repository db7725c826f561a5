/* diorama://tables/NAME: a table's cells as a game reads them, and where each row is in its file.
 */
#include <inttypes.h>

#include "host/target.h"
#include "project/project.h"
#include "tools/view/view_resources.h"

static void write_row(JsonWriter *reply, const Table *table, int row) {
  write_object(reply, NULL);
  write_number(reply, "line", (double)table_row_line(table, row));
  write_array(reply, "cells");
  for (int column = 0; column < table_column_count(table); column++)
    write_string(reply, NULL, table_cell(table, row, column));
  write_array_end(reply);
  write_object_end(reply);
}

static bool read_table(Call *call, const char *name) {
  enum { MOST_CELLS = 1 << 20 };
  const Content *content = call_open_assets(call);
  const Asset *asset = content ? content_find(content, ASSET_TABLE, name, &call->error) : NULL;
  if (!asset) return false;
  const Table *table = asset->table;
  if ((int64_t)table_row_count(table) * table_column_count(table) > MOST_CELLS)
    return call_fail(call, ERROR_LIMIT,
                     "%.300s has more than %d cells. asset_read gives its file in pages.",
                     asset->path, MOST_CELLS);
  JsonWriter *reply = &call->reply;
  write_string(reply, "path", asset->path);
  write_string(reply, "hash", arena_format(&call->arena, "%016" PRIx64, asset->hash));
  write_string(reply, "separator", (char[]){table_separator(table), '\0'});
  write_array(reply, "columns");
  for (int column = 0; column < table_column_count(table); column++)
    write_string(reply, NULL, table_column_name(table, column));
  write_array_end(reply);
  write_array(reply, "rows");
  for (int row = 0; row < table_row_count(table); row++) write_row(reply, table, row);
  write_array_end(reply);
  return true;
}

const ResourceFamily table_resources = {
    .prefix = "diorama://tables/",
    .description = "A table's columns and rows, as a game reads them",
    .media_type = "application/json",
    .read = read_table,
};
