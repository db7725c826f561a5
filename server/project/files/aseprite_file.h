/* The JSON that Aseprite exports beside a sprite sheet, with its frames as a hash or an array. It
 * says where each frame lies in that picture, how long it lasts, and which frames each tag has. */
#pragma once

#include "engine/world/sprite_sheet.h"
#include "project/files/picture_file.h"

/* Whether these bytes are JSON of that form, or were meant to be. */
bool aseprite_file_is_one(const Buffer *bytes);

/* Its frames and clips, to destroy; or NULL. `name` is its path, and the sheet's `source` is a path
 * from the same folder. Given that picture as `source`, it also fills `picture` with each frame at
 * its untrimmed size. */
SpriteSheet *aseprite_file_parse(const char *name, const Buffer *bytes, const PictureFile *source,
                                 PictureFile *picture, Error *error);
