#include "render/picture_cache.h"

#include "project/files/picture_asset.h"

enum { MOST_RASTERS = 1024, MOST_RASTER_PIXELS = 1 << 24 };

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

static bool open_svg(Picture *picture, const Asset *asset, Error *error) {
  SvgFile svg;
  bool is_whole = svg_file_parse(picture->name, &asset->bytes, &svg, error);
  if (svg.width) picture->svg = svg_painter_create(&svg, error);
  picture->width = svg.width;
  picture->height = svg.height;
  buffer_free(&svg.text);
  return is_whole && picture->svg;
}

static bool decode(Picture *picture, const Content *content, Error *error) {
  const Asset *asset = content_find(content, ASSET_MEDIA, picture->name, error);
  if (!asset) return false;
  if (picture_format_of(asset->name, &asset->bytes) == PICTURE_SVG)
    return open_svg(picture, asset, error);
  PictureFile file;
  bool is_whole = picture_asset_decode(content, asset, &file, error);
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

static void forget_rasters(PictureCache *cache) {
  array_each (picture, &cache->pictures) {
    array_each (raster, &(*picture)->rasters) free(raster->pixels);
    array_free(&(*picture)->rasters);
  }
  cache->raster_count = cache->raster_pixels = 0;
}

Raster picture_cache_rasterize(PictureCache *cache, Picture *picture, Rect region, int width,
                               int height) {
  array_each (known, &picture->rasters)
    if (known->width == width && known->height == height &&
        vec2_equal(known->region.min, region.min) && vec2_equal(known->region.max, region.max))
      return *known;
  if (cache->raster_count >= MOST_RASTERS || cache->raster_pixels >= MOST_RASTER_PIXELS)
    forget_rasters(cache);
  size_t count = (size_t)width * (size_t)height;
  Raster raster = {region, width, height, memory_zeroed(count, sizeof(uint32_t))};
  Error error;
  if (!svg_painter_draw(picture->svg, region, raster.pixels, width, height, &error) &&
      !picture->problem)
    picture->problem = memory_copy_string(error.message);
  for (size_t i = 0; picture->transparent & 0xFF && i < count; i++)
    if (raster.pixels[i] == (0xFF000000 | picture->transparent >> 8)) raster.pixels[i] = 0;
  array_push(&picture->rasters, raster);
  cache->raster_count++;
  cache->raster_pixels += count;
  return raster;
}

void picture_cache_free(PictureCache *cache) {
  forget_rasters(cache);
  array_each (picture, &cache->pictures) {
    svg_painter_destroy((*picture)->svg);
    free((*picture)->pixels);
    free((*picture)->name);
    free((*picture)->problem);
    free(*picture);
  }
  array_free(&cache->pictures);
}
