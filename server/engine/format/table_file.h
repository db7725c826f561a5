/* Tables as people save them: delimited text from any spreadsheet, or a JSON array of objects. */
#pragma once

#include "engine/format/csv.h"
#include "engine/world/table.h"

/* The finished table, or NULL. A `path` that ends in .json is read as JSON; in any other file the
 * separator and the header are found by looking. `bytes` is rewritten in place. */
Table *table_file_parse(const char *path, const char *name, Buffer *bytes, Error *error);

/* The same from a sheet of a workbook. */
Table *table_from_sheet(const char *name, const Sheet *sheet, Error *error);
