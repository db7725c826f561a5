/* The entities that a property of free JSON names, as a Lua script's `values` do: {"$entity": 17}
 * or {"$entity": "Hero"}, and the key "[#17]". */
#pragma once

#include "engine/edit/reference.h"

/* Returns the property's value with the names of `visitor` in place, and all else byte for byte.
 * `others` is shown what can't be replaced: a key for which `visitor` gave no id, and a plain text
 * that looks like an id or a path. It changes nothing. */
Value references_in_data(const World *world, Component *component, const Field *property,
                         Visitor visitor, Visitor others);
