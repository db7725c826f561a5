/* JSON as people save it: in any encoding that `text_file_decode` takes, with comments and trailing
 * commas. Errors give file, line and column. A key that stands twice in one object is an error,
 * since either choice would drop something that someone wrote. */
#pragma once

#include <jansson.h>

#include "base/buffer.h"
#include "base/error.h"

enum { JSON_FILE_DEPTH_LIMIT = 512 };

/* The whole file, of any JSON type, or NULL. `name` is for errors. */
json_t *json_file_parse(const char *name, const Buffer *bytes, Error *error);

/* The elements of an array, not parsed yet. It borrows the name and the bytes. Zero has none. */
typedef struct {
  const char *name, *text;
  size_t at, end; /* where the next element starts, and the closing bracket */
} JsonList;

/* For files too big to copy, or to hold as one tree. It rewrites `bytes`. Where the value is an
 * object whose member `key` (in any case) is an array, that array comes back empty, and `list` has
 * its elements. With a NULL key, the same goes for a value that is an array itself.
 *
 *   json_t *scene = json_file_split(name, &bytes, "entities", &entities, error);
 *   while (json_list_has_more(&entities))
 *     entity = json_list_take(&entities, "children", &children, error);
 *
 * An error inside an element shows only when that element is taken. */
json_t *json_file_split(const char *name, Buffer *bytes, const char *key, JsonList *list,
                        Error *error);

static inline bool json_list_has_more(const JsonList *list) { return list->at < list->end; }

/* The next element, split in the same way unless `inner` is NULL. NULL is an error. */
json_t *json_list_take(JsonList *list, const char *key, JsonList *inner, Error *error);

/* Puts the place of the element that `list` would give next before a filled error: keep a copy of
 * the list from before the element was taken. Returns false. */
bool json_list_locate_error(const JsonList *list, Error *error);

/* The member with this key in any spelling ("startScene", "start_scene"); NULL if none, or null. */
json_t *json_file_member(const json_t *object, const char *key);

/* Checks that a file's root is an object whose `format`, if it has one, is not newer than ours. */
bool json_file_check_format(const char *name, const json_t *root, Error *error);
