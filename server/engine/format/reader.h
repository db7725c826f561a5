/* Reads entities and scenes from JSON, as people write it, into a World. docs/scene-files.md
 * describes the format. A value that does not fit is an error that names its place, or is kept.
 *
 * Entities have provisional ids until `reader_finish`, since an id that a file leaves out must not
 * take one that it gives further down. After a failure the caller removes what was made. */
#pragma once

#include "engine/format/unknown.h"

enum { FILE_FORMAT = 1, MAX_WRITTEN_ID = 2000000000 };

typedef struct {
  World *world;
  const Content *prefabs;  /* may be NULL */
  bool keeps_unknown;      /* otherwise an unknown key or component is an error */
  bool needs_prefabs;      /* a missing or broken prefab is an error */
  uint32_t lowest_id;      /* an id below this one was given before, and is not taken */
  Map *slot_by_written_id; /* gets each entity that is given an id, taken or not; may be NULL */

  /* Private. */
  Map id_by_slot;
  uint32_t next_id;
} Reader;

/* Whether a value that does not fit is kept as it is written, among the unknown keys, so that its
 * scene opens and the tools can mend it. */
static inline bool reader_keeps_bad_values(const Reader *reader) {
  return reader->keeps_unknown && !reader->needs_prefabs;
}

/* Makes an entity and all inside it. `made` is filled as soon as it exists, even if reading then
 * fails. */
bool reader_entity(Reader *reader, const json_t *json, Entity parent, Entity before, Entity *made,
                   Error *error);

/* Lays more keys, components and children over an entity that this reader made. */
bool reader_overlay(Reader *reader, const json_t *json, Entity entity, Error *error);

/* The scene's own keys, and whatever entities the JSON holds. */
bool reader_scene(Reader *reader, const json_t *json, Error *error);

/* Gives `top`, unless it is the root or NO_ENTITY, and all inside it their ids, and returns its new
 * handle. The reader can't be used again. */
Entity reader_finish(Reader *reader, Entity top);

/* Adds one component, from an object with its `type`, before another or (NULL) last. With an
 * `origin`, it stands for that one of the prefab's components of its type. */
Component *reader_component(Reader *reader, const json_t *json, Entity entity,
                            const Component *before, uint16_t origin, Error *error);

/* For reader.c: an entity's `components`, in any of their forms. */
bool reader_components(Reader *reader, const json_t *json, Entity entity, Original original,
                       Error *error);

/* A component's properties out of an object, by their index; NO_VALUE stands for null. */
typedef struct {
  uint32_t given; /* a bit for each */
  Value values[MAX_PROPERTIES];
} PropertyValues;

/* Checks a member of such an object. `unknown` is set where the key is not a property's. */
bool property_values_add(PropertyValues *values, Texts *texts, const ComponentType *type,
                         const char *key, const json_t *json, bool *unknown, Error *error);

/* Refuses a `format` that is newer than this program's. NULL means the current format. */
bool format_check(const json_t *format, Error *error);

/* Checks a script's steps, and gives them as a World keeps them. */
bool script_parse(const World *world, const char *name, const json_t *steps, Text *text,
                  Error *error);

/* The script that a slot names. */
bool slot_parse(Texts *texts, const char *key, const json_t *json, Text *script, Error *error);

/* Puts "/Table/Deck: " before a filled error. Returns false. */
bool entity_locate_error(const World *world, Entity entity, Error *error);
