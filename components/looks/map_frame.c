/* MapFrame: fixes what a view with no Camera shows. */
#include "generated/map_frame.h"

#include "engine/draw/draw.h"

void map_frame_draw(const Game *game, Entity self, const MapFrame *frame, DrawList *list) {
  Rect box = rect_around(vec2_scale(frame->size, 0.5), frame->size);
  draw_frame(list, box, frame->stretch, frame->background, frame->parallax_origin);
}
