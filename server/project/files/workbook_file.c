#include "project/files/workbook_file.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <time.h>
#include <utf8proc.h>

#include "base/arena.h"
#include "base/map.h"
#include "base/number.h"
#include "engine/format/path.h"
#include "project/files/zip_xml.h"

enum { MOST_COLUMNS = 16384, MOST_ROWS = 1 << 20, SECONDS_A_DAY = 86400 };

typedef struct {
  const char *id, *type, *target;
} Relation;

typedef struct {
  const char *name, *relation;
} Tab;

typedef struct {
  ZipXml zip;
  Arena arena;
  const char *part; /* whose relations were read last */
  Array(Relation) relations;
  Array(Tab) tabs, hidden_tabs;
  Array(const char *) strings; /* that cells share */
  Map date_formats;            /* the ids + 1 of the workbook's own formats that show a date */
  Array(bool) is_date_style;
  bool counts_from_1904, is_in_cell_styles, is_in_phonetics;
  size_t text_size; /* of all cells so far */

  /* The string or the cell that is being read. */
  Buffer text;
  Sheet *sheet;
  unsigned long row, column, style; /* the first two count from 1 */
  char type[16];
  bool has_formula, has_value;
  bool has_fraction; /* a cell of the sheet so far is a number, and not a whole one */
} Workbook;

static bool is(const char *name, const char *wanted) { return strcmp(name, wanted) == 0; }

static unsigned long number_in(const char **attributes, const char *name) {
  return strtoul(xml_attribute(attributes, name), NULL, 10);
}

static const char *kept(Workbook *book, const char **attributes, const char *name) {
  return arena_string(&book->arena, xml_attribute(attributes, name));
}

/* Relations: how one part of the archive names another. */

static void open_relation(void *context, const char *name, const char **attributes) {
  Workbook *book = context;
  const char *target = xml_attribute(attributes, "Target");
  char path[PATH_SIZE];
  if (is(name, "Relationship") &&
      path_beside(*target == '/' ? "" : book->part, target + (*target == '/'), path, NULL))
    array_push(&book->relations, (Relation){kept(book, attributes, "Id"),
                                            path_last_name(kept(book, attributes, "Type")),
                                            arena_string(&book->arena, path)});
}

static bool read_relations(Workbook *book, const char *part, Error *error) {
  const char *name = path_last_name(part);
  book->part = part;
  book->relations.count = 0;
  return zip_xml_read(
      &book->zip, arena_format(&book->arena, "%.*s_rels/%s.rels", (int)(name - part), part, name),
      (XmlVisitor){book, open_relation}, error);
}

/* With NULL for `id`, the first of that type. NULL if there is none. */
static const char *find_part(const Workbook *book, const char *type, const char *id) {
  array_each (relation, &book->relations)
    if (is(relation->type, type) && (!id || is(relation->id, id))) return relation->target;
  return NULL;
}

static void open_in_workbook(void *context, const char *name, const char **attributes) {
  Workbook *book = context;
  if (is(name, "sheet")) {
    const char *state = xml_attribute(attributes, "state");
    Tab tab = {kept(book, attributes, "name"), kept(book, attributes, "id")};
    if (is(state, "hidden") || is(state, "veryHidden"))
      array_push(&book->hidden_tabs, tab);
    else
      array_push(&book->tabs, tab);
  }
  const char *flag = xml_attribute(attributes, "date1904");
  book->counts_from_1904 |= is(flag, "1") || is(flag, "true");
}

/* Styles, which alone tell a date from a number. */

static bool shows_date(const char *format) {
  for (; *format; format++) {
    const char *end = *format == '"'   ? strchr(format + 1, '"')
                      : *format == '[' ? strchr(format, ']')
                                       : NULL;
    if (end)
      format = end;
    else if (strchr("\\_*", *format) && format[1])
      format++;
    else if (strchr("dmyhsDMYHS", *format))
      return true;
  }
  return false;
}

