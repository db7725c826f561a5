/* Snapshots of a game taken along a run, so that any frame is a short replay away. They only save
 * time: any of them may be dropped. Zero is an empty set. */
#pragma once

#include "engine/game/game.h"

/* It never changes, so forks share it, on any thread. */
typedef struct {
  atomic_int references;
  int32_t frame;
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

void keyframes_add(Keyframes *keyframes, Game *game, size_t entry);

/* The last one at or before a frame; NULL if there is none. */
const Keyframe *keyframes_find(const Keyframes *keyframes, int32_t frame);

/* Gives an empty set those of `other` up to a frame. */
void keyframes_share(Keyframes *keyframes, const Keyframes *other, int32_t frame);

void keyframes_drop_after(Keyframes *keyframes, int32_t frame);

/* Drops every other one, and doubles the spacing. */
void keyframes_thin(Keyframes *keyframes);

void keyframes_free(Keyframes *keyframes);
