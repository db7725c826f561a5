/* What the Cards module offers to the rest of the game. */
#pragma once

#include "generated/components.h"

/* Whether a team may know what is on a card's face: not in a face-down deck, not in another team's
 * hidden hand, and not face down unless that team played it. An empty `viewer` is whoever sits at
 * the one screen, and sees a hidden hand only while no other person could be looking. */
bool card_face_is_seen(const Game *game, Entity card, Text viewer);

/* Its title, or else its name. */
const char *card_title(const Game *game, const Card *card);
