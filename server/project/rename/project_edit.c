#include "project/rename/project_edit.h"

#include "engine/format/scene_file.h"
#include "project/changeset.h"
#include "project/files/pack.h"
#include "project/journal/blob_store.h"
#include "project/revision.h"
#include "project/save.h"

/* A record is {number, files, scenes: [{from, to, state, fileState?}]}. It is kept at the place of
 * its number, which goes round, and the next number at place -1. */
#define RECORDS "project edit"
enum { RECORDS_KEPT = 100, NEXT_NUMBER = -1, MOST_FILES_LISTED = 100 };

/* What an edit, or an undo, does to one scene. */
typedef struct {
  Document *document;
  const char *name;   /* that it will have */
  const Buffer *text; /* for an edit */
  size_t steps;       /* for an undo */
  bool is_written;    /* its file is, and then holds this state: */
  int64_t file_state;
} SceneStep;

/* An edit is committed in the same way as an undo, so it uses this too. */
struct ProjectUndo {
  Project *project;
  Changeset files;
  Array(SceneStep) scenes; /* the call's own is the first */
  Arena arena;
  bool redo;
  Authorship by;
  const char *changes; /* of an edit's rows */
};

static void free_members(ProjectUndo *work) {
  changeset_free(&work->files);
  array_free(&work->scenes);
  arena_free(&work->arena);
}

static const char *scene_path(ProjectUndo *work, const char *name) {
  return arena_format(&work->arena, "%s" SCENE_ENDING, name);
}

/* Committing */

static bool change_world(ProjectUndo *work, const SceneStep *step, Revision *revision,
                         Error *error) {
  Document *document = step->document;
  Content *prefabs = assets_prefabs(work->project->assets);
  World *world = NULL;
  if (step->text) {
    Buffer bytes = buffer_copy(step->text);
    world = scene_file_read(work->project->engine, prefabs, document->path, &bytes, 0, error);
    buffer_free(&bytes);
    if (!world) return false;
    revision_replace(revision, world, false); /* which packs the old one against the old prefabs */
  }
  content_retain(prefabs);
  content_release(document->prefabs);
  revision->edit.prefabs = document->prefabs = prefabs;
  return world || revision_undo(revision, step->steps, work->redo, error);
}

static bool revise_scene(ProjectUndo *work, const SceneStep *step, Error *error) {
  Document *document = step->document;
  Revision revision;
  revision_begin(&revision, document);
  revision.changes = work->changes;
  if (!change_world(work, step, &revision, error)) {
    revision_abort(&revision);
    return false;
  }
  if (step->is_written) {
    const FileState *file = &changeset_find(&work->files, scene_path(work, step->name))->after;
    document->file_hash = file->exists ? file_hash_of(&file->bytes) : 0;
    revision.file_state = &step->file_state;
  }
  return revision_commit(&revision, work->by.client, work->by.summary, NULL, error);
}

/* By way of names that no scene can have, since one may take the name that another had. */
static bool move_histories(ProjectUndo *work, Error *error) {
  for (int leg = 0; leg < 2; leg++)
    array_each (step, &work->scenes) {
      const char *from = step->document->name, *aside = arena_format(&work->arena, "/%s", from);
      if (strcmp(from, step->name) != 0 && !history_move(work->project->journal, leg ? aside : from,
                                                         leg ? step->name : aside, error))
        return false;
    }
  return true;
}

static bool write_journal(void *context, Error *error) {
  ProjectUndo *work = context;
  array_each (step, &work->scenes)
    if (!revise_scene(work, step, error)) return false;
  return move_histories(work, error) &&
         (!work->by.request || request_key_store(work->project->journal, work->by.request, error));
}

/* A document whose rows have moved, or were rolled back, is loaded again from the journal. */
static bool conclude(ProjectUndo *work, bool is_committed) {
  array_each (step, &work->scenes) {
    Document *both[] = {step->document, project_document(work->project, step->name)};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
      both[i]->stamp.is_fresh = true;
      if (!is_committed || both[0] != both[1]) document_forget(both[i]);
    }
  }
  return is_committed;
}

/* Edits */

static bool is_moved(const DraftFile *file) { return strcmp(file->path, file->first_path) != 0; }

bool draft_changes(const DraftFile *file) {
  return is_moved(file) || !buffer_equal(&file->text, &file->first_text);
}

bool project_edit_check(const Draft *draft, Error *error) {
  array_each (file, &draft->files)
    if (file->document && draft_changes(file) && !save_check(file->document, false, error))
      return false;
  return true;
}

static bool plan_file(ProjectUndo *work, const char *path, const Buffer *bytes, Error *error) {
  FileChange *change = changeset_open(&work->files, &work->project->folder, path, error);
  if (change) file_change_set(change, bytes);
  return change;
}

