/* Resources: what a client can read by URI, whole, and subscribe to. A family of tools provides
 * those under one prefix, and has a line in the table in resources.c. */
#pragma once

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

extern const ResourceFamily help_resources;
extern const ResourceFamily component_resources;
extern const ResourceFamily scene_resources;
extern const ResourceFamily run_resources;

/* `description` may be NULL. */
void resources_add(ResourceList *list, const char *name, const char *description);

/* Tells the subscribers of one resource that it changed. */
void resources_publish(Workspace *workspace, const ResourceFamily *family, const char *name);

/* Appends a URI in the one spelling in which it is published. */
void resources_normalize(Buffer *out, const char *uri);

/* Calls that are not offered as tools, named for the MCP methods that they answer. */
const Tool *resources_find_method(const char *method);
