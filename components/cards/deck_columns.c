#include "components/cards/deck_columns.h"

#include <ctype.h>
#include <strings.h>

#include "base/spelling.h"

enum { MOST_WARNINGS = 20, LARGEST_LIKELY_COUNT = 999 };

typedef enum {
  MEANS_COUNT,
  MEANS_IMAGE,
  MEANS_COST,
  MEANS_COLOR,
  MEANS_KIND,
  MEANS_TEXT,
  MEANS_VALUE,
  MEANS_NAME,
  MEANS_NOTHING,
} Meaning;

/* The header that has each meaning here, and the words that others have for it. The first that
 * fits counts, so "Card Count" is a count and "Image Name" an image. */
static const struct {
  const char *header, *words[20];
} meanings[] = {
    [MEANS_COUNT] = {"Count",
                     {"count", "qty", "qt", "quantity", "copies", "copy", "amount", "amt", "num",
                      "frequency", "freq", "repeat", "duplicates", "anzahl", "menge", "cantidad",
                      "quantité", "aantal"}},
    [MEANS_IMAGE] = {"Image", {"image", "img", "art", "artwork", "picture", "pic", "illustration"}},
    [MEANS_COST] = {"Cost", {"cost", "mana", "price", "cmc"}},
    [MEANS_COLOR] = {"Color", {"color", "colour"}},
    [MEANS_KIND] = {"Kind", {"kind", "type", "category"}},
    [MEANS_TEXT] = {"Text",
                    {"text", "description", "desc", "rules", "rule", "effect", "ability", "body"}},
    [MEANS_VALUE] = {"Value", {"value"}},
    [MEANS_NAME] = {"Name", {"name", "cardname", "title", "label", "card"}},
};

/* Words end at what is no letter, and before the capital in "cardCount". */
static bool has_word(const char *header, const char *word) {
  size_t length = strlen(word);
  for (const char *at = header, *end; *at; at = MAX(end, at + 1)) {
    for (end = at; spelling_is_letter(*end); end++)
      if (end > at && isupper((unsigned char)*end) && islower((unsigned char)end[-1])) break;
    if ((size_t)(end - at) == length && strncasecmp(at, word, length) == 0) return true;
  }
  return false;
}

static Meaning meaning_of_header(const char *header) {
  Nearest nearest = {.wanted = header};
  for (Meaning meaning = 0; meaning < MEANS_NOTHING; meaning++) {
    for (const char *const *word = meanings[meaning].words; *word; word++)
      if (has_word(header, *word)) return meaning;
    nearest_offer(&nearest, meanings[meaning].header);
  }
  for (Meaning meaning = 0; meaning < MEANS_NOTHING; meaning++)
    if (nearest.best[0].name == meanings[meaning].header && nearest.best[0].distance <= 1)
      return meaning;
  return MEANS_NOTHING;
}

static bool is_count(const char *cell) {
  char *end;
  double number = strtod(cell + (*cell == 'x'), &end);
  return isdigit((unsigned char)cell[*cell == 'x']) && !end[*end == 'x'] &&
         number == floor(number) && number <= LARGEST_LIKELY_COUNT;
}

static bool is_picture_path(const char *cell) {
  static const char *const endings[] = {".png", ".jpg",  ".jpeg", ".gif",  ".bmp",
                                        ".svg", ".webp", ".tif",  ".tiff", ".psd"};
  const char *dot = strrchr(cell, '.');
  for (size_t i = 0; dot && i < COUNT_OF(endings); i++)
    if (strcasecmp(dot, endings[i]) == 0) return true;
  return false;
}

static bool is_anything(const char *cell) { return true; }

/* Whether the column has cells, and all of them fit. */
static bool holds_only(const Table *table, int column, bool (*fits)(const char *cell)) {
  bool has_any = false;
  for (int row = 0; row < table_row_count(table); row++) {
    const char *cell = table_cell(table, row, column);
    if (*cell && !fits(cell)) return false;
    has_any |= *cell != '\0';
  }
  return has_any;
}

