#include "project/project.h"

#include <strings.h>

#include "base/spelling.h"
#include "engine/format/scene_file.h"

Project *project_open(const char *folder, const Registry *registry, Error *error) {
  Project *project = memory_zeroed(1, sizeof *project);
  if (!folder_open(&project->folder, folder, error)) {
    free(project);
    return NULL;
  }
  project->engine = engine_create(registry);
  project->assets = assets_create(&project->folder, project->engine);
  project->journal = journal_create(&project->folder);
  return project;
}

void project_close(Project *project) {
  if (!project) return;
  array_each (document, &project->documents) document_destroy(*document);
  array_free(&project->documents);
  content_release(project->content);
  content_release(project->content_assets);
  journal_destroy(project->journal);
  mapped_files_free(&project->versions);
  assets_destroy(project->assets);
  engine_destroy(project->engine);
  folder_close(&project->folder);
  free(project->stand_in);
  free(project);
}

const char *project_notices(Project *project) {
  return project->journal ? journal_notices(project->journal) : project->notices;
}

/* Where a document stands among those sorted by name, or would. */
static bool find_document(const Project *project, const char *name, size_t *at) {
  size_t low = 0, high = project->documents.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (strcmp(project->documents.items[middle]->name, name) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  *at = low;
  return low < project->documents.count && strcmp(project->documents.items[low]->name, name) == 0;
}

Document *project_document(Project *project, const char *name) {
  size_t at;
  if (find_document(project, name, &at)) return project->documents.items[at];
  Document *document = document_create(project, name);
  array_push(&project->documents, document);
  Document **place = project->documents.items + at;
  memmove(place + 1, place, (project->documents.count - 1 - at) * sizeof(Document *));
  return *place = document;
}

/* Listing. */

static void add_entry(void *context, const char *name) {
  SceneList *list = context;
  array_push(&list->entries, (SceneEntry){.name = arena_string(&list->names, name)});
}

static int compare_entries(const void *a, const void *b) {
  return strcmp(((const SceneEntry *)a)->name, ((const SceneEntry *)b)->name);
}

bool project_list_scene_files(Project *project, SceneList *list, Error *error) {
  Listing listing = {0};
  bool ok = folder_list(&project->folder, "", SCENE_ENDING, &listing, error);
  array_each (file, &listing.files) {
    size_t length = strlen(file->path) - strlen(SCENE_ENDING);
    if (strcmp(file->path + length, SCENE_ENDING) == 0)
      array_push(&list->entries,
                 (SceneEntry){.name = arena_copy(&list->names, file->path, length)});
  }
  listing_free(&listing);
  return ok;
}

static SceneEntry entry_of(const Document *document, const char *name) {
  bool is_unsaved = history_is_unsaved(&document->history);
  return (SceneEntry){name, document->history.revision, is_unsaved,
                      is_unsaved && document_is_in_conflict(document)};
}

/* Fills in an entry, and says whether the scene exists. */
static bool describe(Project *project, SceneEntry *entry, bool is_thorough) {
  Document *document = project_document(project, entry->name);
  if (!document->world) {
    array_free(&document->history.states);
    history_load(project->journal, entry->name, &document->history, NULL, NULL);
  }
  if (is_thorough || (!document->world && !document_is_slow_to_catch_up(document)))
    document_catch_up(document);
  *entry = entry_of(document, entry->name);
  return entry->is_unsaved || folder_stamp(&project->folder, document->path).exists;
}

static bool list_scenes(Project *project, SceneList *list, bool is_thorough, Error *error) {
  if (!project->journal) { /* a stand-in knows just those that exist */
    array_each (document, &project->documents)
      array_push(&list->entries, entry_of(*document, (*document)->name));
    return true;
  }
  if (!project_list_scene_files(project, list, error) ||
      !history_each_scene(project->journal, add_entry, list, error))
    return false;
  SceneEntry *entries = list->entries.items;
  size_t count = list->entries.count;
  if (count) qsort(entries, count, sizeof *entries, compare_entries);
  list->entries.count = 0;
  for (size_t i = 0; i < count; i++)
    if ((i + 1 == count || strcmp(entries[i].name, entries[i + 1].name) != 0) &&
        describe(project, &entries[i], is_thorough))
      entries[list->entries.count++] = entries[i];
  return true;
}

bool project_list_scenes(Project *project, SceneList *list, Error *error) {
  return list_scenes(project, list, true, error);
}

void project_list_scenes_as_known(Project *project, SceneList *list) {
  if (!list_scenes(project, list, false, NULL)) list->entries.count = 0;
}

void scene_list_free(SceneList *list) {
  array_free(&list->entries);
  arena_free(&list->names);
}

/* Finding. */

static bool clean_name(const char *given, char name[PATH_SIZE], Error *error) {
  if (!path_clean(given, name, error)) return false;
  if (path_ends_with(name, SCENE_ENDING)) name[strlen(name) - strlen(SCENE_ENDING)] = '\0';
  if (*path_last_name(name) && strlen(name) + sizeof SCENE_ENDING < PATH_SIZE) return true;
  return error_set(
      error, ERROR_INVALID_ARGUMENT,
      "\"%.100s\" can't name a scene. Give a name such as \"Duel\" or \"Levels/Cave\".", given);
}

/* The scene that has the name exactly, else in another letter case. */
static Document *find_listed(Project *project, const char *name, Error *error) {
  SceneList list = {0};
  Document *document = NULL;
  Nearest nearest = {.wanted = name};
  if (project_list_scenes(project, &list, error)) {
    array_each (entry, &list.entries) {
      if (strcmp(entry->name, name) == 0 || (!document && strcasecmp(entry->name, name) == 0))
        document = project_document(project, entry->name);
      nearest_offer(&nearest, entry->name);
    }
    if (!document) {
      error_fill(error, ERROR_NOT_FOUND, "There is no scene \"%.200s\"; scene_create makes one.",
                 name);
      nearest_explain(&nearest, error);
    }
  }
  scene_list_free(&list);
  return document;
}

Document *project_find_scene(Project *project, const char *given, Error *error) {
  char name[PATH_SIZE];
  size_t at;
  if (!clean_name(given, name, error)) return NULL;
  if (find_document(project, name, &at)) {
    Document *known = project->documents.items[at];
    if (history_is_unsaved(&known->history) || folder_stamp(&project->folder, known->path).exists)
      return known;
  }
  return find_listed(project, name, error);
}

Document *project_scene(Project *project, const char *name, Error *error) {
  Document *document = project_find_scene(project, name, error);
  return document && document_refresh(document, error) ? document : NULL;
}

bool project_new_scene_path(Project *project, const char *given, char path[PATH_SIZE],
                            Error *error) {
  if (!clean_name(given, path, error)) return false;
  if (*path == '.' || strstr(path, "/.") || strstr(path, "node_modules/"))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "A scene's name and folders can't start with a dot, or be node_modules: such "
                     "files are passed over.");
  const Document *taken = find_listed(project, path, NULL);
  if (taken)
    return error_set(error, ERROR_CONFLICT,
                     "There is a scene \"%.200s\" already. Choose another name.", taken->name);
  memcpy(path + strlen(path), SCENE_ENDING, sizeof SCENE_ENDING);
  return true;
}

