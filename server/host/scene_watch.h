/* Tells the workspace's watchers when a scene changes, by an edit or on disk. The disk is polled
 * twice a second while there is a watcher. */
#pragma once

#include "host/workspace.h"

SceneWatch *scene_watch_create(Workspace *workspace);
void scene_watch_destroy(SceneWatch *watch);
