/* MapFrame: fixes what a view with no Camera shows. */
#include "generated/map_frame.h"

#include "engine/draw.h"

void map_frame_draw(Game *game, Entity self, MapFrame *frame, DrawList *list) {
  Rect box = rect_around(vec2_scale(frame->size, 0.5), frame->size);
  draw_frame(list, box, frame->stretch, frame->background);
}
