/* Paths into data: "stats.rage", "cells[1]" as Lua counts, or "cells.0" counted from 0. */
#pragma once

#include "base/error.h"
#include "engine/reflect/data_field.h"

typedef struct {
  const char *chars;
  size_t length;
} PathStep;

/* The place in a list that a step names, from 1; 0 for none. */
int64_t path_step_index(PathStep step);

/* Calls `enter` for each step, which goes in there or else returns false and stays where it is.
 * Returns whether it got to the end. */
bool data_path_walk(const char *path, bool (*enter)(void *walker, PathStep step), void *walker);

/* NULL where the path leads nowhere. The error then shows what there is. */
json_t *data_path_in_json(json_t *json, const char *path, Error *error);

/* Nil where it leads nowhere. */
Packed data_path_in_tree(const Heap *heap, Packed root, const char *path);
