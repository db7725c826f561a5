/* One frame, phase by phase. */
#include <assert.h>
#include <xxhash.h>

#include "engine/game/internal.h"

/* The slow twin of the generated loop, which tells the observer of each update. */
static void update_traced(Game *game, const ComponentType *type) {
  World *world = game->world;
  each_awake (component, world, type) {
    if (pool_is_fresh(&world->pools[type->index], component_id_row(component->id))) continue;
    TRACE_COMPONENT(game, TRACE_UPDATE, component, .name = NULL);
    type->hooks.update(game, component);
    TRACE(game, .kind = TRACE_LEAVE);
  }
}

static void run_phase(Game *game, Phase phase) {
  World *world = game->world;
  if (world->state.needs_refresh) game_refresh_caches(game);
  /* `awake` is read again for each type, since an update may wake one of a later type. */
  each_type (index, type_set_common(game->engine->in_phase[phase], world->state.awake)) {
    const ComponentType *type = engine_type(game->engine, index);
    Pool *pool = &world->pools[type->index];
    game->work += pool->state.awake;
    if (!pool->state.awake)
      type_set_remove(&world->state.awake, type->index);
    else if (game_is_traced(game))
      update_traced(game, type);
    else
      type->update_all(game, pool);
    if (world->state.needs_refresh) game_refresh_caches(game);
  }
  if (game->messages.count || world->unstarted.count) game_flush(game);
}

/* What this phase destroys is removed too, so that no frame ends with a destruction pending. */
void game_end_phase(Game *game) {
  if (game->world->to_destroy.count) lifecycle_flush_destroys(game);
  run_phase(game, PHASE_END);
  if (game->world->to_destroy.count) lifecycle_flush_destroys(game);
}

static void open_frame(Game *game) {
  World *world = game->world;
  world->state.frame++;
  each_type (type, world->state.fresh) pool_clear_fresh(&world->pools[type]);
  world->state.fresh = (TypeSet){0};
  if (world->deferred_actions.count) actions_run_deferred(game);
}

/* The checks of a build with assertions go through a whole World, so a large one gets them in
 * fewer frames. */
static inline bool is_frame_checked(const World *world) {
  enum { ENTITIES_A_FRAME = 64 };
  return world->state.frame % (1 + world->state.entities / ENTITIES_A_FRAME) == 0;
}

static void run_phases(Game *game) {
  run_phase(game, PHASE_BEGIN);
  for (Phase phase = PHASE_TURNS; phase < PHASE_END && !game_is_paused(game); phase++)
    run_phase(game, phase);
  game_end_phase(game);
  if (is_frame_checked(game->world)) world_validate(game->world);
}

/* What lies under a minigame that does not pause it runs on, with no acts and no input. */
static void step_worlds_below(Game *game) {
  for (size_t level = game->stack.count - 1; level && !game->world->opening.pauses_below; level--) {
    game->world = game->stack.items[level - 1];
    open_frame(game);
    run_phases(game);
  }
  game->world = array_last(&game->stack);
}

#ifndef NDEBUG
/* `const` does not reach through pointers, so this holds reads to changing no byte, not even of a
 * cache. Big games are left out, for the time that it takes. */
static uint64_t seal_of(Game *game) {
  enum { MOST_ENTITIES_SEALED = 500 };
  if (game->world->state.entities > MOST_ENTITIES_SEALED) return 0;
  Buffer snapshot = {0};
  game_save(game, &snapshot);
  uint64_t seal = XXH3_64bits(snapshot.bytes, snapshot.length);
  buffer_free(&snapshot);
  return seal;
}
#endif

void game_step(Game *game, const Act *acts, size_t count, ActOutcome *outcomes) {
  assert(!game->seal || game->seal == seal_of(game));
  game->is_in_frame = game->texts->is_transient = true;
  game->state.frame++;
  game->deliveries = game->causes = game->scripted_spawns = 0;
  game->off_clock_team = 0;
  budget_begin_frame(game);
  game->work++;
  arena_reset(game->scratch);
  input_expire(game);
  if (game->declared->reads_clock || !count) declared_moves_forget(game);

  open_frame(game);
  for (size_t i = 0; i < count; i++) {
    ActOutcome outcome = act_perform(game, &acts[i]);
    if (outcomes) outcomes[i] = outcome;
  }
  run_phases(game);
  step_worlds_below(game);
  scene_change_advance(game);
  if (count) declared_moves_check(game);
  game->is_in_frame = game->texts->is_transient = false;
#ifndef NDEBUG
  game->seal = is_frame_checked(game->world) ? seal_of(game) : 0;
#endif
}

typedef bool (*Question)(const Game *game, const Component *component);

static bool any_awake(const Game *game, TypeSet types, Question (*pick)(const Hooks *hooks)) {
  each_type (index, type_set_common(types, game->world->state.awake)) {
    const ComponentType *type = engine_type(game->engine, index);
    each_awake (component, game->world, type)
      if (pick(&type->hooks)(game, component)) return true;
  }
  return false;
}

static Question pauses_hook(const Hooks *hooks) { return hooks->pauses; }
static Question busy_hook(const Hooks *hooks) { return hooks->busy; }

bool game_is_paused(const Game *game) {
  return any_awake(game, game->engine->with.pauses, pauses_hook);
}

/* While the game is paused nothing can play out, so it waits for a person whatever is under way. */
bool game_is_idle(const Game *game) {
  const GameState *state = &game->state;
  if (game->world->deferred_actions.count || state->change.scene ||
      state->fade.elapsed < state->fade.frames)
    return false;
  return !any_awake(game, game->engine->with.busy, busy_hook) || game_is_paused(game);
}
