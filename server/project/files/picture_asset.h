/* A picture in Assets/, in any of the formats that a game can name. `name` is its file's. */
#pragma once

#include "engine/world/content.h"
#include "project/files/picture_file.h"

/* Whether it is in one of those formats, by its first bytes or else its ending. It may be broken.
 */
bool picture_asset_is_known(const char *name, const Buffer *bytes);

/* The frames and clips that it declares, to destroy. NULL where it has none or is broken. */
SpriteSheet *picture_asset_parse_sheet(const char *name, const Buffer *bytes);

/* As `picture_file_decode`. A sheet has its frames where `sprite_sheet_region` says. */
bool picture_asset_decode(const char *name, const Buffer *bytes, PictureFile *picture,
                          Error *error);

/* Appends it as a file that a browser can show, and returns that file's media type; or NULL. */
const char *picture_asset_for_browser(const Content *content, const Asset *asset, Buffer *file,
                                      Error *error);
