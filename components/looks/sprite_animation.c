#include "components/looks/sprite_animation.h"

#include <strings.h>

#include "components/movement/body.h"
#include "components/spatial/motion.h"

/* Or a hurt clip of one frame would be over before it is seen. */
static const double SHORTEST_HURT = 0.25; /* seconds */

static const double SLOWEST_RUN = 0.1; /* of a rigid body, in units a second */

static double seconds_between(const Game *game, int32_t start, uint32_t frame) {
  return fmax((double)frame - start, 0) / game->state.fps;
}

static double seconds_since(const Game *game, int32_t start) {
  return seconds_between(game, start, game->world->state.frame);
}

/* NULL where its picture declares no frames. */
static const SpriteSheet *sheet_of(const Game *game, const Sprite *sprite) {
  return content_find_sprite_sheet(game->content, game_chars(game, sprite->image));
}

bool sprite_steps_its_frame(const Game *game, const Sprite *sprite) {
  if (sprite->frames_per_second <= 0 || sprite->walks || sprite->frame_count) return false;
  return sprite->columns > 1 || sprite->rows > 1 || !sheet_of(game, sprite);
}

Playing sprite_playing_at(const Game *game, const Sprite *sprite, uint32_t frame) {
  const SpriteSheet *sheet = sheet_of(game, sprite);
  Playing once = {sprite_sheet_find_clip(sheet, game_chars(game, sprite->once_clip)),
                  sprite->once_at, seconds_between(game, sprite->once_at, frame), .passes = 1};
  if (once.clip && clip_passes_in(once.clip, once.seconds) < 1) return once;
  const Clip *clip = sprite_sheet_find_clip(sheet, game_chars(game, sprite->clip));
  if (!clip || strcasecmp(clip->name, "idle") == 0) return (Playing){0};
  return (Playing){clip, sprite->started_at, seconds_between(game, sprite->started_at, frame),
                   clip->passes};
}

/* Following its entity. */

/* A Sprite is often a child of what it shows. This is `self` where nothing has one of the types. */
static Entity nearest_with(const World *world, Entity self, TypeSet types) {
  for (Entity entity = self; !entity_is_root(entity); entity = entity_parent(world, entity))
    if (entity_has_any(world, entity, types)) return entity;
  return self;
}

static Entity nearest_mover(const World *world, Entity self) {
  Entity mover = nearest_with(world, self, MOVER_TYPES);
  if (entity_has_any(world, mover, MOVER_TYPES)) return mover;
  return nearest_with(world, self, TYPES(TYPE_RIGID_BODY));
}

static double seconds_since_hurt(const Game *game, Entity self) {
  const Health *health = health_of(game, nearest_with(game->world, self, TYPES(TYPE_HEALTH)));
  return health && health->hurt_at ? seconds_since(game, health->hurt_at - 1) : HUGE_VAL;
}

bool sprite_is_flashing(const Game *game, Entity self, const Sprite *sprite) {
  return sprite->flash & 0xFF && seconds_since_hurt(game, self) < sprite->flash_time;
}

static Vec2 move_in_this_frame(const World *world, Entity entity) {
  return vec2_subtract(entity_world_position(world, entity),
                       motion_origin(world, entity, world->state.frame));
}

typedef enum { GAIT_IDLE, GAIT_RUN, GAIT_JUMP, GAIT_FALL } Gait;

/* By its velocity: at rest, the solver still moves it by a hair. */
static Gait gait_of_rigid(const RigidBody *rigid) {
  if (rigid->is_flying && rigid->gravity_scale != 0)
    return rigid->velocity.y * rigid->gravity_scale < 0 ? GAIT_JUMP : GAIT_FALL;
  return vec2_length(rigid->velocity) > SLOWEST_RUN ? GAIT_RUN : GAIT_IDLE;
}

