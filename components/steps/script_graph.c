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
  if (!node->is_open) {
    node->is_open = true;
    node->is_sound = program_compile(&node->program, &step_table, game->texts, "",
                                     game_chars(game, node->script.steps), NULL);
    node->marks = memory_zeroed(node->program.steps.count + 1, sizeof(uint64_t));
  }
  return node->is_sound ? node : NULL;
}

StepRef script_graph_next(ScriptGraph *graph, StepRef ref) {
  ScriptNode *node = ref.node ? ref.node : graph->nodes.items;
  for (StepIndex index = ref.index + 1; node && node < graph->nodes.items + graph->nodes.count;
       node++, index = 1)
    if (node->is_sound && index < node->program.steps.count) return (StepRef){node, index};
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

/* True if the chapter has learnt something that it must pass on. */
static bool note_runner(InitialSlot by) {
  ScriptNode *node = by.node;
  bool is_scene = entity_is_root(by.owner), is_entity = by.owner.slot && !is_scene;
  bool is_news = (is_scene && !node->scene_runs_it) || (is_entity && !node->runner.slot) ||
                 (by.kind == SLOT_LOAD && !node->is_on_load) ||
                 (by.kind == SLOT_TICK && !node->is_on_tick) || !node->marks[0];
  node->marks[0] = 1;
  node->scene_runs_it |= is_scene;
  if (is_entity && !node->runner.slot) node->runner = by.owner;
  node->is_on_load |= by.kind == SLOT_LOAD;
  node->is_on_tick |= by.kind == SLOT_TICK;
  return is_news;
}

static void spread(ScriptGraph *graph, InitialSlot first) {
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

static void open_slot(ScriptGraph *graph, Map *seen, Entity owner, SlotKind kind) {
  InitialSlot opening = {owner, kind,
                         script_graph_find(graph, *slot_setting(graph->game, owner, kind))};
  if (!opening.node) return;
  uint32_t key = (uint32_t)(opening.node - graph->nodes.items) * 4 + kind;
  if (map_get(seen, key) && !player_is(graph->game, owner)) return;
  map_set(seen, key, !entity_is_root(owner));
  array_push(&graph->initial_slots, opening);
  spread(graph, opening);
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
  open_slot(graph, &seen, WORLD_ROOT, SLOT_LOAD);
  open_slot(graph, &seen, WORLD_ROOT, SLOT_TICK);
  for (ScriptSlots *slots = script_slots_first(game); slots; slots = script_slots_next(game, slots))
    for (SlotKind kind = SLOT_LOAD; kind <= SLOT_INTERACT; kind++)
      open_slot(graph, &seen, slots->base.entity, kind);
  map_free(&seen);
  array_each (script, &world->scripts)
    spread(graph, (InitialSlot){.node = script_graph_find(graph, script->name)});

  each_step(ref, graph) {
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
} Lead;

typedef Array(Lead) Leads;

static void follow(Leads *leads, Lead from, StepIndex index) {
  from.ref.index = index;
  array_push(leads, from);
}

static void follow_into(Leads *leads, Lead from, ScriptNode *node) {
  if (node) array_push(leads, (Lead){node_start(node), from.knows_warp, .warp = from.warp});
}

static void follow_success(GraphSearch *search, Leads *leads, Lead check) {
  const Step *step = ref_step(check.ref);
  if (step->success_script)
    follow_into(leads, check, node_named_by(search->graph, check.ref));
  else
    follow(leads, check, step->then);
}

static void follow_check(GraphSearch *search, Leads *leads, Lead lead) {
  const Step *step = ref_step(lead.ref);
  bool is_known = lead.knows_warp && step->type == STEP_CHECK_WARP_STATE;
  bool succeeds = is_known && step->expected == text_same(search->graph->game->texts, lead.warp,
                                                          ref_name(lead.ref, "string"));
  if (!is_known || succeeds) follow_success(search, leads, lead);
  if (!succeeds) follow(leads, lead, step->otherwise);
}

static void follow_step(GraphSearch *search, Leads *leads, Lead lead) {
  const Step *step = ref_step(lead.ref);
  if (step_table.types[step->type].is_check) {
    follow_check(search, leads, lead);
    return;
  }
  if (step->type == STEP_SET_WARP_STATE) {
    lead.knows_warp = true;
    lead.warp = ref_name(lead.ref, "string");
  }
  if (!sets_slot(lead.ref) || search->enters_slots)
    follow_into(leads, lead, node_named_by(search->graph, lead.ref));
  Text choices = step->type == STEP_SHOW_DIALOG ? ref_keys(lead.ref, ShowDialogStep)->choices : 0;
  each_interned (Choice, choice, search->graph->game->texts, choices)
    follow(leads, lead, choice->then);
  if (!choices && step->type != STEP_RUN_SCRIPT && step->type != STEP_LOAD_MAP &&
      step->type != STEP_LOOP_ENTITY_ALONG_GEOMETRY)
    follow(leads, lead, step->next);
}

static void follow_return(Leads *leads, Lead lead) {
  const ScriptNode *node = lead.ref.node;
  for (size_t i = 0; lead.may_return && i < MIN(node->copiers.count, SEARCH_BUDGET); i++) {
    lead.ref = ref_next(node->copiers.items[i]);
    array_push(leads, lead);
  }
}

static bool run_search(GraphSearch *search, Leads *leads) {
  uint64_t serial = (uint64_t)++search->graph->searches << 32;
  SearchAction way = SEARCH_FOLLOW;
  for (size_t visits = 0; leads->count && way != SEARCH_FOUND; visits++) {
    if (visits == SEARCH_BUDGET) break;
    Lead lead = array_pop(leads);
    /* A step is visited again under another warp state, within the budget. */
    uint64_t mark = serial | lead.warp;
    if (lead.ref.node->marks[lead.ref.index] == mark) continue;
    lead.ref.node->marks[lead.ref.index] = mark;
    if (!lead.ref.index) {
      follow_return(leads, lead);
      continue;
    }
    search->knows_warp = lead.knows_warp;
    search->warp = lead.warp;
    way = search->visit(search, lead.ref);
    if (way == SEARCH_FOLLOW) follow_step(search, leads, lead);
    if (way == SEARCH_SKIP) follow(leads, lead, ref_step(lead.ref)->next);
  }
  search->gave_up |= leads->count && way != SEARCH_FOUND;
  array_free(leads);
  return way == SEARCH_FOUND;
}

bool search_from(GraphSearch *search, StepRef start) {
  Leads leads = {0};
  array_push(&leads, (Lead){start, search->knows_warp, true, search->warp});
  return run_search(search, &leads);
}

bool search_from_success(GraphSearch *search, StepRef check) {
  Leads leads = {0};
  follow_success(search, &leads, (Lead){check, search->knows_warp, false, search->warp});
  return run_search(search, &leads);
}
