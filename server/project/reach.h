/* Works out which of a project's assets a game can reach, from the names that its scene holds, and
 * then from theirs. Where a name is put together as the game runs, all that it could be count. */
#pragma once

#include "engine/world/content.h"

/* A new Content with the settings of `all`, the scene, and the assets that it leads to. Broken ones
 * are among them where something surely names them. `start` is the game's, or NULL: its bots
 * and variables may name files too. */
Content *content_reachable(const Engine *engine, const Content *all, const Asset *scene,
                           json_t *start);
