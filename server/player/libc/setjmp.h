/* Lua includes this, and then uses LUAI_TRY in its place: see player_config.h. */
#pragma once
