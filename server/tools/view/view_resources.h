/* The resources that show a project and its runs: scenes, tables, run states, draw lists, media and
 * input settings. The inspector paints and plays from them, as docs/seeing.md describes. */
#pragma once

#include "tools/resources.h"

extern const ResourceFamily scene_resources, run_resources, view_resources, media_resources,
    settings_resources, table_resources, app_resources;
