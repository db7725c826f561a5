#include "project/document.h"

#include <errno.h>
#include <xxhash.h>

#include "project/journal/packed_scene.h"
#include "project/preload.h"
#include "project/project.h"
#include "project/revision.h"

Document *document_create(Project *project, const char *name) {
  Document *document = memory_zeroed(1, sizeof *document);
  Buffer path = {0};
  buffer_format(&path, "%s" SCENE_ENDING, name);
  *document = (Document){project, memory_copy_string(name), .path = buffer_take(&path)};
  document->stamp.is_fresh = true; /* it has not looked yet */
  return document;
}

static void drop_baked(Document *document) {
  asset_release(document->baked);
  document->baked = NULL;
}

void document_set_world(Document *document, World *world) {
  if (document->world != document->shown) world_destroy(document->world);
  document->world = world;
  buffer_free(&document->packed);
  drop_baked(document);
  name_counts_free(&document->counts);
  if (!world) return;
  name_counts_build(&document->counts, world);
  world->scene.name = text_of(world->texts, document->name);
}

World *document_copy_world(World *world) {
  Buffer snapshot = {0};
  world_transfer(&(Transfer){.saving = &snapshot}, world);
  World *copy = world_create(world->engine);
  world_transfer(&(Transfer){.restoring = snapshot.bytes}, copy);
  buffer_free(&snapshot);
  return copy;
}

World *document_own_world(Document *document) {
  if (document->world == document->shown) document->world = document_copy_world(document->shown);
  return document->world;
}

Document document_as_shown(const Document *document) {
  Document shown = {document->project,
                    document->name,
                    document->path,
                    document->shown,
                    document->prefabs,
                    .history = document->history,
                    .is_held = document->is_held,
                    .holder = document->holder,
                    .small_from = document->small_from,
                    .stamp = document->stamp,
                    .file_hash = document->file_hash};
  shown.history.states = (History){0}.states;
  return shown;
}

void document_destroy(Document *document) {
  document_set_world(document, NULL);
  preload_drop(document);
  content_release(document->prefabs);
  array_free(&document->history.states);
  free(document->problem);
  free(document->name);
  free(document->path);
  free(document);
}

void document_forget(Document *document) {
  document->stamp.is_fresh = true;
  document_set_world(document, NULL);
  array_free(&document->history.states);
  history_load(document->project->journal, document->name, &document->history, NULL, NULL);
}

void document_changed(Document *document) {
  const Project *project = document->project;
  drop_baked(document);
  if (project->on_change) project->on_change(project->listener, document->name);
}

uint64_t file_hash_of(const Buffer *bytes) { return XXH3_64bits(bytes->bytes, bytes->length) | 1; }

const Buffer *document_packed(Document *document) {
  if (!document->packed.length) scene_pack(&document->packed, document->prefabs, document->world);
  return &document->packed;
}

World *document_unpack(const Document *document, const Buffer *packed, Error *error) {
  uint32_t next_id = document->world ? document->world->scene.next_id : document->history.next_id;
  return scene_unpack(document->project->engine, document->prefabs, packed, next_id, error);
}

/* The file. */

static void forget_problem(Document *document) {
  free(document->problem);
  document->problem = NULL;
}

/* A file that is missing reads as nothing, with a hash of 0. */
static bool read_bytes(Document *document, Buffer *bytes, Error *error) {
  const Folder *folder = &document->project->folder;
  FileStamp stamp = folder_stamp(folder, document->path);
  Error fault;
  bool exists = folder_read(folder, document->path, bytes, &stamp, &fault);
  if (!exists && fault.code != ERROR_NOT_FOUND) {
    if (error) *error = fault;
    return false;
  }
  uint64_t hash = exists ? file_hash_of(bytes) : 0;
  if (hash != document->file_hash) forget_problem(document);
  document->file_hash = hash;
  document->stamp = stamp;
  return true;
}

static bool look_at_file(Document *document, Error *error) {
  FileStamp now = folder_stamp(&document->project->folder, document->path);
  if (stamp_is_current(&document->stamp, &now)) return true;
  Buffer bytes = {0};
  bool ok = read_bytes(document, &bytes, error);
  buffer_free(&bytes);
  return ok;
}