static void open_in_styles(void *context, const char *name, const char **attributes) {
  Workbook *book = context;
  uint32_t id = (uint32_t)number_in(attributes, "numFmtId") & INT32_MAX;
  if (is(name, "numFmt") && shows_date(xml_attribute(attributes, "formatCode")))
    map_set(&book->date_formats, id + 1, true);
  if (is(name, "cellXfs") || is(name, "cellStyleXfs"))
    book->is_in_cell_styles = is(name, "cellXfs");
  bool is_built_in_date = (id >= 14 && id <= 22) || (id >= 45 && id <= 47);
  if (is(name, "xf") && book->is_in_cell_styles)
    array_push(&book->is_date_style, is_built_in_date || map_get(&book->date_formats, id + 1));
}

/* Strings. One may be in several runs, and has "_x000D_" for what XML can't hold. */

static void add_run(Buffer *out, const char *run) {
  for (; *run; run++) {
    bool is_escape =
        !strncmp(run, "_x", 2) && strspn(run + 2, "0123456789ABCDEFabcdef") == 4 && run[6] == '_';
    int32_t point = is_escape ? (int32_t)strtol(run + 2, NULL, 16) : 0;
    utf8proc_uint8_t bytes[4];
    if (!point || !utf8proc_codepoint_valid(point)) {
      if (*run != '\r') buffer_add_char(out, *run);
      continue;
    }
    if (point != '\r') buffer_add(out, bytes, (size_t)utf8proc_encode_char(point, bytes));
    run += strlen("x000D_");
  }
}

static void open_in_string(void *context, const char *name, const char **attributes) {
  Workbook *book = context;
  if (is(name, "si")) book->text.length = 0;
  book->is_in_phonetics |= is(name, "rPh");
}

static bool close_in_string(void *context, const char *name, const char *text, Error *error) {
  Workbook *book = context;
  if (is(name, "rPh")) book->is_in_phonetics = false;
  if (is(name, "t") && !book->is_in_phonetics) add_run(&book->text, text);
  if (is(name, "si"))
    array_push(&book->strings, arena_string(&book->arena, buffer_string(&book->text)));
  return true;
}

/* Cells. */

/* A date is a count of days. Excel's count takes 1900 for a leap year, so it is right from March.
 */
static bool add_date(Workbook *book, double days) {
  double days_to_1970 = book->counts_from_1904 ? 24107 : 25569;
  if (days < 0 || days > 3e6) return false;
  time_t seconds = (time_t)round((days - days_to_1970) * SECONDS_A_DAY);
  const char *form = days < 1                  ? "%H:%M:%S"
                     : seconds % SECONDS_A_DAY ? "%Y-%m-%d %H:%M:%S"
                                               : "%Y-%m-%d";
  struct tm parts;
  char date[32];
  buffer_add(&book->text, date, strftime(date, sizeof date, form, gmtime_r(&seconds, &parts)));
  return true;
}

static bool add_value(Workbook *book, const char *value) {
  double number;
  bool is_number = number_parse(value, strlen(value), &number);
  if (is(book->type, "s")) {
    if (!is_number || number < 0 || number >= (double)book->strings.count) return false;
    buffer_add_string(&book->text, book->strings.items[(size_t)number]);
  } else if (is(book->type, "b")) {
    buffer_add_string(&book->text, is(value, "0") ? "FALSE" : "TRUE");
  } else if (!is_number || (*book->type && !is(book->type, "n"))) {
    add_run(&book->text, value);
  } else if (book->style >= book->is_date_style.count || !book->is_date_style.items[book->style] ||
             !add_date(book, number)) {
    buffer_format(&book->text, "%.15g", number);
    book->has_fraction |= number != floor(number);
  }
  return true;
}

static void open_in_sheet(void *context, const char *name, const char **attributes) {
  Workbook *book = context;
  if (is(name, "row")) {
    book->row = number_in(attributes, "r") ? number_in(attributes, "r") : book->row + 1;
    book->column = 0;
  } else if (is(name, "c")) {
    unsigned long column = 0;
    for (const char *at = xml_attribute(attributes, "r");
         isupper((unsigned char)*at) && column <= MOST_COLUMNS; at++)
      column = column * 26 + (unsigned long)(*at - 'A' + 1);
    book->column = MAX(column, book->column + 1);
    book->style = number_in(attributes, "s");
    snprintf(book->type, sizeof book->type, "%s", xml_attribute(attributes, "t"));
    book->text.length = 0;
    book->has_formula = book->has_value = false;
  }
  book->has_formula |= is(name, "f");
  open_in_string(book, name, attributes);
}

