/* Writing a document to its file. The journal learns the new file's hash before the file is renamed
 * into place, so that after a kill between the two the file is not taken for someone else's. */
#pragma once

#include "project/document.h"

/* The document has just been refreshed. Unless `force`d, it is a `conflict` where the file is not
 * the one that the document was last read from or saved to. */
bool save_check(const Document *document, bool force, Error *error);

/* After a failure the file is as it was, and the edits are still unsaved. */
bool save_document(Document *document, Error *error);
