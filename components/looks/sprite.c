/* Sprite: a picture, a frame or clip of a sheet, or a plain box. */
#include "generated/sprite.h"

#include "base/spelling.h"
#include "components/looks/sprite_animation.h"
#include "engine/draw/draw.h"

/* Past this many in view, copies are too small to tell apart, and one stands for several. */
enum { MOST_COPIES = 4096 };

/* Clips. */

static const Clip *find_clip(const Content *content, const char *image, const char *name,
                             Error *error) {
  const SpriteSheet *sheet = content_find_sprite_sheet(content, image);
  const Clip *found = sprite_sheet_find_clip(sheet, name);
  if (found) return found;
  error_fill(error, ERROR_NOT_FOUND, "%.200s has no clip \"%.100s\".",
             *image ? image : "A Sprite with no image", name);
  if (!sheet || !sheet->clips.count) {
    error_append(error, " Clips come from a .sprite.json file, or an Aseprite sheet's JSON.");
    return NULL;
  }
  Nearest nearest = {.wanted = name};
  array_each (clip, &sheet->clips) nearest_offer(&nearest, clip->name);
  nearest_explain(&nearest, error);
  return NULL;
}

static const Clip *need_clip(Game *game, Entity self, const Sprite *sprite, Text name) {
  Error error;
  const Clip *clip =
      find_clip(game->content, game_chars(game, sprite->image), game_chars(game, name), &error);
  if (!clip) game_warn(game, self, "unknown_clip", "%s", error.message);
  return clip;
}

static void restart(const Game *game, Sprite *sprite) {
  sprite->started_at = (int32_t)game->world->state.frame;
  sprite->started_clip = sprite->clip;
  sprite->started_frame = sprite->frame;
}

void sprite_start(Game *game, Entity self, Sprite *sprite) {
  restart(game, sprite);
  if (sprite->clip) need_clip(game, self, sprite, sprite->clip);
}

void sprite_changed(Game *game, Entity self, Sprite *sprite, int property) {
  if (property == SPRITE_CLIP && sprite->clip != sprite->started_clip) {
    sprite->once_clip = 0;
    sprite_start(game, self, sprite);
  }
  if (property == SPRITE_FRAME && !sprite->clip && sprite->frame != sprite->started_frame)
    restart(game, sprite);
}

void sprite_do_play_clip(Game *game, Entity self, Sprite *sprite, Text name) {
  const Clip *clip = name ? need_clip(game, self, sprite, name) : NULL;
  if (name && !clip) return;
  bool goes_on = clip && !clip->passes && text_same(game->texts, name, sprite->clip);
  sprite->clip = sprite->started_clip = name;
  sprite->once_clip = 0;
  if (!goes_on) restart(game, sprite);
  component_wake(game->world, &sprite->base);
}

void sprite_do_play_clip_once(Game *game, Entity self, Sprite *sprite, Text name) {
  if (!need_clip(game, self, sprite, name)) return;
  sprite->once_clip = name;
  sprite->once_at = (int32_t)game->world->state.frame;
  component_wake(game->world, &sprite->base);
}

int32_t sprite_get_shown_frame(const Game *game, Entity self, const Sprite *sprite) {
  world_note_read(game->world, READS_CLOCK);
  return sprite_shown_frame(game, self, sprite);
}

static bool has_ended(Playing playing) {
  return !playing.clip ||
         (playing.passes && clip_passes_in(playing.clip, playing.seconds) >= playing.passes);
}

bool sprite_busy(const Game *game, Entity self, const Sprite *sprite) {
  if (!sprite->clip_message) return false;
  Playing playing = sprite_playing_at(game, sprite, game->world->state.frame);
  return playing.passes && !has_ended(playing);
}

/* Sends the message for a clip that ends in this frame. Returns whether another may follow. */
static bool watch_clip(Game *game, Entity self, const Sprite *sprite) {
  uint32_t now = game->world->state.frame;
  Playing before = sprite_playing_at(game, sprite, now - 1), after = before;
  if (has_ended(before)) return false;
  /* With a message, the clip is more than looks. */
  component_note_read(game->world, &sprite->base);
  world_note_read(game->world, READS_CLOCK);
  if (before.started_at == (int32_t)now) return true;
  after.seconds += game->dt;
  bool comes_round = !after.passes && clip_passes_in(after.clip, after.seconds) >
                                          clip_passes_in(before.clip, before.seconds);
  if (comes_round || has_ended(after)) {
    game_note(game, "its clip \"%.100s\" came to its end", after.clip->name);
    game_send(game, self, sprite->clip_message, value_text(text_of(game->texts, after.clip->name)));
  }
  return true;
}

static void step_frame(const Game *game, Sprite *sprite) {
  /* Counted in whole rates and not in seconds, so that whole rates never drift. */
  sprite->progress += sprite->frames_per_second;
  double steps = floor(sprite->progress / game->state.fps);
  if (steps < 1) return;
  sprite->progress -= steps * game->state.fps;
  sprite->frame = (int32_t)fmod(sprite->frame + steps, (double)sprite->columns * sprite->rows);
}

void sprite_update(Game *game, Entity self, Sprite *sprite) {
  bool is_watching = sprite->clip_message && watch_clip(game, self, sprite);
  if (sprite_steps_its_frame(game, sprite))
    step_frame(game, sprite);
  else if (!is_watching)
    component_sleep(game->world, &sprite->base);
}

/* Checks. */

