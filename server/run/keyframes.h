/* Snapshots of a game taken along a run, so that any frame is a short replay away. They only save
 * time: any of them may be dropped. Zero is an empty set.
 *
 * Most are spread over the whole run, by counted work against their size. In a heavy scene that
 * leaves seconds between them, so a few nearby ones follow the playhead, by the clock. */
#pragma once

#include "engine/game/game.h"

/* It never changes, so forks share it, on any thread. */
typedef struct {
  atomic_int references;
  int32_t frame;
  bool is_nearby;
  size_t entry; /* how many entries of the log it includes */
  Buffer snapshot;
} Keyframe;

typedef struct {
  Array(Keyframe *) kept; /* oldest first */
  size_t bytes;
  size_t snapshot_size; /* the latest, or before there is one a guess */
  int thinnings;
} Keyframes;

/* How much of `Game.work` should lie between two of them. */
uint64_t keyframes_spacing(const Keyframes *keyframes);

/* How many seconds of stepping should lie between two nearby ones. */
double keyframes_nearby_spacing(const Keyframes *keyframes);

void keyframes_add(Keyframes *keyframes, Game *game, size_t entry, bool is_nearby);

/* The last one at or before a frame; NULL if there is none. */
const Keyframe *keyframes_find(const Keyframes *keyframes, int32_t frame);

/* Gives an empty set those of `other` up to a frame. */
void keyframes_share(Keyframes *keyframes, const Keyframes *other, int32_t frame);

void keyframes_drop_after(Keyframes *keyframes, int32_t frame);

/* Drops every other one, and doubles the spacing. */
void keyframes_thin(Keyframes *keyframes);

void keyframes_free(Keyframes *keyframes);
