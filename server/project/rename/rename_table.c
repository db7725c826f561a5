/* Renames in a table's cells. All else in its file stays as it was written. */
#include "base/spelling.h"
#include "engine/format/json_file.h"
#include "project/rename/renamer.h"

/* Whether the column may hold such a name. One that is named for a property holds what that does,
 * and one that names rows holds none. Any other is for `sets` or for Lua, and may hold anything. */
static bool may_name(const Renamer *renamer, const Table *table, int column) {
  int names = table_column(table, "Name", NULL);
  if (renamer->kind == NAMES_IMAGE) return true; /* its ending tells it from any other word */
  if (column == MAX(names, 0)) return false;
  const char *header = table_column_name(table, column), *dot = strrchr(header, '.');
  const Registry *registry = renamer->scratch->engine->registry;
  bool is_property = false;
  for (size_t i = 0; i < registry->type_count; i++) {
    const Field *field = type_find_property(registry->types[i], dot ? dot + 1 : header, NULL);
    bool is_action_value = field && field->editor && strcmp(field->editor, "actionValue") == 0;
    if (field && (is_action_value || field->tag ||
                  (field->names &&
                   renamer_map(renamer, field->names, renamer->from, false) != renamer->from) ||
                  (field->names == NAMES_MESSAGE && renamer->messages.count)))
      return true;
    is_property |= field != NULL;
  }
  return !is_property;
}

/* NULL where the cell stays. One that has the name, and can't be known to mean it, is mentioned. */
static const char *new_cell(Renamer *renamer, const Table *table, int row, int column,
                            bool can_write) {
  Texts *texts = renamer->scratch->texts;
  const char *cell = table_cell(table, row, column);
  NameKind kind = renamer->kind;
  if (!strcasestr(cell, text_chars(texts, renamer->from))) return NULL;
  if (map_get(&renamer->messages, text_folded(texts, text_of(texts, cell)))) kind = NAMES_MESSAGE;
  if (can_write && may_name(renamer, table, column)) {
    Text place = text_format(texts, "row %s, column %s", table_row_name(table, row),
                             table_column_name(table, column));
    const char *to = renamer_map_chars(renamer, kind, cell, true, text_chars(texts, place));
    if (to || (*cell != '[' && *cell != '{')) return to;
  }
  if (renamer_map(renamer, kind, text_of(texts, cell), false) != text_of(texts, cell) ||
      *cell == '[' || *cell == '{')
    renamer_mention(renamer, table_row_line(table, row), cell, strlen(cell));
  return NULL;
}

/* Delimited text */

/* Past a cell, which may be in quotes. */
static const char *skip_cell(const char *at, char separator) {
  const char *start = at + strspn(at, " ");
  if (*start == '"')
    for (at = start + 1; *at && (*at != '"' || *++at == '"');) at++;
  return at + strcspn(at, (char[]){'\r', '\n', separator, '\0'});
}

