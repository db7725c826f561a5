/* The operations of scene_edit, on a document or on a game's World alike. An operation is a JSON
 * object: its `op`, and the arguments of the tool of that name. Its cost depends on its own size.
 *
 * A failed operation may have made some of its changes. The caller rolls the whole edit back. */
#pragma once

#include "engine/edit/change.h"

/* A name that a rename rewrote. */
typedef struct {
  Reference where;
  Text to;
} Rewrite;

/* What an operation made or changed, for its reply. Good until the next operation. */
typedef struct {
  Entity entity;
  Component *component;
  size_t deleted;
  size_t tiles; /* that it changed */
  Text script;
  bool has_renamed;
  Array(Rewrite) rewrote;
} EditResult;

/* The caller frees `result->rewrote` either way. entity_create's `preset` is an entity here, not a
 * name, so that a run's log does not depend on the presets. */
bool edit_apply(Edit *edit, const json_t *operation, EditResult *result, Error *error);

/* Makes an array of operations in a game, as its log has them. It stops at one that fails. */
bool edit_replay(World *world, const json_t *operations, Error *error);

/* For edit.c, and for renames across a project. */

/* Puts the names that `rewriter` gives in the place of those that properties and steps hold. */
void edit_rewrite(Edit *edit, Visitor rewriter, EditResult *result);

/* A member that names no team is on "Player", so it must be given that team's new name. Returns
 * whether there was any. */
bool edit_name_implied_team(Edit *edit, Text to, EditResult *result);

/* A name that can stand in a list. */
bool edit_parse_name(Texts *texts, const char *given, Text *name, Error *error);

/* Also rewrites whatever named the entity, so that it still finds it. */
void edit_rename_entity(Edit *edit, Entity entity, Value name, EditResult *result);

/* Renames a team, message, kind, flag or variable wherever the scene holds it. A team takes the
 * messages that are made from its name along. Templates rename a scene in the same way. */
bool edit_rename(Edit *edit, NameKind kind, const char *from, const char *to, EditResult *result,
                 Error *error);

bool edit_tiles(Edit *edit, Entity entity, const json_t *at, const json_t *rows, EditResult *result,
                Error *error);
