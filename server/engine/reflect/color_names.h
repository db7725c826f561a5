/* The names that CSS has for colours. */
#pragma once

#include "engine/reflect/value.h"

/* In any spelling: "SteelBlue" and "steel blue" are both steelblue. */
bool color_from_name(const char *name, Color *color);
