#include "project/files/picture_asset.h"

#include <stb_image_write.h>

#include "engine/format/path.h"
#include "project/files/aseprite_file.h"
#include "project/files/sheet_layout.h"
#include "project/files/sprite_text.h"
#include "project/files/svg_file.h"

PictureFormat picture_format_of(const char *name, const Buffer *bytes) {
  if (picture_file_type(bytes)) return PICTURE_BITMAP;
  if (path_ends_with(name, SPRITE_TEXT_ENDING)) return PICTURE_SPRITE_TEXT;
  if (path_ends_with(name, SVG_ENDING)) return PICTURE_SVG;
  if (path_ends_with(name, ".json") && aseprite_file_is_one(bytes)) return PICTURE_ASEPRITE;
  return PICTURE_NONE;
}

static SpriteSheet *parse_sheet(PictureFormat format, const char *name, const Buffer *bytes,
                                Error *error) {
  if (format == PICTURE_SPRITE_TEXT) return sprite_text_parse(name, bytes, NULL, error);
  return format == PICTURE_ASEPRITE ? aseprite_file_parse(name, bytes, NULL, NULL, error) : NULL;
}

SpriteSheet *picture_asset_parse_sheet(const char *name, const Buffer *bytes) {
  return parse_sheet(picture_format_of(name, bytes), name, bytes, NULL);
}

bool picture_asset_inspect(const char *name, const Buffer *bytes, MediaInfo *info) {
  *info = (MediaInfo){.kind = NAMES_IMAGE};
  PictureFormat format = picture_format_of(name, bytes);
  if (format == PICTURE_SVG) {
    SvgFile svg;
    svg_file_parse(name, bytes, &svg, &info->problem);
    info->size = vec2(svg.width, svg.height);
    buffer_free(&svg.text);
  } else if (format == PICTURE_SPRITE_TEXT || format == PICTURE_ASEPRITE) {
    SpriteSheet *sheet = parse_sheet(format, name, bytes, &info->problem);
    if (sheet) info->size = sheet_picture_size(sheet);
    sprite_sheet_destroy(sheet);
  } else {
    PictureFile picture;
    picture_file_decode(name, bytes, &picture, &info->problem);
    if (picture.pixels) info->size = vec2(picture.width, picture.height);
    free(picture.pixels);
  }
  return info->size.x > 0;
}

static bool decode_aseprite(const Content *content, const Asset *asset, PictureFile *picture,
                            Error *error) {
  if (!asset->sprite_sheet) {
    if (error) *error = asset_media_info(asset)->problem;
    return false;
  }
  const Asset *source = content_find(content, ASSET_MEDIA, asset->sprite_sheet->source, error);
  PictureFile pixels = {0};
  bool is_whole = (source && picture_file_decode(source->name, &source->bytes, &pixels, error)) ||
                  error_within(error, "%.300s: ", asset->name);
  if (pixels.pixels)
    sprite_sheet_destroy(aseprite_file_parse(asset->name, &asset->bytes, &pixels, picture, error));
  free(pixels.pixels);
  return is_whole && picture->pixels;
}

bool picture_asset_decode(const Content *content, const Asset *asset, PictureFile *picture,
                          Error *error) {
  *picture = (PictureFile){0};
  switch (picture_format_of(asset->name, &asset->bytes)) {
  case PICTURE_ASEPRITE: return decode_aseprite(content, asset, picture, error);
  case PICTURE_SPRITE_TEXT:
    sprite_sheet_destroy(sprite_text_parse(asset->name, &asset->bytes, picture, error));
    return picture->pixels;
  default: return picture_file_decode(asset->name, &asset->bytes, picture, error);
  }
}

static void append_bytes(void *file, void *bytes, int size) {
  buffer_add(file, bytes, (size_t)size);
}

static bool append_png(const Content *content, const Asset *asset, Buffer *file, Error *error) {
  PictureFile picture;
  picture_asset_decode(content, asset, &picture, error);
  bool ok = picture.pixels &&
            (stbi_write_png_to_func(append_bytes, file, picture.width, picture.height, 4,
                                    picture.pixels, 0) ||
             error_set(error, ERROR_LIMIT, "%.300s is too large to make a PNG of.", asset->name));
  free(picture.pixels);
  return ok;
}

static bool append_svg(const Asset *asset, Buffer *file, Error *error) {
  SvgFile svg;
  svg_file_parse(asset->name, &asset->bytes, &svg, error);
  buffer_add(file, svg.text.bytes, svg.text.length);
  buffer_free(&svg.text);
  return svg.width;
}

const char *picture_asset_for_browser(const Content *content, const Asset *asset, Buffer *file,
                                      Error *error) {
  PictureFormat format = picture_format_of(asset->name, &asset->bytes);
  if (format == PICTURE_BITMAP) {
    buffer_add(file, asset->bytes.bytes, asset->bytes.length);
    return picture_file_type(&asset->bytes);
  }
  /* What shows despite a problem is served, as it is painted. */
  Error problem;
  if (format == PICTURE_SVG && append_svg(asset, file, &problem)) return "image/svg+xml";
  if (format != PICTURE_SVG && append_png(content, asset, file, &problem)) return "image/png";
  if (error) *error = problem;
  return NULL;
}
