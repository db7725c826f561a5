/* A picture on its own, enlarged or reduced to be looked at, with its frames apart and numbered. */
#pragma once

#include "engine/world/content.h"

/* Appends a PNG, on any thread. `name` is a picture of `content`. Where part of it can't be drawn,
 * `problem` says why; where nothing can, this fails. */
bool picture_preview(const Content *content, const char *name, Buffer *png, Error *problem,
                     Error *error);
