/* Paths inside a project: relative, with "/" between names and no "." or ".." among them. Nothing
 * here touches the disk. */
#pragma once

#include "base/error.h"

enum { PATH_SIZE = 1024 };

#define PRIVATE_FOLDER ".diorama"

/* Makes a path as someone typed it ("./Tables\Cards.csv") clean; the project itself is "". Refuses
 * one that is absolute, climbs out of the project, or enters .diorama or .git. */
bool path_clean(const char *given, char clean[PATH_SIZE], Error *error);

/* The clean path that `relative` means when the file at `from` says it. */
bool path_beside(const char *from, const char *relative, char clean[PATH_SIZE], Error *error);

/* The part after the last "/". */
const char *path_last_name(const char *path);

/* In any ASCII case: "CARDS.CSV" ends with ".csv". */
bool path_ends_with(const char *path, const char *ending);

/* Whether a name in it starts with a dot or is node_modules: such files belong to programs. */
bool path_is_hidden(const char *path);

/* Whether `inner` is `outer` or lies under it. */
bool path_is_within(const char *inner, const char *outer);

/* `path_ends_with` for several endings, of which the last is NULL. */
bool path_ends_with_any(const char *path, const char *const *endings);
#define PATH_ENDS_WITH_ANY(path, ...)                                                              \
  path_ends_with_any(path, (const char *const[]){__VA_ARGS__, NULL})