static bool bad_cell(const Workbook *book, const char *what, Error *error) {
  return error_set(error, ERROR_INVALID_ARGUMENT, "row %lu, column %lu %s", book->row, book->column,
                   what);
}

static bool close_in_sheet(void *context, const char *name, const char *text, Error *error) {
  Workbook *book = context;
  if (is(name, "v") && (*text || is(book->type, "str"))) {
    book->has_value = true;
    return add_value(book, text) || bad_cell(book, "names a text that the workbook lacks.", error);
  }
  if (!is(name, "c")) return close_in_string(book, name, text, error);
  if (book->has_formula && !book->has_value && !book->text.length)
    return bad_cell(book,
                    "has a formula with no stored value. Open the workbook in a spreadsheet, and "
                    "save it again.",
                    error);
  if (book->column > MOST_COLUMNS || book->row > MOST_ROWS)
    return bad_cell(book, "is outside a sheet.", error);
  if ((book->text_size += book->text.length) > ZIP_MOST_EXPANDED)
    return error_set(error, ERROR_LIMIT, "its cells hold more than %d MiB.",
                     ZIP_MOST_EXPANDED >> 20);
  sheet_put(book->sheet, (uint32_t)book->row, (uint32_t)book->column - 1, book->text.bytes,
            book->text.length);
  return true;
}

static bool read_if_there(Workbook *book, const char *type, XmlVisitor visitor, Error *error) {
  const char *part = find_part(book, type, NULL);
  return !part || !zip_xml_has(&book->zip, part) || zip_xml_read(&book->zip, part, visitor, error);
}

static bool read_sheets(Workbook *book, SheetVisitor *visit, void *context, Error *error) {
  const char *main =
      read_relations(book, "", NULL) ? find_part(book, "officeDocument", NULL) : NULL;
  if (!main)
    return error_set(error, ERROR_INVALID_ARGUMENT, "it is a zip archive, but no workbook.");
  if (!zip_xml_read(&book->zip, main, (XmlVisitor){book, open_in_workbook}, error) ||
      !read_relations(book, main, error) ||
      !read_if_there(book, "styles", (XmlVisitor){book, open_in_styles}, error) ||
      !read_if_there(book, "sharedStrings", (XmlVisitor){book, open_in_string, close_in_string},
                     error))
    return false;
  array_each (tab, &book->hidden_tabs) array_push(&book->tabs, *tab);
  if (book->tabs.count > MOST_SHEETS)
    return error_set(error, ERROR_LIMIT, "it has more than %d sheets.", MOST_SHEETS);
  size_t count = 0;
  array_each (tab, &book->tabs) {
    const char *part = find_part(book, "worksheet", tab->relation);
    if (!part) continue; /* a chart */
    Sheet sheet = {0};
    Error problem;
    book->sheet = &sheet;
    book->row = book->column = 0;
    book->has_fraction = false;
    bool ok =
        zip_xml_read(&book->zip, part, (XmlVisitor){book, open_in_sheet, close_in_sheet}, &problem);
    if (ok) sheet_finish(&sheet);
    /* Then every "1.200" was typed, and beside a "0,5" it is in doubt, as it is in a TSV. */
    if (!book->has_fraction) sheet.separator = '\t';
    visit(context, tab->name, ok ? &sheet : NULL, &problem);
    sheet_free(&sheet);
    count++;
  }
  return count || error_set(error, ERROR_INVALID_ARGUMENT, "it has no worksheet.");
}

bool workbook_read(const Buffer *bytes, SheetVisitor *visit, void *context, Error *error) {
  Workbook book = {0};
  if (!zip_xml_open(&book.zip, bytes))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "it is no .xlsx workbook, or it is cut short or has a password.");
  bool ok = read_sheets(&book, visit, context, error);
  zip_xml_close(&book.zip);
  arena_free(&book.arena);
  array_free(&book.relations);
  array_free(&book.tabs);
  array_free(&book.hidden_tabs);
  array_free(&book.strings);
  map_free(&book.date_formats);
  array_free(&book.is_date_style);
  buffer_free(&book.text);
  return ok;
}
