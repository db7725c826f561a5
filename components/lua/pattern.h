/* Lua's string patterns, matched within a call's budget. Lua's own matcher can backtrack for years
 * inside one instruction, where nothing can stop it; this one spends a step on each move. */
#pragma once

#include "components/lua/interpreter.h"

enum { MAX_CAPTURES = 32 };

typedef struct {
  const char *start;
  enum { CAPTURE_OPEN, CAPTURE_CLOSED, CAPTURE_POSITION } state;
  size_t length;
} Capture;

typedef struct {
  lua_State *lua;
  const char *subject, *subject_end, *pattern, *pattern_end;
  int depth, count;
  Capture captures[MAX_CAPTURES];
} Matcher;

/* Where a match that begins at `at` ends, or NULL. A leading "^" is the caller's business. */
const char *pattern_match(Matcher *matcher, const char *at);

/* Pushes a capture of the latest match, from 0. Where there are none, the first is the whole. */
void pattern_push_capture(const Matcher *matcher, int index, const char *start, const char *end);
