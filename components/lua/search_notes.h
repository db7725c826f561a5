/* Tells a search of what a script looks at that its moves may miss (engine/world/gaps.h). */
#pragma once

#include "components/lua/interpreter.h"

void search_note_input(lua_State *lua, Text action); /* with no action, the pointer */
void search_note_place(lua_State *lua, Entity entity);
