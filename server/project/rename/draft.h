/* A draft is a project's files in memory, with each scene as it is edited, for edits that rewrite
 * many of them. Nothing reaches the project until `project_edit_commit`. */
#pragma once

#include "project/project.h"

typedef enum { DRAFT_SCENE, DRAFT_ASSET, DRAFT_TEST, DRAFT_SETTINGS } DraftKind;

typedef struct {
  DraftKind kind;
  char *path, *first_path;
  Buffer text, first_text; /* see `draft_load` */
  bool is_loaded;
  Document *document; /* of a scene; NULL for one that is broken, whose text is its file's */
} DraftFile;

typedef struct {
  Project *project;
  Array(DraftFile) files; /* none comes or goes */
} Draft;

/* Free it either way. */
bool draft_open(Draft *draft, Project *project, Error *error);
void draft_free(Draft *draft);

/* Fills the file's `text`, unless that was done before. */
bool draft_load(const Draft *draft, DraftFile *file, Error *error);

DraftFile *draft_find(const Draft *draft, const char *path);
DraftFile *draft_file_of(const Draft *draft, const Document *document);

/* What a game would know a scene's or an asset's file as. False for any other. */
bool draft_identify(const DraftFile *file, AssetKind *kind, char name[PATH_SIZE]);

/* Its prefabs, in Worlds that are the caller's alone, and so may be changed. NULL on an error. */
Content *draft_read_prefabs(const Draft *draft, Error *error);

World *draft_read_scene(const Draft *draft, const DraftFile *file, const Content *prefabs,
                        Error *error);

/* Takes over `text`. */
void draft_replace(DraftFile *file, Buffer text);
