/* Names that stand after a property's `tag`: the team of "team:Red", and the prefab of the line
 * "$ prefab=Crate". */
#pragma once

#include "engine/edit/reference.h"

/* Visits those in `value`, the property's, and puts the visitor's names in their places. False for
 * a text that does not begin with the tag, and so is an ordinary name. */
bool tagged_names_visit(const World *world, Component *component, const Field *property,
                        Visitor visitor, Value *value);
