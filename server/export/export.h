/* Makes a game into one web page, with the engine inside as WebAssembly. No I/O, and any thread. */
#pragma once

#include "engine/world/content.h"

enum { EXPORT_MEDIA_LIMIT = 256 << 20 }; /* bytes of pictures and sounds, as a browser gets them */

typedef struct {
  const Engine *engine;
  Content *content;   /* the whole project's */
  json_t *start;      /* as a Recording's, without a seed */
  const json_t *keys; /* project.json's `inputs` */
  const char *title;
  bool has_undo;
  bool is_zip;
} Export;

/* Whether this build has the player. If not, the error says what the build lacked. */
bool export_is_possible(Error *error);

/* Appends the file, and to the array `warnings` a sentence for each problem that does not keep the
 * game from being played. It fails where a file that the game names is missing or broken, or the
 * game can't start. */
bool export_build(const Export *export, Buffer *file, json_t *warnings, Error *error);

/* Whether a file is an export, and so may be replaced by another. */
bool export_recognise(const Buffer *file);

/* Whether a path ends as an export's must, and if so whether that is as a ZIP archive. */
bool export_check_path(const char *path, bool *is_zip, Error *error);
