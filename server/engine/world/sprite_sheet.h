/* The frames and clips of a picture that declares them, such as a .sprite.json file. This is plain
 * data with no pixels: painters get those as one picture, with the frames in rows. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "engine/reflect/vector.h"

typedef struct {
  int32_t frame;
  double ends_at; /* in seconds from the start of its clip */
} ClipStep;

/* A named animation. */
typedef struct {
  char *name;
  int32_t passes;        /* how often it plays before it stays on its last step; 0 for ever */
  Array(ClipStep) steps; /* at least one */
} Clip;

typedef struct {
  int32_t frame_count, frame_width, frame_height;
  int32_t columns; /* frames in each row of the picture */
  Array(Clip) clips;

  /* Where its frames are cut from another picture: that one's name, and the size that they need. */
  char *source;
  Vec2 source_reach;
} SpriteSheet;

void sprite_sheet_destroy(SpriteSheet *sheet);

/* Whether a source of that size holds all its frames. */
bool sprite_sheet_fits_source(const SpriteSheet *sheet, Vec2 size, Error *error);

/* In the pixels of the picture. `frame` goes round past the last. */
Rect sprite_sheet_region(const SpriteSheet *sheet, int32_t frame);

/* By its name in any ASCII case. NULL where there is none, or no sheet. */
const Clip *sprite_sheet_find_clip(const SpriteSheet *sheet, const char *name);

/* How many whole passes fit in that time, whatever its `passes`. */
double clip_passes_in(const Clip *clip, double seconds);

/* The frame that shows that long after its start, if it plays `passes` times; 0 for ever. */
int32_t clip_frame_at(const Clip *clip, double seconds, int32_t passes);
