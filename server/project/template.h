/* Templates and presets, which the build embeds from scenes/ and schema/presets/.
 *
 * Each scene at the top of scenes/ is a template. What it needs is worked out from the names that
 * it holds, and then from theirs: no list of a template's files is kept anywhere. */
#pragma once

#include "base/spelling.h"
#include "project/project.h"

typedef Array(const char *) NameArray;

/* Appends the names, which live in the arena. */
void templates_list(Arena *arena, NameArray *names);
void presets_list(Arena *arena, NameArray *names);

/* A new reference to the entity that a preset makes, or NULL. */
json_t *preset_find(const char *name, Error *error);

/* The template's proper name, from any letter case or its other name; or NULL. */
const char *template_find(Arena *arena, const char *name, Error *error);

typedef struct {
  char *path;
  Buffer bytes;
  bool exists;  /* the project has such an asset already, and keeps it */
  bool differs; /* from the template's */
} PlannedFile;

/* The files of a new scene. Its own is the first. */
typedef struct {
  Array(PlannedFile) files;
} TemplatePlan;

/* With NULL for `template`, an empty scene. The scenes in the template's own folder ("Village/Inn")
 * go into one named after the new scene, and their links follow. Free the plan either way. */
bool template_plan(Project *project, const char *template, const char *scene, TemplatePlan *plan,
                   Error *error);

/* Writes the files that do not exist, the scene's own last. After a failure none of them does. */
bool template_write(Project *project, const TemplatePlan *plan, Error *error);
void template_plan_free(TemplatePlan *plan);
