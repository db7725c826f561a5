/* What scripts leave undone as they take the player from one map to another. */
#include "base/spelling.h"
#include "components/steps/lint.h"

/* Beyond these, nothing is assumed. */
enum { MOST_INITIAL_SLOTS = 100, MOST_STEPS_BACK = 100 };

static bool is_a(StepRef ref, uint32_t type) { return ref_step(ref)->type == type; }

static void check_step_after_load(ScriptLint *lint, StepRef load) {
  const Step *step = ref_step(load);
  if (!step->next || ref_step(ref_next(load))->parent != step->parent) return;
  json_t *draft = step->parent ? NULL : lint_draft(lint, load.node);
  json_array_append(draft, json_array_get(draft, step->number - 1));
  json_array_remove(draft, step->number - 1);
  lint_report(
      lint, load, SEVERITY_WARNING, "step_after_load", NULL, lint_fix(lint, load.node, draft),
      "loading a map ends the script, so the steps after this one never run. Put it last, or "
      "move them to the onLoad of \"%.100s\".",
      game_chars(lint->graph.game, ref_name(load, "map")));
}

/* The warp state. */

/* Whether a scene has any step that tells this state from others. */
static bool handles_warp(ScriptGraph *graph, const char *state) {
  Texts *texts = graph->game->texts;
  return graph->reads_any_warp ||
         map_get(&graph->checked_warps, text_folded(texts, text_of(texts, state)));
}

typedef struct {
  ScriptLint *lint;
  const char *state, *map;
} Warp;

static SearchAction look_for_unhandled_warp(GraphSearch *search, StepRef ref) {
  Warp *warp = search->context;
  if (is_a(ref, STEP_SET_WARP_STATE)) return SEARCH_STOP;
  if (!is_a(ref, STEP_LOAD_MAP)) return SEARCH_FOLLOW;
  warp->map = game_chars(search->graph->game, ref_name(ref, "map"));
  ScriptGraph *other = lint_graph_of(warp->lint, warp->map);
  return other && !handles_warp(other, warp->state) ? SEARCH_FOUND : SEARCH_STOP;
}

#define WARP_UNHANDLED                                                                             \
  "the warp state \"%.100s\" goes to \"%.100s\", where no slot's script has a CHECK_WARP_STATE "   \
  "for it, so the player appears wherever that scene has them."

static void check_warp_state(ScriptLint *lint, StepRef set) {
  Text state = ref_name(set, "string");
  Warp warp = {lint, .state = game_chars(lint->graph.game, state)};
  GraphSearch search = {&lint->graph, look_for_unhandled_warp, .knows_warp = true, .warp = state,
                        .context = &warp};
  if (state && search_from(&search, ref_next(set)))
    lint_report(lint, set, SEVERITY_WARNING, "warp_state_unhandled", "string", NULL, WARP_UNHANDLED,
                warp.state, warp.map);
}

static void check_door_warp_state(ScriptLint *lint, const Door *door) {
  if (!door->scene || !door->warp_state || door->target.name) return;
  const char *state = game_chars(lint->graph.game, door->warp_state),
             *map = game_chars(lint->graph.game, door->scene);
  ScriptGraph *other = lint_graph_of(lint, map);
  if (other && !handles_warp(other, state))
    lint_report_in(lint, &door->base, SEVERITY_WARNING, "warp_state_unhandled", "warpState",
                   WARP_UNHANDLED, state, map);
}

/* Player control. */

typedef struct {
  ScriptLint *lint;
  int maps_left;   /* that the search may still go on into */
  const char *map; /* the last that it went into */
} Control;

static bool gives_control(ScriptGraph *graph, StepRef ref) {
  if (is_a(ref, STEP_SET_PLAYER_CONTROL)) return ref_keys(ref, SetPlayerControlStep)->bool_value;
  return is_a(ref, STEP_SET) &&
         spelling_same(game_chars(graph->game, ref_name(ref, "field")), "playerControl");
}

static bool slots_give_control(GraphSearch *from, ScriptGraph *graph, bool after_load);

static SearchAction look_for_control(GraphSearch *search, StepRef ref) {
  Control *control = search->context;
  if (gives_control(search->graph, ref)) return SEARCH_FOUND;
  if (!is_a(ref, STEP_LOAD_MAP)) return SEARCH_FOLLOW;

  const char *map = game_chars(search->graph->game, ref_name(ref, "map"));
  ScriptGraph *other = lint_graph_of(control->lint, map);
  /* Where there is no player, as on a last screen, there is nothing to control. */
  if (!other || !other->player.slot || control->maps_left-- <= 0) return SEARCH_FOUND;
  control->map = map;
  return slots_give_control(search, other, true) ? SEARCH_FOUND : SEARCH_STOP;
}

/* A player who can't move enters no doorway. */
static SearchAction look_for_control_standing_still(GraphSearch *search, StepRef ref) {
  bool is_doorway =
      is_a(ref, STEP_CHECK_IF_ENTITY_IS_IN_GEOMETRY) && lint_is_player(search->graph, ref);
  return is_doorway ? SEARCH_SKIP : look_for_control(search, ref);
}

static bool slots_give_control(GraphSearch *from, ScriptGraph *graph, bool after_load) {
  Text warp = text_of(graph->game->texts, game_chars(from->graph->game, from->warp));
  for (size_t i = 0; i < graph->initial_slots.count; i++) {
    const InitialSlot *initial = &graph->initial_slots.items[i];
    if (initial->kind == SLOT_INTERACT || (initial->kind == SLOT_LOAD && !after_load)) continue;
    GraphSearch search = {graph,
                          initial->kind == SLOT_LOAD ? look_for_control
                                                     : look_for_control_standing_still,
                          .enters_slots = true,
                          .knows_warp = from->knows_warp,
                          .warp = warp,
                          .context = from->context};
    if (i == MOST_INITIAL_SLOTS || search_from(&search, node_start(initial->node)) ||
        search.gave_up)
      return true;
  }
  return false;
}

