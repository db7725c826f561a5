/* A game's pictures as pixels, each decoded when it is first asked for. */
#pragma once

#include "engine/world/content.h"
#include "render/svg_painter.h"

/* A region of an SVG, at one size. */
typedef struct {
  Rect region;
  int width, height;
  uint32_t *pixels;
} Raster;

/* It has `pixels` or `svg`, or neither if nothing could be read. */
typedef struct {
  char *name;
  Color transparent;
  uint32_t *pixels; /* 0xAARRGGBB, premultiplied, as Cairo has them */
  SvgPainter *svg;
  Array(Raster) rasters;
  int width, height;
  char *problem;
} Picture;

/* Zero, with `content` set, is an empty cache. */
typedef struct {
  const Content *content;
  Array(Picture *) pictures; /* sorted by name */
  size_t raster_count, raster_pixels;
} PictureCache;

/* Never NULL. Where the alpha of `transparent` is not 0, pixels of that colour are made clear. */
Picture *picture_cache_find(PictureCache *cache, const char *name, Color transparent);

/* Of a picture with an `svg`. The pixels are good until the next call; failure is its `problem`. */
Raster picture_cache_rasterize(PictureCache *cache, Picture *picture, Rect region, int width,
                               int height);

void picture_cache_free(PictureCache *cache);
