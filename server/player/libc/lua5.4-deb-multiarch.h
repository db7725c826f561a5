/* Debian's Lua includes this for the paths of modules, which the player has no use for. */
#pragma once
