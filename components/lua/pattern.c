#include "components/lua/pattern.h"

#include <ctype.h>

enum { MAX_CHOICES = 200 }; /* open at once, each a frame on the C stack */

/* %z, which Lua's manual has dropped and its library keeps. */
static int is_zero(int c) { return !c; }

/* `name` follows a "%". A capital is the opposite, and what is no class stands for itself. */
static bool is_in_class(unsigned char c, unsigned char name) {
  static const char letters[] = "acdglpsuwxz";
  static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph,  islower, ispunct,
                                      isspace, isupper, isalnum, isxdigit, is_zero};
  const char *letter = name ? strchr(letters, tolower(name)) : NULL;
  if (!letter) return c == name;
  return (tests[letter - letters](c) != 0) != (isupper(name) != 0);
}

/* `set` is after the "[", and `end` at the "]". */
static bool is_in_set(unsigned char c, const char *set, const char *end) {
  bool is_wanted = *set != '^';
  for (const char *at = set + !is_wanted; at < end; at++) {
    if (*at == '%') {
      if (is_in_class(c, (unsigned char)*++at)) return is_wanted;
    } else if (at + 2 < end && at[1] == '-') {
      if (c >= (unsigned char)at[0] && c <= (unsigned char)at[2]) return is_wanted;
      at += 2;
    } else if (c == (unsigned char)*at) {
      return is_wanted;
    }
  }
  return !is_wanted;
}

/* A piece of a pattern that matches one character. */
typedef struct {
  const char *start, *end;
} Item;

static Item item_at(const Matcher *matcher, const char *start) {
  const char *end = matcher->pattern_end, *at = start + 1;
  if (*start == '%' && at++ == end)
    invocation_fail(matcher->lua, "malformed pattern (ends with '%%')");
  if (*start != '[') return (Item){start, at};
  at += at < end && *at == '^';
  for (const char *first = at; at < end; at += *at == '%' && at + 1 < end ? 2 : 1)
    if (*at == ']' && at > first) return (Item){start, at + 1};
  invocation_fail(matcher->lua, "malformed pattern (missing ']')");
}

static bool item_takes(Item item, unsigned char c) {
  switch (*item.start) {
  case '.': return true;
  case '%': return is_in_class(c, (unsigned char)item.start[1]);
  case '[': return is_in_set(c, item.start + 1, item.end - 1);
  default: return c == (unsigned char)*item.start;
  }
}

static bool item_fits(const Matcher *matcher, Item item, const char *at) {
  invocation_spend(matcher->lua, 1 + (uint64_t)(item.end - item.start) / 4);
  return at < matcher->subject_end && item_takes(item, (unsigned char)*at);
}

static const char *match_rest(Matcher *matcher, const char *at, const char *pattern);

/* Tries the rest of the pattern, where there is another way to go on if it fails. */
static const char *try_rest(Matcher *matcher, const char *at, const char *pattern) {
  invocation_spend(matcher->lua, 1);
  if (++matcher->depth > MAX_CHOICES) invocation_fail(matcher->lua, "pattern too complex");
  const char *end = match_rest(matcher, at, pattern);
  matcher->depth--;
  return end;
}

/* An item that fits at `at`, and is followed by "*", "+" or "-". */
static const char *match_repeats(Matcher *matcher, const char *at, Item item) {
  const char *rest = item.end + 1, *end;
  if (*item.end == '-') {
    while (!(end = try_rest(matcher, at, rest)) && item_fits(matcher, item, at)) at++;
    return end;
  }
  ptrdiff_t count = 1, least = *item.end == '+';
  while (item_fits(matcher, item, at + count)) count++;
  for (; count >= least; count--)
    if ((end = try_rest(matcher, at + count, rest))) return end;
  return NULL;
}

static const char *open_capture(Matcher *matcher, const char *at, const char *pattern) {
  if (matcher->count == MAX_CAPTURES) invocation_fail(matcher->lua, "too many captures");
  bool is_position = pattern < matcher->pattern_end && *pattern == ')';
  matcher->captures[matcher->count++] =
      (Capture){at, is_position ? CAPTURE_POSITION : CAPTURE_OPEN};
  const char *end = try_rest(matcher, at, pattern + is_position);
  matcher->count -= !end;
  return end;
}

static const char *close_capture(Matcher *matcher, const char *at, const char *pattern) {
  int index = matcher->count - 1;
  while (index >= 0 && matcher->captures[index].state != CAPTURE_OPEN) index--;
  if (index < 0) invocation_fail(matcher->lua, "invalid pattern capture");
  Capture *capture = &matcher->captures[index];
  *capture = (Capture){capture->start, CAPTURE_CLOSED, (size_t)(at - capture->start)};
  const char *end = try_rest(matcher, at, pattern);
  if (!end) capture->state = CAPTURE_OPEN;
  return end;
}

