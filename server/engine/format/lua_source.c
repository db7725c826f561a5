#include "engine/format/lua_source.h"

#include <strings.h>

#include <ctype.h>

typedef struct {
  const char *chars;
  size_t length;
} Lexeme;

enum { REMEMBERED = 4 }; /* Game . Spawn ( */

typedef struct {
  const char *at, *end;
  int line;
  Lexeme before[REMEMBERED]; /* the latest first */
} Scanner;

static bool is(Lexeme lexeme, const char *chars) {
  return lexeme.length == strlen(chars) && memcmp(lexeme.chars, chars, lexeme.length) == 0;
}

static bool looks_at(const Scanner *scanner, const char *chars) {
  size_t length = strlen(chars);
  return (size_t)(scanner->end - scanner->at) >= length && memcmp(scanner->at, chars, length) == 0;
}

/* A line ends in LF, CR, or both. */
static void advance(Scanner *scanner) {
  if (scanner->at == scanner->end) return;
  if (looks_at(scanner, "\r\n")) scanner->at++;
  scanner->line += *scanner->at == '\n' || *scanner->at == '\r';
  scanner->at++;
}

static bool is_at_line_end(const Scanner *scanner) {
  return scanner->at == scanner->end || *scanner->at == '\n' || *scanner->at == '\r';
}

/* The length of the `[==[` or `]==]` that stands here, or 0. */
static size_t long_bracket(const Scanner *scanner, char bracket) {
  const char *at = scanner->at;
  if (at == scanner->end || *at++ != bracket) return 0;
  while (at < scanner->end && *at == '=') at++;
  return at < scanner->end && *at == bracket ? (size_t)(at + 1 - scanner->at) : 0;
}

/* These two go past a string, and give what is in it. */

static Lexeme read_long(Scanner *scanner) {
  size_t bracket = long_bracket(scanner, '[');
  Lexeme text = {scanner->at += bracket};
  while (scanner->at < scanner->end && long_bracket(scanner, ']') != bracket) advance(scanner);
  text.length = (size_t)(scanner->at - text.chars);
  if (scanner->at < scanner->end) scanner->at += bracket;
  return text;
}

static Lexeme read_quoted(Scanner *scanner) {
  char quote = *scanner->at++;
  Lexeme text = {scanner->at};
  for (; !is_at_line_end(scanner) && *scanner->at != quote; advance(scanner))
    scanner->at += *scanner->at == '\\';
  text.length = (size_t)(scanner->at - text.chars);
  advance(scanner);
  return text;
}

static void skip_spaces_and_comments(Scanner *scanner) {
  while (scanner->at < scanner->end) {
    if (isspace((unsigned char)*scanner->at)) {
      advance(scanner);
      continue;
    }
    if (!looks_at(scanner, "--")) return;
    scanner->at += 2;
    if (long_bracket(scanner, '['))
      read_long(scanner);
    else
      while (!is_at_line_end(scanner)) scanner->at++;
  }
}

/* What the first argument of a function names, where `called` ends with that function. */
static NameKind kind_of_argument(const Lexeme *called) {
  static const struct {
    const char *name;
    NameKind kind;
  } OF_GAME[] = {{"Flag", NAMES_FLAG},     {"Variable", NAMES_VARIABLE}, {"Sound", NAMES_SOUND},
                 {"Spawn", NAMES_PREFAB},  {"Row", NAMES_TABLE},         {"LoadScene", NAMES_SCENE},
                 {"NewGame", NAMES_SCENE}, {"PlayMinigame", NAMES_SCENE}};
  if (is(called[1], ":")) return is(called[0], "Value") ? NAMES_KEY : NAMES_NOTHING;
  if (!is(called[1], ".")) return is(called[0], "require") ? NAMES_LUA : NAMES_NOTHING;
  for (size_t i = 0; i < COUNT_OF(OF_GAME); i++)
    if (is(called[0], OF_GAME[i].name) && is(called[2], "Game")) return OF_GAME[i].kind;
  return NAMES_NOTHING;
}

/* The scanner is at what follows the string. */
static void classify(const Scanner *scanner, LuaToken *token) {
  static const char OUTPUT[] = "Value:";
  size_t prefix = strlen(OUTPUT);
  bool has_brackets = is(scanner->before[0], "(");
  token->joins_before = is(scanner->before[0], "..");
  token->joins_after = looks_at(scanner, "..");
  token->kind = kind_of_argument(scanner->before + has_brackets);
  token->is_whole = !has_brackets || looks_at(scanner, ")") || looks_at(scanner, ",");
  if (!token->kind && token->length > prefix && memcmp(token->chars, OUTPUT, prefix) == 0 &&
      lua_source_is_in_word(token->chars[prefix])) {
    token->chars += prefix;
    token->length -= prefix;
    token->kind = NAMES_KEY;
    token->is_whole = !token->joins_after && !memchr(token->chars, '%', token->length);
  }
  token->is_whole &= !memchr(token->chars, '\\', token->length);
}

