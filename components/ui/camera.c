/* Camera: says what is in view. It has no state, so it is always exactly where it should be. */
#include "generated/camera.h"

#include "engine/draw.h"

/* The middle of a span of `2 * half` that stays between two edges, or midway where it can't. */
static double between_edges(double middle, double half, double low, double high) {
  return high - low <= 2 * half ? (low + high) / 2 : fmin(fmax(middle, low + half), high - half);
}

void camera_draw(Game *game, Entity self, Camera *camera, DrawList *list) {
  const World *world = game->world;
  Entity followed = link_find(world, self, &camera->follow);
  Vec2 centre = entity_world_position(world, followed.slot ? followed : self);

  Entity within = link_find(world, self, &camera->within);
  Rect edges;
  if (within.slot && game_bounds(game, within, &edges)) {
    double half_width = camera->size * SCREEN_WIDTH / SCREEN_HEIGHT;
    centre.x = between_edges(centre.x, half_width, edges.min.x, edges.max.x);
    centre.y = between_edges(centre.y, camera->size, edges.min.y, edges.max.y);
  }
  draw_camera(list, centre, camera->size, camera->background);
}
