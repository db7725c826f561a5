/* A cache, a sleeping component or a fast path never changes a game.
 *
 * Each has a plain way beside it that works the answer out from the game's state. Code that is
 * given a `const Game *` takes the plain way while a cache is stale, so a read never fills one. A
 * build with `-Dcaches=false` always takes it, and a test compares that build's games with the
 * ordinary one's. */
#pragma once

#include <stdbool.h>

#ifdef DIORAMA_NO_CACHES
#define USES_CACHES false
#else
#define USES_CACHES true
#endif
