/* The string library, within the budget and with no addresses. */
#include "components/lua/library.h"
#include "components/lua/pattern.h"

static Matcher matcher_for(lua_State *lua, int subject, int pattern) {
  Matcher matcher = {lua};
  size_t length;
  matcher.subject = luaL_checklstring(lua, subject, &length);
  matcher.subject_end = matcher.subject + length;
  matcher.pattern = luaL_checklstring(lua, pattern, &length);
  matcher.pattern_end = matcher.pattern + length;
  return matcher;
}

static bool take_anchor(Matcher *matcher) {
  bool is_anchored = *matcher->pattern == '^';
  matcher->pattern += is_anchored;
  return is_anchored;
}

/* From 0, and maybe past the end. */
static lua_Integer starting_offset(lua_State *lua, const Matcher *matcher) {
  lua_Integer position = luaL_optinteger(lua, 3, 1),
              length = matcher->subject_end - matcher->subject;
  if (position >= 0) return MAX(position, 1) - 1;
  return position < -length ? 0 : length + position;
}

/* The first match at or after an offset, other than one that ends at `not_at`. */
static const char *search(Matcher *matcher, lua_Integer offset, bool is_anchored,
                          const char *not_at, const char **start) {
  for (; offset <= matcher->subject_end - matcher->subject; offset++) {
    *start = matcher->subject + offset;
    const char *end = pattern_match(matcher, *start);
    if (end && end != not_at) return end;
    if (is_anchored) break;
  }
  return NULL;
}

static int push_captures(const Matcher *matcher, int least, const char *start, const char *end) {
  int count = MAX(matcher->count, least);
  luaL_checkstack(matcher->lua, count, "too many captures");
  for (int i = 0; i < count; i++) pattern_push_capture(matcher, i, start, end);
  return count;
}

static const char *search_plain(const Matcher *matcher, lua_Integer offset, const char **start) {
  lua_Integer left = matcher->subject_end - matcher->subject - offset;
  size_t length = (size_t)(matcher->pattern_end - matcher->pattern);
  if (left < 0) return NULL;
  const char *from = matcher->subject + offset;
  *start = memmem(from, (size_t)left, matcher->pattern, length);
  invocation_spend(matcher->lua, ((size_t)(*start ? *start - from : left) + length) / BYTES_A_STEP);
  return *start ? *start + length : NULL;
}

static bool has_magic(const Matcher *matcher) {
  for (const char *at = matcher->pattern; at < matcher->pattern_end; at += strlen(at) + 1)
    if (strpbrk(at, "^$*+?.([%-")) return true;
  return false;
}

static int no_match(lua_State *lua) {
  lua_pushnil(lua);
  return 1;
}

static int string_find(lua_State *lua) {
  Matcher matcher = matcher_for(lua, 1, 2);
  lua_Integer offset = starting_offset(lua, &matcher);
  bool is_plain = lua_toboolean(lua, 4) || !has_magic(&matcher);
  const char *start, *end = is_plain
                                ? search_plain(&matcher, offset, &start)
                                : search(&matcher, offset, take_anchor(&matcher), NULL, &start);
  if (!end) return no_match(lua);
  lua_pushinteger(lua, start - matcher.subject + 1);
  lua_pushinteger(lua, end - matcher.subject);
  return 2 + push_captures(&matcher, 0, start, end);
}

static int string_match(lua_State *lua) {
  Matcher matcher = matcher_for(lua, 1, 2);
  lua_Integer offset = starting_offset(lua, &matcher);
  const char *start, *end = search(&matcher, offset, take_anchor(&matcher), NULL, &start);
  return end ? push_captures(&matcher, 1, start, end) : no_match(lua);
}

/* Its upvalues are the subject, the pattern, the offset, and whether a match ended there. */
static int next_match(lua_State *lua) {
  Matcher matcher = matcher_for(lua, lua_upvalueindex(1), lua_upvalueindex(2));
  lua_Integer offset = lua_tointeger(lua, lua_upvalueindex(3));
  const char *last = lua_toboolean(lua, lua_upvalueindex(4)) ? matcher.subject + offset : NULL;
  const char *start, *end = search(&matcher, offset, false, last, &start);
  if (!end) return 0;
  lua_pushinteger(lua, end - matcher.subject);
  lua_replace(lua, lua_upvalueindex(3));
  lua_pushboolean(lua, true);
  lua_replace(lua, lua_upvalueindex(4));
  return push_captures(&matcher, 1, start, end);
}

static int string_gmatch(lua_State *lua) {
  Matcher matcher = matcher_for(lua, 1, 2);
  lua_Integer offset = starting_offset(lua, &matcher);
  lua_settop(lua, 2);
  lua_pushinteger(lua, offset);
  lua_pushboolean(lua, false);
  lua_pushcclosure(lua, next_match, 4);
  return 1;
}

enum { REPLACEMENT = 3 };

