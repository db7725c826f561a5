/* The part of `whyNot` that is about Lua. What a function might change is judged from its text. */
#pragma once

#include "run/explain/near_miss.h"

/* Adds the scripts that have stopped, and the functions of scripts, that might have changed it. */
void script_misses_add(NearMisses *misses, World *world, const Reading *reading);

/* Whether a component is a script whose file sends that message by its name. */
bool script_sends(const World *world, const Component *component, Text message);

bool script_is_read(const World *world, const Reading *reading);
