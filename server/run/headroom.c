#include "run/headroom.h"

#include "os/memory_limit.h"

enum { MOST_TEXT_BYTES = 1 << 30, TEXTS_SHARE = 6, WORK_UNCHECKED = 16384 };

/* Arrays grow by doubling, and so does the heap with all its free places. */
size_t headroom_to_step(const Game *game) {
  size_t size = game_size(game);
  return 2 * MIN(size, GROWTH_BYTES) + (game_footprint(game) - size);
}

size_t headroom_to_copy(const Game *game) {
  return 3 * game_footprint(game) + texts_size(game->texts);
}

bool headroom_check(size_t bytes, Error *error) {
  return memory_has_room(bytes) ||
         error_set(
             error, ERROR_LIMIT,
             "The server may use %zu MB of memory, and has too little left for this. End runs "
             "with game_stop, wait for other calls to end, or raise its limit (ulimit -v).",
             memory_limit() >> 20);
}

size_t headroom_for_texts(void) {
  size_t share = memory_limit() / TEXTS_SHARE;
  return MIN(share, MOST_TEXT_BYTES);
}

bool headroom_check_texts(const Game *game, Error *error) {
  size_t most = headroom_for_texts();
  return texts_size(game->texts) <= most ||
         error_set(
             error, ERROR_LIMIT,
             "By frame %d the game has made more than %zu MB of different texts, which is the "
             "limit. Look for a script that prints, sends or sets a new text again and "
             "again.",
             game->state.frame, most >> 20);
}

bool headroom_check_often(const Game *game, uint64_t *checked_at, Error *error) {
  if (game->work - *checked_at < WORK_UNCHECKED) return true;
  *checked_at = game->work;
  return headroom_check_texts(game, error) && headroom_check(headroom_to_step(game), error);
}
