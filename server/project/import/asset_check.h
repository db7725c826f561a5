/* Validates a file before a tool writes it, by parsing it as the asset that its path names. */
#pragma once

#include "project/changeset.h"
#include "project/project.h"

typedef struct {
  json_t *warnings;        /* the caller's array, for a sentence on each thing that will not work */
  const Changeset *others; /* the files that are written with it; may be NULL */
  Asset *asset;            /* where the path is that of an asset; the caller releases it */
} AssetCheck;

bool asset_check(Project *project, const char *path, const Buffer *bytes, AssetCheck *check,
                 Error *error);

/* Adds a sentence for each scene and prefab that names the asset at this path. */
void asset_find_users(Project *project, const char *path, json_t *warnings);
