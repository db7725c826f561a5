/* Parsing a big scene on another thread, ahead of its first use. The result waits in the Document,
 * and its load takes that if the bytes and the prefabs are still the same. So a preload only ever
 * saves time: without one, or after a stale one, the scene loads just as well. */
#pragma once

#include "project/document.h"

struct Preload {
  Document *document;
  bool is_done;

  /* Private. */
  const Engine *engine;
  const Folder *folder;
  Content *prefabs;
  Buffer base; /* the journal's, where it has the scene; otherwise the file is read */
  uint32_t next_id;
  uint64_t hash; /* of the base or the file */
  World *world;
  bool is_taken;
  Buffer packed;
  Error error;
};

/* NULL where the scene is loaded, small, or has a preload already. The Document owns it. */
Preload *preload_begin(Document *document);

/* On any thread. Afterwards the project's own thread sets `is_done`. */
void preload_work(Preload *preload);

/* For document.c: whether a finished preload was of these bytes. If so, it hands over its World and
 * packed scene, or NULL and its error. */
bool preload_take(Document *document, uint64_t hash, World **world, Buffer *packed, Error *error);

/* Frees the Document's preload, unless that is still at work. */
void preload_drop(Document *document);
