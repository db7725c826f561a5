/* Camera: says what is in view. Only with a smoothing or a dead zone does it keep a place of its
 * own; otherwise it sleeps, and is always exactly where it should be. */
#include "generated/camera.h"

#include "components/looks/camera.h"
#include "components/looks/noise.h"
#include "engine/draw/draw.h"

static const double SHAKES_A_SECOND = 28;

/* The middle of a span of `2 * half` that stays between two edges, or midway where it can't. */
static double between_edges(double middle, double half, double low, double high) {
  return high - low <= 2 * half ? (low + high) / 2 : fmin(fmax(middle, low + half), high - half);
}

static Vec2 kept_within(const Game *game, Entity self, const Camera *camera, Vec2 centre) {
  Entity within = link_peek(game->world, self, &camera->within);
  Rect edges;
  if (!within.slot || !game_bounds(game, within, &edges)) return centre;
  double half_width = camera->size * SCREEN_WIDTH / SCREEN_HEIGHT;
  return vec2(between_edges(centre.x, half_width, edges.min.x, edges.max.x),
              between_edges(centre.y, camera->size, edges.min.y, edges.max.y));
}

static Vec2 followed_point(const Game *game, Entity self, const Camera *camera) {
  Entity followed = link_peek(game->world, self, &camera->follow);
  return entity_world_position(game->world, followed.slot ? followed : self);
}

static Vec2 centre_of(const Game *game, Entity self, const Camera *camera) {
  if (camera->is_lagging) return camera->centre;
  return kept_within(game, self, camera, followed_point(game, self, camera));
}

/* Following. */

/* Starts to lag from where it looks now, or stops, as its properties ask. */
static void settle(const Game *game, Entity self, Camera *camera) {
  bool lags = camera->smoothing > 0 || !vec2_is_zero(camera->dead_zone);
  camera->centre = lags ? centre_of(game, self, camera) : vec2(0, 0);
  camera->is_lagging = lags;
}

void camera_start(Game *game, Entity self, Camera *camera) { settle(game, self, camera); }

void camera_changed(Game *game, Entity self, Camera *camera, int property) {
  settle(game, self, camera);
}

/* Back in a remembered scene the player may be at another door. The view cuts to there. */
bool camera_broadcast(Game *game, Entity self, Camera *camera, const Notice *notice) {
  if (notice->kind == NOTICE_RESUMED) camera->is_lagging = false;
  return false;
}

void camera_update(Game *game, Entity self, Camera *camera) {
  settle(game, self, camera);
  if (!camera->is_lagging) {
    component_sleep(game->world, &camera->base);
    return;
  }
  link_find(game, self, &camera->follow);
  Rect zone = rect_around(followed_point(game, self, camera), camera->dead_zone);
  Vec2 goal = kept_within(game, self, camera,
                          vec2(fmin(fmax(camera->centre.x, zone.min.x), zone.max.x),
                               fmin(fmax(camera->centre.y, zone.min.y), zone.max.y)));
  bool is_there = vec2_distance(camera->centre, goal) < camera->size * 1e-5;
  double fraction = is_there ? 1 : game->dt / (camera->smoothing + game->dt);
  camera->centre = vec2_saturated(vec2_lerp(camera->centre, goal, fraction));
}

/* Shaking. */

static double seconds_shaken(const Game *game, const Camera *camera) {
  return ((double)game->world->state.frame - camera->shaken_at) * game->dt;
}

static double shake_left(const Game *game, const Camera *camera) {
  double seconds = seconds_shaken(game, camera);
  if (seconds >= camera->shake_time) return 0;
  return camera->shake_strength * (1 - seconds / camera->shake_time);
}

/* A weak shake does not cut a strong one short. */
void camera_do_shake(Game *game, Entity self, Camera *camera, double strength) {
  if (strength < shake_left(game, camera)) return;
  camera->shaken_at = (int32_t)game->world->state.frame;
  camera->shake_strength = strength;
}

bool camera_hear(Game *game, Entity self, Camera *camera, const Message *message) {
  game_do_action(game, &camera->base, CAMERA_DO_SHAKE, NO_VALUE);
  return true;
}

void camera_draw(const Game *game, Entity self, const Camera *camera, DrawList *list) {
  Vec2 centre = centre_of(game, self, camera);
  double reach = shake_left(game, camera);
  if (reach > 0) {
    double time = game->world->state.frame * game->dt * SHAKES_A_SECOND;
    centre = vec2_add(centre, vec2_scale(vec2(noise_at(1, time), noise_at(2, time)), reach));
  }
  Text viewer = draw_viewer(list);
  bool flips = viewer && text_index_in(game->texts, camera->flip_for.items, viewer) >= 0;
  draw_camera(list, centre, camera->size, camera->background, camera->ambient, flips);
}

/* What is in view. */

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
    if (rect_intersects(box, rect_around(centre_of(game, camera->base.entity, camera), size)))
      return true;
  }
  if (has_camera || !frame) return !has_camera;
  return rect_intersects(box,
                         affine_bounds(entity_to_world(game->world, frame->base.entity),
                                       rect_around(vec2_scale(frame->size, 0.5), frame->size)));
}
