#include "engine/game/budget.h"

#include "engine/game/component_api.h"

enum {
  LARGEST_THROTTLE = 10000,
  TEXT_OVERHEAD = 64,
  TEXT_BYTE_COST = 4,
  LARGEST_KEPT_MAP = 1024,
  ENTITY_BYTES = sizeof(Node) + sizeof(Placement) + 4 * sizeof(MapEntry),
  CULPRIT_BYTES = GROWTH_BYTES / 16,
};

static void empty_map(Map *map) {
  if (!map->count) return;
  if (map->capacity > LARGEST_KEPT_MAP)
    map_free(map);
  else
    memset(map->entries, 0, map->capacity * sizeof(MapEntry));
  map->count = 0;
}

void budget_begin_frame(Game *game) {
  Budget *budget = &game->budget;
  budget->steps = budget->reading_steps = 0;
  budget->has_culprit = budget->has_warned = false;
  budget->usages.count = 0;
  empty_map(&budget->usage_by_source);
  empty_map(&budget->texts);
}

void budget_clear(Budget *budget) {
  budget->throttle.source = 0;
  store_free(&budget->growth);
}

void budget_transfer(Transfer *transfer, Budget *budget) {
  transfer_value(transfer, &budget->throttle);
  store_transfer(transfer, &budget->growth);
}

void budget_free(Budget *budget) {
  store_free(&budget->growth);
  array_free(&budget->usages);
  map_free(&budget->usage_by_source);
  map_free(&budget->texts);
}

/* Work */

/* Where endless calls took most of the frame, a busy script that ends is not to blame. NULL where
 * most of the work was not scripts' at all. */
static const BudgetUsage *find_culprit(const Budget *budget) {
  uint64_t steps = 0, wasted = 0;
  array_each (usage, &budget->usages) {
    steps += usage->steps;
    wasted += usage->wasted;
  }
  if (steps < budget->steps / 2) return NULL;
  const BudgetUsage *worst = budget->usages.items;
  array_each (usage, &budget->usages)
    if (wasted > steps / 2 ? usage->wasted > worst->wasted : usage->steps > worst->steps)
      worst = usage;
  return worst;
}

/* Half of its usual call, so that the calls that made it the culprit don't fit. */
static void throttle_culprit(Game *game) {
  Budget *budget = &game->budget;
  const BudgetUsage *culprit = find_culprit(budget);
  budget->has_culprit = true;
  if (!culprit) return;
  budget->throttle.source = culprit->source;
  budget->throttle.frame = game->state.frame;
  budget->throttle.steps =
      (uint32_t)MIN(culprit->steps / MAX(culprit->calls, 1) / 2, LARGEST_THROTTLE);
}

bool budget_lets_scripts_run(Game *game) {
  Budget *budget = &game->budget;
  if (budget->steps <= FRAME_STEPS_SCRIPTS) return true;
  if (budget->has_warned) return false;
  budget->has_warned = true;
  const BudgetUsage *culprit = find_culprit(budget);
  game_warn(game, NO_ENTITY, "frame_budget",
            "The frame passed its budget of work, so its other scripts were not called. The most "
            "went to %s%.200s%s. Spread the work over frames.",
            culprit ? "the script \"" : "messages, actions and new entities",
            culprit ? game_chars(game, culprit->source) : "", culprit ? "\"" : "");
  return false;
}

uint64_t budget_call_limit(const Game *game, Text source, uint64_t usual) {
  const Budget *budget = &game->budget;
  bool applies =
      source == budget->throttle.source && game->state.frame - budget->throttle.frame <= 1;
  return applies ? MIN(budget->throttle.steps, usual) : usual;
}

BudgetUsage *budget_account(Game *game, Text source) {
  Budget *budget = &game->budget;
  uint32_t place = map_get(&budget->usage_by_source, source);
  if (!place) {
    array_push(&budget->usages, (BudgetUsage){source});
    place = (uint32_t)budget->usages.count;
    map_set(&budget->usage_by_source, source, place);
  }
  return &budget->usages.items[place - 1];
}