bool project_is_slow_to_catch_up(const Project *project) {
  array_each (document, &project->documents)
    if (document_is_slow_to_catch_up(*document)) return true;
  return false;
}

void project_catch_up(Project *project) {
  array_each (document, &project->documents)
    if ((*document)->world) document_catch_up(*document);
}

/* Content for runs. */

static bool has_scenes(const Content *content, Asset *const *scenes, size_t count, size_t others) {
  if (content->assets.count != count + others) return false;
  return !count || memcmp(content->assets.items, scenes, count * sizeof(Asset *)) == 0;
}

static void assemble(Project *project, Content *assets, Asset *const *scenes, size_t count) {
  Content *content = content_create();
  content->fps = assets->fps;
  array_assign(&content->inputs, &assets->inputs);
  for (size_t i = 0; i < count; i++) content_add(content, scenes[i]);
  array_each (asset, &assets->assets) content_add(content, *asset);
  content_retain(assets);
  content_release(project->content);
  content_release(project->content_assets);
  project->content = content;
  project->content_assets = assets;
}

Content *project_content(Project *project, Error *error) {
  SceneList list = {0};
  Array(Asset *) scenes = {0};
  bool ok = assets_settings(project->assets, error) && project_list_scenes(project, &list, error);
  if (ok) {
    array_each (entry, &list.entries)
      array_push(&scenes, document_bake(project_document(project, entry->name)));
    Content *assets = assets_content(project->assets);
    if (assets != project->content_assets ||
        !has_scenes(project->content, scenes.items, scenes.count, assets->assets.count))
      assemble(project, assets, scenes.items, scenes.count);
  }
  array_free(&scenes);
  scene_list_free(&list);
  return ok ? project->content : NULL;
}
