/* Whether a file is a picture that can be drawn, a sound that can be played, a font, or none. */
#pragma once

#include "engine/world/content.h"

/* By its name alone. What is no sound or font may be a picture. */
NameKind media_file_kind(const char *name);

void media_file_inspect(const char *name, const Buffer *bytes, MediaInfo *info);

/* Appends it as a file that a browser can show or play, and returns its media type; or NULL. */
const char *media_file_for_browser(const Content *content, const Asset *asset, Buffer *file,
                                   Error *error);

/* Whether its ending is that of a font, or of a picture or a sound in any common format. Other
 * files in Assets/, such as licences and an art program's own, are no problem until something names
 * them. */
bool media_file_has_ending(const char *name);

/* Whether an asset has such an ending, or is an Aseprite sheet. */
bool media_file_is_meant(const Asset *asset);
