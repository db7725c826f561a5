#include "mcp/outline.h"

#include <string.h>

bool excerpt_is(const Excerpt *excerpt, const char *text) {
  return excerpt->length == strlen(text) && memcmp(excerpt->text, text, excerpt->length) == 0;
}

static void keep(Outline *outline, char c) {
  Excerpt *member = &outline->member;
  if (outline->depth == 1 && member->length < sizeof member->text)
    member->text[member->length++] = c;
}

static void end_key(Outline *outline) {
  outline->key = excerpt_is(&outline->member, "\"id\"")       ? OUTLINE_ID
                 : excerpt_is(&outline->member, "\"method\"") ? OUTLINE_METHOD
                                                              : OUTLINE_OTHER;
  outline->member.length = 0;
}

static void end_value(Outline *outline) {
  if (outline->key == OUTLINE_ID) outline->id = outline->member;
  if (outline->key == OUTLINE_METHOD) outline->method = outline->member;
  outline->key = OUTLINE_OTHER;
  outline->member.length = 0;
}

static void add_outside_string(Outline *outline, char c) {
  bool is_top = outline->depth == 1;
  if (c == '{' || c == '[') {
    outline->depth++;
    outline->deepest = MAX(outline->deepest, outline->depth);
  } else if (c == '}' || c == ']' || c == ',') {
    if (is_top) end_value(outline);
    if (c != ',' && outline->depth) outline->depth--;
  } else if (c == ':') {
    if (is_top) end_key(outline);
  } else if (c > ' ') {
    outline->in_string = c == '"';
    keep(outline, c);
  }
}

void outline_add(Outline *outline, const char *bytes, size_t length) {
  outline->size += length;
  for (const char *at = bytes; at < bytes + length; at++) {
    if (!outline->in_string) {
      add_outside_string(outline, *at);
      continue;
    }
    keep(outline, *at);
    outline->in_string = *at != '"' || outline->is_escaped;
    outline->is_escaped = *at == '\\' && !outline->is_escaped;
  }
}
