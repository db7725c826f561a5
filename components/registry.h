/* Every component type, and the scripting language. `main` hands both to the engine. */
#pragma once

#include "engine/reflect/schema.h"

extern const Registry component_registry;
extern const Language lua_language;
extern const TypeWords type_words;
