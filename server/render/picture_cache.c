#include "render/picture_cache.h"

#include "project/files/picture_asset.h"

static void premultiply(Picture *picture) {
  bool has_key = picture->transparent & 0xFF;
  for (size_t i = 0, count = (size_t)picture->width * picture->height; i < count; i++) {
    const uint8_t *rgba = (const uint8_t *)&picture->pixels[i];
    uint32_t red = rgba[0], green = rgba[1], blue = rgba[2], alpha = rgba[3];
    if (has_key && (red << 16 | green << 8 | blue) == picture->transparent >> 8) alpha = 0;
    picture->pixels[i] = alpha << 24 | (red * alpha + 127) / 255 << 16 |
                         (green * alpha + 127) / 255 << 8 | (blue * alpha + 127) / 255;
  }
}

static bool decode(Picture *picture, const Content *content, Error *error) {
  const Asset *asset = content_find(content, ASSET_MEDIA, picture->name, error);
  if (!asset) return false;
  PictureFile file;
  bool is_whole = picture_asset_decode(picture->name, &asset->bytes, &file, error);
  picture->pixels = (void *)file.pixels;
  picture->width = file.width;
  picture->height = file.height;
  if (picture->pixels) premultiply(picture);
  return is_whole;
}

Picture *picture_cache_find(PictureCache *cache, const char *name, Color transparent) {
  size_t low = 0, high = cache->pictures.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    Picture *picture = cache->pictures.items[middle];
    int order = strcmp(picture->name, name);
    if (!order && picture->transparent == transparent) return picture;
    if (order ? order < 0 : picture->transparent < transparent)
      low = middle + 1;
    else
      high = middle;
  }

  Picture *picture = memory_zeroed(1, sizeof *picture);
  picture->name = memory_copy_string(name);
  picture->transparent = transparent;
  Error error;
  if (!decode(picture, cache->content, &error))
    picture->problem = memory_copy_string(error.message);

  array_push(&cache->pictures, picture);
  Picture **place = cache->pictures.items + low;
  memmove(place + 1, place, (cache->pictures.count - 1 - low) * array_item_size(&cache->pictures));
  *place = picture;
  return picture;
}

void picture_cache_free(PictureCache *cache) {
  array_each (picture, &cache->pictures) {
    free((*picture)->pixels);
    free((*picture)->name);
    free((*picture)->problem);
    free(*picture);
  }
  array_free(&cache->pictures);
}
