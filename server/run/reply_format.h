/* JSON and text formatting shared by the replies about runs. */
#pragma once

#include "engine/reflect/schema.h"

/* {"id", "name"}, for an entity that may have gone. */
void write_entity_named(JsonWriter *writer, const char *key, uint32_t id, const char *name);

/* JSON text as it is; or where it is longer than `limit`, a string that holds its beginning. */
void write_truncated(JsonWriter *writer, const char *key, const char *json, size_t limit);
void write_json_truncated(JsonWriter *writer, const char *key, const json_t *json, size_t limit);

/* "Boss's Health", "Boss" or "The scene". `type` may be NULL. */
void print_subject(Buffer *out, const char *name, uint32_t id, const ComponentType *type);

/* A frame's number, or null for one below 0. */
void write_frame(JsonWriter *writer, const char *key, int32_t frame);
