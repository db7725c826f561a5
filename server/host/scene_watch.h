/* Tells subscribers when a scene changes: by an edit, or on disk, at which it looks twice a second
 * for as long as anyone listens. */
#pragma once

#include "host/workspace.h"

SceneWatch *scene_watch_create(Workspace *workspace);
void scene_watch_destroy(SceneWatch *watch);