/* The warp state that the steps before this one have set, if they have. */
static bool warp_before(StepRef ref, Text *warp) {
  for (int looked = 0; ref.index && looked < MOST_STEPS_BACK; looked++) {
    const Step *step = ref_step(ref);
    if (is_a(ref, STEP_SET_WARP_STATE)) {
      *warp = ref_name(ref, "string");
      return true;
    }
    ref.index = step->number > 1 ? ref.index - 1 : step->parent;
  }
  return false;
}

static void check_control(ScriptLint *lint, StepRef off) {
  Control control = {lint, .maps_left = MAX_CHAIN};
  GraphSearch search = {&lint->graph, look_for_control, .enters_slots = true, .context = &control};
  search.knows_warp = warp_before(off, &search.warp);
  if (search_from(&search, ref_next(off)) || search.gave_up) return;
  if (control.map)
    lint_report(
        lint, off, SEVERITY_WARNING, "control_left_off", "bool_value", NULL,
        "player control is turned off, and stays off in \"%.100s\": nothing that runs on arriving "
        "there has a SET_PLAYER_CONTROL with true.",
        control.map);
  else if (lint->graph.player.slot && !slots_give_control(&search, &lint->graph, false))
    lint_report(lint, off, SEVERITY_WARNING, "control_left_off", "bool_value", NULL,
                "player control is turned off, and no later step turns it on again with "
                "SET_PLAYER_CONTROL.");
}

/* A walk in an onTick. */

static SearchAction look_for_end_of_tick(GraphSearch *search, StepRef ref) {
  ScriptGraph *graph = search->graph;
  const Entity *owner = search->context;
  const Step *step = ref_step(ref);
  Text jump = is_a(ref, STEP_RUN_SCRIPT) ? ref_name(ref, "script") : step->success_script;
  bool empties = (jump || is_a(ref, STEP_RUN_SCRIPT)) && script_is_null(graph->game->texts, jump);
  bool replaces = is_a(ref, STEP_SET_ENTITY_TICK_SCRIPT) &&
                  entity_equal(ref_entity(graph, ref, "entity"), *owner);
  return empties || replaces || is_a(ref, STEP_LOAD_MAP) ? SEARCH_FOUND : SEARCH_FOLLOW;
}

static bool ends_tick(ScriptGraph *graph, StepRef from, Entity owner) {
  GraphSearch search = {graph, look_for_end_of_tick, .context = &owner};
  return search_from(&search, from) || search.gave_up;
}

/* Someone else who walks to and fro, or along a path, may well be meant to go on for ever. */
static StepRef find_endless_walk(ScriptGraph *graph, ScriptNode *node) {
  StepRef walk = {0};
  size_t moves = 0;
  for (StepRef ref = node_start(node); ref.index; ref = ref_next(ref)) {
    if (lint_is_walk(ref) && lint_is_player(graph, ref)) return ref;
    if (is_a(ref, STEP_WALK_ENTITY_TO_GEOMETRY)) walk = ref;
    moves += lint_is_walk(ref) || is_a(ref, STEP_TELEPORT_ENTITY_TO_GEOMETRY) ||
             ref_name(ref, "script") || step_table.types[ref_step(ref)->type].is_check;
  }
  return moves == 1 ? walk : (StepRef){0};
}

static void check_tick_walk(ScriptLint *lint, ScriptNode *node, Entity owner) {
  if (!node || node->has_tick_warning) return;
  node->has_tick_warning = true;
  StepRef walk = find_endless_walk(&lint->graph, node);
  if (!walk.node || ends_tick(&lint->graph, node_start(node), owner)) return;
  json_t *draft = lint_draft(lint, node);
  json_array_append_new(draft,
                        json_pack("{s:s, s:s}", "action", "RUN_SCRIPT", "script", NULL_SCRIPT));
  lint_report(
      lint, walk, SEVERITY_WARNING, "tick_walk_loops", NULL, lint_fix(lint, node, draft),
      "this walk is in an onTick that nothing ends, so it starts again for ever. End the script "
      "with a RUN_SCRIPT of " NULL_SCRIPT ".");
}

/* A walk out of the map needs no end: the new map ends it. */
static void check_set_tick(ScriptLint *lint, StepRef set) {
  ScriptGraph *graph = &lint->graph;
  Entity owner = ref_entity(graph, set, "entity");
  if (!ends_tick(graph, ref_next(set), owner))
    check_tick_walk(lint, script_graph_find(graph, ref_name(set, "script")), owner);
}

void lint_travel(ScriptLint *lint) {
  ScriptGraph *graph = &lint->graph;
  each_step (ref, graph) {
    if (is_a(ref, STEP_LOAD_MAP)) check_step_after_load(lint, ref);
    if (is_a(ref, STEP_SET_WARP_STATE)) check_warp_state(lint, ref);
    if (is_a(ref, STEP_SET_PLAYER_CONTROL) && !gives_control(graph, ref)) check_control(lint, ref);
    if (is_a(ref, STEP_SET_ENTITY_TICK_SCRIPT)) check_set_tick(lint, ref);
  }
  array_each (initial, &graph->initial_slots)
    if (initial->kind == SLOT_TICK && !entity_is_root(initial->owner))
      check_tick_walk(lint, initial->node, initial->owner);
  for (const Door *door = door_first(graph->game); door; door = door_next(graph->game, door))
    check_door_warp_state(lint, door);
}
