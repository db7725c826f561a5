/* After a branch of the tree has been copied: rewrites each name, path or id by which one entity of
 * the original means another, so that in the copy it means the copy's. Those that lead there
 * already, and those that lead out of the branch, stay as they are. */
#pragma once

#include "engine/world/prefab.h"

typedef Array(Text) Sentences;

typedef struct {
  Entity original, copy;
} CopyPair;

typedef enum {
  COPY_OF_ENTITY, /* in the original's World, where ids and whole paths hold */
  COPY_TO_PREFAB, /* must work in any scene, in any place, and under any name */
  COPY_OF_PREFAB, /* the ids that a prefab holds are those of the scene that it is put in */
} CopyKind;

typedef struct {
  CopyKind kind;
  const World *from;
  World *world;
  const Content *content; /* for scripts and prefabs; may be NULL */
  Sentences *warnings;    /* gets one for each reference that can't be rewritten; may be NULL */
  Array(CopyPair) pairs;  /* the top of the branch first. Only the slots of the copies count */
} Copy;

/* Fills `pairs` from a copy that still has its original's shape. */
void copy_pair(Copy *copy, Entity original, Entity top);

/* Takes out of `pairs` the copies that have been deleted. Call it before their ids change. */
void copy_drop_deleted(Copy *copy);

/* The copy's components have not started. Returns whether any changed, and frees `pairs`. */
bool copy_retarget(Copy *copy);

/* Pairs and retargets each copy of a prefab in a branch that has just been made. */
void retarget_prefab_copies(World *world, const Content *prefabs, Entity top, Sentences *warnings);

/* For a branch that was written with ids of its own, as one from another scene is, and has been
 * given new ones: an id that it gave to one of its entities goes on meaning that entity. */
void retarget_written_ids(World *world, Entity top, const Map *slot_by_written_id);

/* `prefab_write`, with the references inside the branch written so that they hold in each copy. */
void prefab_write_portable(Buffer *out, const Content *prefabs, const World *world, Entity entity,
                           const char *name, Sentences *warnings);
