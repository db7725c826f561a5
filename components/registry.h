/* Every component of this program. `main` hands it to the engine, which knows no type by name. */
#pragma once

#include "engine/reflect/schema.h"

extern const Registry component_registry;
extern const Language lua_language;
extern const TypeWords type_words;
