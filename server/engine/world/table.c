#include "engine/world/table.h"

#include <ctype.h>
#include <math.h>
#include <xxhash.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"
#include "base/number.h"
#include "base/spelling.h"

enum { LONGEST_NUMBER = 100 };

/* Only cells with text are kept, so a wide and mostly empty table costs what its file does. */
typedef struct {
  int column;
  uint32_t text; /* an offset in `texts` */
} Cell;

typedef struct {
  uint32_t first_cell, cell_count, line;
} Row;

/* From the 64-bit hash of a name to the first row or column that has it. */
typedef struct {
  Map slots; /* to a place in `entries`, plus 1 */
  Array(struct NameEntry {
    uint64_t hash;
    int index;
  }) entries;
} NameIndex;

struct Table {
  Arena names;
  const char *name;
  Array(const char *) columns;
  Array(Row) rows;
  Array(Cell) cells;
  Buffer texts;
  NameIndex column_index, row_index;
  int name_column;
  char separator;
  bool has_decimal_comma, has_decimal_point; /* in a number that can be read only one way */
  bool has_thousands_point;                  /* likewise */
};

static uint64_t exact_hash(const char *name) { return XXH3_64bits_withSeed(name, strlen(name), 1); }

static uint64_t loose_hash(const char *name) {
  Buffer folded = {0};
  spelling_fold(&folded, name, strlen(name));
  size_t length = 0;
  for (const char *at = buffer_string(&folded); *at; at++) {
    if (at[0] == '\xC2' && at[1] == '\xA0')
      at++;
    else if (!strchr(" \t\n_-", *at))
      folded.bytes[length++] = *at;
  }
  uint64_t hash = XXH3_64bits(folded.bytes, length);
  buffer_free(&folded);
  return hash;
}

/* The key in `slots` that has this hash, or the free one where it belongs. */
static uint32_t index_slot(const NameIndex *index, uint64_t hash) {
  for (uint32_t key = (uint32_t)hash | 1;; key += 2) {
    uint32_t entry = map_get(&index->slots, key);
    if (!entry || index->entries.items[entry - 1].hash == hash) return key;
  }
}

static int index_find(const NameIndex *index, uint64_t hash) {
  uint32_t entry = map_get(&index->slots, index_slot(index, hash));
  return entry ? index->entries.items[entry - 1].index : -1;
}

static void index_add(NameIndex *index, uint64_t hash, int row_or_column) {
  if (index_find(index, hash) >= 0) return;
  array_push(&index->entries, (struct NameEntry){hash, row_or_column});
  map_set(&index->slots, index_slot(index, hash), (uint32_t)index->entries.count);
}

int table_column_count(const Table *table) { return (int)table->columns.count; }
int table_row_count(const Table *table) { return (int)table->rows.count; }

const char *table_column_name(const Table *table, int column) {
  return table->columns.items[column];
}

static int compare_cells(const void *a, const void *b) {
  return ((const Cell *)a)->column - ((const Cell *)b)->column;
}

const char *table_cell(const Table *table, int row, int column) {
  const Row *found = &table->rows.items[row];
  if (!found->cell_count) return "";
  const Cell *cell = bsearch(&(Cell){.column = column}, table->cells.items + found->first_cell,
                             found->cell_count, sizeof(Cell), compare_cells);
  return cell ? table->texts.bytes + cell->text : "";
}

const char *table_row_name(const Table *table, int row) {
  const char *name = table_cell(table, row, table->name_column);
  return *name ? name : table_cell(table, row, 0);
}

static int not_found(const Table *table, const char *what, const char *name, int count,
                     const char *(*name_of)(const Table *, int), Error *error) {
  if (!error) return -1;
  error_fill(error, ERROR_NOT_FOUND, "Table \"%.100s\" has no %s \"%.100s\".", table->name, what,
             name);
  Nearest nearest = {.wanted = name};
  for (int i = 0; i < count; i++)
    if (*name_of(table, i)) nearest_offer(&nearest, name_of(table, i));
  nearest_explain(&nearest, error);
  return -1;
}

int table_column(const Table *table, const char *name, Error *error) {
  int column = index_find(&table->column_index, loose_hash(name));
  if (column >= 0) return column;
  return not_found(table, "column", name, table_column_count(table), table_column_name, error);
}

