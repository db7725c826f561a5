/* Roster: matches takers with orders when they change, not once for each question.
 */
#include "generated/roster.h"

#include "components/turns/roster.h"

static Entity covered_by(Game *game, TurnOrder *order) {
  return link_find(game->world, order->part.entity, &order->within);
}

static Entity order_over_scene(Game *game, const Roster *roster, Text team) {
  const Entity *orders = list_items(&game->world->heap, &roster->scene_orders, Entity);
  for (size_t i = 0; i < roster->scene_orders.count; i++)
    if (text_index_in(game->texts, turn_order_of(game, orders[i])->teams.items, team) >= 0)
      return orders[i];
  return roster->scene_orders.count ? orders[0] : NO_ENTITY;
}

/* Sorts the orders by what they cover. `by_slot` takes a covered entity to its order's. */
static void sort_orders(Game *game, Roster *roster, Map *by_slot) {
  World *world = game->world;
  roster->area_orders.count = roster->scene_orders.count = 0;
  roster->has_within = false;
  for (TurnOrder *order = turn_order_first(game); order; order = turn_order_next(game, order)) {
    Entity self = order->part.entity, covered = covered_by(game, order);
    roster->has_within |= order->within.name != 0;
    if (!order->within.name) *list_push(&world->heap, &roster->scene_orders, Entity) = self;
    if (!covered.slot || map_get(by_slot, covered.slot)) continue;
    map_set(by_slot, covered.slot, self.slot);
    if (entity_node(world, covered)->types & game->engine->grounds)
      *list_push(&world->heap, &roster->area_orders, Entity) = self;
  }
}

/* What a `within` finds can change with any name. Without one, only takers and orders matter. */
static int32_t version_for(const World *world, const Roster *roster) {
  if (roster->has_within) return (int32_t)world->tally.tree_version;
  return (int32_t)world_version_of(world, type_bit(TYPE_TURN_ORDER) | type_bit(TYPE_TURN_TAKER));
}

static void match_takers(Game *game, Roster *roster) {
  World *world = game->world;
  Map by_slot = {0};
  sort_orders(game, roster, &by_slot);
  for (TurnTaker *taker = turn_taker_first(game); taker; taker = turn_taker_next(game, taker)) {
    uint32_t order = 0;
    for (Entity above = taker->part.entity; above.slot && !order;
         above = entity_parent(world, above))
      order = map_get(&by_slot, above.slot);
    taker->own_team = taker->team ? taker->team : entity_team(world, taker->part.entity);
    taker->tree_order = entity_in_slot(world, order);
    taker->scene_order = order_over_scene(game, roster, taker->own_team);
  }
  map_free(&by_slot);
  roster->assigned_at = version_for(world, roster);
  roster->is_counted = false;
}

static inline Roster *assign(Game *game) {
  Roster *roster = slab_at(&game->world->pools[TYPE_ROSTER].rows, 0, sizeof(Roster));
  if (roster->assigned_at != version_for(game->world, roster)) match_takers(game, roster);
  return roster;
}

static TurnOrder *order_by_area(Game *game, const Roster *roster, Entity entity) {
  for (size_t i = 0; i < roster->area_orders.count; i++) {
    TurnOrder *order =
        turn_order_of(game, list_items(&game->world->heap, &roster->area_orders, Entity)[i]);
    if (game_area_contains(game, covered_by(game, order), game->engine->grounds,
                           entity_world_position(game->world, entity)))
      return order;
  }
  return NULL;
}

TurnOrder *roster_order_of_taker(Game *game, TurnTaker *taker) {
  const Roster *roster = assign(game);
  if (!entity_takes_part(game->world, taker->part.entity)) return NULL;
  if (taker->tree_order.slot) return turn_order_of(game, taker->tree_order);
  TurnOrder *order = order_by_area(game, roster, taker->part.entity);
  return order ? order : turn_order_of(game, taker->scene_order);
}

TurnOrder *roster_order_at(Game *game, Entity entity) {
  const World *world = game->world;
  const Roster *roster = assign(game);
  TurnOrder *nearest = NULL;
  int nearest_depth = 0;
  for (TurnOrder *order = turn_order_first(game); order; order = turn_order_next(game, order)) {
    Entity covered = covered_by(game, order);
    if (!entity_is_inside(world, entity, covered) || entity_depth(world, covered) <= nearest_depth)
      continue;
    nearest = order;
    nearest_depth = entity_depth(world, covered);
  }
  if (!nearest) nearest = order_by_area(game, roster, entity);
  if (nearest) return nearest;
  return turn_order_of(game, order_over_scene(game, roster, entity_team(world, entity)));
}

Text roster_team_of(Game *game, TurnTaker *taker) {
  assign(game);
  return taker->own_team;
}

static void count(Game *game) {
  Heap *heap = &game->world->heap;
  for (TurnOrder *order = turn_order_first(game); order; order = turn_order_next(game, order)) {
    order->tallies.count = 0;
    list_resize(heap, &order->tallies, text_items(game->texts, order->teams.items).count,
                sizeof(TeamTally));
  }
  for (TurnTaker *taker = turn_taker_first(game); taker; taker = turn_taker_next(game, taker)) {
    TurnOrder *order = roster_order_of_taker(game, taker);
    int team = order ? text_index_in(game->texts, order->teams.items, taker->own_team) : -1;
    if (team < 0) continue;
    TeamTally *tally = &list_items(heap, &order->tallies, TeamTally)[team];
    if (!tally->takers++) tally->first = taker->part.entity;
    tally->unfinished += !taker->actions || taker->actions_used < taker->actions;
  }
}

/* Where an order covers an area, things walk in and out, so the count is made anew in each frame.
 */
const TeamTally *roster_tallies(Game *game, TurnOrder *order) {
  World *world = game->world;
  Roster *roster = assign(game);
  bool may_have_moved =
      roster->area_orders.count && roster->counted_in != (int32_t)world->tally.frame;
  if (!roster->is_counted || may_have_moved) {
    roster->is_counted = true;
    roster->counted_in = (int32_t)world->tally.frame;
    count(game);
  }
  return list_items(&world->heap, &order->tallies, TeamTally);
}

void roster_recount(Game *game) { roster_of(game, WORLD_ROOT)->is_counted = false; }

void roster_reassign(Game *game) { match_takers(game, roster_of(game, WORLD_ROOT)); }
