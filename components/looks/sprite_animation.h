/* Which frame a Sprite shows, and whether it flashes. Clips are worked out from the frame at which
 * they began, so a game that nobody watches spends nothing on them. */
#pragma once

#include "generated/components.h"

/* Whether `frame` itself moves on, in `sprite_update`. */
bool sprite_steps_its_frame(const Game *game, const Sprite *sprite);

/* A clip that was asked for, by `clip` or PlayClipOnce. */
typedef struct {
  const Clip *clip;   /* NULL for none */
  int32_t started_at; /* a frame of the World */
  double seconds;     /* since then */
  int32_t passes;     /* as a Clip's */
} Playing;

/* At one of the World's frames, no earlier than the clip's start. */
Playing sprite_playing_at(const Game *game, const Sprite *sprite, uint32_t frame);

int32_t sprite_shown_frame(const Game *game, Entity self, const Sprite *sprite);
bool sprite_is_flashing(const Game *game, Entity self, const Sprite *sprite);
