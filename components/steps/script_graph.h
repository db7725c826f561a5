/* A scene's step scripts as a graph, so that lints can follow them without running them. Each node
 * is a compiled script; the edges are the steps that run, copy or assign another. */
#pragma once

#include "components/steps/runner.h"
#include "engine/check/checker.h"

typedef struct ScriptNode ScriptNode;

/* One step of one script. A step of 0 is the script's end. */
typedef struct {
  ScriptNode *node;
  StepIndex index;
} StepRef;

struct ScriptNode {
  SceneScript script;
  const char *file; /* NULL for one of the scene's own */
  Program program;
  bool is_compiled, is_valid;

  bool scene_runs_it;
  Entity runner;   /* the first entity that runs it, if any does */
  bool is_on_load; /* an onLoad leads to it */
  bool is_on_tick; /* an onTick that the scene starts with leads to it */
  bool has_tick_warning;
  Array(StepRef) copiers; /* the COPY_SCRIPTs that name it */
  uint64_t *marks;        /* for each step, the search that last came to it */
};

/* A slot as the scene starts with it. Of entities that have the same, only the first is kept. */
typedef struct {
  Entity owner;
  SlotKind kind;
  ScriptNode *node;
} InitialSlot;

typedef struct {
  Entity entity;
  Rect box;
  bool leads_away;         /* it is a Door, or its script moves the player or loads a map */
  bool is_watched_at_once; /* from the scene's start */
  Rect bounds;             /* bounds of its subtree, in the k-d tree of `find_doorway` */
} Doorway;

typedef Array(Doorway) Doorways;

typedef struct {
  const Game *game;
  Entity player;
  Array(ScriptNode) nodes;
  Map node_by_name, node_by_folded_name;
  Array(InitialSlot) initial_slots;
  uint32_t searches;

  Map checked_warps;   /* the folded warp states that a script which runs asks about */
  bool reads_any_warp; /* one asks in a way that may tell any from the others */

  bool has_doorways; /* they are found when first needed */
  Doorways doorways;
} ScriptGraph;

/* Compiles the scene's own scripts, and those of Scripts/ that they or its slots lead to. */
void script_graph_build(ScriptGraph *graph, const Game *game);
void script_graph_free(ScriptGraph *graph);

/* NULL unless there is such a script and it compiles. */
ScriptNode *script_graph_find(ScriptGraph *graph, Text name);

static inline StepRef node_start(ScriptNode *node) {
  return (StepRef){node, node->program.steps.items[0].next};
}
static inline const Step *ref_step(StepRef ref) {
  assert(ref.index < ref.node->program.steps.count);
  return &ref.node->program.steps.items[ref.index];
}
static inline StepRef ref_next(StepRef ref) { return (StepRef){ref.node, ref_step(ref)->next}; }

/* `ref_keys(ref, LoadMapStep)->map` */
#define ref_keys(ref, Type) ((const Type *)(const void *)ref_step(ref)->keys)

#define each_step(ref, graph)                                                                      \
  for (StepRef ref = script_graph_next(graph, (StepRef){0}); (ref).node;                           \
       (ref) = script_graph_next(graph, ref))
StepRef script_graph_next(ScriptGraph *graph, StepRef ref);

/* What a step's key of that name holds, where it holds a name; otherwise 0. */
Text ref_name(StepRef ref, const char *key);

/* The entity that a step's key names, seen from the node's `runner`; NO_ENTITY if unknown. */
Entity ref_entity(ScriptGraph *graph, StepRef ref, const char *key);

/* Its `step` is in the game's scratch memory. */
ProblemSite ref_site(ScriptGraph *graph, StepRef ref, const char *key);

/* Searches along every path that a slot could take. */

typedef enum {
  SEARCH_FOLLOW, /* to whatever may follow the step */
  SEARCH_SKIP,   /* to the next step, into no branch and no other script */
  SEARCH_STOP,   /* no further on this path */
  SEARCH_FOUND,
} SearchAction;

typedef struct GraphSearch GraphSearch;

struct GraphSearch {
  ScriptGraph *graph;
  SearchAction (*visit)(GraphSearch *search, StepRef ref);
  bool enters_slots; /* also follows the scripts that steps put in slots */
  bool knows_warp;   /* checks of the warp state go only the way that `warp` takes them */
  Text warp;         /* as `visit` finds it; SET_WARP_STATE changes it along the way */
  void *context;
  bool gave_up; /* it stops after a while, so that a search from each step stays quick */
};

/* Whether `visit` found what it looks for. */
bool search_from(GraphSearch *search, StepRef start);

/* The same from where a check leads when its answer is the one that it expects. */
bool search_from_success(GraphSearch *search, StepRef check);
