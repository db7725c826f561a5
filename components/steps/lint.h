/* What a review says about a scene's scripts and doorways. */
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

/* A copy of a script's JSON to change for a fix; NULL if no fix is wanted, or it is in a file. */
json_t *lint_draft(const ScriptLint *lint, const ScriptNode *node);
json_t *lint_fix(const ScriptLint *lint, const ScriptNode *node, json_t *draft);

bool lint_is_player(ScriptGraph *graph, StepRef ref); /* the step's `entity` is */
bool lint_is_walk(StepRef ref);

typedef Array(Tilemap *) Walls;

/* Which places the player can walk to from where they start or arrive, as far as solid tiles
 * decide. Fill in the first two members. */
typedef struct {
  ScriptLint *lint;
  const Walls *walls;
  Tilemap *lattice; /* whose cells are walked: the one with the smallest */
  CellRange bounds; /* of all the walls, with a ring of open cells around them */
  Map marks;
  size_t budget;
  bool knows_other_scenes;
} Reachability;

/* True only if it is certain that no way leads into this box of the world. */
bool reach_is_cut_off(Reachability *reach, Rect box);
void reach_free(Reachability *reach);

void lint_steps(ScriptLint *lint);    /* each on its own */
void lint_travel(ScriptLint *lint);   /* what a script leaves undone as the player travels */
void lint_doorways(ScriptLint *lint); /* where they are, and who watches them */
