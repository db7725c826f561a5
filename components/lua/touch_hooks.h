/* The hooks by which a script hears what happens to its entity: `touched`, `untouched` and
 * `damaged`. A Script with one of the first two is a sensor (spatial/sensors.h). */
#pragma once

#include "generated/components.h"

/* As a script begins with its file: makes it a sensor, or no longer one. */
void touch_hooks_begin(Game *game, LuaScript *script);
