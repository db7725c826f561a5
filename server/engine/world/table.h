/* A table: named columns, and rows of text. Once finished it never changes, so runs on any thread
 * may share it. Rows and columns count from 0, and -1 is none. */
#pragma once

#include "base/error.h"

typedef struct Table Table;

int table_column_count(const Table *table);
int table_row_count(const Table *table);

/* The header as written, without spaces around it. "" where a column has none. */
const char *table_column_name(const Table *table, int column);

/* Its `Name` cell, else its first cell. */
const char *table_row_name(const Table *table, int row);

/* Names match whatever their case, spaces, hyphens and underscores. Of rows, one that is spelled
 * exactly so comes first, then the topmost. A miss is -1 and a `not_found` with the nearest names.
 */
int table_column(const Table *table, const char *name, Error *error);
int table_row(const Table *table, const char *name, Error *error);

/* Without spaces around it; "" for an empty cell, and for column -1. A JSON table's arrays and
 * objects are here as JSON text. */
const char *table_cell(const Table *table, int row, int column);

/* Reads "2.5", "2,5" and "1 234,5". What "1,234" means is settled by the table's other numbers, or
 * else it is an error. The error names table, row and column. */
bool table_number(const Table *table, int row, int column, double *number, Error *error);

/* Puts `Table "Cards", row "Imp" (line 4), column "Cost": ` before a filled error. Returns false.
 */
bool table_locate_error(const Table *table, int row, int column, Error *error);

/* As they were given to `table_create` and `table_add_row`. */
char table_separator(const Table *table);
size_t table_row_line(const Table *table, int row);

/* For the readers of files. `separator` is what stood between cells, or 0; it hints at the decimal
 * mark. A cell goes to the row that was added last, and a `line` counts from 1. */
Table *table_create(const char *name, char separator);
int table_add_column(Table *table, const char *name);
void table_add_row(Table *table, size_t line);
void table_add_cell(Table *table, int column, const char *text);

/* Fails where two columns, or two cells of a row, have one name. */
bool table_finish(Table *table, Error *error);
void table_destroy(Table *table);
