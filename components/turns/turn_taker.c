/* TurnTaker: makes its entity, and all inside it, wait for its team's turn. */
#include "generated/turn_taker.h"

#include <assert.h>

#include "components/turns/roster.h"
#include "components/turns/turns.h"
#include "engine/game/seat.h"

static TurnTaker *taker_over(const Game *game, Entity entity) {
  return (TurnTaker *)component_find_above(game->world, entity, TYPE_TURN_TAKER);
}

void turn_taker_changed(Game *game, Entity self, TurnTaker *taker, int property) {
  if (property == TURN_TAKER_ACTIONS) component_note_read(game->world, &taker->base);
  roster_recount(game);
}

bool turn_taker_get_is_turn(const Game *game, Entity self, const TurnTaker *taker) {
  const TurnOrder *order = roster_order_of_taker(game, taker);
  return !order || turns_is_turn_of(game, order, roster_team_of(game, taker));
}

int32_t turn_taker_get_actions_left(const Game *game, Entity self, const TurnTaker *taker) {
  return taker->actions ? MAX(taker->actions - taker->actions_used, 0) : -1;
}

TurnOrder *turns_order_of(const Game *game, Entity entity) {
  TurnTaker *taker = taker_over(game, entity);
  return taker ? roster_order_of_taker(game, taker) : roster_order_at(game, entity);
}

bool turns_is_on(const Game *game, Entity entity) {
  TurnTaker *taker = taker_over(game, entity);
  return !taker || turn_taker_get_is_turn(game, entity, taker);
}

bool turns_may_act(const Game *game, Entity entity) {
  TurnTaker *taker = taker_over(game, entity);
  const TurnOrder *order = taker ? roster_order_of_taker(game, taker) : NULL;
  return !order || (turns_is_turn_of(game, order, roster_team_of(game, taker)) &&
                    turn_taker_get_actions_left(game, entity, taker) != 0);
}

Verdict turns_refuse(Game *game, Entity entity) {
  const TurnOrder *order = turns_order_of(game, entity);
  const char *name = entity_name(game->world, entity);
  Text team = entity_team(game->world, entity);
  if (!order || turns_is_turn_of(game, order, team))
    return act_refuse(game, "\"%.100s\" has no actions left in this turn.", name);
  if (order->awaits_turn)
    return act_refuse(game, "Nobody acts between turns; %.100s's turn is next.",
                      game_chars(game, order->current));
  return act_refuse(game, "It is not %.100s's turn but %.100s's.", game_chars(game, team),
                    game_chars(game, order->current));
}

bool turns_admit(const Game *game, Entity entity, Text team) {
  return seat_of_team(game, team) < 0 ||
         (act_concerns(game, team, entity_team(game->world, entity)) && turns_is_on(game, entity));
}

Verdict turns_refuse_seat(Game *game, Entity entity, Text team) {
  Text owner = entity_team(game->world, entity);
  if (act_concerns(game, team, owner)) return turns_refuse(game, entity);
  return act_refuse(game, "\"%.100s\" is %.100s's, not %.100s's.", entity_name(game->world, entity),
                    game_chars(game, owner), game_chars(game, team));
}

bool turns_admit_inputs(Game *game, Entity entity) {
  return !game->state.seats || !entity_exists(game->world, entity) || turns_is_on(game, entity);
}

bool turns_is_computer(const Game *game, Entity entity) {
  const TurnOrder *order = turns_order_of(game, entity);
  Text team = entity_team(game->world, entity);
  return order && team && turns_computer_plays(game, order, team);
}

/* One that acts freely uses up nothing, so it has its actions when it walks into an order. */
static void use_actions(Game *game, TurnTaker *taker, int32_t count) {
  TurnOrder *order = roster_order_of_taker(game, taker);
  if (!order) return;
  assert(count >= 0);
  taker->actions_used += MIN(count, INT32_MAX - taker->actions_used);
  order->last_action = game_cause(game);
  roster_recount(game);
}

void turns_use_action(Game *game, Entity entity) {
  TurnTaker *taker = taker_over(game, entity);
  if (taker) use_actions(game, taker, 1);
}

void turns_pass(Game *game, Entity entity) {
  TurnTaker *taker = taker_over(game, entity);
  if (taker) use_actions(game, taker, MAX(taker->actions - taker->actions_used, 0));
}
