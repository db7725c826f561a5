/* The resources that the inspector paints and plays from. docs/seeing.md describes them. */
#pragma once

#include "tools/resources.h"

extern const ResourceFamily view_resources, media_resources, settings_resources;

/* Tells the subscribers of a draw list that it changed. `kind` is "run" or "scene". */
void view_resources_publish(Workspace *workspace, const char *kind, const char *name);