static void plan_scene(ProjectUndo *work, const DraftFile *file) {
  char name[PATH_SIZE];
  draft_identify(file, &(AssetKind){0}, name);
  array_push(&work->scenes, (SceneStep){file->document, arena_string(&work->arena, name),
                                        &file->text, .is_written = draft_changes(file),
                                        .file_state = file->document->history.revision + 1});
}

static bool plan_edit(ProjectUndo *work, const Draft *draft, const Document *own, Error *error) {
  plan_scene(work, draft_file_of(draft, own));
  /* Its new revision does not make it unsaved, even where its file stays as it is. */
  if (!history_is_unsaved(&own->history)) {
    work->scenes.items->is_written = true;
    if (!changeset_open(&work->files, &work->project->folder, own->path, error)) return false;
  }
  array_each (file, &draft->files)
    if (is_moved(file) && !plan_file(work, file->first_path, NULL, error)) return false;
  array_each (file, &draft->files) {
    if (!draft_changes(file)) continue;
    if (!plan_file(work, file->path, &file->text, error)) return false;
    if (file->document && file->document != own) plan_scene(work, file);
  }
  return true;
}

static void write_paths(JsonWriter *writer, const Changeset *files) {
  write_array(writer, "files");
  size_t listed = 0;
  array_each (change, files)
    if (!file_state_equal(&change->before, &change->after) && listed++ < MOST_FILES_LISTED)
      write_string(writer, NULL, change->path);
  write_array_end(writer);
}

static bool put_record(const ProjectUndo *work, int64_t number, Error *error) {
  Buffer text = {0}, packed = {0};
  JsonWriter writer = {.out = &text};
  write_object(&writer, NULL);
  write_number(&writer, "number", (double)number);
  changeset_write(&writer, "files", &work->files);
  write_array(&writer, "scenes");
  array_each (step, &work->scenes) {
    const History *history = &step->document->history;
    write_object(&writer, NULL);
    write_string(&writer, "from", step->document->name);
    write_string(&writer, "to", step->name);
    write_number(&writer, "state", (double)(history->revision + 1));
    if (step->is_written) write_number(&writer, "fileState", (double)history->file_state);
    write_object_end(&writer);
  }
  write_array_end(&writer);
  write_object_end(&writer);
  pack_bytes(&packed, text.bytes, text.length);
  Journal *journal = work->project->journal;
  int64_t next = number + 1;
  bool ok = blob_store_put(journal, (BlobKey){RECORDS, "", number % RECORDS_KEPT}, packed.bytes,
                           packed.length, error) &&
            blob_store_put(journal, (BlobKey){RECORDS, "", NEXT_NUMBER}, &next, sizeof next, error);
  buffer_free(&text);
  buffer_free(&packed);
  return ok;
}

static bool write_edit(void *context, Error *error) {
  ProjectUndo *work = context;
  int64_t number = 1;
  Buffer text = {0};
  if (blob_store_get(work->project->journal, (BlobKey){RECORDS, "", NEXT_NUMBER}, &text, NULL) &&
      text.length == sizeof number)
    memcpy(&number, text.bytes, sizeof number);
  text.length = 0;
  JsonWriter writer = {.out = &text};
  write_array(&writer, NULL);
  write_object(&writer, NULL);
  write_string(&writer, "op", "replace");
  write_number(&writer, "projectEdit", (double)number);
  write_paths(&writer, &work->files);
  write_object_end(&writer);
  write_array_end(&writer);
  work->changes = arena_string(&work->arena, buffer_string(&text));
  buffer_free(&text);
  return put_record(work, number, error) && write_journal(work, error);
}

bool project_edit_commit(const Draft *draft, Document *own, Authorship by, Error *error) {
  ProjectUndo work = {draft->project, .by = by};
  bool ok =
      plan_edit(&work, draft, own, error) &&
      conclude(&work, changeset_commit(draft->project, &work.files, write_edit, &work, error));
  free_members(&work);
  return ok;
}

/* Undo */

/* The state that the scene's next step undoes or redoes; 0 where it has gone as far as it can. */
static int64_t next_state(const SceneStep *step, bool redo) {
  const History *history = &step->document->history;
  size_t room = redo ? history->states.count - 1 - history->position : history->position;
  if (step->steps >= room) return 0;
  return history->states
      .items[redo ? history->position + step->steps + 1 : history->position - step->steps];
}

static bool note_number(void *number, const HistoryRow *row) {
  json_t *changes = row->before ? json_loads(row->changes, 0, NULL) : NULL;
  *(int64_t *)number =
      json_integer_value(json_object_get(json_array_get(changes, 0), "projectEdit"));
  json_decref(changes);
  return false;
}

