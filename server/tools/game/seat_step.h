/* game_step and game_act for a client that holds a seat: one team's access to a shared run. */
#pragma once

#include "host/call.h"

/* Performs the call's acts as its team's. With `waits`, it then lets the game run until that team
 * can act again. Returns as a handler does. */
bool seat_step(Call *call, bool waits);
