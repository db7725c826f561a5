/* Finds the lines of Lua, and of data for Lua, that may hold the old name. None is rewritten. */
#include "base/spelling.h"
#include "engine/format/lua_source.h"
#include "engine/format/text_file.h"
#include "project/rename/renamer.h"

/* Whether the line has the old name as a whole text or key inside a Script's `values`. `depth` is
 * how many of those values' brackets are open, from line to line. */
static bool has_script_value(const Renamer *renamer, const char *line, int *depth) {
  const char *name = world_chars(renamer->scratch, renamer->from);
  size_t length = strlen(name);
  bool has = false;
  for (const char *at = line; *at; at++) {
    if (!*depth && !(at = strstr(at, "\"values\""))) break;
    if (!*depth && !(at = strpbrk(at, "{["))) break;
    *depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    has |= *at == '"' && strncmp(at + 1, name, length) == 0 && at[length + 1] == '"';
  }
  return has;
}

typedef struct {
  const Renamer *renamer;
  Map lines; /* on which Lua may put the old name together, as "Level" .. n does */
} Joins;

static void note_join(void *context, const LuaToken *token) {
  Joins *joins = context;
  const Renamer *renamer = joins->renamer;
  Buffer pattern = {0};
  bool has_letter = false;
  if (!lua_token_print_pattern(&pattern, token)) return;
  for (size_t i = 0; i < pattern.length; i++) has_letter |= spelling_is_letter(pattern.bytes[i]);
  bool fits = spelling_matches(pattern.bytes, world_chars(renamer->scratch, renamer->from));
  if (has_letter && fits) map_set(&joins->lines, (uint32_t)token->line, true);
  buffer_free(&pattern);
}

void rename_mention_lines(Renamer *renamer, const DraftFile *file, bool is_json) {
  Buffer text = buffer_copy(&file->text);
  char *rest = text_file_decode(file->path, &text, NULL) ? (char *)buffer_string(&text) : NULL;
  Joins joins = {renamer};
  if (rest && path_ends_with(file->path, ".lua")) lua_source_scan(&text, note_join, &joins);
  uint32_t number = 1;
  int depth = 0;
  for (const char *line; (line = strsep(&rest, "\n")); number++) {
    const char *lua = is_json ? strstr(line, "\"lua\"") : line;
    bool holds = is_json ? has_script_value(renamer, line, &depth) : map_get(&joins.lines, number);
    holds |= lua && renamer_has_word(renamer, lua, renamer->from);
    each_entry (message, &renamer->messages)
      holds |= lua && renamer_has_word(renamer, lua, message->key);
    line += strspn(line, " \t");
    if (holds) renamer_mention(renamer, number, line, strlen(line));
  }
  map_free(&joins.lines);
  buffer_free(&text);
}
