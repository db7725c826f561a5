/* The interpreter: runs one slot's steps until one of them waits. */
#include "components/steps/script_cache.h"
#include "components/steps/slot.h"

enum { MAX_STEPS = 10000, MAX_COPIES = 64 };

/* The scripts of a loop are those that the last of those steps were in. */
enum { LOOP_SAMPLE = 1000, LOOP_NAMES = 8 };

static const char *const SLOT_NAMES[] = {
    [SLOT_LOAD] = "onLoad", [SLOT_TICK] = "onTick", [SLOT_INTERACT] = "onInteract"};

static const char *location_of(const Runner *runner) {
  Game *game = runner->game;
  Buffer place = {0};
  if (runner->steps) {
    step_print_place(&place, &step_table, game_chars(game, runner->at.script), runner->steps,
                     (StepIndex)runner->at.step);
    buffer_add_string(&place, ", run by ");
  }
  buffer_format(&place, "%.100s's %s",
                entity_is_root(runner->owner) ? "the scene"
                                              : entity_name(game->world, runner->owner),
                SLOT_NAMES[runner->kind]);
  const char *copy = arena_string(game->scratch, buffer_string(&place));
  buffer_free(&place);
  return copy;
}

static CacheEntry *warning_entry(Runner *runner) {
  return script_cache_entry(runner->game, runner->scripting, CACHE_WARNED, runner->at.script,
                            (uint32_t)runner->at.step);
}

/* An edit to the scripts may fix one error and bring another. */
static int32_t scripts_version(const Runner *runner) {
  return (int32_t)(runner->game->world->state.scripts_version + 1);
}

bool runner_has_warned(Runner *runner) {
  return warning_entry(runner)->version == scripts_version(runner);
}

