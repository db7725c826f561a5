/* What a Lua script names, from its text alone: the strings and words outside its comments. This is
 * how checks, templates and exports learn which files a script needs. A name that the script puts
 * together as it runs is beyond it. */
#pragma once

#include <ctype.h>

#include "engine/world/content.h"

typedef struct {
  const char *chars; /* as written: between a string's quotes, with its escapes */
  size_t length;
  int line;
  bool is_string;                 /* else a word: a name, a keyword or a number */
  bool joins_before, joins_after; /* `..` stands on that side of it */

  /* What a string names, where it begins the first argument of `require` or of a function of Game.
   * NAMES_KEY is for the key in `:Value("key")` and in "Value:key". */
  NameKind kind;
  bool is_whole; /* it is all of that argument, and has no escape */
} LuaToken;

static inline bool lua_source_is_in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* In order. Any bytes will do: the script need not compile. */
void lua_source_scan(const Buffer *source, void (*visit)(void *context, const LuaToken *token),
                     void *context);

/* Where a string is joined to something or is a format, appends a pattern for what it may become:
 * `*` stands for the rest. False for any other token. */
bool lua_token_print_pattern(Buffer *out, const LuaToken *token);

/* The file that `require(name)` means. Dots may stand for slashes. */
const Asset *lua_source_find_required(const Content *content, const char *name, Error *error);

/* Each asset of `content` that one of the script's strings names, as often as it is named. A string
 * of no known kind may name one of any kind. */
void lua_source_each_file(const Content *content, const Asset *script,
                          void (*visit)(void *context, const Asset *file), void *context);

/* Whether the script could keep something under this key: it has that word, or a string that is
 * the key or is joined into it. */
bool lua_source_has_key(const Buffer *source, const char *key);
bool lua_source_any_has_key(const Content *content, const char *key); /* any of its scripts */

/* Whether the name stands between quotes, in any letter case. It works on JSON too. */
bool lua_source_quotes(const char *source, const char *name);