/* 1, 2, 3 and so on are the rows' numbers, and not counts. */
static bool numbers_rows(const Table *table, int column) {
  int rows = table_row_count(table);
  for (int row = 0; row < rows; row++)
    if (strtol(table_cell(table, row, column), NULL, 10) != row + 1) return false;
  return rows > 2 || spelling_same(table_column_name(table, column), "Id");
}

static bool holds_text(const Buffer *bytes, const char *text) {
  return *text && bytes->length && memmem(bytes->bytes, bytes->length, text, strlen(text));
}

/* A Lua script that names both the table and the column is taken to read it. */
static bool is_read_by_script(const DeckColumns *columns, int column, const Content *content) {
  array_each (asset, &content->assets)
    if ((*asset)->kind == ASSET_LUA && holds_text(&(*asset)->bytes, columns->name) &&
        holds_text(&(*asset)->bytes, table_column_name(columns->table, column)))
      return true;
  return false;
}

static bool is_used(const DeckColumns *columns, int column) {
  return column >= 0 &&
         (columns->sets_property[column] || column == columns->count_column ||
          column == columns->prefab_column || column == table_column(columns->table, "Name", NULL));
}

/* What a column that sets nothing seems meant for, unless another column does that already. */
static Meaning likely_meaning(const DeckColumns *columns, int column) {
  const Table *table = columns->table;
  if (holds_only(table, column, is_picture_path)) return MEANS_IMAGE;
  Meaning meaning = meaning_of_header(table_column_name(table, column));
  if (columns->count_column < 0 && meaning == MEANS_COUNT) return meaning;
  if (columns->count_column < 0 && (meaning == MEANS_NOTHING || meaning == MEANS_NAME) &&
      holds_only(table, column, is_count) && !numbers_rows(table, column))
    return MEANS_COUNT;
  if (meaning == MEANS_NOTHING || !holds_only(table, column, is_anything)) return MEANS_NOTHING;
  if (meaning == MEANS_COUNT) return holds_only(table, column, is_count) ? meaning : MEANS_NOTHING;
  if (meaning == MEANS_NAME &&
      (column == 0 || is_used(columns, table_column(table, "Title", NULL))))
    return MEANS_NOTHING; /* the first column names a row that has no Name */
  return table_column(table, meanings[meaning].header, NULL) >= 0 ? MEANS_NOTHING : meaning;
}

static void warn_of_column(const DeckColumns *columns, int column, Meaning meaning, Check *check) {
  const Table *table = columns->table;
  const char *header = table_column_name(table, column), *hint;
  if (meaning == MEANS_COUNT && columns->count_column >= 0)
    hint = arena_format(check->scratch,
                        "\"%.100s\" says how many cards a row makes. If this one should, name it "
                        "in the Deck's countColumn.",
                        table_column_name(table, columns->count_column));
  else if (meaning == MEANS_COUNT)
    hint = "Each row makes one card. If the column says how many, call it \"Count\", or name it "
           "in the Deck's countColumn.";
  else if (meaning == MEANS_IMAGE)
    hint = "A card's picture is in the column \"Image\", as its path inside Assets/.";
  else
    hint = arena_format(check->scratch, "If it is meant as the cards' %s, call it \"%s\".",
                        meanings[meaning].words[0], meanings[meaning].header);
  const char *which = *header
                          ? arena_format(check->scratch, "the column \"%.100s\"", header)
                          : arena_format(check->scratch, "column %d has no name, and", column + 1);
  check_warn(check, "unused_column", "table", "In table \"%.100s\", %s sets nothing. %s",
             columns->name, which, hint);
}

static bool is_number(const char *cell) { return !cell[strspn(cell, "0123456789+-.,")]; }

static bool has_repeats(const Table *table) {
  for (int row = 0; row < table_row_count(table); row++)
    if (table_row(table, table_row_name(table, row), NULL) != row) return true;
  return false;
}

/* The column that seems to hold the cards' names, but for the first; or -1. */
static int find_names(const Table *table) {
  for (int column = 1; column < table_column_count(table); column++)
    if (meaning_of_header(table_column_name(table, column)) == MEANS_NAME) return column;
  return -1;
}

