/* Makes a scene of each level of a project from the LDtk editor (https://ldtk.io/json). */
#pragma once

#include "project/import/importer.h"

/* Whether the file is LDtk's: a project, or one level of one. */
bool ldtk_is_one(Element root);

void ldtk_import(Importer *importer);

/* The rest is for the files of this folder. Lengths are in pixels unless they say otherwise. */

enum { LDTK_GRID_LIMIT = 1024, LDTK_SIDE_LIMIT = 16000 /* cells across a layer */ };

/* Each member but the first is a JSON object that serves as an index. */
typedef struct {
  Importer *importer;
  json_t *layers, *entities, *tilesets; /* definitions, by uid */
  json_t *scenes;                       /* the name of each level's, by its iid and by its uid */
  json_t *ids;                          /* of each entity in its scene, by its iid */
  json_t *prefabs;                      /* by an entity's identifier: one as JSON, or null */
  json_t *far_links; /* an array of {scene, entity} that have an iid for `entity` so far */
} Ldtk;

typedef struct {
  Element instance, definition;
  const char *name;
  const char *scene;
  int grid;
  double opacity;
  Vec2 parallax; /* as a Sprite has it */
  Vec2 corner;   /* in units, in the scene */
  double scale;
} Layer;

/* ldtk.c */

/* What an index has for the uid that is an element's member. Its `json` may be NULL. */
Element ldtk_find(const Ldtk *ldtk, json_t *index, Element element, const char *key);

/* Two numbers of an array that is an element's member, from the place `at`. */
Vec2 ldtk_pair(Importer *importer, Element element, const char *key, size_t at);

/* level.c */

void ldtk_import_level(Ldtk *ldtk, Element level, const char *scene);

/* These three fill a layer's entity. */

void ldtk_add_int_grid(Ldtk *ldtk, const Layer *layer, json_t *entity);
void ldtk_add_tiles(Ldtk *ldtk, const Layer *layer, json_t *entity);
void ldtk_add_entities(Ldtk *ldtk, const Layer *layer, json_t *entity);

/* tiles.c. False, with a warning, for a tileset that has no picture in a file. */
bool ldtk_tileset_picture(Ldtk *ldtk, Element tileset, Picture *picture);

/* entities.c. The values of the fields of an entity in that layer, or of a level. */
json_t *ldtk_fields(Ldtk *ldtk, const Layer *layer, Element owner);
