#include "components/steps/script_graph.h"

#include <strings.h>

#include "components/movement/player.h"
#include "components/steps/slot.h"

enum { SEARCH_BUDGET = 2000 };

static void add_nodes(ScriptGraph *graph, const SceneScript *scripts, size_t count,
                      const char *file) {
  for (size_t i = 0; i < count; i++) {
    Text name = scripts[i].name, folded = text_folded(graph->game->texts, name);
    if (map_get(&graph->node_by_name, name)) continue;
    array_push(&graph->nodes, (ScriptNode){.script = scripts[i], .file = file});
    map_set(&graph->node_by_name, name, (uint32_t)graph->nodes.count);
    if (!map_get(&graph->node_by_folded_name, folded))
      map_set(&graph->node_by_folded_name, folded, (uint32_t)graph->nodes.count);
  }
}

ScriptNode *script_graph_find(ScriptGraph *graph, Text name) {
  const Game *game = graph->game;
  if (script_is_null(game->texts, name)) return NULL;
  uint32_t number = map_get(&graph->node_by_name, name);
  if (!number) number = map_get(&graph->node_by_folded_name, text_folded(game->texts, name));
  if (!number) return NULL;
  ScriptNode *node = &graph->nodes.items[number - 1];
  if (!node->is_compiled) {
    node->is_compiled = true;
    node->is_valid = program_compile(&node->program, &step_table, game->texts, "",
                                     game_chars(game, node->script.steps), NULL);
    node->marks = memory_zeroed(node->program.steps.count + 1, sizeof(uint64_t));
  }
  return node->is_valid ? node : NULL;
}

StepRef script_graph_next(ScriptGraph *graph, StepRef ref) {
  ScriptNode *node = ref.node ? ref.node : graph->nodes.items;
  for (StepIndex index = ref.index + 1; node && node < graph->nodes.items + graph->nodes.count;
       node++, index = 1)
    if (node->is_valid && index < node->program.steps.count) return (StepRef){node, index};
  return (StepRef){0};
}

static const StepKey *key_of(StepRef ref, const char *name) {
  const StepKey *key;
  for (size_t i = 0; (key = step_key(&step_table.types[ref_step(ref)->type], i)); i++)
    if (strcmp(key->field.key, name) == 0) break;
  return key;
}

Text ref_name(StepRef ref, const char *key) {
  const StepKey *found = key_of(ref, key);
  return found ? *(const Text *)step_member(&ref.node->program.steps.items[ref.index], found) : 0;
}

Entity ref_entity(ScriptGraph *graph, StepRef ref, const char *key) {
  Text name = ref_name(ref, key);
  const char *chars = game_chars(graph->game, name);
  if (!name) return NO_ENTITY;
  if (strcasecmp(chars, PLAYER_ENTITY) == 0) return graph->player;
  if (strcasecmp(chars, SELF_ENTITY) == 0) return ref.node->runner;
  return script_find_entity(graph->game->world,
                            ref.node->runner.slot ? ref.node->runner : WORLD_ROOT, name,
                            key_of(ref, key)->field.needs);
}

ProblemSite ref_site(ScriptGraph *graph, StepRef ref, const char *key) {
  const char *script = game_chars(graph->game, ref.node->script.name);
  Buffer place = {0};
  step_print_place(&place, &step_table, script, ref.node->program.steps.items, ref.index);
  ProblemSite site = {
      graph->game->world, ref.node->runner,
      .property = key,    .file = ref.node->file,
      .script = script,   .step = arena_string(graph->game->scratch, buffer_string(&place))};
  buffer_free(&place);
  return site;
}

/* Who runs what. */

static bool sets_entity_slot(StepRef ref) {
  uint32_t type = ref_step(ref)->type;
  return type == STEP_SET_ENTITY_TICK_SCRIPT || type == STEP_SET_ENTITY_INTERACT_SCRIPT;
}

static bool sets_slot(StepRef ref) {
  return sets_entity_slot(ref) || ref_step(ref)->type == STEP_SET_MAP_TICK_SCRIPT;
}

static ScriptNode *node_named_by(ScriptGraph *graph, StepRef ref) {
  Text success = ref_step(ref)->success_script;
  return script_graph_find(graph, success ? success : ref_name(ref, "script"));
}

