/* How a grid mover's step pushes a Pushable out of its way. Positions are in the world. */
#pragma once

#include "generated/components.h"

/* Whether `blocker`, which is in the way of a step between two cells, is a Pushable that has room
 * to slide on, and nothing else is in the way. */
bool pushable_gives_way(const Game *game, Entity blocker, Entity pusher, Vec2 from, Vec2 to);

/* Slides one that gives way by `step`, in as many frames as the pusher takes. */
void pushable_push(Game *game, Pushable *pushable, Entity pusher, Vec2 step, int32_t frames);

/* In the middle of a slide, where that will end. */
Vec2 pushable_place(const Game *game, const Pushable *pushable);
