/* What can be told about a message without parsing it or keeping it: enough to refuse one that is
 * too large or too deep under its own id, so that its sender is not left waiting. */
#pragma once

#include "base/memory.h"

typedef struct {
  char text[128];
  size_t length; /* sizeof text where it did not fit */
} Excerpt;

/* Zero is the outline of nothing. */
typedef struct {
  size_t size, deepest;
  Excerpt id, method; /* as JSON text */

  /* Private. */
  size_t depth;
  bool in_string, is_escaped;
  Excerpt member; /* the key or value at the top level that is being read */
  enum { SCAN_OTHER, SCAN_ID, SCAN_METHOD } key;
} MessageScan;

void message_scan_add(MessageScan *scan, const char *bytes, size_t length);
bool excerpt_is(const Excerpt *excerpt, const char *text);
