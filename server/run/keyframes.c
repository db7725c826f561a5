#include "run/keyframes.h"

#include <assert.h>

enum {
  /* At least half as many remain after thinning, so a seek replays about a thousandth of a run. */
  MAX_KEYFRAMES = 2048,
  MAX_THINNINGS = 24,
  LEAST_SPACING = 1024,
  /* Saving a snapshot costs about as much as one unit of work for every 16 bytes. A small one gets
   * a unit a byte, scaled down by its share of this size: it buys quick seeks with little memory.
   * A large one is spaced so that saving it is a few hundredths of the stepping. */
  MEDIUM_SNAPSHOT = 1 << 20,
  MOST_NEARBY = 12,
  MOST_NEARBY_BYTES = 64 << 20,     /* but two are kept whatever their size */
  NEARBY_BYTES_A_SECOND = 64 << 20, /* some hundredths of what can be saved in that time */
};

#define UNNOTICED 0.02 /* seconds of replay */

uint64_t keyframes_spacing(const Keyframes *keyframes) {
  uint64_t size = keyframes->snapshot_size;
  uint64_t spacing = size * MIN(size, UINT64_C(2) * MEDIUM_SNAPSHOT) / MEDIUM_SNAPSHOT;
  return MAX(MAX(spacing, size / 16), LEAST_SPACING) << keyframes->thinnings;
}

double keyframes_nearby_spacing(const Keyframes *keyframes) {
  return MAX(UNNOTICED, (double)keyframes->snapshot_size / NEARBY_BYTES_A_SECOND);
}

static void release(Keyframes *keyframes, Keyframe *keyframe) {
  assert(keyframe->references > 0 && keyframes->bytes >= keyframe->snapshot.length);
  keyframes->bytes -= keyframe->snapshot.length;
  if (--keyframe->references) return;
  buffer_free(&keyframe->snapshot);
  free(keyframe);
}

static size_t count_up_to(const Keyframes *keyframes, int32_t frame) {
  size_t low = 0, high = keyframes->kept.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (keyframes->kept.items[middle]->frame <= frame)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Drops the one that leaves the smallest gap for its distance from the playhead, so that the cost
 * of a step back grows with its length. False if there are not too many. */
static bool drop_nearby(Keyframes *keyframes, int32_t playhead) {
  Keyframe **kept = keyframes->kept.items;
  size_t count = 0, bytes = 0, chosen = 0;
  double least = INFINITY;
  for (size_t i = 0; i < keyframes->kept.count; i++) {
    if (!kept[i]->is_nearby) continue;
    count++;
    bytes += kept[i]->snapshot.length;
    if (kept[i]->frame == playhead) continue;
    int32_t after = kept[MIN(i + 1, keyframes->kept.count - 1)]->frame;
    double gap = (after - (i ? kept[i - 1]->frame : 0)) / fabs((double)playhead - kept[i]->frame);
    if (gap < least) chosen = i;
    least = MIN(least, gap);
  }
  if (count <= 2 || (count <= MOST_NEARBY && bytes <= MOST_NEARBY_BYTES)) return false;
  release(keyframes, kept[chosen]);
  for (keyframes->kept.count--; chosen < keyframes->kept.count; chosen++)
    kept[chosen] = kept[chosen + 1];
  return true;
}

void keyframes_add(Keyframes *keyframes, Game *game, size_t entry, bool is_nearby) {
  if (keyframes->kept.count >= MAX_KEYFRAMES) keyframes_thin(keyframes);
  Keyframe *keyframe = memory_zeroed(1, sizeof *keyframe);
  *keyframe = (Keyframe){
      .references = 1, .frame = game->state.frame, .is_nearby = is_nearby, .entry = entry};
  Buffer *snapshot = &keyframe->snapshot;
  game_save(game, snapshot);
  snapshot->capacity = snapshot->length + 1;
  snapshot->bytes = memory_resize(snapshot->bytes, snapshot->capacity, 1);
  keyframes->snapshot_size = snapshot->length;
  keyframes->bytes += snapshot->length;

  size_t place = count_up_to(keyframes, keyframe->frame);
  if (place && keyframes->kept.items[place - 1]->frame == keyframe->frame) {
    release(keyframes, keyframes->kept.items[--place]);
  } else {
    array_push(&keyframes->kept, keyframe);
    for (size_t i = keyframes->kept.count - 1; i > place; i--)
      keyframes->kept.items[i] = keyframes->kept.items[i - 1];
  }
  keyframes->kept.items[place] = keyframe;
  while (is_nearby && drop_nearby(keyframes, game->state.frame)) continue;
}

const Keyframe *keyframes_find(const Keyframes *keyframes, int32_t frame) {
  size_t count = count_up_to(keyframes, frame);
  return count ? keyframes->kept.items[count - 1] : NULL;
}

void keyframes_share(Keyframes *keyframes, const Keyframes *other, int32_t frame) {
  keyframes->snapshot_size = other->snapshot_size;
  keyframes->thinnings = other->thinnings;
  for (size_t i = 0, count = count_up_to(other, frame); i < count; i++) {
    Keyframe *keyframe = other->kept.items[i];
    keyframe->references++;
    keyframes->bytes += keyframe->snapshot.length;
    array_push(&keyframes->kept, keyframe);
  }
}

void keyframes_drop_after(Keyframes *keyframes, int32_t frame) {
  while (keyframes->kept.count && array_last(&keyframes->kept)->frame > frame)
    release(keyframes, array_pop(&keyframes->kept));
  if (!keyframes->kept.count) keyframes->thinnings = 0;
}

void keyframes_thin(Keyframes *keyframes) {
  size_t count = 0;
  for (size_t i = 0; i < keyframes->kept.count; i++) {
    if (i % 2)
      keyframes->kept.items[count++] = keyframes->kept.items[i];
    else
      release(keyframes, keyframes->kept.items[i]);
  }
  keyframes->kept.count = count;
  keyframes->thinnings = MIN(keyframes->thinnings + 1, MAX_THINNINGS);
}

void keyframes_free(Keyframes *keyframes) {
  keyframes_drop_after(keyframes, -1);
  assert(keyframes->bytes == 0);
  array_free(&keyframes->kept);
}
