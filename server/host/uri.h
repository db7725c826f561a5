/* The URIs of resources, and which of them change with a scene or a run. Watchers of the workspace
 * are told of a change by URI, always escaped by `uri_escape`. */
#pragma once

#include "host/workspace.h"

#define URI_SCENES "diorama://scenes/"
#define URI_RUNS "diorama://runs/"
#define URI_DRAW "diorama://draw/"

/* Append the text with %-escapes added, or decoded. */
void uri_escape(Buffer *out, const char *name);
void uri_unescape(Buffer *out, const char *escaped);

/* Publish every URI that shows the scene, or the run or seat with this handle. */
void uri_publish_scene(Workspace *workspace, const char *scene);
void uri_publish_run(Workspace *workspace, const char *handle);