/* Records who runs a node. True if that changed the node, whose successors then need it too. */
static bool note_runner(InitialSlot by) {
  ScriptNode *node = by.node;
  bool is_scene = entity_is_root(by.owner), is_entity = by.owner.slot && !is_scene;
  bool has_changed = (is_scene && !node->scene_runs_it) || (is_entity && !node->runner.slot) ||
                     (by.kind == SLOT_LOAD && !node->is_on_load) ||
                     (by.kind == SLOT_TICK && !node->is_on_tick) || !node->marks[0];
  node->marks[0] = 1;
  node->scene_runs_it |= is_scene;
  if (is_entity && !node->runner.slot) node->runner = by.owner;
  node->is_on_load |= by.kind == SLOT_LOAD;
  node->is_on_tick |= by.kind == SLOT_TICK;
  return has_changed;
}

static void propagate_runner(ScriptGraph *graph, InitialSlot first) {
  Array(InitialSlot) pending = {0};
  array_push(&pending, first);
  while (pending.count) {
    InitialSlot by = array_pop(&pending);
    if (!by.node || !note_runner(by)) continue;
    for (StepRef ref = {by.node, 1}; ref.index < by.node->program.steps.count; ref.index++) {
      InitialSlot next = {by.owner, by.kind, node_named_by(graph, ref)};
      if (sets_slot(ref))
        next = (InitialSlot){sets_entity_slot(ref) ? ref_entity(graph, ref, "entity") : WORLD_ROOT,
                             SLOT_NONE, next.node};
      if (next.node) array_push(&pending, next);
    }
  }
  array_free(&pending);
}

static void add_initial_slot(ScriptGraph *graph, Map *seen, Entity owner, SlotKind kind) {
  InitialSlot initial = {owner, kind,
                         script_graph_find(graph, *slot_setting(graph->game, owner, kind))};
  if (!initial.node) return;
  uint32_t key = (uint32_t)(initial.node - graph->nodes.items) * 4 + kind;
  if (map_get(seen, key) && !player_is(graph->game, owner)) return;
  map_set(seen, key, !entity_is_root(owner));
  array_push(&graph->initial_slots, initial);
  propagate_runner(graph, initial);
}

static void note_warp_check(ScriptGraph *graph, StepRef ref) {
  const Step *step = ref_step(ref);
  Text state = step->type == STEP_CHECK_WARP_STATE ? ref_name(ref, "string") : 0;
  if (state) map_set(&graph->checked_warps, text_folded(graph->game->texts, state), 1);
  if (step->type == STEP_CHECK)
    graph->reads_any_warp |=
        strcasestr(game_chars(graph->game, ref_keys(ref, CheckStep)->condition.rest),
                   "warpState") != NULL;
}

void script_graph_build(ScriptGraph *graph, const Game *game) {
  *graph = (ScriptGraph){.game = game, .player = player_find(game)};
  const World *world = game->world;
  add_nodes(graph, world->scripts.items, world->scripts.count, NULL);
  array_each (asset, &game->content->assets)
    add_nodes(graph, (*asset)->scripts.items, (*asset)->scripts.count, (*asset)->path);

  Map seen = {0};
  add_initial_slot(graph, &seen, WORLD_ROOT, SLOT_LOAD);
  add_initial_slot(graph, &seen, WORLD_ROOT, SLOT_TICK);
  for (ScriptSlots *slots = script_slots_first(game); slots; slots = script_slots_next(game, slots))
    for (SlotKind kind = SLOT_LOAD; kind <= SLOT_INTERACT; kind++)
      add_initial_slot(graph, &seen, slots->base.entity, kind);
  map_free(&seen);
  array_each (script, &world->scripts)
    propagate_runner(graph, (InitialSlot){.node = script_graph_find(graph, script->name)});

  each_step (ref, graph) {
    ScriptNode *copied = ref_step(ref)->type == STEP_COPY_SCRIPT ? node_named_by(graph, ref) : NULL;
    if (copied) array_push(&copied->copiers, ref);
    if (ref.node->scene_runs_it || ref.node->runner.slot) note_warp_check(graph, ref);
  }
}

void script_graph_free(ScriptGraph *graph) {
  array_each (node, &graph->nodes) {
    program_free(&node->program);
    array_free(&node->copiers);
    free(node->marks);
  }
  array_free(&graph->nodes);
  array_free(&graph->initial_slots);
  array_free(&graph->doorways);
  map_free(&graph->checked_warps);
  map_free(&graph->node_by_name);
  map_free(&graph->node_by_folded_name);
}