static World *read_file(Document *document, Buffer *packed, Error *error) {
  Buffer bytes = {0};
  World *world = NULL;
  Error fault;
  if (read_bytes(document, &bytes, &fault)) {
    if (!document->file_hash)
      error_fill(&fault, ERROR_NOT_FOUND, "The scene \"%.200s\" has no file.", document->name);
    else if (!preload_take(document, document->file_hash, &world, packed, &fault))
      world = scene_file_load(document->project->engine, document->prefabs, document->path, &bytes,
                              packed, &fault);
    forget_problem(document);
    if (!world) document->problem = memcpy(memory_zeroed(1, sizeof fault), &fault, sizeof fault);
  }
  if (!world && error) *error = fault;
  buffer_free(&bytes);
  return world;
}

World *document_read_file(Document *document, Error *error) {
  return read_file(document, NULL, error);
}

/* A file that was found broken is not parsed again until it changes. */
static World *read_unless_broken(Document *document, Buffer *packed, Error *error) {
  if (document->problem && !look_at_file(document, error)) return NULL;
  if (!document->problem) return read_file(document, packed, error);
  if (error) *error = *document->problem;
  return NULL;
}

/* Loading. */

/* A first edit will need the scene as it is now, and should not have to wait for it. */
static void note_base(Document *document) {
  if (document->history.is_kept)
    revision_checkpoint(document);
  else
    document_packed(document);
}

typedef struct {
  Document *document;
  int64_t revision;
} Recovery;

static bool replay_row(void *context, const HistoryRow *row) {
  Recovery *recovery = context;
  Document *document = recovery->document;
  Edit edit = {document->world, document->prefabs, .counts = &document->counts};
  edit_begin(&edit);
  bool ok = row->revision == recovery->revision + 1 && changes_apply(&edit, row->changes, false);
  edit_free(&edit);
  document->history.bytes_since_base += history_row_size(row);
  recovery->revision += ok;
  return ok;
}

static bool recover(Document *document, const Buffer *base, Error *error) {
  Journal *journal = document->project->journal;
  History *history = &document->history;
  World *world;
  /* A failure on another thread is made again here, where `errno` can tell its cause. */
  if (!preload_take(document, file_hash_of(base), &world, NULL, error) || !world)
    world = document_unpack(document, base, error);
  document_set_world(document, world);
  Recovery recovery = {document, history->base_revision};
  if (!document->world || !history_each(journal, document->name, history->base_revision + 1,
                                        INT64_MAX, replay_row, &recovery, error))
    return false;
  if (recovery.revision != history->revision)
    return error_set(error, ERROR_IO, "The journal lacks revision %lld.",
                     (long long)recovery.revision + 1);
  /* A prefab gained children meanwhile. They keep the ids that they have just been given. */
  if (document->world->scene.next_id > history->next_id) note_base(document);
  return true;
}

static bool forget(void *context, Error *error) {
  const Document *document = context;
  return history_forget(document->project->journal, document->name, error);
}

static void give_up_recovery(Document *document, const Error *fault) {
  Journal *journal = document->project->journal;
  Buffer reason = {0};
  buffer_format(
      &reason,
      "The journal is damaged where it holds the scene \"%s\", which opens as its file has "
      "it. %s",
      document->name, fault->message);
  journal_keep_copy(journal, buffer_string(&reason));
  buffer_free(&reason);
  journal_write_or_defer(journal, forget, document, NULL);
  document_set_world(document, NULL);
  document->history = (History){0};
}

static bool load(Document *document, Error *error) {
  Journal *journal = document->project->journal;
  History *history = &document->history;
  Buffer base = {0};
  Error fault;
  array_free(&history->states);
  bool ok = history_load(journal, document->name, history, &base, error);
  errno = 0;
  if (ok && history->is_kept && !recover(document, &base, &fault)) {
    ok = journal_error_is_damage(&fault); /* not for a prefab that has grown past a limit, say */
    if (ok) give_up_recovery(document, &fault);
    if (!ok && error) *error = fault;
  }
  buffer_free(&base);
  if (ok && !history->is_kept) {
    Buffer packed = {0};
    document_set_world(document, read_unless_broken(document, &packed, error));
    document->packed = packed;
    history->file_hash = document->file_hash;
  }
  document->small_from = history->revision + 1;
  if (ok && document->world && history_load_states(journal, document->name, history, error))
    return true;
  document_set_world(document, NULL);
  return false;
}

