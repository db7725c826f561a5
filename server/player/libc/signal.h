/* Lua includes this for a type that player_config.h gives it. */
#pragma once
