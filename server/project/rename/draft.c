#include "project/rename/draft.h"

#include "engine/format/scene_file.h"
#include "engine/format/writer.h"

static DraftFile *add_file(Draft *draft, DraftKind kind, const char *path) {
  array_push(&draft->files, (DraftFile){kind, memory_copy_string(path), memory_copy_string(path)});
  return &array_last(&draft->files);
}

static bool add_scene(Draft *draft, const char *name, Error *error) {
  Document *document = project_document(draft->project, name);
  DraftFile *file = add_file(draft, DRAFT_SCENE, document->path);
  if (!document_refresh(document, error)) return !document->is_held;
  file->document = document;
  scene_write(&file->text, document->prefabs, document->world);
  file->first_text = buffer_copy(&file->text);
  return file->is_loaded = true;
}

bool draft_open(Draft *draft, Project *project, Error *error) {
  *draft = (Draft){project};
  SceneList scenes = {0};
  Listing listing = {0};
  bool ok = project_list_scenes(project, &scenes, error) &&
            folder_list(&project->folder, "", NULL, &listing, error);
  array_each (scene, &scenes.entries) ok = ok && add_scene(draft, scene->name, error);
  array_each (file, &listing.files) {
    if (asset_identify(file->path, &(AssetKind){0}, (char[PATH_SIZE]){0}))
      add_file(draft, DRAFT_ASSET, file->path);
    else if (path_is_within(file->path, "Tests") && path_ends_with(file->path, ".test.json"))
      add_file(draft, DRAFT_TEST, file->path);
    else if (strcmp(file->path, SETTINGS_PATH) == 0)
      add_file(draft, DRAFT_SETTINGS, file->path);
  }
  scene_list_free(&scenes);
  listing_free(&listing);
  return ok;
}

void draft_free(Draft *draft) {
  array_each (file, &draft->files) {
    free(file->path);
    free(file->first_path);
    buffer_free(&file->text);
    buffer_free(&file->first_text);
  }
  array_free(&draft->files);
}

bool draft_load(const Draft *draft, DraftFile *file, Error *error) {
  if (file->is_loaded) return true;
  if (!folder_read(&draft->project->folder, file->first_path, &file->text, NULL, error))
    return false;
  file->first_text = buffer_copy(&file->text);
  return file->is_loaded = true;
}

DraftFile *draft_find(const Draft *draft, const char *path) {
  array_each (file, &draft->files)
    if (strcmp(file->path, path) == 0) return file;
  return NULL;
}

DraftFile *draft_file_of(const Draft *draft, const Document *document) {
  array_each (file, &draft->files)
    if (file->document == document) return file;
  return NULL;
}

bool draft_identify(const DraftFile *file, AssetKind *kind, char name[PATH_SIZE]) {
  if (file->kind != DRAFT_SCENE) return asset_identify(file->path, kind, name);
  *kind = ASSET_SCENE;
  snprintf(name, PATH_SIZE, "%.*s", (int)(strlen(file->path) - strlen(SCENE_ENDING)), file->path);
  return true;
}

Content *draft_read_prefabs(const Draft *draft, Error *error) {
  const Engine *engine = draft->project->engine;
  Content *prefabs = content_create();
  array_each (file, &draft->files) {
    AssetKind kind;
    if (!draft_identify(file, &kind, (char[PATH_SIZE]){0}) || kind != ASSET_PREFAB) continue;
    if (!draft_load(draft, file, error)) {
      content_release(prefabs);
      return NULL;
    }
    content_add_file(engine, prefabs, file->path, &file->text);
  }
  content_read_prefabs(engine, prefabs);
  return prefabs;
}

World *draft_read_scene(const Draft *draft, const DraftFile *file, const Content *prefabs,
                        Error *error) {
  Buffer bytes = buffer_copy(&file->text);
  World *world = scene_file_read(draft->project->engine, prefabs, file->path, &bytes, 0, error);
  buffer_free(&bytes);
  return world;
}

void draft_replace(DraftFile *file, Buffer text) {
  buffer_free(&file->text);
  file->text = text;
}
