/* Roster: caches which TurnOrder each TurnTaker is in, and each team's count of takers. */
#include "generated/roster.h"

#include "components/turns/roster.h"

static Entity covered_by(const Game *game, const TurnOrder *order) {
  return link_peek(game->world, order->base.entity, &order->within);
}

static bool stands_in(const Game *game, const TurnOrder *order, Entity entity) {
  Entity covered = covered_by(game, order);
  return covered.slot && game_area_contains(game, covered, game->engine->grounds,
                                            entity_world_position(game->world, entity));
}

static TurnOrder *order_over_scene(const Game *game, Text team) {
  TurnOrder *first = NULL;
  for (TurnOrder *order = turn_order_first(game); order; order = turn_order_next(game, order)) {
    if (order->within.name) continue;
    if (text_index_in(game->texts, order->teams.items, team) >= 0) return order;
    if (!first) first = order;
  }
  return first;
}

TurnOrder *roster_order_at(const Game *game, Entity entity) {
  const World *world = game->world;
  TurnOrder *nearest = NULL, *by_area = NULL;
  int nearest_depth = 0;
  for (TurnOrder *order = turn_order_first(game); order; order = turn_order_next(game, order)) {
    Entity covered = covered_by(game, order);
    if (!by_area && stands_in(game, order, entity)) by_area = order;
    if (!entity_is_inside(world, entity, covered) || entity_depth(world, covered) <= nearest_depth)
      continue;
    nearest = order;
    nearest_depth = entity_depth(world, covered);
  }
  if (nearest) return nearest;
  return by_area ? by_area : order_over_scene(game, entity_team(world, entity));
}

/* What a `within` finds can change with any name. Without one, only takers and orders matter. */
static int32_t version_for(const World *world, const Roster *roster) {
  if (roster->has_within) return (int32_t)world->state.tree_version;
  return (int32_t)world_version_of(world, TYPES(TYPE_TURN_ORDER, TYPE_TURN_TAKER));
}

/* NULL while the takers' matches are out of date. */
static const Roster *current_roster(const Game *game) {
  const Roster *roster = world_system(game->world, TYPE_ROSTER);
  return USES_CACHES && roster->assigned_at == version_for(game->world, roster) ? roster : NULL;
}

/* `by_slot` takes a covered entity to its order's. */
static void sort_orders(Game *game, Roster *roster, Map *by_slot) {
  World *world = game->world;
  roster->area_orders.count = 0;
  roster->has_within = false;
  for (TurnOrder *order = turn_order_first(game); order; order = turn_order_next(game, order)) {
    Entity self = order->base.entity, covered = link_find(game, self, &order->within);
    roster->has_within |= order->within.name != 0;
    if (!covered.slot || map_get(by_slot, covered.slot)) continue;
    map_set(by_slot, covered.slot, self.slot);
    if (entity_has_any(world, covered, game->engine->grounds))
      *list_push(&world->heap, &roster->area_orders, Entity) = self;
  }
}

void roster_refresh(Game *game, Entity self, Roster *roster) {
  World *world = game->world;
  if (current_roster(game)) return;
  Map by_slot = {0};
  sort_orders(game, roster, &by_slot);
  for (TurnTaker *taker = turn_taker_first(game); taker; taker = turn_taker_next(game, taker)) {
    uint32_t order = 0;
    for (Entity above = taker->base.entity; above.slot && !order;
         above = entity_parent(world, above))
      order = map_get(&by_slot, above.slot);
    taker->own_team = taker->team ? taker->team : entity_team(world, taker->base.entity);
    taker->tree_order = entity_in_slot(world, order);
    const TurnOrder *over_scene = order ? NULL : order_over_scene(game, taker->own_team);
    taker->scene_order = over_scene ? over_scene->base.entity : NO_ENTITY;
  }
  map_free(&by_slot);
  roster->assigned_at = version_for(world, roster);
  roster->is_counted = false;
}

TurnOrder *roster_order_of_taker(const Game *game, const TurnTaker *taker) {
  const Roster *roster = current_roster(game);
  Entity entity = taker->base.entity;
  if (!entity_is_active(game->world, entity)) return NULL;
  if (!roster) return roster_order_at(game, entity);
  if (taker->tree_order.slot) return turn_order_of(game, taker->tree_order);
  for (size_t i = 0; i < roster->area_orders.count; i++) {
    TurnOrder *order =
        turn_order_of(game, list_items(&game->world->heap, &roster->area_orders, Entity)[i]);
    if (stands_in(game, order, entity)) return order;
  }
  return turn_order_of(game, taker->scene_order);
}

Text roster_team_of(const Game *game, const TurnTaker *taker) {
  Entity entity = taker->base.entity;
  if (current_roster(game) && entity_is_active(game->world, entity)) return taker->own_team;
  return entity_team(game->world, entity);
}

static size_t team_count(const Game *game, const TurnOrder *order) {
  return text_items(game->texts, order->teams.items).count;
}

static void count_taker(const Game *game, const TurnTaker *taker, const TurnOrder *order,
                        TeamCount *team_counts) {
  int team = text_index_in(game->texts, order->teams.items, roster_team_of(game, taker));
  if (team < 0) return;
  if (!team_counts[team].takers++) team_counts[team].first = taker->base.entity;
  team_counts[team].unfinished += !taker->actions || taker->actions_used < taker->actions;
}

const TeamCount *roster_peek_counts(const Game *game, const TurnOrder *order) {
  const Roster *roster = current_roster(game);
  if (roster && roster->is_counted && !roster->area_orders.count &&
      entity_is_active(game->world, order->base.entity))
    return list_items(&game->world->heap, &order->team_counts, TeamCount);
  TeamCount *team_counts = arena_new(game->scratch, TeamCount, team_count(game, order));
  for (TurnTaker *taker = turn_taker_first(game); taker; taker = turn_taker_next(game, taker))
    if (roster_order_of_taker(game, taker) == order) count_taker(game, taker, order, team_counts);
  return team_counts;
}

static void count_all(Game *game) {
  Heap *heap = &game->world->heap;
  for (TurnOrder *order = turn_order_first(game); order; order = turn_order_next(game, order)) {
    order->team_counts.count = 0;
    list_resize(heap, &order->team_counts, team_count(game, order), sizeof(TeamCount));
  }
  for (TurnTaker *taker = turn_taker_first(game); taker; taker = turn_taker_next(game, taker)) {
    TurnOrder *order = roster_order_of_taker(game, taker);
    if (order) count_taker(game, taker, order, list_items(heap, &order->team_counts, TeamCount));
  }
}

/* Where an order covers an area, takers walk in and out, so each frame counts them again. */
const TeamCount *roster_update_counts(Game *game, TurnOrder *order) {
  World *world = game->world;
  Roster *roster = world_system(world, TYPE_ROSTER);
  if (!current_roster(game)) roster_refresh(game, WORLD_ROOT, roster);
  bool may_have_moved =
      roster->area_orders.count && roster->counted_in != (int32_t)world->state.frame;
  if (!roster->is_counted || may_have_moved) {
    roster->is_counted = true;
    roster->counted_in = (int32_t)world->state.frame;
    count_all(game);
  }
  return list_items(&world->heap, &order->team_counts, TeamCount);
}

void roster_recount(Game *game) { roster_of(game, WORLD_ROOT)->is_counted = false; }

void roster_reassign(Game *game) { roster_of(game, WORLD_ROOT)->assigned_at = 0; }
