/* A project's settings and assets as they are on disk now, parsed and kept.
 *
 * Each function looks at the disk again, which costs a `stat` for each file while nothing has
 * changed. A broken file is an Asset with a `problem`, and harms no other. Scenes are not here:
 * a run takes those as they are edited. */
#pragma once

#include "engine/world/content.h"
#include "project/asset_file.h"
#include "project/files/folder.h"

typedef struct Assets Assets;

/* Reads nothing yet. It borrows the folder and the engine. */
Assets *assets_create(const Folder *folder, const Engine *engine);
Assets *assets_clone(const Assets *assets); /* which shares what was parsed so far */
void assets_destroy(Assets *assets);

/* project.json, or the defaults without one; NULL where it is broken. Good until the next call. */
const Settings *assets_settings(Assets *assets, Error *error);

/* These two are borrowed until the next call. They give the same Content for as long as nothing in
 * it has changed, so retain it and compare pointers to learn of a change. */
Content *assets_prefabs(Assets *assets); /* the prefabs alone: all that a scene document needs */
Content *assets_content(Assets *assets); /* with default settings where project.json is broken */
