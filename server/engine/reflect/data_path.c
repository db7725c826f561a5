#include "engine/reflect/data_path.h"

#include "base/spelling.h"

static bool is_bracketed(PathStep step) {
  return step.length > 2 && step.chars[0] == '[' && step.chars[step.length - 1] == ']';
}

int64_t path_step_index(PathStep step) {
  bool from_one = is_bracketed(step);
  char *end;
  unsigned long long index = strtoull(step.chars + from_one, &end, 10);
  if (end != step.chars + step.length - from_one || index > INT32_MAX) return 0;
  return (int64_t)index + !from_one;
}

bool data_path_walk(const char *path, bool (*enter)(void *walker, PathStep step), void *walker) {
  for (const char *at = path;; at++) {
    const char *end = at + strcspn(at, ".");
    if (!enter(walker, (PathStep){at, (size_t)(end - at)})) { /* a key may have brackets in it */
      if (at == end) return false;
      for (size_t length; at < end; at += length) {
        length = 1 + strcspn(at + 1, "[.");
        if (!enter(walker, (PathStep){at, length})) return false;
      }
    }
    if (!*end) return true;
    at = end;
  }
}

/* In JSON */

typedef struct {
  json_t *at;
  PathStep latest;
} JsonWalker;

static bool enter_json(void *context, PathStep step) {
  JsonWalker *walker = context;
  json_t *inner = json_is_array(walker->at)
                      ? json_array_get(walker->at, (size_t)path_step_index(step) - 1)
                      : json_object_getn(walker->at, step.chars, step.length);
  walker->latest = step;
  if (inner) walker->at = inner;
  return inner;
}

static void explain_missing(json_t *holder, PathStep step, Error *error) {
  char wanted[101] = "";
  memcpy(wanted, step.chars, MIN(step.length, sizeof wanted - 1));
  error_fill(error, ERROR_NOT_FOUND, "there is no \"%s\" in it.", wanted);
  if (json_is_array(holder))
    error_append(error, " It is a list of %zu, counted from %s.", json_array_size(holder),
                 is_bracketed(step) ? "1 in brackets" : "0");
  else if (!json_object_size(holder))
    error_append(error, json_is_object(holder) || !holder ? " It is empty." : " It is one value.");
  Nearest nearest = {.wanted = wanted};
  const char *key;
  json_t *value;
  json_object_foreach (holder, key, value) nearest_offer(&nearest, key);
  nearest_explain(&nearest, error);
}

json_t *data_path_in_json(json_t *json, const char *path, Error *error) {
  JsonWalker walker = {json};
  if (data_path_walk(path, enter_json, &walker)) return walker.at;
  if (error) explain_missing(walker.at, walker.latest, error);
  return NULL;
}

/* In a tree, as in its JSON */

typedef struct {
  const Heap *heap;
  Packed at;
} TreeWalker;

static bool enter_tree(void *context, PathStep step) {
  TreeWalker *walker = context;
  if (!packed_is_table(walker->at)) {
    Datum datum = packed_unpack(walker->heap, walker->at);
    if (datum.kind != DATUM_ENTITY || step.length != strlen(ENTITY_KEY) ||
        memcmp(step.chars, ENTITY_KEY, step.length) != 0)
      return false;
    datum.kind = DATUM_INTEGER;
    walker->at = datum_inline(&datum);
    return true;
  }
  const DataTable *table = packed_table(walker->heap, walker->at);
  Totals totals = totals_of(table);
  Datum key = totals_are_list(&totals) ? datum_integer(path_step_index(step))
                                       : datum_parse_key(step.chars, step.length);
  const Packed *slot = tree_find(walker->heap, table, &key);
  if (slot) walker->at = *slot;
  return slot;
}

Packed data_path_in_tree(const Heap *heap, Packed root, const char *path) {
  TreeWalker walker = {heap, root};
  return data_path_walk(path, enter_tree, &walker) ? walker.at : 0;
}