static json_t *get_record(Journal *journal, int64_t number) {
  Buffer packed = {0}, text = {0};
  json_t *record = NULL;
  if (blob_store_get(journal, (BlobKey){RECORDS, "", number % RECORDS_KEPT}, &packed, NULL) &&
      unpack_bytes(&text, &packed))
    record = json_loadb(text.bytes, text.length, 0, NULL);
  buffer_free(&packed);
  buffer_free(&text);
  if (json_integer_value(json_object_get(record, "number")) == number) return record;
  json_decref(record);
  return NULL;
}

static bool refuse_changed(const ProjectUndo *undo, const char *path, Error *error) {
  return error_set(error, ERROR_CONFLICT,
                   "That edit changed several files, and %.300s has changed since, so nothing was "
                   "%s. Take that later change back first, or rename again.",
                   path, undo->redo ? "redone" : "undone");
}

static SceneStep *find_step(ProjectUndo *undo, const char *name) {
  array_each (step, &undo->scenes)
    if (strcmp(step->name, name) == 0) return step;
  Document *document = project_document(undo->project, name);
  if (!document_refresh(document, NULL)) return NULL;
  array_push(&undo->scenes, (SceneStep){document, document->name});
  return &array_last(&undo->scenes);
}

/* A scene is as the edit left it if it is in that state, however often it was saved meanwhile.
 * `vouched` gets the path of its file as a key. */
static bool plan_scene_undo(ProjectUndo *undo, const json_t *link, json_t *vouched, Error *error) {
  const char *now = json_string_value(json_object_get(link, undo->redo ? "from" : "to"));
  const char *then = json_string_value(json_object_get(link, undo->redo ? "to" : "from"));
  const json_t *state = json_object_get(link, "state"), *old = json_object_get(link, "fileState");
  SceneStep *step = find_step(undo, now);
  if (!step || next_state(step, undo->redo) != json_integer_value(state) ||
      (old && document_is_in_conflict(step->document)))
    return refuse_changed(undo, scene_path(undo, now), error);
  step->steps++;
  step->name = arena_string(&undo->arena, then);
  if (!old) return true;
  step->is_written = true;
  step->file_state = json_integer_value(undo->redo ? state : old);
  json_object_set_new(vouched, scene_path(undo, now), json_true());
  return true;
}

static bool plan_file_undo(ProjectUndo *undo, const FileChange *made, const json_t *vouched,
                           Error *error) {
  const FileState *now = undo->redo ? &made->before : &made->after;
  const FileState *then = undo->redo ? &made->after : &made->before;
  FileChange *change = changeset_open(&undo->files, &undo->project->folder, made->path, error);
  if (!change) return false;
  if (!json_object_get(vouched, made->path) && !file_state_equal(&change->after, now))
    return refuse_changed(undo, made->path, error);
  file_change_set(change, then->exists ? &then->bytes : NULL);
  return true;
}

static bool plan_record(ProjectUndo *undo, int64_t number, Error *error) {
  json_t *record = get_record(undo->project->journal, number), *vouched = json_object(), *link;
  Changeset made = {0};
  size_t index;
  bool ok = changeset_read(&made, json_object_get(record, "files")) ||
            error_set(error, ERROR_REFUSED,
                      "That edit changed several files, and only the latest %d such edits can be "
                      "undone.",
                      RECORDS_KEPT);
  json_array_foreach (json_object_get(record, "scenes"), index, link)
    ok = ok && plan_scene_undo(undo, link, vouched, error);
  array_each (change, &made) ok = ok && plan_file_undo(undo, change, vouched, error);
  changeset_free(&made);
  json_decref(vouched);
  json_decref(record);
  return ok;
}

bool project_undo_plan(Document *own, size_t steps, bool redo, ProjectUndo **planned,
                       Error *error) {
  ProjectUndo *undo = memory_zeroed(1, sizeof *undo);
  *undo = (ProjectUndo){own->project, .redo = redo};
  array_push(&undo->scenes, (SceneStep){own, own->name});
  bool ok = true, has_record = false;
  for (int64_t state;
       ok && undo->scenes.items->steps < steps && (state = next_state(undo->scenes.items, redo));) {
    int64_t number = 0;
    ok = history_each(own->project->journal, own->name, state, state, note_number, &number, error);
    has_record |= number != 0;
    if (number)
      ok = plan_record(undo, number, error);
    else
      undo->scenes.items->steps++;
  }
  *planned = ok && has_record && undo->scenes.items->steps == steps ? undo : NULL;
  if (!*planned) project_undo_destroy(undo);
  return ok;
}

const char *project_undo_scene(const ProjectUndo *undo) { return undo->scenes.items->name; }

void project_undo_write_files(JsonWriter *writer, const ProjectUndo *undo) {
  write_paths(writer, &undo->files);
}

bool project_undo_commit(ProjectUndo *undo, Authorship by, Error *error) {
  undo->by = by;
  return conclude(undo, changeset_commit(undo->project, &undo->files, write_journal, undo, error));
}

void project_undo_destroy(ProjectUndo *undo) {
  free_members(undo);
  free(undo);
}
