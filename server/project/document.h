/* A scene as it is edited: a World, and whether its file and the journal are up to date.
 *
 * A scene that was never edited is just its file. From its first edit on, the journal holds a base
 * (the whole scene at some revision) and each revision since, so the scene comes back after a crash
 * whatever became of the file. revision.h changes a Document, and save.h writes it. */
#pragma once

#include "engine/edit/reference.h"
#include "engine/world/content.h"
#include "project/journal/history.h"

/* From these sizes on, work on a whole scene takes some milliseconds. */
enum { BIG_SCENE_ENTITIES = 5000, BIG_SCENE_FILE = 512 << 10 };

typedef struct Preload Preload;
typedef struct Project Project;

typedef struct {
  Project *project;
  char *name, *path;

  World *world;     /* NULL until it is loaded */
  Content *prefabs; /* those that its copies were made from */
  NameCounts counts;
  History history;
  Preload *preload; /* see preload.h */
  bool is_held;     /* a revision is open across turns of the loop, so nobody else may use it */
  uint64_t holder;  /* the client whose revision that is */

  /* What reads see while the scene is held or its project is lent, or NULL. The Document neither
   * changes nor destroys this World, though it may still be `world`. */
  World *shown;
  bool is_out_of_date; /* in a stand-in: the scene is loaded, and has yet to follow the disk */

  int64_t small_from; /* from this revision on, none is big enough to be slow to read or undo */

  /* Private. */
  FileStamp stamp;
  uint64_t file_hash; /* of the file as it was at `stamp`; 0 for no file */
  Error *problem;     /* of that file, once it was found broken */
  Buffer packed;      /* the World's packed text, until it changes */
  Asset *baked;       /* the World baked for runs, until it changes */
} Document;

Document *document_create(Project *project, const char *name);
void document_destroy(Document *document);

/* Loads the scene, or follows what changed on disk. With no unsaved edits it takes a changed file
 * as a new revision; with some it keeps them, and `document_is_in_conflict`. */
bool document_refresh(Document *document, Error *error);

/* What `document_refresh` would take now. Loading a scene counts as slow, whatever its size. */
typedef enum { REFRESH_NEEDLESS, REFRESH_QUICK, REFRESH_SLOW } RefreshCost;
RefreshCost document_refresh_cost(const Document *document);

static inline bool document_is_big(const Document *document) {
  return document->world->state.entities >= BIG_SCENE_ENTITIES ||
         document->stamp.size >= BIG_SCENE_FILE;
}

/* A Document only to read, with the World that is `shown`. It borrows all from this one. */
Document document_as_shown(const Document *document);

static inline bool document_is_in_conflict(const Document *document) {
  return document->file_hash != document->history.file_hash;
}

/* Drops what it has from the journal, whose rows were moved or rolled back beneath it. */
void document_forget(Document *document);

/* For the rest of this layer. */

/* Brings its History up to date with its file, and loads it only where that takes a revision. */
void document_catch_up(Document *document);

bool document_is_slow_to_catch_up(const Document *document);

/* Whether it is loaded, and neither its file nor its prefabs seem to have changed since. */
bool document_is_as_on_disk(const Document *document);

World *document_copy_world(World *world); /* of a scene that is being edited */

/* Its World, to change in place: a copy from now on, where that was `shown`. */
World *document_own_world(Document *document);

/* Reads the file as it is now, and notes its hash. */
World *document_read_file(Document *document, Error *error);

/* A World from a packed scene, with the document's prefabs. */
World *document_unpack(const Document *document, const Buffer *packed, Error *error);
const Buffer *document_packed(Document *document);

/* Takes the World over, in place of its own. With NULL, it is loaded again when next refreshed. */
void document_set_world(Document *document, World *world);

/* Drops what was made from the World as it was, and tells the project's listener. */
void document_changed(Document *document);

/* Borrowed. A scene that is broken, or misses a prefab, gives an Asset with a `problem`. */
Asset *document_bake(Document *document);

uint64_t file_hash_of(const Buffer *bytes); /* never 0 */
