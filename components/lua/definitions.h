#pragma once

#include "engine/reflect/schema.h"

/* Appends a LuaLS definition file for all that a script can use, made from the same tables as what
 * it runs against. */
void definitions_write(Buffer *out, const Registry *registry);
