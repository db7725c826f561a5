/* What keeps a runaway game within bounds: one budget of work for each frame, and one of memory for
 * the whole game. Both are counted and never measured, so a replay meets them at the same place.
 *
 * Each cost has a source: a Lua file, a step script or a prefab. When a budget runs out, the source
 * that took the most is the culprit. It is held back, and the others go on in a reserve. */
#pragma once

#include "engine/reflect/variable_store.h"
#include "engine/world/world.h"

/* Work is counted in steps. A step is about one Lua instruction. */
enum {
  FRAME_STEPS = 200000000,          /* past this the culprit is throttled, */
  FRAME_STEPS_SCRIPTS = 250000000,  /* past this no script is called, */
  FRAME_STEPS_MESSAGES = 350000000, /* and past this no message is delivered */
  SCRIPT_STEP_COST = 20,
  DELIVERY_COST = 10,
  ACTION_COST = 40,
  SPAWN_COST = 100, /* of each entity */
};

/* How far a game may grow. The reserve comes on top of it. */
enum { GROWTH_BYTES = 192 << 20, GROWTH_RESERVE = 32 << 20 };

typedef struct {
  Text source;
  uint64_t calls, steps;
  uint64_t wasted; /* the steps of calls that were cut off */
  uint32_t spawns, messages;
} BudgetUsage;

typedef struct {
  /* Part of the game's state. */
  struct {
    Text source;    /* empty for none */
    int32_t frame;  /* in which it was found. It is throttled through the next */
    uint32_t steps; /* for each call */
  } throttle;
  Store growth; /* bytes by source, taken while the second half of GROWTH_BYTES was used up */

  /* Of the frame or the edit that is under way. */
  uint64_t steps;
  uint64_t reading_steps; /* of Lua expressions, which are no part of the game */
  bool has_culprit, has_warned;
  Array(BudgetUsage) usages;
  Map usage_by_source;
  Map texts; /* those that were paid for */
} Budget;

/* A frame begins with this, and so does an edit of a running game. */
void budget_begin_frame(Game *game);

void budget_clear(Budget *budget); /* for a game that begins */
void budget_transfer(Transfer *transfer, Budget *budget);
void budget_free(Budget *budget);

/* Work. */

/* False, with a warning, where scripts have to wait for the next frame. */
bool budget_lets_scripts_run(Game *game);

/* The steps that one call of a script may take: `usual`, or fewer for the culprit. */
uint64_t budget_call_limit(const Game *game, Text source, uint64_t usual);

/* Good until the next is asked for. */
BudgetUsage *budget_account(Game *game, Text source);

void budget_charge_call(Game *game, Text source, uint64_t steps, bool was_cut_off);

/* The steps that a script owes for handing the game a text, which the game may have to keep. Each
 * is paid for once in a frame, whether or not it was interned before. */
uint64_t budget_text_cost(Game *game, Text text);

/* Memory. */

/* The bytes of plain data that these hold, without the slack of their arrays. */
size_t world_size(const World *world);
size_t game_size(const Game *game);

/* About the size of its snapshot, which includes free slots. */
size_t game_footprint(const Game *game);

/* What a World holds now is its scene's own, and no growth. Call it as the scene loads. */
void budget_note_scene(World *world);

static inline bool entity_was_spawned(const World *world, Entity entity) {
  return entity.id >= world->state.first_spawned_id;
}

/* Whether the game may grow by `bytes` for `source`. If so, they are put down to it. */
bool budget_grow(Game *game, Text source, size_t bytes, Error *error);

/* Whether the game has grown into its reserve, and whether that is the doing of `source`. */
bool budget_is_exceeded(const Game *game);
bool budget_is_culprit(const Game *game, Text source);