void runner_warn(Runner *runner, const char *code, const char *format, ...) {
  if (runner_has_warned(runner)) return;
  warning_entry(runner)->version = scripts_version(runner);
  char message[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(message, format);
  game_warn(runner->game, runner_sender(runner), code, "In %s: %s", location_of(runner), message);
}

/* A script's JSON; 0, and a warning, if there is no such script. */
static Text source_of(Runner *runner, Text name) {
  Game *game = runner->game;
  CacheEntry *cached = script_cache_entry(game, runner->scripting, CACHE_SOURCE, name, 0);
  if (!USES_CACHES || cached->version != scripts_version(runner)) {
    const SceneScript *script = script_find(game->world, game->content, name, NULL);
    cached->version = scripts_version(runner);
    cached->text = script ? script->steps : 0;
  }
  Text source = cached->text;
  if (source || runner_has_warned(runner)) return source;
  Error error;
  script_find(game->world, game->content, name, &error);
  runner_warn(runner, "script_not_found", "%s", error.message);
  return 0;
}

/* NULL, and a warning the first time, if the script does not compile. */
static const Step *steps_of(Runner *runner, Text name, Text source) {
  Game *game = runner->game;
  CacheEntry *cached = script_cache_entry(game, runner->scripting, CACHE_PROGRAM, source, 0);
  if (!cached->version) {
    cached->version = 1;
    Program program = {0};
    Error error;
    if (program_compile(&program, &step_table, game->texts, game_chars(game, name),
                        game_chars(game, source), &error))
      cached->text =
          text_intern_bytes(game->texts, program.steps.items, program.steps.count * sizeof(Step));
    else
      game_warn(game, runner_sender(runner), "bad_step", "%s It does not run.", error.message);
    program_free(&program);
  }
  return cached->text ? (const void *)game_chars(game, cached->text) : NULL;
}

static CallFrame *top_of(const Runner *runner) {
  const List *stack = &runner->slot->stack;
  if (!stack->count) return NULL;
  return &list_items(&runner->game->world->heap, stack, CallFrame)[stack->count - 1];
}

static void enter(Runner *runner, Text script) {
  Text source = source_of(runner, script);
  const Step *steps = source ? steps_of(runner, script, source) : NULL;
  assert(runner->slot->stack.count <= MAX_COPIES);
  if (!steps) return;
  game_reach(runner->game, REACHED_SCRIPT, game_chars(runner->game, script));
  *list_push(&runner->game->world->heap, &runner->slot->stack, CallFrame) =
      (CallFrame){.script = script, .source = source, .step = (int32_t)steps[0].next};
}

static void empty_slot(Runner *runner) {
  *slot_setting(runner->game, runner->owner, runner->kind) = 0;
  slot_follow_setting(runner->game, runner->owner, runner->kind);
}

static void begin_pass(Slot *slot) {
  slot->is_looping = slot->has_waited;
  slot->has_waited = false;
}

void runner_go_to(Runner *runner, StepIndex step) {
  if (top_of(runner)) top_of(runner)->step = (int32_t)step;
}

void runner_yield(Runner *runner) {
  runner_go_to(runner, (StepIndex)runner->at.step);
  runner->is_waiting = runner->slot->has_waited = true;
  runner->slot->elapsed = runner->elapsed < INT32_MAX ? runner->elapsed + 1 : INT32_MAX;
}

double runner_wait(Runner *runner, double seconds) {
  int32_t frames = game_frames_in(runner->game, seconds);
  if (!frames)
    runner_warn(runner, "zero_duration",
                "a `duration` of 0 does not wait, so the step is done at once.");
  if (runner->elapsed >= frames) return 1;
  runner_yield(runner);
  return (double)runner->elapsed / frames;
}

void runner_end(Runner *runner) { runner->slot->stack.count = 0; }

void runner_jump(Runner *runner, Text script) {
  if (script_is_null(runner->game->texts, script)) {
    empty_slot(runner);
    return;
  }
  if (script == runner->at.script || script == runner->slot->script) begin_pass(runner->slot);
  runner_end(runner);
  enter(runner, script);
}

void runner_call(Runner *runner, Text script) {
  if (script_is_null(runner->game->texts, script)) return;
  if (runner->slot->stack.count <= MAX_COPIES) {
    enter(runner, script);
    return;
  }
  runner_warn(runner, "script_loop",
              "scripts are copied into one another more than %d deep, so the slot is stopped. "
              "Does \"%s\" copy itself?",
              MAX_COPIES, game_chars(runner->game, script));
  empty_slot(runner);
}

void runner_assign(Runner *runner, Entity owner, SlotKind kind, Text script) {
  Game *game = runner->game;
  if (script_is_null(game->texts, script))
    script = 0;
  else if (!source_of(runner, script))
    return;

  if (!entity_is_root(owner)) {
    ScriptSlots *slots = script_slots_of(game, owner);
    Component *component =
        slots ? &slots->base : component_add(game->world, owner, &script_slots_type, NULL);
    component_wake(game->world, component);
    if (runner->queue) run_queue_add(game, runner->queue, owner);
  }
  assert(slot_of(game, owner, kind));
  *slot_setting(game, owner, kind) = script;
  slot_follow_setting(game, owner, kind);
}

/* Fills in the Links of a copy of a step. */
static bool find_entities(Runner *runner, const StepType *type, Step *step) {
  for (const StepKey *key = type->keys; key < type->keys + type->key_count; key++) {
    if (key->field.kind != KIND_LINK) continue;
    Link *link = step_member(step, key);
    if (!link->name) continue;
    link->found = runner_find(runner, link->name, key->field.needs);
    if (link->found.slot) continue;
    runner_warn_not_found(runner, link->name, key->field.needs);
    return false;
  }
  return true;
}

static void run_step(Runner *runner) {
  assert(runner->steps && runner->at.step > 0);
  Step step = runner->steps[runner->at.step];
  const StepType *type = &step_table.types[step.type];
  runner->elapsed = runner->slot->elapsed;
  runner->slot->elapsed = 0;
  runner_go_to(runner, step.next);
  runner->game->work++;
  if (!runner->elapsed && !find_entities(runner, type, &step)) return;

  bool holds = type->run(runner, step.keys);
  if (!type->is_check || runner->is_undecided) return;
  if (holds == step.expected) runner->slot->cause = game_cause(runner->game);
  if (holds != step.expected)
    runner_go_to(runner, step.otherwise);
  else if (step.success_script)
    runner_jump(runner, step.success_script);
  else
    runner_go_to(runner, step.then);
}

/* Each step is an update of its own to game_explain, which so knows the one that made a change. */
static void run_traced_step(Runner *runner) {
  Game *game = runner->game;
  ScriptSlots *slots = script_slots_of(game, runner->owner);
  game_trace_enter(game, slots ? &slots->base : &runner->scripting->base);
  game_resume_cause(game, runner->slot->cause);
  game_note(game, "%s", location_of(runner));
  run_step(runner);
  game_trace_leave(game);
}

/* Turns to the step that comes next. False where the slot's script has ended. */
static bool find_step(Runner *runner) {
  while (top_of(runner) && !top_of(runner)->step) runner->slot->stack.count--;
  const CallFrame *top = top_of(runner);
  if (!top) return false;
  if (!runner->steps || top->source != runner->at.source)
    runner->steps = steps_of(runner, top->script, top->source);
  runner->at = *top;
  runner->is_undecided = false;
  return true;
}

typedef struct {
  Text scripts[LOOP_NAMES];
  size_t count;
} Loop;

static void loop_add(Loop *loop, Text script) {
  for (size_t i = 0; i < loop->count; i++)
    if (loop->scripts[i] == script) return;
  if (loop->count < LOOP_NAMES) loop->scripts[loop->count++] = script;
}

static void stop_loop(Runner *runner, const Loop *loop) {
  Buffer names = {0};
  for (size_t i = 0; i < loop->count; i++)
    buffer_format(&names, "%s\"%.60s\"", i ? ", " : "", game_chars(runner->game, loop->scripts[i]));
  /* Said once for the loop, even if this step has had another warning. */
  CacheEntry *cached = script_cache_entry(runner->game, runner->scripting, CACHE_WARNED,
                                          runner->at.script, UINT32_MAX);
  if (cached->version != scripts_version(runner))
    game_warn(runner->game, runner_sender(runner), "script_loop",
              "In %s: 10,000 steps ran in one frame without waiting, so the slot is stopped. The "
              "loop goes through %s. Put a NON_BLOCKING_DELAY in it, or let it end: onTick starts "
              "again by itself.",
              location_of(runner), buffer_string(&names));
  cached->version = scripts_version(runner);
  buffer_free(&names);
  empty_slot(runner);
}

static void stop_over_budget(Runner *runner, Text script) {
  game_warn(runner->game, runner_sender(runner), "script_budget",
            "In %s: the frame passed its budget of work, and the most went to \"%.100s\", so the "
            "slot is stopped. Put a NON_BLOCKING_DELAY in its loop, or run it on fewer entities.",
            location_of(runner), game_chars(runner->game, script));
  empty_slot(runner);
}

static void run_steps(Runner *runner) {
  Loop loop;
  loop.count = 0;
  Text script = runner->slot->script;
  uint64_t throttle = budget_call_limit(runner->game, script, UINT64_MAX) / SCRIPT_STEP_COST;
  uint64_t count = 0;
  for (; !runner->is_waiting && find_step(runner); count++) {
    if (count >= MAX_STEPS - LOOP_SAMPLE) loop_add(&loop, runner->at.script);
    if (count == MAX_STEPS)
      stop_loop(runner, &loop);
    else if (count == throttle)
      stop_over_budget(runner, script);
    else if (game_is_traced(runner->game))
      run_traced_step(runner);
    else
      run_step(runner);
  }
  if (script) budget_charge_call(runner->game, script, count * SCRIPT_STEP_COST, count > MAX_STEPS);
}

void slot_run(Game *game, RunQueue *queue, Entity owner, SlotKind kind) {
  Slot *slot = slot_of(game, owner, kind);
  if (!slot || !slot_is_running(slot) || !budget_lets_scripts_run(game)) return;
  Runner runner = {game, scripting_here(game), queue, owner, kind, slot, .at.script = slot->script};
  slot->has_run = true;
  if (slot->is_due) {
    slot->is_due = false;
    slot->cause = slot->origin;
    begin_pass(slot);
    enter(&runner, slot->script);
  }
  run_steps(&runner);
  if (kind == SLOT_TICK && !slot->stack.count)
    slot->is_due = !script_is_null(game->texts, slot->script);
}
