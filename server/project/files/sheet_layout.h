/* What the readers of sprite sheets share: their limits, where frames go in the picture that
 * painters get, and adding clips. */
#pragma once

#include "engine/world/sprite_sheet.h"
#include "project/files/picture_file.h"

enum { MOST_SHEET_FRAMES = 4096, MOST_SHEET_PIXELS = 1 << 25 };
enum { MOST_CLIPS = 256, MOST_CLIP_STEPS = 8192 };

/* Sets the sheet's counts and sizes, which are at least 1, if they are within the limits. */
bool sheet_lay_out(SpriteSheet *sheet, size_t frame_count, size_t width, size_t height,
                   Error *error);

/* Of the picture that has room for every frame, and that picture while it is clear. */
Vec2 sheet_picture_size(const SpriteSheet *sheet);
PictureFile sheet_blank_picture(const SpriteSheet *sheet);

/* The first byte of a frame's pixel in that picture. */
uint8_t *sheet_pixel(const SpriteSheet *sheet, const PictureFile *picture, int32_t frame, int x,
                     int y);

/* With no steps yet, and good until the next is added. NULL where the name is empty or taken, or
 * there are too many. */
Clip *sheet_add_clip(SpriteSheet *sheet, const char *name, Error *error);
void clip_add_step(Clip *clip, int32_t frame, double seconds);
