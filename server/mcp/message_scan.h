/* Scans a JSON-RPC message as it arrives, without parsing or keeping it: enough to refuse one that
 * is too large or too deep under its own id, so that its sender is not left waiting. */
#pragma once

#include "base/memory.h"

typedef struct {
  char text[128];
  size_t length; /* sizeof text where it did not fit */
} Excerpt;

/* Zero is the scan of an empty message. */
typedef struct {
  size_t size, deepest;
  size_t containers, separators; /* how many of { and [, and of : and , */
  Excerpt id, method;            /* as JSON text */

  /* Private. */
  size_t depth;
  bool in_string, is_escaped;
  Excerpt member; /* the key or value at the top level that is being read */
  enum { SCAN_OTHER, SCAN_ID, SCAN_METHOD } key;
} MessageScan;

void message_scan_add(MessageScan *scan, const char *bytes, size_t length);
bool excerpt_is(const Excerpt *excerpt, const char *text);