static const char *match_balanced(const Matcher *matcher, const char *at, char open, char close) {
  if (at == matcher->subject_end || *at != open) return NULL;
  for (size_t depth = 1; ++at < matcher->subject_end;) {
    invocation_spend(matcher->lua, 1);
    if (*at != close)
      depth += *at == open;
    else if (!--depth)
      return at + 1;
  }
  return NULL;
}

static const char *match_earlier(const Matcher *matcher, const char *at, int index) {
  if (index < 0 || index >= matcher->count || matcher->captures[index].state == CAPTURE_OPEN)
    invocation_fail(matcher->lua, "invalid capture index %%%d", index + 1);
  const Capture *capture = &matcher->captures[index];
  invocation_spend(matcher->lua, 1 + capture->length / BYTES_A_STEP);
  bool fits = capture->state == CAPTURE_CLOSED &&
              capture->length <= (size_t)(matcher->subject_end - at) &&
              !memcmp(capture->start, at, capture->length);
  return fits ? at + capture->length : NULL;
}

/* %b, %f or %1, with `*pattern` after the "%". It is moved past them. */
static const char *match_special(const Matcher *matcher, const char *at, const char **pattern) {
  char kind = *(*pattern)++;
  const char *detail = *pattern;
  if (kind == 'b') {
    if (matcher->pattern_end - detail < 2)
      invocation_fail(matcher->lua, "malformed pattern (missing arguments to '%%b')");
    *pattern += 2;
    return match_balanced(matcher, at, detail[0], detail[1]);
  }
  if (kind != 'f') return match_earlier(matcher, at, kind - '1');
  if (detail == matcher->pattern_end || *detail != '[')
    invocation_fail(matcher->lua, "missing '[' after '%%f' in pattern");
  Item set = item_at(matcher, detail);
  *pattern = set.end;
  invocation_spend(matcher->lua, (uint64_t)(set.end - set.start));
  unsigned char before = at > matcher->subject ? (unsigned char)at[-1] : 0;
  unsigned char after = at < matcher->subject_end ? (unsigned char)*at : 0;
  return !item_takes(set, before) && item_takes(set, after) ? at : NULL;
}

static const char *match_rest(Matcher *matcher, const char *at, const char *pattern) {
  const char *end = matcher->pattern_end;
  while (at && pattern < end) {
    if (*pattern == '(') return open_capture(matcher, at, pattern + 1);
    if (*pattern == ')') return close_capture(matcher, at, pattern + 1);
    if (*pattern == '$' && pattern + 1 == end) return at == matcher->subject_end ? at : NULL;
    if (*pattern == '%' && pattern + 1 < end && pattern[1] && strchr("bf0123456789", pattern[1])) {
      pattern++;
      at = match_special(matcher, at, &pattern);
      continue;
    }
    Item item = item_at(matcher, pattern);
    bool fits = item_fits(matcher, item, at);
    pattern = item.end;
    if (pattern == end || !*pattern || !strchr("*+-?", *pattern)) {
      at = fits ? at + 1 : NULL;
      continue;
    }
    char repeat = *pattern++;
    if (fits && repeat != '?') return match_repeats(matcher, at, item);
    if (repeat == '+') return NULL;
    const char *with_it = fits ? try_rest(matcher, at + 1, pattern) : NULL;
    if (with_it) return with_it;
  }
  return at;
}

const char *pattern_match(Matcher *matcher, const char *at) {
  assert(at >= matcher->subject && at <= matcher->subject_end);
  matcher->depth = matcher->count = 0;
  return try_rest(matcher, at, matcher->pattern);
}

void pattern_push_capture(const Matcher *matcher, int index, const char *start, const char *end) {
  lua_State *lua = matcher->lua;
  if (index && index >= matcher->count)
    invocation_fail(lua, "invalid capture index %%%d", index + 1);
  Capture capture = matcher->count ? matcher->captures[index]
                                   : (Capture){start, CAPTURE_CLOSED, (size_t)(end - start)};
  if (capture.state == CAPTURE_OPEN) invocation_fail(lua, "unfinished capture");
  if (capture.state == CAPTURE_POSITION)
    lua_pushinteger(lua, capture.start - matcher->subject + 1);
  else
    lua_pushlstring(lua, capture.start, capture.length);
}
