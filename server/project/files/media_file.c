#include "project/files/media_file.h"

#include "engine/format/path.h"
#include "project/files/font_file.h"
#include "project/files/picture_asset.h"
#include "project/files/sound_file.h"
#include "project/files/sprite_text.h"

static bool has_picture_ending(const char *name) {
  return PATH_ENDS_WITH_ANY(name, PICTURE_ENDINGS, SPRITE_TEXT_ENDING, ".svg", ".webp", ".avif",
                            ".heic", ".jxl", ".tif", ".tiff", ".tga", ".ico", ".dds", ".qoi");
}

bool media_file_has_ending(const char *name) {
  return has_picture_ending(name) || sound_file_type(name) || font_file_type(name) ||
         PATH_ENDS_WITH_ANY(name, ".m4a", ".aac", ".opus", ".oga", ".aif", ".aiff", ".wma", ".mid",
                            ".midi", ".webm");
}

NameKind media_file_kind(const char *name) {
  return sound_file_type(name) ? NAMES_SOUND : font_file_type(name) ? NAMES_FONT : NAMES_IMAGE;
}

void media_file_inspect(const char *name, const Buffer *bytes, MediaInfo *info) {
  *info = (MediaInfo){0};
  if (picture_format_of(name, bytes) || has_picture_ending(name)) {
    picture_asset_inspect(name, bytes, info);
  } else if (sound_file_type(name)) {
    sound_file_check(name, bytes, &info->problem);
    info->kind = NAMES_SOUND;
  } else if (font_file_type(name)) {
    font_file_check(name, bytes, &info->problem);
    info->kind = NAMES_FONT;
  } else if (PATH_ENDS_WITH_ANY(name, ".woff", ".woff2", ".ttc")) {
    error_fill(&info->problem, ERROR_INVALID_ARGUMENT,
               "%.300s can't be used: a font must be a .ttf or .otf file.", name);
  } else {
    error_fill(
        &info->problem, ERROR_INVALID_ARGUMENT,
        "%.300s is neither a picture in PNG, GIF, JPEG, BMP, SVG, .sprite.json or an Aseprite "
        "sheet's JSON, nor a sound in a .wav, .ogg, .mp3, .flac or .sound.json file.",
        name);
  }
}

bool media_file_is_meant(const Asset *asset) {
  return asset->kind == ASSET_MEDIA && !asset->problem &&
         (media_file_has_ending(asset->name) ||
          picture_format_of(asset->name, &asset->bytes) == PICTURE_ASEPRITE);
}

const char *media_file_for_browser(const Content *content, const Asset *asset, Buffer *file,
                                   Error *error) {
  if (picture_format_of(asset->name, &asset->bytes))
    return picture_asset_for_browser(content, asset, file, error);
  const char *type = sound_file_type(asset->name);
  if (type) return sound_file_playable(asset->name, &asset->bytes, file, error) ? type : NULL;
  type = font_file_type(asset->name);
  if (type) {
    buffer_add(file, asset->bytes.bytes, asset->bytes.length);
    return type;
  }
  error_fill(error, ERROR_NOT_FOUND, "Assets has no picture or sound \"%.200s\".", asset->name);
  return NULL;
}
