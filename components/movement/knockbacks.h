/* Throws back whatever has been hit: a short slide that walls stop, and a hop if it falls. */
#pragma once

#include "generated/components.h"

/* Sends the victim `distance` units in a direction, or backwards if that is zero. It replaces any
 * knock that is under way. What can't move by itself, or is on a grid, stays put. A RigidBody
 * is only pushed to that speed. */
void knockback_begin(Game *game, Entity victim, Vec2 direction, double distance);

bool knockback_has(const Game *game, Entity victim);
