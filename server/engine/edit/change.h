/* Changes: the few small steps of which every edit is made. Each is applied and recorded here, by
 * id and with both its old and its new state. That one record is what a journal keeps, what a
 * history shows, and what `changes_apply` plays forward to recover an edit or backward to undo it.
 *
 * In a game nothing is recorded: a run takes an edit back by rewinding. */
#pragma once

#include "engine/edit/reference.h"
#include "engine/edit/retarget.h"
#include "engine/format/reader.h"

/* A component whose names an edit wrote. */
typedef struct {
  Entity entity;
  ComponentId component;
  uint32_t properties; /* a bit for each */
} EditedComponent;

/* A name that an edit took from an entity, or stopped declaring. Another may still have it. */
typedef struct {
  NameKind kind;
  Text name;
} RemovedName;

/* Fill the first three members, and call `edit_begin`. The struct must not move after that. */
typedef struct {
  World *world;
  const Content *prefabs;
  NameCounts *counts; /* of the World, kept up to date; may be NULL */

  Buffer changes; /* see `edit_changes` */
  size_t change_count;

  /* Where a name may have been left dangling. Kept only where there are `counts`. */
  Array(EditedComponent) touched;
  Array(Text) touched_scripts; /* the empty text stands for the scene's slots */
  Array(RemovedName) lost;
  Array(RemovedName) renamed; /* throughout the scene, though other files may hold them still */
  Sentences warnings;         /* of references that a copy could not take along */

  /* Private. */
  JsonWriter log;
  uint32_t next_id; /* as it was at the start */
  bool is_replaying;
  Buffer label;
} Edit;

void edit_begin(Edit *edit);

/* The changes so far, as the text of a JSON array. Good until the next change. */
const char *edit_changes(Edit *edit);

/* Takes a document back to exactly what it was at `edit_begin`. */
void edit_roll_back(Edit *edit);
void edit_free(Edit *edit);

/* NO_VALUE goes back to the prefab's value or the default. A bad value that was kept goes. */
void change_key(Edit *edit, Entity entity, EntityKey key, Value value);
void change_property(Edit *edit, Component *component, const Field *property, Value value);

/* Replaces the unknown keys that a component keeps, or with NULL its entity. */
void change_unknown(Edit *edit, Entity entity, Component *component, Text unknown);

/* These two record what the caller has just made, with `reader_finish` or `reader_component`. */
void change_created(Edit *edit, Entity entity);
void change_added(Edit *edit, Component *component);

size_t change_delete(Edit *edit, Entity entity);
void change_remove(Edit *edit, Component *component);

/* Returns its handle, which may be new, or NO_ENTITY. A prefab's child that leaves its parent stops
 * following the prefab, and keeps its values. */
Entity change_move(Edit *edit, Entity entity, Entity parent, Entity before, Error *error);

/* Empty `steps` remove the script. A new one goes in at `place`, or last. */
void change_script(Edit *edit, Text name, Text steps, size_t place);
void change_slot(Edit *edit, SceneKey slot, Text script);

/* Makes recorded changes again, or `backward` takes them back, and records that in turn. A change
 * to something that a prefab has dropped since is passed over. False if it is no such record. */
bool changes_apply(Edit *edit, const char *changes, bool backward);