static void check_crop(const Sprite *sprite, const char *image, Check *check) {
  const MediaInfo *picture = content_find_media(check->content, NAMES_IMAGE, image, NULL);
  if (!picture) return;
  const SpriteSheet *sheet = content_find_sprite_sheet(check->content, image);
  Vec2 size = sheet ? vec2(sheet->frame_width, sheet->frame_height) : picture->size;
  Rect crop = {sprite->crop_at, vec2_add(sprite->crop_at, sprite->crop_size)};
  Error error;
  if (!picture_has_region(size, crop, &error))
    check_warn(check, "outside_picture", "cropSize", "The crop is outside %.200s. %s", image,
               error.message);
}

bool sprite_check(const Game *game, Entity self, const Sprite *sprite, Check *check) {
  if (!check->warn) return true;
  const char *image = world_chars(check->world, sprite->image);
  if (*image && sprite->crop_size.x > 0 && sprite->crop_size.y > 0)
    check_crop(sprite, image, check);
  Error error;
  /* A missing or broken picture is reported as that. */
  if (sprite->clip &&
      !find_clip(check->content, image, world_chars(check->world, sprite->clip), &error) &&
      (!*image || content_find_media(check->content, NAMES_IMAGE, image, NULL)))
    check_warn(check, "unknown_clip", "clip", "%s", error.message);
  return true;
}

/* Looks. */

Rect sprite_area(const Game *game, Entity self, const Sprite *sprite) {
  return rect_around(sprite->offset, sprite->size);
}

static void draw_one(DrawPicture picture, DrawList *list) {
  if (*picture.image) {
    draw_picture(list, picture);
    return;
  }
  Color flash = (picture.flash & 0xFFFFFF00) | (picture.tint & 0xFF);
  Color fill = color_mix(picture.tint, flash, (picture.flash & 0xFF) / 255.0);
  draw_box(list, picture.box, 0, (Paint){.fill = fill});
}

/* Copies of a picture, edge to edge along one axis. */
typedef struct {
  double start, pitch, count;
} Copies;

/* Those that are in view, of what fills `min` to `max` and perhaps goes on without end. */
static Copies copies_along(double min, double max, double tile, bool is_endless, double seen_min,
                           double seen_max) {
  double count = tile > 0 ? fmax(round((max - min) / tile), 1) : 1, pitch = (max - min) / count;
  if (!(pitch > 0) || (count == 1 && !is_endless)) return (Copies){min, max - min, 1};
  double first = floor((seen_min - min) / pitch), end = ceil((seen_max - min) / pitch);
  if (!is_endless) first = fmax(first, 0), end = fmin(end, count);
  return (Copies){min + first * pitch, pitch, fmin(fmax(end - first, 0), DBL_MAX)};
}

static void halve(Copies *copies) {
  double count = ceil(copies->count / 2);
  *copies = (Copies){copies->start, copies->pitch * copies->count / count, count};
}

static Rect box_of_copies(Copies across, Copies down, int column, int row) {
  return (Rect){{across.start + column * across.pitch, down.start + row * down.pitch},
                {across.start + (column + 1) * across.pitch, down.start + (row + 1) * down.pitch}};
}

static void draw_copies(const Sprite *sprite, DrawPicture picture, DrawList *list) {
  Rect box = picture.box, seen;
  bool has_view = draw_seen_box(list, &seen);
  if (!has_view) seen = box;
  Vec2 tile = has_view ? sprite->tile_size : vec2(0, 0);
  Copies across =
      copies_along(box.min.x, box.max.x, tile.x, sprite->repeat_x, seen.min.x, seen.max.x);
  Copies down =
      copies_along(box.min.y, box.max.y, tile.y, sprite->repeat_y, seen.min.y, seen.max.y);
  if (across.count < 1 || down.count < 1) return;
  while (across.count * down.count > (sprite->image ? MOST_COPIES : 1))
    halve(across.count > down.count ? &across : &down);
  picture.is_tile = true;
  for (int row = 0; row < down.count; row++) {
    for (int column = 0; column < across.count; column++) {
      picture.box = box_of_copies(across, down, column, row);
      draw_one(picture, list);
    }
  }
}

void sprite_draw(const Game *game, Entity self, const Sprite *sprite, DrawList *list) {
  draw_entity_order(list, sprite->order);
  if (!(sprite->tint & 0xFF)) return;
  bool is_mirrored = sprite->mirror_west && entity_direction(game->world, self).x < 0;
  DrawPicture picture = {
      .image = game_chars(game, sprite->image),
      .box = sprite_area(game, self, sprite),
      .crop = {sprite->crop_at, vec2_add(sprite->crop_at, sprite->crop_size)},
      .columns = sprite->columns,
      .rows = sprite->rows,
      .frame = sprite->image ? sprite_shown_frame(game, self, sprite) : 0,
      .flips = (sprite->flip_x != is_mirrored ? FLIP_X : 0) | (sprite->flip_y ? FLIP_Y : 0),
      .tint = sprite->tint,
      .transparent = sprite->transparent,
      .flash = sprite_is_flashing(game, self, sprite) ? sprite->flash : 0,
      .is_smooth = sprite->smooth,
  };
  draw_with_parallax(list, sprite->parallax);
  if (sprite->repeat_x || sprite->repeat_y || !vec2_is_zero(sprite->tile_size))
    draw_copies(sprite, picture, list);
  else
    draw_one(picture, list);
}
