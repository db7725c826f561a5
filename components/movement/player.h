/* When a person's input reaches an entity, for the `act` and `moves` hooks of what can be steered.
 */
#pragma once

#include "components/spatial/players.h"

/* Whether input reaches the entity now: a person has control and plays its team, it may act, and
 * if it is a Selectable it is selected. */
bool player_may_steer(const Game *game, Entity entity);

/* Whether an act begins to press this input action, or one of the four directions. */
bool player_is_press_of(const Game *game, const Act *act, Text action);
bool player_is_direction(const Game *game, const Act *act);

/* Whether one of the four directions went down in this frame. */
bool player_pressed_direction(const Game *game, Text team);

/* For an `act` hook, about an input that the entity responds to. Takes it if the entity may be
 * steered, refuses it if it comes out of turn, and otherwise leaves it to others. */
Verdict player_check_input(Game *game, Entity entity, const Act *act);

/* Adds a press of `action` to the moves, if the entity may be steered and none is there yet. */
void player_offer_press(const Game *game, Entity entity, Moves *moves, Text action);

/* A player who is next to the visible `thing` and may be steered by `team` (empty for any);
 * with `must_face`, one who also faces it. NO_ENTITY if there is none. */
Entity player_beside(const Game *game, Entity thing, Text team, bool must_face);
