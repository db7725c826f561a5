#include "project/stand_in.h"

#include "project/journal/packed_scene.h"

static Document *stand_in_for(Project *stand_in, Document *document) {
  if (!document->is_held && document_is_as_on_disk(document)) document->shown = document->world;
  Document *copy = memory_resize(NULL, 1, sizeof *copy);
  *copy = document_as_shown(document);
  copy->project = stand_in;
  copy->is_out_of_date = document->world && !document->shown;
  if (!document->world && document_is_slow_to_catch_up(document)) /* so it knows of no conflict */
    copy->file_hash = copy->history.file_hash;
  if (copy->prefabs) content_retain(copy->prefabs);
  return copy;
}

void stand_in_begin(Project *project) {
  if (!project->stand_in) project->stand_in = memory_zeroed(1, sizeof(Project));
  Project *stand_in = project->stand_in;
  SceneList list = {0};
  project_list_scenes_as_known(project, &list);
  *stand_in = (Project){project->folder, project->engine, assets_clone(project->assets)};
  array_each (entry, &list.entries)
    array_push(&stand_in->documents,
               stand_in_for(stand_in, project_document(project, entry->name)));
  stand_in->notices = memory_copy_string(journal_notices(project->journal));
  scene_list_free(&list);
}

void stand_in_end(Project *project, Worlds *replaced) {
  Project *stand_in = project->stand_in;
  array_each (entry, &stand_in->documents) {
    Document *copy = *entry, *document = project_document(project, copy->name);
    if (copy->world && !copy->is_held && copy->world != document->world)
      array_push(replaced, copy->world);
    if (!document->is_held) document->shown = NULL;
    content_release(copy->prefabs);
    free(copy);
  }
  array_free(&stand_in->documents);
  assets_destroy(stand_in->assets);
  free(stand_in->notices);
}

bool stand_in_open(Document *document) {
  Project *stand_in = document->project;
  if (document->world || document->is_out_of_date || document->history.is_kept ||
      folder_stamp(&stand_in->folder, document->path).size >= BIG_SCENE_FILE)
    return document->world;
  content_release(document->prefabs);
  document->prefabs = content_retain(assets_prefabs(stand_in->assets));
  Buffer bytes = {0};
  Error error;
  if (folder_read(&stand_in->folder, document->path, &bytes, NULL, NULL))
    document->world =
        scene_file_load(stand_in->engine, document->prefabs, document->path, &bytes, NULL, &error);
  buffer_free(&bytes);
  if (document->world)
    document->world->scene.name = text_of(stand_in->engine->texts, document->name);
  return document->world;
}
