/* Sprite: a picture, a frame of a sheet, or a plain box. */
#include "generated/sprite.h"

#include "engine/draw/draw.h"

void sprite_update(Game *game, Entity self, Sprite *sprite) {
  if (sprite->frames_per_second <= 0 || sprite->walks) {
    component_sleep(game->world, &sprite->base);
    return;
  }
  /* Counted in whole rates and not in seconds, so that whole rates never drift. */
  sprite->progress += sprite->frames_per_second;
  double steps = floor(sprite->progress / game->state.fps);
  if (steps < 1) return;
  sprite->progress -= steps * game->state.fps;
  sprite->frame = (int32_t)fmod(sprite->frame + steps, (double)sprite->columns * sprite->rows);
}

bool sprite_check(const Game *game, Entity self, const Sprite *sprite, Check *check) {
  if (!check->warn || !sprite->image || !(sprite->crop_size.x > 0 && sprite->crop_size.y > 0))
    return true;
  const char *name = world_chars(check->world, sprite->image);
  const MediaInfo *picture = content_find_media(check->content, NAMES_IMAGE, name, NULL);
  Rect crop = {sprite->crop_at, vec2_add(sprite->crop_at, sprite->crop_size)};
  Error error;
  if (picture && !picture_has_region(picture->size, crop, &error))
    check_warn(check, "outside_picture", "cropSize", "The crop is outside %.200s. %s", name,
               error.message);
  return true;
}

Rect sprite_area(const Game *game, Entity self, const Sprite *sprite) {
  return rect_around(sprite->offset, sprite->size);
}

static int walking_frame(const Game *game, Entity self, const Sprite *sprite) {
  const Placement *placement = entity_placement(game->world, self);
  uint32_t now = game->world->state.frame;
  bool is_moving =
      placement->moved_at == now && !vec2_equal(placement->moved_from, placement->position);
  double steps = is_moving ? floor(now * sprite->frames_per_second / game->state.fps) : 0;
  return placement->facing % sprite->rows * sprite->columns +
         (int)fmod(sprite->frame + steps, sprite->columns);
}

void sprite_draw(const Game *game, Entity self, const Sprite *sprite, DrawList *list) {
  draw_entity_order(list, sprite->order);
  if (!(sprite->tint & 0xFF)) return;
  Rect box = sprite_area(game, self, sprite);
  if (!sprite->image) {
    draw_box(list, box, 0, (Paint){.fill = sprite->tint});
    return;
  }
  bool is_mirrored = sprite->mirror_west && entity_direction(game->world, self).x < 0;
  draw_picture(list, (DrawPicture){
                         .image = game_chars(game, sprite->image),
                         .box = box,
                         .crop = {sprite->crop_at, vec2_add(sprite->crop_at, sprite->crop_size)},
                         .columns = sprite->columns,
                         .rows = sprite->rows,
                         .frame = sprite->walks ? walking_frame(game, self, sprite) : sprite->frame,
                         .flips = (sprite->flip_x != is_mirrored ? FLIP_X : 0) |
                                  (sprite->flip_y ? FLIP_Y : 0),
                         .tint = sprite->tint,
                         .transparent = sprite->transparent,
                         .is_smooth = sprite->smooth,
                     });
}
