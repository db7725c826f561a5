/* The transaction through which a scene document changes: begin a revision, change the World, then
 * commit it to the journal or abort it. Nothing else may use the scene meanwhile.
 *
 * Exactly one of these changes the World: operations on `edit`, `revision_undo`, or
 * `revision_replace`. */
#pragma once

#include "engine/edit/change.h"
#include "project/document.h"
#include "project/journal/request_key.h"

typedef struct {
  Document *document;
  Edit edit;

  /* For an edit of several files. */
  const char *changes;       /* what the history shows in place of a plain "replace" */
  const int64_t *file_state; /* the state that the file now holds, which has the document's hash */

  /* Private. */
  bool is_undo, is_file;
  size_t position; /* among the history's states, after an undo */
  bool has_replaced;
  Buffer before; /* the packed scene that was replaced */
} Revision;

/* The document has just been refreshed. The Revision must not move. */
void revision_begin(Revision *revision, Document *document);

/* Goes back, or with `redo` forward again, by so many edits; all of them or none. */
bool revision_undo(Revision *revision, size_t steps, bool redo, Error *error);

/* Whether that undo, and whether the commit of a small edit, will take no time to speak of. */
bool revision_undo_is_quick(const Document *document, size_t steps, bool redo);
bool revision_commit_is_quick(const Document *document);

/* Takes over a World in place of the whole scene. `is_file` says that it is what
 * `document_read_file` gave, so that the scene then counts as saved. */
void revision_replace(Revision *revision, World *world, bool is_file);

/* Both end the Revision; a commit that fails aborts it. `request`, which may be NULL, is kept in
 * the same transaction, so an edit is never on disk without its key. */
bool revision_commit(Revision *revision, const char *client, const char *summary,
                     const KeyedRequest *request, Error *error);
void revision_abort(Revision *revision);

/* A commit that a read makes: see `journal_write_or_defer`. */
bool revision_note(Revision *revision, const char *client, const char *summary, Error *error);

/* Makes the scene as it is the base of its history, so that a recovery starts from here. */
void revision_checkpoint(Document *document);
