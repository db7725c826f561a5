/* The component types that the engine's messages suggest. */
#include "components/registry.h"

const TypeWords type_words = {
    .takes_turns = "TurnOrder",
    .names_teams = "TurnOrder, TurnTaker or Team",
    .walks = "Player or GridMovement",
    .sends_later = "Timer",
    .names_copies = "Deck",
};
