/* Type annotations of the scripting API, for the Lua Language Server (LuaLS) in an editor. */
#pragma once

#include "engine/reflect/schema.h"

/* Generated from the same schemas and tables that scripts run against. */
void definitions_write(Buffer *out, const Registry *registry);
