#include "engine/world/sprite_sheet.h"

#include <strings.h>

/* So that rounding error never holds a step for one more frame of the game. */
static const double SLACK = 1e-7; /* seconds */

void sprite_sheet_destroy(SpriteSheet *sheet) {
  if (!sheet) return;
  array_each (clip, &sheet->clips) {
    free(clip->name);
    array_free(&clip->steps);
  }
  array_free(&sheet->clips);
  free(sheet->source);
  free(sheet);
}

bool sprite_sheet_fits_source(const SpriteSheet *sheet, Vec2 size, Error *error) {
  return (sheet->source_reach.x <= size.x && sheet->source_reach.y <= size.y) ||
         error_set(error, ERROR_INVALID_ARGUMENT,
                   "Its frames need %g by %g pixels, and %.200s is %g by %g. Export both again.",
                   sheet->source_reach.x, sheet->source_reach.y, sheet->source, size.x, size.y);
}

Rect sprite_sheet_region(const SpriteSheet *sheet, int32_t frame) {
  assert(frame >= 0);
  frame %= sheet->frame_count;
  int32_t left = frame % sheet->columns * sheet->frame_width;
  int32_t top = frame / sheet->columns * sheet->frame_height;
  return (Rect){{left, top}, {left + sheet->frame_width, top + sheet->frame_height}};
}

const Clip *sprite_sheet_find_clip(const SpriteSheet *sheet, const char *name) {
  if (!sheet) return NULL;
  array_each (clip, &sheet->clips)
    if (strcasecmp(clip->name, name) == 0) return clip;
  return NULL;
}

double clip_passes_in(const Clip *clip, double seconds) {
  return floor((seconds + SLACK) / array_last(&clip->steps).ends_at);
}

int32_t clip_frame_at(const Clip *clip, double seconds, int32_t passes) {
  double done = clip_passes_in(clip, seconds);
  ClipStep last = array_last(&clip->steps);
  if (passes && done >= passes) return last.frame;
  double into_pass = seconds + SLACK - done * last.ends_at;
  array_each (step, &clip->steps)
    if (into_pass < step->ends_at) return step->frame;
  return last.frame;
}