static void add_template(luaL_Buffer *out, const Matcher *matcher, const char *start,
                         const char *end) {
  size_t length;
  const char *template = lua_tolstring(matcher->lua, REPLACEMENT, &length);
  invocation_spend(matcher->lua, length);
  for (size_t i = 0; i < length; i++) {
    if (template[i] != '%' || template[++i] == '%') {
      luaL_addchar(out, template[i]);
    } else if (template[i] == '0') {
      luaL_addlstring(out, start, (size_t)(end - start));
    } else if (template[i] >= '1' && template[i] <= '9') {
      pattern_push_capture(matcher, template[i] - '1', start, end);
      luaL_addvalue(out);
    } else {
      invocation_fail(matcher->lua, "invalid use of '%%' in replacement string");
    }
  }
}

static void add_looked_up(luaL_Buffer *out, const Matcher *matcher, const char *start,
                          const char *end) {
  lua_State *lua = matcher->lua;
  if (lua_istable(lua, REPLACEMENT)) {
    pattern_push_capture(matcher, 0, start, end);
    lua_gettable(lua, REPLACEMENT);
  } else {
    lua_pushvalue(lua, REPLACEMENT);
    lua_call(lua, push_captures(matcher, 1, start, end), 1);
  }
  if (!lua_toboolean(lua, -1)) {
    lua_pop(lua, 1);
    lua_pushlstring(lua, start, (size_t)(end - start));
  }
  if (!lua_isstring(lua, -1))
    invocation_fail(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
  luaL_addvalue(out);
}

static int string_gsub(lua_State *lua) {
  Matcher matcher = matcher_for(lua, 1, 2);
  lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER), count = 0;
  bool is_template = lua_isstring(lua, REPLACEMENT), is_anchored = take_anchor(&matcher);
  luaL_argexpected(lua,
                   is_template || lua_istable(lua, REPLACEMENT) || lua_isfunction(lua, REPLACEMENT),
                   REPLACEMENT, "string/function/table");
  if (is_anchored) most = MIN(most, 1);
  luaL_Buffer out;
  luaL_buffinit(lua, &out);
  const char *done = matcher.subject, *start, *end;
  for (; count < most; count++, done = end) {
    end = search(&matcher, done - matcher.subject, is_anchored, count ? done : NULL, &start);
    if (!end) break;
    luaL_addlstring(&out, done, (size_t)(start - done));
    (is_template ? add_template : add_looked_up)(&out, &matcher, start, end);
  }
  luaL_addlstring(&out, done, (size_t)(matcher.subject_end - done));
  luaL_pushresult(&out);
  lua_pushinteger(lua, count);
  return 2;
}

/* Even a string of nothing is copied that many times. */
static int string_rep(lua_State *lua) {
  size_t length, between;
  luaL_checklstring(lua, 1, &length);
  uint64_t count = (uint64_t)MAX(luaL_checkinteger(lua, 2), 0);
  luaL_optlstring(lua, 3, "", &between);
  if ((double)count * (double)(length + between) > CALL_BYTES)
    invocation_halt(lua, ERROR_LIMIT, "it passed a call's budget of memory, %d MB",
                    CALL_BYTES >> 20);
  invocation_spend(lua, count / 4);
  return library_call_original(lua);
}

/* Lua's own %s would show an address. An entity or a vector is its text under any conversion. */
static int string_format(lua_State *lua) {
  size_t length;
  const char *format = luaL_checklstring(lua, 1, &length);
  int argument = 1, count = lua_gettop(lua);
  invocation_spend(lua, (uint64_t)count * 10);
  for (size_t i = 0; i < length; i++) {
    if (format[i] != '%' || format[++i] == '%') continue;
    i += strspn(format + i, "-+ #.0123456789");
    if (format[i] == 'p')
      invocation_fail(lua, "a script can't use %%p: addresses differ on replay");
    int type = ++argument <= count ? lua_type(lua, argument) : LUA_TNONE;
    if (type == LUA_TUSERDATA || (type >= LUA_TTABLE && format[i] == 's')) {
      library_push_string(lua, argument, NULL);
      lua_replace(lua, argument);
    }
  }
  return library_call_original(lua);
}

/* Its work is its results, however long the string. */
static int string_byte(lua_State *lua) {
  int count = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  invocation_spend(lua, (uint64_t)count);
  if (count > MAX_VALUES) invocation_fail(lua, "string.byte returns at most %d values", MAX_VALUES);
  return count;
}

void strings_install(lua_State *lua) {
  static const luaL_Reg replaced[] = {{"find", string_find},
                                      {"gmatch", string_gmatch},
                                      {"gsub", string_gsub},
                                      {"match", string_match},
                                      {NULL, NULL}};
  static const char *const metered[] = {"lower", "pack", "packsize", "reverse", "unpack", "upper"};
  luaL_setfuncs(lua, replaced, 0);
  library_wrap(lua, "byte", string_byte);
  library_wrap(lua, "format", string_format);
  library_wrap(lua, "rep", string_rep);
  for (size_t i = 0; i < COUNT_OF(metered); i++)
    library_wrap(lua, metered[i], library_call_original);
  library_set(lua, "dump", NULL);
}
