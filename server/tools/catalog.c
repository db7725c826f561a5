#include "tools/catalog.h"

#include "base/spelling.h"

const Tool *tools_find(const char *name, Error *error) {
  for (size_t i = 0; i < tools_count; i++)
    if (strcmp(tools[i].name, name) == 0) return &tools[i];
  Nearest nearest = {.wanted = name};
  for (size_t i = 0; i < tools_count; i++) nearest_offer(&nearest, tools[i].name);
  error_fill(error, ERROR_NOT_FOUND, "There is no tool \"%.100s\".", name);
  nearest_explain(&nearest, error);
  return NULL;
}