static void warn_of_row(const Table *table, int row, int column, const char *message,
                        Check *check) {
  Error error;
  error_fill(&error, ERROR_NONE, "%s", message);
  table_locate_error(table, row, column, &error);
  check_warn(check, "unnamed_cards", "table", "%s", error.message);
}

static void check_name_cells(const Table *table, int name_column, Check *check) {
  int row = 0;
  while (row < table_row_count(table) && *table_cell(table, row, name_column)) row++;
  if (row < table_row_count(table))
    warn_of_row(table, row, name_column,
                "it is empty. Give the card a name, or remove the row if it is no card.", check);
}

/* With no Name a row is named by its first cell, which other tools keep for the count. */
static void check_first_column(const DeckColumns *columns, Check *check) {
  const Table *table = columns->table;
  const char *first = table_column_name(table, 0);
  int names = find_names(table);
  Meaning meaning = meaning_of_header(first);
  bool is_misnamed = columns->count_column == 0 || columns->prefab_column == 0 ||
                     meaning == MEANS_COUNT || holds_only(table, 0, is_picture_path) ||
                     (names >= 0 && (meaning < MEANS_NAME || holds_only(table, 0, is_number) ||
                                     has_repeats(table)));
  if (is_misnamed)
    check_warn(
        check, "unnamed_cards", "table",
        "Table \"%.100s\" has no column \"Name\", so its cards are named by the first column, "
        "\"%.100s\", such as \"%.100s\". %s",
        columns->name, first, table_row_name(table, 0),
        names < 0 ? "Add a column \"Name\"."
                  : arena_format(check->scratch, "Call the column \"%.100s\" \"Name\".",
                                 table_column_name(table, names)));
}

/* A bare list of cards loses its first to the header, in which then nothing has a meaning. */
static bool lacks_header(const DeckColumns *columns) {
  for (int column = 0; column < table_column_count(columns->table); column++) {
    const char *header = table_column_name(columns->table, column);
    if (is_used(columns, column) || spelling_same(header, "Id") ||
        (meaning_of_header(header) != MEANS_NOTHING && !is_picture_path(header)))
      return false;
  }
  return table_column_count(columns->table);
}

/* The table's reader skips only a last row that is named exactly Total or Sum. */
static void check_for_totals(const DeckColumns *columns, Check *check) {
  const Table *table = columns->table;
  int last = table_row_count(table) - 1;
  double sum = 0, count = 0;
  if (columns->count_column < 0 || last < 2) return;
  for (int row = 0; row <= last; row++) {
    sum += count;
    if (!table_number(table, row, columns->count_column, &count, NULL)) count = 0;
  }
  for (int column = 0; count == sum && column < table_column_count(table); column++) {
    const char *cell = table_cell(table, last, column);
    if (!has_word(cell, "total") && !has_word(cell, "totals") && !has_word(cell, "sum")) continue;
    warn_of_row(table, last, columns->count_column,
                "it is the sum of the counts above, and makes that many cards. Remove the row if "
                "it is no card.",
                check);
    return;
  }
}

void deck_check_columns(const DeckColumns *columns, Check *check) {
  const Table *table = columns->table;
  if (lacks_header(columns))
    check_warn(
        check, "unnamed_cards", "table",
        "The row of table \"%.100s\" that starts with \"%.100s\" is read as the names of its "
        "columns, and none of them sets anything. Start it with a header such as "
        "Name,Count,Text.",
        columns->name, table_column_name(table, 0));
  int warnings = 0;
  for (int column = 0; column < table_column_count(table) && warnings < MOST_WARNINGS; column++) {
    Meaning meaning = is_used(columns, column) ? MEANS_NOTHING : likely_meaning(columns, column);
    if (meaning == MEANS_NOTHING || is_read_by_script(columns, column, check->content)) continue;
    warn_of_column(columns, column, meaning, check);
    warnings++;
  }
  int name_column = table_column(table, "Name", NULL);
  if (name_column >= 0)
    check_name_cells(table, name_column, check);
  else if (table_row_count(table))
    check_first_column(columns, check);
  check_for_totals(columns, check);
}
