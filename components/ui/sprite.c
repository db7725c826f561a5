/* Sprite: a picture, a frame of a sheet, or a plain box. */
#include "generated/sprite.h"

#include "engine/draw.h"

void sprite_update(Game *game, Entity self, Sprite *sprite) {
  if (sprite->frames_per_second <= 0) {
    part_sleep(game->world, &sprite->part);
    return;
  }
  /* Counted in whole rates and not in seconds, so that whole rates never drift. */
  sprite->progress += sprite->frames_per_second;
  double steps = floor(sprite->progress / game->state.fps);
  if (steps < 1) return;
  sprite->progress -= steps * game->state.fps;
  sprite->frame = (int32_t)fmod(sprite->frame + steps, (double)sprite->columns * sprite->rows);
}

Rect sprite_area(Game *game, Entity self, Sprite *sprite) {
  return rect_around(sprite->offset, sprite->size);
}

void sprite_draw(Game *game, Entity self, Sprite *sprite, DrawList *list) {
  draw_entity_order(list, sprite->order);
  if (!(sprite->tint & 0xFF)) return;
  Rect box = sprite_area(game, self, sprite);
  if (!sprite->image) {
    draw_box(list, box, 0, (Paint){.fill = sprite->tint});
    return;
  }
  draw_picture(list, (DrawPicture){
                         .image = game_chars(game, sprite->image),
                         .box = box,
                         .crop = {sprite->crop_at, vec2_add(sprite->crop_at, sprite->crop_size)},
                         .columns = sprite->columns,
                         .rows = sprite->rows,
                         .frame = sprite->frame,
                         .flips = (sprite->flip_x ? FLIP_X : 0) | (sprite->flip_y ? FLIP_Y : 0),
                         .tint = sprite->tint,
                         .transparent = sprite->transparent,
                         .is_smooth = sprite->smooth,
                     });
}