/* Following the disk. */

static bool copies_differ(const World *world, const Content *old, const Content *new) {
  Text checked = 0;
  array_each (node, &world->nodes) {
    if (!node->prefab || node->prefab == checked) continue;
    const char *name = world_chars(world, checked = node->prefab);
    if (prefab_find(old, name, NULL).world != prefab_find(new, name, NULL).world) return true;
  }
  return false;
}

/* The scene is written against the old prefabs and read against the new, as its file would be. */
static bool follow_prefabs(Document *document, Error *error) {
  Content *prefabs = assets_prefabs(document->project->assets);
  if (prefabs == document->prefabs) return true;
  World *world = NULL;
  if (document->world && copies_differ(document->world, document->prefabs, prefabs)) {
    world = scene_unpack(document->project->engine, prefabs, document_packed(document),
                         document->world->scene.next_id, error);
    if (!world) return error_within(error, "With its prefabs as they are now: ");
  }
  content_release(document->prefabs);
  document->prefabs = content_retain(prefabs);
  forget_problem(document);
  if (!document->world) drop_baked(document);
  if (!world) return true;
  document_set_world(document, world);
  note_base(document);
  document_changed(document);
  return true;
}

static bool take_file(Document *document, Error *error) {
  World *world = read_unless_broken(document, NULL, error);
  if (!world) return false;
  Revision revision;
  revision_begin(&revision, document);
  revision_replace(&revision, world, true);
  return revision_note(&revision, "disk", "The file changed on disk, and was read again.", error);
}

bool document_refresh(Document *document, Error *error) {
  History *history = &document->history;
  if (document->is_held)
    return error_set(error, ERROR_CONFLICT,
                     "A large scene_edit of \"%.200s\" is under way. Try again in a moment.",
                     document->name);
  bool is_loaded = follow_prefabs(document, error) && (document->world || load(document, error));
  preload_drop(document);
  if (!is_loaded) return false;
  if (!look_at_file(document, error)) return history_is_unsaved(history);
  history_settle_save(history, document->file_hash);
  return !document_is_in_conflict(document) || history_is_unsaved(history) ||
         take_file(document, error);
}

static bool has_followed(const Document *document) {
  const History *history = &document->history;
  return document->world && document->prefabs == assets_prefabs(document->project->assets) &&
         (!document_is_in_conflict(document) || history_is_unsaved(history));
}

bool document_is_as_on_disk(const Document *document) {
  FileStamp then = document->stamp, now = folder_stamp(&document->project->folder, document->path);
  then.is_fresh = false;
  return stamp_is_current(&then, &now) && has_followed(document);
}

RefreshCost document_refresh_cost(const Document *document) {
  if (!document->world) return REFRESH_SLOW;
  FileStamp now = folder_stamp(&document->project->folder, document->path);
  if (stamp_is_current(&document->stamp, &now) && has_followed(document) && !document->preload &&
      !document->history.saving_hash)
    return REFRESH_NEEDLESS;
  return document_is_big(document) || now.size >= BIG_SCENE_FILE ? REFRESH_SLOW : REFRESH_QUICK;
}

bool document_is_slow_to_catch_up(const Document *document) {
  if (document->world) return !document->is_held && document_refresh_cost(document) == REFRESH_SLOW;
  if (!document->history.is_kept) return false;
  FileStamp now = folder_stamp(&document->project->folder, document->path);
  return now.size >= BIG_SCENE_FILE && !stamp_is_current(&document->stamp, &now);
}

void document_catch_up(Document *document) {
  History *history = &document->history;
  if (!document->world) {
    if (!history->is_kept || !look_at_file(document, NULL)) return;
    history_settle_save(history, document->file_hash);
    if (!document->file_hash || !document_is_in_conflict(document) || history_is_unsaved(history))
      return;
  }
  document_refresh(document, NULL);
}
