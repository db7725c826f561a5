/* A game's pictures as pixels, each decoded when it is first asked for. */
#pragma once

#include "engine/world/content.h"

typedef struct {
  char *name;
  Color transparent;
  uint32_t *pixels; /* 0xAARRGGBB, premultiplied, as Cairo has them; NULL if none could be read */
  int width, height;
  char *problem;
} Picture;

/* Zero, with `content` set, is an empty cache. */
typedef struct {
  const Content *content;
  Array(Picture *) pictures; /* sorted by name */
} PictureCache;

/* Never NULL. Where the alpha of `transparent` is not 0, pixels of that colour are made clear. */
Picture *picture_cache_find(PictureCache *cache, const char *name, Color transparent);
void picture_cache_free(PictureCache *cache);
