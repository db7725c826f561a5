/* A picture in Assets/, in any of the formats that a game can name. `name` is its file's. */
#pragma once

#include "engine/world/content.h"
#include "project/files/picture_file.h"

typedef enum {
  PICTURE_NONE,
  PICTURE_BITMAP, /* PNG, GIF, JPEG or BMP */
  PICTURE_SPRITE_TEXT,
  PICTURE_SVG,
  PICTURE_ASEPRITE,
} PictureFormat;

/* By its first bytes, or else its ending. It may still be broken. */
PictureFormat picture_format_of(const char *name, const Buffer *bytes);

/* The frames and clips that it declares, to destroy. NULL where it has none or is broken. */
SpriteSheet *picture_asset_parse_sheet(const char *name, const Buffer *bytes);

/* Fills `info` from this file alone. Returns whether anything of it can be shown, which a picture
 * with a `problem` may. */
bool picture_asset_inspect(const char *name, const Buffer *bytes, MediaInfo *info);

/* As `picture_file_decode`, for all but an SVG. Frames are where `sprite_sheet_region` says. */
bool picture_asset_decode(const Content *content, const Asset *asset, PictureFile *picture,
                          Error *error);

/* Appends it as a file that a browser can show, and returns that file's media type; or NULL. */
const char *picture_asset_for_browser(const Content *content, const Asset *asset, Buffer *file,
                                      Error *error);
