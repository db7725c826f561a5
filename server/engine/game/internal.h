/* Functions that the files of engine/game share, and that components and tools do not call. */
#pragma once

#include "engine/game/component_api.h"
#include "engine/game/seat.h"
#include "engine/world/internal.h"

/* hash.c: parts of `game_hash`. */
uint64_t hash_of_item(const World *world, const Field *field, const void *item);
uint64_t hash_of_shared(const Game *game, const GameState *state); /* with flags and variables */
uint64_t hash_of_scene(const World *world); /* but for its entities, and their next id */

/* frame.c */
void game_end_phase(Game *game);

/* lifecycle.c */
void lifecycle_start_new(Game *game);
void lifecycle_flush_destroys(Game *game);

/* action.c */
void actions_run_deferred(Game *game);

/* act.c */
ActOutcome act_perform(Game *game, const Act *given);

/* input.c */
void input_apply(Game *game, const Act *act);
void input_expire(Game *game);

/* scene_change.c */
void scene_load(Game *game, World *world, const Asset *scene);
void scene_change_advance(Game *game);

/* component_api.c */
void trace_report(Game *game, const Trace *trace);

#define TRACE(game, ...)                                                                           \
  (game_is_traced(game) ? trace_report(game, &(Trace){__VA_ARGS__}) : (void)0)
#define TRACE_COMPONENT(game, trace_kind, component, ...)                                          \
  TRACE(game, .kind = (trace_kind), .entity = (component)->entity,                                 \
        .type = component_type((game)->world, component), __VA_ARGS__)

/* The awake components of one type, in order. */
#define each_awake(component, world, type)                                                         \
  for (Component *component = pool_next_awake(&(world)->pools[(type)->index], 0, (type)->size);    \
       (component);                                                                                \
       (component) = pool_next_awake(&(world)->pools[(type)->index],                               \
                                     component_id_row((component)->id) + 1, (type)->size))
