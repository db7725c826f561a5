#include "project/files/picture_asset.h"

#include <stb_image_write.h>

#include "engine/format/path.h"
#include "project/files/sprite_text.h"

static bool is_sprite_text(const char *name, const Buffer *bytes) {
  return path_ends_with(name, SPRITE_TEXT_ENDING) && !picture_file_type(bytes);
}

bool picture_asset_is_known(const char *name, const Buffer *bytes) {
  return picture_file_type(bytes) || is_sprite_text(name, bytes);
}

SpriteSheet *picture_asset_parse_sheet(const char *name, const Buffer *bytes) {
  return is_sprite_text(name, bytes) ? sprite_text_parse(name, bytes, NULL, NULL) : NULL;
}

bool picture_asset_decode(const char *name, const Buffer *bytes, PictureFile *picture,
                          Error *error) {
  if (!is_sprite_text(name, bytes)) return picture_file_decode(name, bytes, picture, error);
  sprite_sheet_destroy(sprite_text_parse(name, bytes, picture, error));
  return picture->pixels;
}

static void append_bytes(void *file, void *bytes, int size) {
  buffer_add(file, bytes, (size_t)size);
}

const char *picture_asset_for_browser(const Content *content, const Asset *asset, Buffer *file,
                                      Error *error) {
  const char *type = picture_file_type(&asset->bytes);
  if (type) {
    buffer_add(file, asset->bytes.bytes, asset->bytes.length);
    return type;
  }
  PictureFile picture;
  bool ok = picture_asset_decode(asset->name, &asset->bytes, &picture, error) &&
            (stbi_write_png_to_func(append_bytes, file, picture.width, picture.height, 4,
                                    picture.pixels, 0) ||
             error_set(error, ERROR_LIMIT, "%.300s is too large to make a PNG of.", asset->name));
  free(picture.pixels);
  return ok ? "image/png" : NULL;
}