/* Of any kind that `text_file_decode` takes for one. */
static const char *skip_line_end(const char *at) {
  if (strncmp(at, "\r\r\n", 3) == 0) return at + 3;
  return at + (at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0');
}

static void add_cell(Buffer *out, const char *text, char separator, bool was_quoted) {
  bool is_quoted = was_quoted || strpbrk(text, (char[]){'"', separator, '\0'});
  if (is_quoted) buffer_add_char(out, '"');
  for (; *text; text++) buffer_format(out, *text == '"' ? "\"\"" : "%c", *text);
  if (is_quoted) buffer_add_char(out, '"');
}

/* The row's filled cells are the same in the text as in the table, but for empty columns before
 * them. So a cell is found by how many of those it follows. */
static const char *find_cell(const char *at, const Table *table, int row, int column) {
  char separator = table_separator(table);
  int before = 0;
  for (int i = 0; i < column; i++) before += *table_cell(table, row, i) != '\0';
  for (const char *end;; at = end + 1) {
    end = skip_cell(at, separator);
    bool is_filled = at + strspn(at, " \"") < end;
    if ((is_filled && !before--) || *end != separator) return at;
  }
}

static Buffer patch_delimited(Renamer *renamer, const Table *table, Buffer *text, json_t *wanted) {
  Buffer patched = {0};
  const char *copied = buffer_string(text), *line_start = copied;
  size_t line = 1;
  for (int row = 0; row < table_row_count(table); row++) {
    for (; line < table_row_line(table, row); line++)
      line_start = skip_line_end(line_start + strcspn(line_start, "\r\n"));
    for (int column = 0; column < table_column_count(table); column++) {
      const char *to = new_cell(renamer, table, row, column, true);
      const char *cell = to ? find_cell(line_start, table, row, column) : NULL;
      json_array_append_new(wanted, json_string_nocheck(to ? to : table_cell(table, row, column)));
      if (!to || cell < copied) continue;
      cell += strspn(cell, " ");
      buffer_add(&patched, copied, (size_t)(cell - copied));
      add_cell(&patched, to, table_separator(table), *cell == '"');
      copied = skip_cell(cell, table_separator(table));
    }
  }
  buffer_add_string(&patched, copied);
  return patched;
}

static bool reads_as(Renamer *renamer, const char *path, const Buffer *text, const json_t *wanted) {
  Buffer bytes = buffer_copy(text);
  Asset *asset = asset_parse(renamer->scratch->engine, path, &bytes);
  int columns = asset->table ? table_column_count(asset->table) : 0;
  bool is_same =
      columns && json_array_size(wanted) == (size_t)columns * table_row_count(asset->table);
  for (size_t i = 0; is_same && i < json_array_size(wanted); i++)
    is_same = strcmp(table_cell(asset->table, (int)(i / columns), (int)(i % columns)),
                     json_string_value(json_array_get(wanted, i))) == 0;
  asset_release(asset);
  return is_same;
}

static bool rename_in_delimited(Renamer *renamer, DraftFile *file, const Table *table) {
  Buffer text = text_to_patch(&file->text);
  json_t *wanted = json_array();
  Buffer patched = patch_delimited(renamer, table, &text, wanted);
  bool has_changed = !buffer_equal(&patched, &text);
  bool ok = !has_changed || reads_as(renamer, file->path, &patched, wanted) ||
            error_set(renamer->error, ERROR_REFUSED,
                      "%.300s would be read differently with the new name in its cells. Change "
                      "those with asset_write first.",
                      file->path);
  if (has_changed) draft_replace(file, buffer_copy(&patched));
  json_decref(wanted);
  buffer_free(&patched);
  buffer_free(&text);
  return ok;
}

/* JSON. Objects with no cell at all are no rows. */

static bool rename_in_object(Renamer *renamer, const Table *table, int row, json_t *object) {
  bool is_row = false;
  const char *key;
  json_t *value;
  json_object_foreach (object, key, value) {
    int column = table_column(table, key, NULL);
    const char *chars = json_string_value(value);
    if (column < 0 || json_is_null(value) || (chars && !chars[strspn(chars, " ")])) continue;
    is_row = true;
    const char *to = new_cell(renamer, table, row, column, chars);
    if (to) json_string_set(value, to);
  }
  return is_row;
}

static void rename_in_objects(Renamer *renamer, DraftFile *file, const Table *table) {
  json_t *parsed = json_file_parse(file->path, &file->text, NULL),
         *changed = json_deep_copy(parsed);
  int row = 0;
  for (size_t i = 0; i < json_array_size(changed) && row < table_row_count(table); i++)
    row += rename_in_object(renamer, table, row, json_array_get(changed, i));
  if (!json_equal(parsed, changed))
    draft_replace(file, json_text_patch(&file->text, parsed, changed));
  json_decref(parsed);
  json_decref(changed);
}

/* A workbook is never written. */
static void mention_cells(Renamer *renamer, const Table *table) {
  for (int row = 0; table && row < table_row_count(table); row++)
    for (int column = 0; column < table_column_count(table); column++)
      new_cell(renamer, table, row, column, false);
}

bool rename_in_table(Renamer *renamer, DraftFile *file) {
  Buffer bytes = buffer_copy(&file->text);
  Asset *asset = asset_parse(renamer->scratch->engine, file->path, &bytes);
  bool ok = true;
  if (path_ends_with(file->path, WORKBOOK_ENDING)) {
    array_each (sheet, &asset->sheets) mention_cells(renamer, (*sheet)->table);
  } else if (asset->problem) {
    *renamer->error = *asset->problem;
    ok = renamer_may_skip(renamer, file);
  } else if (path_ends_with(file->path, ".json")) {
    rename_in_objects(renamer, file, asset->table);
  } else {
    ok = rename_in_delimited(renamer, file, asset->table);
  }
  asset_release(asset);
  return ok;
}
