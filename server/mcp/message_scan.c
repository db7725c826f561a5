#include "mcp/message_scan.h"

#include <string.h>

bool excerpt_is(const Excerpt *excerpt, const char *text) {
  return excerpt->length == strlen(text) && memcmp(excerpt->text, text, excerpt->length) == 0;
}

static void keep(MessageScan *scan, char c) {
  Excerpt *member = &scan->member;
  if (scan->depth == 1 && member->length < sizeof member->text) member->text[member->length++] = c;
}

static void end_key(MessageScan *scan) {
  scan->key = excerpt_is(&scan->member, "\"id\"")       ? SCAN_ID
              : excerpt_is(&scan->member, "\"method\"") ? SCAN_METHOD
                                                        : SCAN_OTHER;
  scan->member.length = 0;
}

static void end_value(MessageScan *scan) {
  if (scan->key == SCAN_ID) scan->id = scan->member;
  if (scan->key == SCAN_METHOD) scan->method = scan->member;
  scan->key = SCAN_OTHER;
  scan->member.length = 0;
}

static void add_outside_string(MessageScan *scan, char c) {
  bool is_top = scan->depth == 1;
  scan->separators += c == ':' || c == ',';
  if (c == '{' || c == '[') {
    scan->containers++;
    scan->depth++;
    scan->deepest = MAX(scan->deepest, scan->depth);
  } else if (c == '}' || c == ']' || c == ',') {
    if (is_top) end_value(scan);
    if (c != ',' && scan->depth) scan->depth--;
  } else if (c == ':') {
    if (is_top) end_key(scan);
  } else if (c > ' ') {
    scan->in_string = c == '"';
    keep(scan, c);
  }
}

void message_scan_add(MessageScan *scan, const char *bytes, size_t length) {
  scan->size += length;
  for (const char *at = bytes; at < bytes + length; at++) {
    if (!scan->in_string) {
      add_outside_string(scan, *at);
      continue;
    }
    keep(scan, *at);
    scan->in_string = *at != '"' || scan->is_escaped;
    scan->is_escaped = *at == '\\' && !scan->is_escaped;
  }
}
