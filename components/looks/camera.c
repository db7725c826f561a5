/* Camera: says what is in view. It has no state, so it is always exactly where it should be. */
#include "generated/camera.h"

#include "components/looks/camera.h"
#include "engine/draw/draw.h"

/* The middle of a span of `2 * half` that stays between two edges, or midway where it can't. */
static double between_edges(double middle, double half, double low, double high) {
  return high - low <= 2 * half ? (low + high) / 2 : fmin(fmax(middle, low + half), high - half);
}

static Vec2 centre_of(const Game *game, Entity self, const Camera *camera) {
  const World *world = game->world;
  Entity followed = link_peek(game->world, self, &camera->follow);
  Vec2 centre = entity_world_position(world, followed.slot ? followed : self);

  Entity within = link_peek(game->world, self, &camera->within);
  Rect edges;
  if (within.slot && game_bounds(game, within, &edges)) {
    double half_width = camera->size * SCREEN_WIDTH / SCREEN_HEIGHT;
    centre.x = between_edges(centre.x, half_width, edges.min.x, edges.max.x);
    centre.y = between_edges(centre.y, camera->size, edges.min.y, edges.max.y);
  }
  return centre;
}

void camera_draw(const Game *game, Entity self, const Camera *camera, DrawList *list) {
  draw_camera(list, centre_of(game, self, camera), camera->size, camera->background);
}

static const MapFrame *shown_frame(const Game *game) {
  const MapFrame *frame = map_frame_first(game);
  while (frame && !game_shows(game, frame->base.entity)) frame = map_frame_next(game, frame);
  return frame;
}

double camera_stretch(const Game *game) {
  const MapFrame *frame = shown_frame(game);
  return frame && frame->stretch > 0 ? frame->stretch : 1;
}

bool camera_sees(const Game *game, Rect box) {
  const MapFrame *frame = shown_frame(game);
  double aspect = camera_stretch(game) * SCREEN_WIDTH / SCREEN_HEIGHT;
  bool has_camera = false;
  for (Camera *camera = camera_first(game); camera; camera = camera_next(game, camera)) {
    if (!game_shows(game, camera->base.entity)) continue;
    has_camera = true;
    Vec2 size = vec2(2 * camera->size * aspect, 2 * camera->size);
    if (rect_touches(box, rect_around(centre_of(game, camera->base.entity, camera), size)))
      return true;
  }
  if (has_camera || !frame) return !has_camera;
  return rect_touches(box, affine_bounds(entity_to_world(game->world, frame->base.entity),
                                         rect_around(vec2_scale(frame->size, 0.5), frame->size)));
}