void lua_source_scan(const Buffer *source, void (*visit)(void *context, const LuaToken *token),
                     void *context) {
  if (!source->length) return;
  Scanner scanner = {source->bytes, source->bytes + source->length, 1};
  for (skip_spaces_and_comments(&scanner); scanner.at < scanner.end;) {
    const char *start = scanner.at;
    bool is_quoted = *start == '"' || *start == '\'';
    LuaToken token = {start, .line = scanner.line,
                      .is_string = is_quoted || long_bracket(&scanner, '[')};
    if (token.is_string) {
      Lexeme text = is_quoted ? read_quoted(&scanner) : read_long(&scanner);
      token.chars = text.chars;
      token.length = text.length;
    } else if (lua_source_is_in_word(*start)) {
      while (scanner.at < scanner.end && lua_source_is_in_word(*scanner.at)) scanner.at++;
      token.length = (size_t)(scanner.at - start);
    } else {
      scanner.at += looks_at(&scanner, "..") ? 2 : 1;
    }
    Lexeme whole = {start, (size_t)(scanner.at - start)};
    skip_spaces_and_comments(&scanner);
    if (token.is_string) classify(&scanner, &token);
    if (token.length) visit(context, &token);
    memmove(scanner.before + 1, scanner.before, (REMEMBERED - 1) * sizeof whole);
    scanner.before[0] = whole;
  }
}

bool lua_token_print_pattern(Buffer *out, const LuaToken *token) {
  const char *format = memchr(token->chars, '%', token->length);
  size_t length = format ? (size_t)(format - token->chars) : token->length;
  bool has_more = format || token->joins_after;
  if (!token->is_string || !(has_more || token->joins_before) || !length ||
      memchr(token->chars, '*', length))
    return false;
  buffer_format(out, "%s%.*s%s", token->joins_before ? "*" : "", (int)length, token->chars,
                has_more ? "*" : "");
  return true;
}

/* Files. */

const Asset *lua_source_find_required(const Content *content, const char *name, Error *error) {
  const Asset *file = content_find(content, ASSET_LUA, name, error);
  if (file || !strchr(name, '.')) return file;
  char *path = memory_copy_string(name);
  for (char *dot = path; (dot = strchr(dot, '.'));) *dot = '/';
  file = content_find(content, ASSET_LUA, path, NULL);
  free(path);
  return file;
}

typedef struct {
  const Content *content;
  void (*visit)(void *context, const Asset *file);
  void *context;
  Buffer name;
} FileSearch;

static void find_files(void *context, const LuaToken *token) {
  static const struct {
    NameKind names;
    AssetKind kind;
  } KINDS[] = {{NAMES_SCENE, ASSET_SCENE},
               {NAMES_PREFAB, ASSET_PREFAB},
               {NAMES_TABLE, ASSET_TABLE},
               {NAMES_SOUND, ASSET_MEDIA},
               {NAMES_LUA, ASSET_LUA}};
  FileSearch *search = context;
  if (!token->is_string) return;
  search->name.length = 0;
  buffer_add(&search->name, token->chars, token->length);
  const char *name = buffer_string(&search->name);
  for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
    if (token->kind && token->kind != KINDS[i].names) continue;
    const Asset *file = token->kind == NAMES_LUA
                            ? lua_source_find_required(search->content, name, NULL)
                            : content_find(search->content, KINDS[i].kind, name, NULL);
    if (file) search->visit(search->context, file);
  }
}

void lua_source_each_file(const Content *content, const Asset *script,
                          void (*visit)(void *context, const Asset *file), void *context) {
  FileSearch search = {content, visit, context};
  lua_source_scan(&script->bytes, find_files, &search);
  buffer_free(&search.name);
}

/* Keys. */

typedef struct {
  const char *key;
  bool is_found;
} KeySearch;

static void find_key(void *context, const LuaToken *token) {
  KeySearch *search = context;
  size_t length = strlen(search->key);
  if (token->kind == NAMES_KEY || token->length > length) return;
  const char *part = search->key + (token->joins_before ? length - token->length : 0);
  bool may_be_part = token->joins_before || token->joins_after;
  search->is_found |=
      (may_be_part || token->length == length) && memcmp(part, token->chars, token->length) == 0;
}

bool lua_source_has_key(const Buffer *source, const char *key) {
  KeySearch search = {key};
  lua_source_scan(source, find_key, &search);
  return search.is_found;
}

bool lua_source_any_has_key(const Content *content, const char *key) {
  array_each (asset, &content->assets)
    if ((*asset)->kind == ASSET_LUA && lua_source_has_key(&(*asset)->bytes, key)) return true;
  return false;
}

bool lua_source_quotes(const char *source, const char *name) {
  size_t length = strlen(name);
  for (const char *at = source; (at = strpbrk(at, "\"'")); at++)
    if (strncasecmp(at + 1, name, length) == 0 && at[1 + length] == *at) return true;
  return false;
}
