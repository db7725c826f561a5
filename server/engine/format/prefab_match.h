/* Pairs the children that a file lists for a prefab's copy with those that the copy inherits.
 *
 * A file gives a child's `origin` as its name and id in the prefab: "Label#2". Either is enough, so
 * overrides stay with a child that was renamed in the prefab, or that was renumbered because the
 * prefab has no ids and gained a child. A child with no `origin` is paired by its name. */
#pragma once

#include "engine/world/prefab.h"

typedef struct {
  World *world;
  Entity parent;
  Entities inherited; /* in the prefab's order, without those that were removed */
  Entity *listed;     /* for each of the file's children: its pair, or NO_ENTITY */
  size_t listed_count;
} PrefabMatch;

/* Also deletes the children that `removed` lists. Either array may be NULL. */
void prefab_match_children(PrefabMatch *match, World *world, Entity parent, const json_t *children,
                           const json_t *removed);

/* Once `listed` has the new children too, puts all in the file's order. Unless the copy has
 * reordered them, the prefab's children keep the prefab's order among themselves. */
void prefab_match_reorder(PrefabMatch *match, bool is_reordered);
void prefab_match_free(PrefabMatch *match);

/* Appends the `origin` of an entity of a prefab. */
void origin_print(Buffer *out, Original original);
Text origin_name(Texts *texts, const json_t *origin);

/* The child of `of_parent` that one origin means, if there is one. */
Original origin_find(Original of_parent, const json_t *origin);

/* Whether a listed child only gives ids to what came from a prefab, and so is dropped with that. */
bool origin_has_no_overrides(const json_t *child);
