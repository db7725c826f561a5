/* Everything of a project that a game can read, as it was when the game began. Content and its
 * Assets never change once shared, and count their references, so runs and threads hold them
 * freely and an edit to the project never reaches a run. */
#pragma once

#include <stdatomic.h>

#include "engine/world/sprite_sheet.h"
#include "engine/world/table.h"
#include "engine/world/world.h"

typedef enum {
  ASSET_SCENE,  /* "Levels/Cave" */
  ASSET_PREFAB, /* "Card" */
  ASSET_TABLE,  /* "Cards" */
  ASSET_STEPS,  /* a file of step scripts in Scripts/ */
  ASSET_LUA,    /* "Boss", for Scripts/Boss.lua */
  ASSET_MEDIA,  /* "Sounds/hit.wav", in Assets/ */
} AssetKind;

/* What decoding a file in Assets/ showed. */
typedef struct {
  NameKind kind; /* NAMES_IMAGE, NAMES_SOUND or NAMES_FONT; NAMES_NOTHING for any other file */
  Vec2 size;     /* of a picture, in pixels */
  Error problem; /* why it can't be drawn or played in full; ERROR_NONE where it can */
} MediaInfo;

typedef struct Asset {
  atomic_int references;
  AssetKind kind;
  char *name;
  char *path;     /* of its file; NULL for a scene */
  uint64_t hash;  /* of what it holds, the same in every process */
  Error *problem; /* where its file is broken. Then it holds nothing else */

  Buffer bytes;  /* a scene's snapshot from `world_bake`; otherwise its file */
  Buffer source; /* of a scene: its text, compressed, from which that can be made again */
  World *prefab; /* whose only top-level entity is the prefab */
  Table *table;
  Array(struct Asset *)
      sheets; /* of a workbook, even where the first, which is itself, is broken */
  Array(SceneScript) scripts;
  SpriteSheet *sprite_sheet; /* of a picture that declares its frames */

  /* Decoding is slow and no game depends on it, so `asset_media_info` does it when first asked. */
  void (*inspect_media)(const struct Asset *asset, MediaInfo *info);
  _Atomic(MediaInfo *) media_info;
} Asset;

/* With one reference. The maker fills it before sharing it; it then owns what it was given. */
Asset *asset_create(AssetKind kind, const char *name);
Asset *asset_retain(Asset *asset);
void asset_release(Asset *asset);

/* Of an ASSET_MEDIA with no `problem`, on any thread. It lasts as long as the asset. */
const MediaInfo *asset_media_info(const Asset *asset);

enum { DEFAULT_FPS = 60, MAX_FPS = 1000 };

typedef struct {
  atomic_int references;
  int fps;
  Array(Text) inputs;    /* the project's own input actions */
  Array(Asset *) assets; /* sorted by kind and name */
} Content;

Content *content_create(void);
Content *content_retain(Content *content);
void content_release(Content *content);

/* Takes a reference of its own, and replaces any asset of that kind and name. */
void content_add(Content *content, Asset *asset);

/* NULL where it is missing (the error offers the nearest names) or broken. A name that is not there
 * exactly is tried in any letter case, and without a folder and ending that the kind implies. */
const Asset *content_find(const Content *content, AssetKind kind, const char *name, Error *error);

/* The same, but a broken one too. */
const Asset *content_lookup(const Content *content, AssetKind kind, const char *name);

/* The picture (NAMES_IMAGE), sound, font or any of them (NAMES_NOTHING) of that name. NULL where
 * it is missing, of another kind, or can't be drawn or played in full. */
const MediaInfo *content_find_media(const Content *content, NameKind kind, const char *name,
                                    Error *error);

/* False only for a sheet whose frames are cut from a picture that is missing, broken or too small.
 */
bool content_has_source_of(const Content *content, const Asset *asset, Error *error);

/* The frames and clips of that picture. NULL where it is missing or broken, or declares none. */
const SpriteSheet *content_find_sprite_sheet(const Content *content, const char *name);
