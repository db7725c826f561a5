#include "project/save.h"

#include "engine/format/writer.h"
#include "project/file_versions.h"
#include "project/files/pack.h"
#include "project/project.h"
#include "project/revision.h"

bool save_check(const Document *document, bool force, Error *error) {
  if (force || !document_is_in_conflict(document)) return true;
  if (!document->file_hash)
    return error_set(error, ERROR_CONFLICT,
                     "%.300s was deleted while the scene had unsaved edits. scene_save with force "
                     "writes it again; asset_delete then removes the scene for good.",
                     document->path);
  return error_set(error, ERROR_CONFLICT,
                   "%.300s changed on disk while the scene had unsaved edits; both are kept. "
                   "scene_save with force writes the edits over the file, scene_revert takes the "
                   "file (and can be undone), and asset_read shows the file.",
                   document->path);
}

static bool record_pending_save(Document *document, uint64_t hash, Error *error) {
  Journal *journal = document->project->journal;
  History next = document->history;
  next.saving_hash = hash;
  next.saving_state = next.state;
  if (next.is_kept &&
      (!journal_begin(journal, error) ||
       !journal_end(journal, history_put_file(journal, document->name, &next, error), error)))
    return false;
  document->history = next;
  return true;
}

/* Someone else's file is first kept as a version, which asset_write can restore. */
static bool write_file(const Document *document, const Buffer *text, Error *error) {
  const Folder *folder = &document->project->folder;
  if (!document->file_hash || !document_is_in_conflict(document))
    return folder_write(folder, document->path, text->bytes, text->length, error);
  Buffer theirs = {0};
  int64_t version;
  bool ok = folder_read(folder, document->path, &theirs, NULL, error) &&
            versions_change(document->project, document->path, &theirs, text, &version, error);
  buffer_free(&theirs);
  return ok;
}

bool save_document(Document *document, Error *error) {
  assert(document->world && !document->is_held);
  Buffer text = {0};
  scene_write(&text, document->prefabs, document->world);
  uint64_t hash = file_hash_of(&text);
  bool ok = record_pending_save(document, hash, error) &&
            (hash == document->file_hash || write_file(document, &text, error));
  if (ok) {
    if (!document->packed.length) pack_bytes(&document->packed, text.bytes, text.length);
    document->file_hash = hash;
    document->stamp = folder_stamp(&document->project->folder, document->path);
    document->stamp.is_fresh = true;
    history_settle_save(&document->history, hash);
    if (document->history.is_kept) revision_checkpoint(document);
    document_changed(document);
  }
  buffer_free(&text);
  return ok;
}
