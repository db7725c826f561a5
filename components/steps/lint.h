/* Static checks of a scene's step scripts and doorways, which report to the checker. A doorway is a
 * Door, or a Geometry in which a script watches for the player. */
#pragma once

#include "components/spatial/tilemap.h"
#include "components/steps/script_graph.h"

typedef struct {
  Checker *checker;
  ScriptGraph graph;
  Array(ScriptGraph *) others; /* of the scenes that it leads to */
  Map other_by_name;
} ScriptLint;

/* The scripts of a scene that this one leads to. NULL where it is missing or broken. */
ScriptGraph *lint_graph_of(ScriptLint *lint, const char *scene);

/* Reports a problem in a step. The rest is a format and its arguments. */
#define lint_report(lint, ref, severity, code, key, fix, ...)                                      \
  checker_report((lint)->checker,                                                                  \
                 (Problem){severity, code, ref_site(&(lint)->graph, ref, key), fix}, __VA_ARGS__)

/* The same for a problem in a component, or in its property `key`. */
#define lint_report_in(lint, component, severity, code, key, ...)                                  \
  checker_report((lint)->checker,                                                                  \
                 (Problem){severity, code, checker_site_of((lint)->checker, component, key)},      \
                 __VA_ARGS__)

/* A copy of a script's JSON to change for a fix; NULL if no fix is wanted, or it is in a file. */
json_t *lint_draft(const ScriptLint *lint, const ScriptNode *node);
json_t *lint_fix(const ScriptLint *lint, const ScriptNode *node, json_t *draft);

bool lint_is_player(ScriptGraph *graph,
                    StepRef ref); /* whether the step's `entity` is the player */
bool lint_is_walk(StepRef ref);

typedef Array(Tilemap *) Walls;

/* Finds where the player can walk from where they start or arrive, as far as solid tiles decide.
 * Fill in the first two members, and free `marks` afterwards. */
typedef struct {
  ScriptLint *lint;
  const Walls *walls;
  Tilemap *grid;    /* the wall with the smallest cells, which the fill goes by */
  CellRange bounds; /* of all the walls, with a ring of open cells around them */
  Map marks;
  size_t budget;
  bool knows_other_scenes;
} Reachability;

/* True only if it is certain that no path leads into this box of the world. */
bool reach_is_cut_off(Reachability *reach, Rect box);

void lint_travel(ScriptLint *lint);   /* what a script leaves undone as the player travels */
void lint_doorways(ScriptLint *lint); /* where they are, and who watches them */
