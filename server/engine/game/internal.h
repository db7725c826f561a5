/* Functions that the files of engine/game share, and that components and tools do not call. */
#pragma once

#include "base/spelling.h"
#include "engine/game/component_api.h"
#include "engine/game/declared_moves.h"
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
extern const char ACT_PAUSED[]; /* the reason why the others don't */

/* declared_moves.c */
void declared_moves_destroy(DeclaredMoves *moves);
void declared_moves_list(const Game *game, Moves *moves);
void declared_moves_check(Game *game); /* as a frame ends: tells the observer of a bad list */
const DeclaredMoves *declared_moves_for_act(Game *game);
Verdict declared_move_perform(Game *game, const Act *act);
Verdict declared_move_make(Game *game, const DeclaredMove *listed, Text team);
bool declared_moves_have_team(const Game *game, Text team, Nearest *nearest);
void declared_moves_show(Game *view, const Game *game); /* gives a finished view its moves */

/* gesture.c: each makes the move that an act stands for, if there is one. */
Entity gesture_piece_at(Game *game, const Act *act); /* the top one there that a move drags */
Verdict gesture_press(Game *game, const Act *act);
Verdict gesture_choose(Game *game, const Act *act);

/* After `gesture_press` ignored it: whether the game's keys make moves, and this one does nothing.
 */
bool gesture_key_is_dead(Game *game, const Act *act);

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

/* picking.c */

/* The picture that a pointer's act is made on: `given`, or if that is empty the game's own. Empty
 * where nothing is pinned, so that it makes no difference. */
Rect picking_area(const Game *game, Rect given);
