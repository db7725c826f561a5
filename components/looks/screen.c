/* Screen: pins its entity to an edge of the picture. Only where it shows changes, for drawing and
 * for the pointer, so a moving Camera moves nothing in the game. */
#include "generated/screen.h"

#include "components/looks/camera.h"
#include "engine/draw/view.h"

/* Along one axis: how far from the anchor the entity stands, if what it shows goes from `min` to
 * `max` about it. `side` is 0, 0.5 or 1. */
static double inset(double side, double margin, double min, double max) {
  return side == 0 ? margin - fmin(min, 0) : side == 1 ? -margin - fmax(max, 0) : 0;
}

void screen_pin(const Game *game, Entity self, const Screen *screen, Pin *pin) {
  if (!rect_has_area(pin->area)) pin->area = view_own_area(game);
  int column = (int)screen->anchor % 3, row = (int)screen->anchor / 3;
  Vec2 side = vec2(column / 2.0, row / 2.0), size = rect_size(pin->area);
  double stretch = camera_stretch(game);
  double unit = fmin(size.x / SCREEN_WIDTH, size.y * stretch / SCREEN_HEIGHT);
  Vec2 anchor = vec2_add(pin->area.min, vec2(side.x * size.x, side.y * size.y));

  Rect shown = view_measure(game, self);
  Vec2 place = vec2(inset(side.x, screen->margin, shown.min.x, shown.max.x),
                    inset(side.y, screen->margin, shown.min.y, shown.max.y));
  const Node *node = entity_node(game->world, self);
  pin->pose =
      affine_combine(affine_make(anchor, 0, vec2(unit, unit / stretch)),
                     affine_make(vec2_add(place, screen->offset), node->rotation, node->scale));
}
