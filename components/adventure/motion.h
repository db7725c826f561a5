/* Moving an entity so that contacts notice, and what its last move was.
 *
 * A move crosses all that lies on its straight line. To appear somewhere, use `entity_teleport`.
 * An entity can be touched only while `game_shows` it. */
#pragma once

#include "generated/components.h"

/* Travels to a point of the world, through any wall, and faces the way that it went. */
void motion_travel(Game *game, Entity entity, Vec2 point);

/* Where in the world the entity was before the moves that it, and those above it, have made since
 * the start of the World's frame `since`. Only the latest frame's move of each is known. */
Vec2 motion_origin(const World *world, Entity entity, uint32_t since);
