#include "run/content_store.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#include "project/project.h"
#include "project/shelf.h"

/* A content is its manifest. An asset has an empty item at LISTED, so that listing reads no bytes.
 */
#define CONTENTS "content"
#define ASSETS "content asset"
enum { LISTED, BYTES };

static uint64_t mix(uint64_t hash, const char *string) {
  return XXH3_64bits_withSeed(string, strlen(string), hash);
}

static uint64_t hash_asset(const Asset *asset) {
  uint64_t hash = mix(asset->hash + asset->kind, asset->name);
  return asset->problem ? mix(hash, asset->problem->message) : hash;
}

static ContentKey key_of(uint64_t hash) {
  ContentKey key;
  snprintf(key.hex, sizeof key.hex, "%016" PRIx64, hash);
  return key;
}

ContentKey content_key(const Content *content) {
  uint64_t hash = (uint64_t)content->fps;
  array_each (asset, &content->assets) {
    uint64_t own = hash_asset(*asset);
    hash = mix(hash, key_of(own).hex);
  }
  return key_of(hash);
}