int table_row(const Table *table, const char *name, Error *error) {
  int row = index_find(&table->row_index, exact_hash(name));
  if (row < 0) row = index_find(&table->row_index, loose_hash(name));
  if (row >= 0) return row;
  return not_found(table, "row", name, table_row_count(table), table_row_name, error);
}

bool table_locate_error(const Table *table, int row, int column, Error *error) {
  if (column >= 0)
    error_prepend(error, ", column \"%.100s\": ", table_column_name(table, column));
  else
    error_prepend(error, ": ");
  return error_within(error, "Table \"%.100s\", row \"%.100s\" (line %u)", table->name,
                      table_row_name(table, row), table->rows.items[row].line);
}

/* Spells the typographic minus as "-", and whatever only ever groups digits as "'". */
static bool simplify_number(const char *text, char plain[LONGEST_NUMBER]) {
  static const char *const spellings[][2] = {{"\u2212", "-"}, {"\u00A0", "'"}, {"\u202F", "'"},
                                             {"\u2009", "'"}, {"\u2019", "'"}, {" ", "'"}};
  size_t length = 0;
  while (*text && length + 1 < LONGEST_NUMBER) {
    char c = *text;
    size_t size = 1;
    for (size_t i = 0; i < COUNT_OF(spellings) && !isdigit((unsigned char)c); i++) {
      if (strncmp(text, spellings[i][0], strlen(spellings[i][0])) != 0) continue;
      c = *spellings[i][1];
      size = strlen(spellings[i][0]);
    }
    if (!strchr("0123456789+-.,'eE", c)) return false;
    plain[length++] = c;
    text += size;
  }
  plain[length] = '\0';
  return !*text;
}

/* Reads the text with `mark` as its decimal mark. Other marks must stand between thousands. */
static bool read_number(const char *plain, char mark, double *number) {
  static const char digits[] = "0123456789";
  char bare[LONGEST_NUMBER];
  size_t length = 0;
  const char *first = plain + strspn(plain, "+-"), *group = first + strspn(first, digits);
  bool may_group = group > first && group - first <= 3 && *first != '0';
  for (const char *at = plain; *at; at++) {
    if (*at == mark) {
      bare[length++] = '.';
    } else if (!strchr(".,'", *at)) {
      bare[length++] = *at;
    } else {
      if (!may_group || at != group || strspn(at + 1, digits) != 3) return false;
      group += 4;
    }
  }
  return number_parse(bare, length, number);
}

typedef struct {
  bool fits_point, fits_comma;
  double by_point, by_comma;
} Readings;

static Readings read_both_ways(const char *text) {
  Readings readings = {0};
  char plain[LONGEST_NUMBER];
  if (!simplify_number(text, plain)) return readings;
  readings.fits_point = read_number(plain, '.', &readings.by_point);
  readings.fits_comma = read_number(plain, ',', &readings.by_comma);
  return readings;
}

/* The decimal mark for a text like "1,234" or "1.234", or 0 where the table leaves it in doubt. */
static char settle_mark(const Table *table, const char *text) {
  bool comma = table->has_decimal_comma, point = table->has_decimal_point;
  if (strchr(text, '.')) {
    bool is_continental = table->separator == ';' || table->separator == '\t';
    if (table->has_thousands_point) return point ? 0 : ',';
    return is_continental && comma && !point ? 0 : '.';
  }
  if (comma != point) return comma ? ',' : '.';
  return !comma && table->separator == ';' ? ',' : 0;
}

bool table_number(const Table *table, int row, int column, double *number, Error *error) {
  const char *text = table_cell(table, row, column);
  /* Most cells are a few digits, and a deck reads them again for each game that it starts. */
  size_t digits = strspn(text, "0123456789");
  if (digits && digits <= 9 && !text[digits]) {
    *number = (double)strtol(text, NULL, 10);
    return true;
  }
  Readings readings = read_both_ways(text);
  if (!readings.fits_point && !readings.fits_comma) {
    error_fill(error, ERROR_INVALID_ARGUMENT, "\"%.100s\" is not a number.", text);
    return table_locate_error(table, row, column, error);
  }
  char mark = readings.fits_point ? '.' : ',';
  if (readings.fits_point && readings.fits_comma && readings.by_point != readings.by_comma)
    mark = settle_mark(table, text);
  *number = mark == ',' ? readings.by_comma : readings.by_point;
  if (mark) return true;
  error_fill(error, ERROR_INVALID_ARGUMENT,
             "\"%s\" could be %g or %g. Leave out a mark between thousands, or write a fraction "
             "with a fourth decimal (\"%s0\").",
             text, readings.by_point, readings.by_comma, text);
  return table_locate_error(table, row, column, error);
}

