#include "tools/catalog.h"

#include <stdio.h>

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

typedef struct {
  const char *name;
  const char *patterns[8];
} Family;

static const Family families[] = {
    {"learn", {"help", "project_info", "component_list", "component_describe"}},
    {"edit", {"scene_*", "entity_*", "component_add", "component_set", "component_remove"}},
    {"assets", {"asset_*", "project_export"}},
    {"play",
     {"game_st*", "game_act", "game_play", "game_read", "game_moves", "game_events",
      "game_rewind"}},
    {"inspect", {"screenshot", "game_explain", "game_diff"}},
    {"test", {"test_*", "playtest", "game_solve"}},
};

static uint64_t tools_matching(const char *pattern) {
  uint64_t set = 0;
  for (size_t i = 0; i < tools_count; i++)
    if (spelling_matches(pattern, tools[i].name)) set |= UINT64_C(1) << i;
  return set;
}

static uint64_t tools_named(const char *name, Error *error) {
  uint64_t set = tools_matching(name);
  Nearest nearest = {.wanted = name};
  for (const Family *family = families; family < families + COUNT_OF(families); family++) {
    nearest_offer(&nearest, family->name);
    if (!spelling_same(family->name, name)) continue;
    for (const char *const *pattern = family->patterns; *pattern; pattern++)
      set |= tools_matching(*pattern);
  }
  if (set) return set;
  error_fill(error, ERROR_NOT_FOUND, "There is no family of tools \"%.100s\", and no such tool.",
             name);
  nearest_explain(&nearest, error);
  return 0;
}

bool tools_parse_families(const char *names, uint64_t *others, Error *error) {
  *others = UINT64_MAX;
  names += strspn(names, ", ");
  do {
    char name[ERROR_CHOICE_SIZE];
    size_t length = strcspn(names, ", ");
    snprintf(name, sizeof name, "%.*s", (int)MIN(length, sizeof name), names);
    uint64_t named = tools_named(name, error);
    if (!named) return false;
    *others &= ~named;
    names += length + strspn(names + length, ", ");
  } while (*names);
  return true;
}

void tools_write_list(JsonWriter *writer, const char *key, uint64_t unlisted) {
  if (!unlisted) {
    write_raw(writer, key, tools_list, strlen(tools_list));
    return;
  }
  json_t *list = json_loads(tools_list, 0, NULL);
  for (size_t i = tools_count; i--;)
    if (unlisted >> i & 1) json_array_remove(list, i);
  write_json(writer, key, list);
  json_decref(list);
}