/* Searches. */

typedef struct {
  StepRef ref;
  bool knows_warp;
  bool may_return; /* at the end of its script, to whatever copies that in */
  Text warp;
} SearchItem;

typedef Array(SearchItem) SearchStack;

static void follow(SearchStack *stack, SearchItem from, StepIndex index) {
  from.ref.index = index;
  array_push(stack, from);
}

static void follow_into(SearchStack *stack, SearchItem from, ScriptNode *node) {
  if (node) array_push(stack, (SearchItem){node_start(node), from.knows_warp, .warp = from.warp});
}

static void follow_success(GraphSearch *search, SearchStack *stack, SearchItem check) {
  const Step *step = ref_step(check.ref);
  if (step->success_script)
    follow_into(stack, check, node_named_by(search->graph, check.ref));
  else
    follow(stack, check, step->then);
}

static void follow_check(GraphSearch *search, SearchStack *stack, SearchItem item) {
  const Step *step = ref_step(item.ref);
  bool is_known = item.knows_warp && step->type == STEP_CHECK_WARP_STATE;
  bool succeeds = is_known && step->expected == text_same(search->graph->game->texts, item.warp,
                                                          ref_name(item.ref, "string"));
  if (!is_known || succeeds) follow_success(search, stack, item);
  if (!succeeds) follow(stack, item, step->otherwise);
}

static void follow_step(GraphSearch *search, SearchStack *stack, SearchItem item) {
  const Step *step = ref_step(item.ref);
  if (step_table.types[step->type].is_check) {
    follow_check(search, stack, item);
    return;
  }
  if (step->type == STEP_SET_WARP_STATE) {
    item.knows_warp = true;
    item.warp = ref_name(item.ref, "string");
  }
  if (!sets_slot(item.ref) || search->enters_slots)
    follow_into(stack, item, node_named_by(search->graph, item.ref));
  Text choices = step->type == STEP_SHOW_DIALOG ? ref_keys(item.ref, ShowDialogStep)->choices : 0;
  each_interned (Choice, choice, search->graph->game->texts, choices)
    follow(stack, item, choice->then);
  if (!choices && step->type != STEP_RUN_SCRIPT && step->type != STEP_LOAD_MAP &&
      step->type != STEP_LOOP_ENTITY_ALONG_GEOMETRY)
    follow(stack, item, step->next);
}

static void follow_return(SearchStack *stack, SearchItem item) {
  const ScriptNode *node = item.ref.node;
  for (size_t i = 0; item.may_return && i < MIN(node->copiers.count, SEARCH_BUDGET); i++) {
    item.ref = ref_next(node->copiers.items[i]);
    array_push(stack, item);
  }
}

static bool run_search(GraphSearch *search, SearchStack *stack) {
  uint64_t serial = (uint64_t)++search->graph->searches << 32;
  SearchAction action = SEARCH_FOLLOW;
  for (size_t visits = 0; stack->count && action != SEARCH_FOUND; visits++) {
    if (visits == SEARCH_BUDGET) break;
    SearchItem item = array_pop(stack);
    /* A step is visited again under another warp state, within the budget. */
    uint64_t mark = serial | item.warp;
    if (item.ref.node->marks[item.ref.index] == mark) continue;
    item.ref.node->marks[item.ref.index] = mark;
    if (!item.ref.index) {
      follow_return(stack, item);
      continue;
    }
    search->knows_warp = item.knows_warp;
    search->warp = item.warp;
    action = search->visit(search, item.ref);
    if (action == SEARCH_FOLLOW) follow_step(search, stack, item);
    if (action == SEARCH_SKIP) follow(stack, item, ref_step(item.ref)->next);
  }
  search->gave_up |= stack->count && action != SEARCH_FOUND;
  array_free(stack);
  return action == SEARCH_FOUND;
}

bool search_from(GraphSearch *search, StepRef start) {
  SearchStack stack = {0};
  array_push(&stack, (SearchItem){start, search->knows_warp, true, search->warp});
  return run_search(search, &stack);
}

bool search_from_success(GraphSearch *search, StepRef check) {
  SearchStack stack = {0};
  follow_success(search, &stack, (SearchItem){check, search->knows_warp, false, search->warp});
  return run_search(search, &stack);
}
