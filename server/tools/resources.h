/* MCP resources: what a client can read whole by URI, and subscribe to. A ResourceFamily serves all
 * URIs with one prefix, and has a line in the table in learn/resource_methods.c. */
#pragma once

#include "host/uri.h"
#include "tools/page.h"

typedef struct ResourceList ResourceList;

typedef struct {
  const char *prefix; /* "diorama://help/" */
  const char *description;
  const char *media_type; /* of all of them, or NULL where it varies */
  bool seat;              /* whether `list` and `read` may be called for a seat */
  void (*list)(Call *call, ResourceList *list); /* may be NULL */

  /* A handler, for the part of the URI after the prefix, with its %-escapes decoded. The contents
   * are its reply, or what it gave to `call_attach`. */
  bool (*read)(Call *call, const char *name);
} ResourceFamily;

struct ResourceList {
  Page page;
  const ResourceFamily *family; /* the one being listed */
};

/* `description` may be NULL. */
void resources_add(ResourceList *list, const char *name, const char *description);

/* Appends a URI in the one spelling in which it is published. */
void resources_normalize(Buffer *out, const char *uri);