void budget_charge_call(Game *game, Text source, uint64_t steps, bool was_cut_off) {
  Budget *budget = &game->budget;
  BudgetUsage *usage = budget_account(game, source);
  usage->calls++;
  usage->steps += steps;
  if (was_cut_off) usage->wasted += steps;
  budget->steps += steps;
  if (budget->steps > FRAME_STEPS && !budget->has_culprit) throttle_culprit(game);
}

uint64_t budget_text_cost(Game *game, Text text) {
  if (!text || map_get(&game->budget.texts, text)) return 0;
  map_set(&game->budget.texts, text, 1);
  return (TEXT_OVERHEAD + text_length(game->texts, text)) * TEXT_BYTE_COST;
}

/* Memory */

size_t world_size(const World *world) {
  size_t size =
      (size_t)world->state.entities * ENTITY_BYTES + (size_t)world->heap.units_in_use * HEAP_UNIT;
  each_type (type, world->state.pools) {
    size += world->pools[type].state.count *
            (engine_type(world->engine, type)->size + sizeof(ComponentMeta));
  }
  return size;
}

static size_t world_footprint(const World *world) {
  size_t size = world->nodes.count * ENTITY_BYTES + (size_t)world->heap.units.count * HEAP_UNIT;
  each_type (type, world->state.pools) {
    size += world->pools[type].rows.count *
            (engine_type(world->engine, type)->size + sizeof(ComponentMeta));
  }
  return size;
}

/* A scene may double as it starts, since its components then make their lists. */
static size_t world_growth(const World *world) {
  size_t size = world_size(world);
  return size - MIN(size, 2 * world->state.scene_size);
}

static size_t sum_over_game(const Game *game, size_t (*measure)(const World *)) {
  size_t size = game->flags.size + game->variables.size;
  array_each (world, &game->stack) size += measure(*world);
  array_each (world, &game->remembered) size += measure(*world);
  return size;
}

size_t game_size(const Game *game) { return sum_over_game(game, world_size); }

size_t game_footprint(const Game *game) { return sum_over_game(game, world_footprint); }

void budget_note_scene(World *world) {
  world->state.scene_size = world_size(world);
  world->state.first_spawned_id = world->scene.next_id;
}

static double growth_of(const Game *game, Text source) {
  Value taken = store_get(&game->budget.growth, game->texts, source);
  return taken.kind ? taken.number : 0;
}

bool budget_is_exceeded(const Game *game) {
  return sum_over_game(game, world_growth) > GROWTH_BYTES;
}

bool budget_is_culprit(const Game *game, Text source) {
  return growth_of(game, source) > CULPRIT_BYTES && budget_is_exceeded(game);
}

static bool refuse_growth(const Game *game, Text source, Error *error) {
  const StoreEntry *worst = NULL;
  array_each (entry, &game->budget.growth.entries)
    if (!worst || entry->value.number > worst->value.number) worst = entry;
  return error_set(error, ERROR_LIMIT,
                   "The game would pass its budget of memory, %d MB more than its scenes hold, and "
                   "the most went to \"%.200s\". Look for a prefab that spawns itself, copies that "
                   "are never destroyed, or data that only grows.",
                   GROWTH_BYTES >> 20, game_chars(game, worst ? worst->name : source));
}

bool budget_grow(Game *game, Text source, size_t bytes, Error *error) {
  Store *growth = &game->budget.growth;
  size_t before = sum_over_game(game, world_growth), after = before + bytes;
  if (after > GROWTH_BYTES + GROWTH_RESERVE ||
      (before > GROWTH_BYTES && growth_of(game, source) > CULPRIT_BYTES))
    return refuse_growth(game, source, error);
  if (after <= GROWTH_BYTES / 2)
    store_free(growth);
  else if (before <= GROWTH_BYTES)
    store_set(growth, game->texts, source, value_number(growth_of(game, source) + (double)bytes));
  return true;
}