static Gait gait_of(const Game *game, Entity mover) {
  const World *world = game->world;
  if (!world->state.frame || !motion_has_moved(game, mover)) return GAIT_IDLE;
  const RigidBody *rigid = rigid_body_of(game, mover);
  if (rigid && rigid->mode == RIGID_BODY_MODE_DYNAMIC) {
    Gait gait = gait_of_rigid(rigid);
    if (gait != GAIT_IDLE || !entity_has_any(world, mover, MOVER_TYPES)) return gait;
  }
  Vec2 move = move_in_this_frame(world, mover);
  const Player *player = player_of(game, mover);
  const Body *body = player && player->is_climbing ? NULL : body_that_falls(game, mover);
  if (body && !entity_exists(world, body->ground))
    return body->velocity.y * body->gravity_scale < 0 ? GAIT_JUMP : GAIT_FALL;
  /* To land, or to ride a lift, is not to run. */
  if (body) move = vec2(move.x - move_in_this_frame(world, body->ground).x, 0);
  return vec2_length(move) > EPSILON ? GAIT_RUN : GAIT_IDLE;
}

/* False where the sheet has no clip for what the entity is doing. */
static bool follow_entity(const Game *game, Entity self, const Sprite *sprite,
                          const SpriteSheet *sheet, int32_t *frame) {
  static const char *const choices[][4] = {[GAIT_IDLE] = {"idle"},
                                           [GAIT_RUN] = {"run", "idle"},
                                           [GAIT_JUMP] = {"jump", "fall", "run", "idle"},
                                           [GAIT_FALL] = {"fall", "jump", "run", "idle"}};
  const Clip *clip = sprite_sheet_find_clip(sheet, "hurt");
  double seconds = seconds_since_hurt(game, self);
  if (clip && (seconds < SHORTEST_HURT || clip_passes_in(clip, seconds) < 1)) {
    *frame = clip_frame_at(clip, seconds, 1);
    return true;
  }
  const char *const *names = choices[gait_of(game, nearest_mover(game->world, self))];
  for (size_t i = 0; i < COUNT_OF(*choices) && names[i]; i++) {
    if (!(clip = sprite_sheet_find_clip(sheet, names[i]))) continue;
    *frame = clip_frame_at(clip, seconds_since(game, sprite->started_at), clip->passes);
    return true;
  }
  return false;
}

/* Frames by their numbers. */

static double walking_frame(const Game *game, Entity self, const Sprite *sprite) {
  const Placement *placement = entity_placement(game->world, self);
  uint32_t now = game->world->state.frame;
  bool is_moving =
      placement->moved_at == now && !vec2_equal(placement->moved_from, placement->position);
  double steps = is_moving ? floor(now * sprite->frames_per_second / game->state.fps) : 0;
  return placement->facing % sprite->rows * sprite->columns +
         fmod(sprite->frame + steps, sprite->columns);
}

static int32_t numbered_frame(const Game *game, Entity self, const Sprite *sprite,
                              const SpriteSheet *sheet) {
  double all =
      sheet && sheet->frame_count > 1 ? sheet->frame_count : (double)sprite->columns * sprite->rows;
  double frame = sprite->frame;
  if (sprite->walks) {
    frame = walking_frame(game, self, sprite);
  } else if (!sprite_steps_its_frame(game, sprite)) {
    double elapsed = fmax((double)game->world->state.frame - sprite->started_at, 0);
    frame += fmod(floor(elapsed * sprite->frames_per_second / game->state.fps),
                  sprite->frame_count ? sprite->frame_count : all);
  }
  return (int32_t)fmod(frame, all);
}

int32_t sprite_shown_frame(const Game *game, Entity self, const Sprite *sprite) {
  const SpriteSheet *sheet = sheet_of(game, sprite);
  if (!sheet || !sheet->clips.count) return numbered_frame(game, self, sprite, sheet);
  Playing playing = sprite_playing_at(game, sprite, game->world->state.frame);
  if (playing.clip) return clip_frame_at(playing.clip, playing.seconds, playing.passes);
  bool picks_by_number = sprite->frame || sprite->frames_per_second > 0 || sprite->walks;
  int32_t frame;
  if ((sprite->clip || !picks_by_number) && follow_entity(game, self, sprite, sheet, &frame))
    return frame;
  return numbered_frame(game, self, sprite, sheet);
}
