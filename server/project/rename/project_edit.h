/* Commits a Draft as one edit of the project, and undoes such an edit as one.
 *
 * Each scene that it changes gets a revision, whose row names one record of all the files. An undo
 * that comes to such a row, in any of those scenes, takes the whole edit back. */
#pragma once

#include "project/journal/request_key.h"
#include "project/rename/draft.h"

typedef struct {
  const char *client, *summary;
  const KeyedRequest *request; /* may be NULL */
} Authorship;

/* Whether a commit would write, move or delete the file. */
bool draft_changes(const DraftFile *file);

/* Fails where a scene that would be saved is in conflict with its file. */
bool project_edit_check(const Draft *draft, Error *error);

/* `own` gets a revision even if it is unchanged. Every scene that is changed is saved. */
bool project_edit_commit(const Draft *draft, Document *own, Authorship by, Error *error);

typedef struct ProjectUndo ProjectUndo;

/* Plans an undo or redo of a scene by so many steps. `*undo` is NULL where those are ordinary edits
 * or are too many. It is a `conflict` where a file or scene has changed since. */
bool project_undo_plan(Document *own, size_t steps, bool redo, ProjectUndo **undo, Error *error);

/* The name that the scene will have, and the member `files`: the paths that will change. */
const char *project_undo_scene(const ProjectUndo *undo);
void project_undo_write_files(JsonWriter *writer, const ProjectUndo *undo);

bool project_undo_commit(ProjectUndo *undo, Authorship by, Error *error);
void project_undo_destroy(ProjectUndo *undo);
