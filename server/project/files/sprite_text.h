/* Pictures that are written as JSON: a palette, frames as rows of characters, and clips.
 * docs/pictures.md has the format. */
#pragma once

#include "engine/world/sprite_sheet.h"
#include "project/files/picture_file.h"

#define SPRITE_TEXT_ENDING ".sprite.json"

/* Its frames and clips, to destroy; or NULL. Unless `picture` is NULL it then has the pixels.
 * `name` is for errors, which also give the frame and the row. */
SpriteSheet *sprite_text_parse(const char *name, const Buffer *bytes, PictureFile *picture,
                               Error *error);
