/* The transition that takes the player through a Door: fade out, move, fade in. */
#pragma once

#include "generated/components.h"

/* To an entity of this scene, with `fade` seconds of fading out and as many in. */
void transition_begin(Game *game, Entity player, Entity target, double fade);

/* Within this scene or to another. */
bool transition_is_under_way(const Game *game);

/* As a scene begins, puts the player where a Door of the last one sent them. */
void transition_receive_player(Game *game);

/* Any Door that the player has just appeared in waits until they have left it. */
void doors_note_arrival(Game *game);

/* The axis-aligned box around an entity's Geometry, or else its Collider. False with neither. */
bool door_area(const Game *game, Entity entity, Rect *box);

/* Where a player who is sent to an entity stands. */
Vec2 transition_place_of(const Game *game, Entity target);
