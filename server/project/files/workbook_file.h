/* Excel workbooks (.xlsx, ECMA-376) as sheets of cells. A cell is the text that a CSV of it would
 * hold: a formula's stored value, a number to 15 digits, TRUE or FALSE, and a date in ISO form. */
#pragma once

#include "engine/format/csv.h"

enum { MOST_SHEETS = 256 };

/* `sheet` is NULL, and `problem` says why, for one that can't be read. */
typedef void SheetVisitor(void *context, const char *name, Sheet *sheet, const Error *problem);

/* Visits each worksheet, in the order of its tabs. False where the workbook itself can't be read.
 */
bool workbook_read(const Buffer *bytes, SheetVisitor *visit, void *context, Error *error);
