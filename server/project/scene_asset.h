/* Scenes as Assets, from which runs start. `document_bake` makes that of an open scene. */
#pragma once

#include "engine/world/content.h"

/* A scene's Asset again, from the `source` of one that `project_content` made and the prefabs that
 * went with it: for a run that comes back after a restart. */
Asset *scene_asset_unpack(const Engine *engine, const Content *prefabs, const char *name,
                          const Buffer *source);

/* The same from its text, which is rewritten in place. The Asset has no `source`. */
Asset *scene_asset_read(const Engine *engine, const Content *prefabs, const char *name,
                        Buffer *text);
