/* An open project: its engine, its assets, its journal, and its scenes as they are edited.
 *
 * Scenes load on first use. Whenever one is asked for, it is first brought up to date with its file
 * and its prefabs, which costs a `stat` for each while nothing has changed. One thread uses a
 * Project, and holds its lock. */
#pragma once

#include "project/assets.h"
#include "project/document.h"
#include "project/files/mapped_files.h"

struct Project {
  Folder folder;
  Engine *engine;
  Assets *assets;
  Journal *journal;

  /* Told whenever a scene that is open changes, for whatever reason. May be NULL. */
  void (*on_change)(void *listener, const char *scene);
  void *listener;

  Project *stand_in; /* see stand_in.h */

  /* Private. */
  char *notices; /* a stand-in's, in place of its journal's */
  Array(Document *) documents;
  Content *content, *content_assets;
  MappedFiles versions; /* oldest first; see file_versions.h */
};

/* Reads and writes nothing yet. */
Project *project_open(const char *folder, const Registry *registry, Error *error);
void project_close(Project *project);

/* The scene of that name, in any letter case. NULL where it is missing or broken. The Document
 * lasts as long as the project; its World may be replaced whenever the project is next used. */
Document *project_scene(Project *project, const char *name, Error *error);

/* The same, but neither loaded nor refreshed, so it may yet prove broken. */
Document *project_find_scene(Project *project, const char *name, Error *error);

/* The same for a name that a listing gave, with no look at the disk. */
Document *project_document(Project *project, const char *name);

/* What users should be told, as `journal_notices` has it. */
const char *project_notices(Project *project);

/* Whether following the disk, as a listing of the scenes does, would take long now. */
bool project_is_slow_to_catch_up(const Project *project);

/* Has the scenes that are loaded follow the disk, for those who listen. */
void project_catch_up(Project *project);

typedef struct {
  const char *name;
  int64_t revision;
  bool is_unsaved;
  bool is_in_conflict; /* its file changed too */
} SceneEntry;

typedef struct {
  Array(SceneEntry) entries; /* sorted by name */
  Arena names;
} SceneList;

/* Those that have a file or unsaved edits. It loads none that was never edited. */
bool project_list_scenes(Project *project, SceneList *list, Error *error);

/* The same, but it does nothing slow, and leaves the scenes that are loaded as they are. */
void project_list_scenes_as_known(Project *project, SceneList *list);

/* Only the names of the scenes with a file. It touches no document, so an edit may call it. */
bool project_list_scene_files(Project *project, SceneList *list, Error *error);
void scene_list_free(SceneList *list);

/* The path that a new scene of that name would have. Fails where the name won't do, or is taken. */
bool project_new_scene_path(Project *project, const char *name, char path[PATH_SIZE], Error *error);

/* What a run starts from: the assets, and every scene baked as it is edited. A broken scene is an
 * Asset with a `problem`. Borrowed until the next call; it is the same Content for as long as
 * nothing changes. */
Content *project_content(Project *project, Error *error);
