/* Queries about the names (of entities, assets, messages and so on) in an open project: which
 * exist, and which references an edit left dangling, as engine/check/checker.h decides. */
#pragma once

#include "engine/check/checker.h"
#include "engine/edit/change.h"
#include "project/project.h"

typedef struct {
  Project *project;
  World *world;          /* may be NULL, for `names_each` */
  const Content *assets; /* a run's; or NULL, and the project's are looked at when first needed */
} NameScope;

/* Visits each name that exists now and would do for a property, some more than once, until the
 * visit returns false. The name is borrowed. */
typedef bool NameVisit(void *context, const char *name);
void names_each(NameScope *scope, const Field *property, NameVisit *visit, void *context);

/* Visits the actions of all the Lua scripts. False if a visit ended it by returning false. */
typedef bool ActionVisit(void *context, const Action *action);
bool names_each_lua_action(NameScope *scope, ActionVisit *visit, void *context);

const Content *names_assets(NameScope *scope);

/* Visits the references that an edit wrote, or took something from, and that now name nothing,
 * until the visit returns false. It walks the scene only where there is something to find.
 *
 * A message or a kind may come from outside the scene, so one that was just written is reported
 * only where it looks like a typo for one that exists. */
typedef bool DanglingVisit(void *context, const Reference *reference, const char *why);
void names_each_dangling(NameScope *scope, const Edit *edit, DanglingVisit *visit, void *context);