char table_separator(const Table *table) { return table->separator; }
size_t table_row_line(const Table *table, int row) { return table->rows.items[row].line; }

Table *table_create(const char *name, char separator) {
  Table *table = memory_zeroed(1, sizeof *table);
  table->name = arena_string(&table->names, name);
  table->separator = separator;
  return table;
}

int table_add_column(Table *table, const char *name) {
  int column = table_column_count(table);
  array_push(&table->columns, arena_string(&table->names, name));
  if (*name) index_add(&table->column_index, loose_hash(name), column);
  return column;
}

void table_add_row(Table *table, size_t line) {
  Row row = {.first_cell = (uint32_t)table->cells.count, .line = (uint32_t)line};
  array_push(&table->rows, row);
}

void table_add_cell(Table *table, int column, const char *text) {
  if (!*text) return;
  array_push(&table->cells, (Cell){column, (uint32_t)table->texts.length});
  array_last(&table->rows).cell_count++;
  buffer_add(&table->texts, text, strlen(text) + 1);
  if (!strpbrk(text, ".,")) return;
  Readings readings = read_both_ways(text);
  table->has_decimal_point |= readings.fits_point && !readings.fits_comma;
  if (!readings.fits_comma || readings.fits_point) return;
  table->has_decimal_comma = true;
  table->has_thousands_point |= strchr(text, '.') != NULL;
}

static bool finish_row(Table *table, int row, Error *error) {
  size_t count = table->rows.items[row].cell_count;
  if (!count) return true;
  Cell *cells = table->cells.items + table->rows.items[row].first_cell;
  qsort(cells, count, sizeof *cells, compare_cells);
  for (size_t i = 1; i < count; i++) {
    if (cells[i].column != cells[i - 1].column) continue;
    error_fill(error, ERROR_INVALID_ARGUMENT, "it is given twice. Keep one of the two.");
    return table_locate_error(table, row, cells[i].column, error);
  }
  return true;
}

/* Whether the last row is a spreadsheet's totals: it is called so, and its numbers are the sums. */
static bool ends_with_totals(const Table *table) {
  int last = table_row_count(table) - 1, sums = 0;
  if (last < 2 || !(spelling_same(table_row_name(table, last), "Total") ||
                    spelling_same(table_row_name(table, last), "Sum")))
    return false;
  double *rest = memory_zeroed(table->columns.count, sizeof *rest), number;
  for (int row = 0; row < last; row++) {
    const Cell *cells = table->cells.items + table->rows.items[row].first_cell;
    for (uint32_t i = 0; i < table->rows.items[row].cell_count; i++)
      if (table_number(table, row, cells[i].column, &number, NULL)) rest[cells[i].column] += number;
  }
  for (int column = 0; column < table_column_count(table) && sums >= 0; column++)
    if (table_number(table, last, column, &number, NULL))
      sums = fabs(number - rest[column]) <= 1e-9 * fabs(number) ? sums + 1 : -1;
  free(rest);
  return sums > 0;
}

bool table_finish(Table *table, Error *error) {
  for (int column = 0; column < table_column_count(table); column++) {
    const char *name = table_column_name(table, column);
    if (*name && table_column(table, name, NULL) != column)
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "Table \"%.100s\" has two columns called \"%.100s\". Rename or remove one.",
                       table->name, name);
  }
  table->name_column = table_column(table, "Name", NULL);
  for (int row = 0; row < table_row_count(table); row++)
    if (!finish_row(table, row, error)) return false;
  if (ends_with_totals(table)) table->rows.count--;
  for (int row = 0; row < table_row_count(table); row++) {
    index_add(&table->row_index, exact_hash(table_row_name(table, row)), row);
    index_add(&table->row_index, loose_hash(table_row_name(table, row)), row);
  }
  return true;
}

static void index_free(NameIndex *index) {
  map_free(&index->slots);
  array_free(&index->entries);
}

void table_destroy(Table *table) {
  if (!table) return;
  arena_free(&table->names);
  array_free(&table->columns);
  array_free(&table->rows);
  array_free(&table->cells);
  buffer_free(&table->texts);
  index_free(&table->column_index);
  index_free(&table->row_index);
  free(table);
}
