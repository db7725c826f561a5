/* Multiplayer: checks a game's seats, and gives each its character. */
#include "generated/multiplayer.h"

#include <assert.h>

#include "engine/edit/retarget.h"
#include "engine/game/seat.h"

static bool admits_seats(Game *game, const Multiplayer *rules, Check *check) {
  TextSpan seats = seat_teams(game);
  if (seats.count > (size_t)rules->max_players) {
    error_fill(check->error, ERROR_LIMIT, "it allows %d seats, and this game has %zu.",
               rules->max_players, seats.count);
    return check_fail_at(check, "maxPlayers");
  }
  array_each (team, &seats) {
    if (!rules->teams.items || text_index_in(game->texts, rules->teams.items, *team) >= 0) continue;
    error_fill(check->error, ERROR_INVALID_ARGUMENT, "the seat \"%.100s\" is not among %.300s.",
               game_chars(game, *team), game_chars(game, rules->teams.text));
    return check_fail_at(check, "teams");
  }
  return true;
}

static void put_on_team(Game *game, Entity character, Text team) {
  World *world = game->world;
  if (!team_of(game, character)) component_add(world, character, &team_type, NULL);
  each_component (component, world, character)
    array_each (property, &component_type(world, component)->properties)
      if (property->is_team) component_set(world, component, property, value_text(team));
}

static Entity copy_character(Game *game, Entity original, Error *error) {
  World *world = game->world;
  Entity copy =
      entity_copy(world, entity_parent(world, original), NO_ENTITY, world, original, error);
  Copy pairs = {COPY_OF_ENTITY, world, .world = world};
  copy_pair(&pairs, original, copy);
  copy_retarget(&pairs);
  each_inside (inner, world, copy) {
    Component *rules = component_find(world, inner, TYPE_MULTIPLAYER);
    if (rules) component_remove(world, rules); /* it would make copies in turn */
  }
  return copy;
}

static bool make_characters(Game *game, Entity self, Multiplayer *rules, Check *check) {
  World *world = game->world;
  Entity original = link_find(game, self, &rules->player);
  if (!original.slot) {
    error_fill(check->error, ERROR_NOT_FOUND,
               "there is no entity \"%.100s\" to copy for each seat.",
               game_chars(game, rules->player.name));
    return check_fail_at(check, "player");
  }
  TextSpan seats = seat_teams(game), places = text_items(game->texts, rules->start_at.items);
  assert(seats.count <= MAX_SEATS);
  Entity characters[MAX_SEATS] = {original};
  for (size_t i = 1; i < seats.count; i++) {
    characters[i] = copy_character(game, original, check->error);
    if (!characters[i].slot) return check_fail_at(check, "player");
  }
  for (size_t i = 0; i < seats.count; i++) {
    put_on_team(game, characters[i], seats.items[i]);
    Entity place = i < places.count ? lookup_nearest(world, self, places.items[i]) : NO_ENTITY;
    if (place.slot)
      entity_teleport(
          world, characters[i],
          entity_point_from_world(world, characters[i], entity_world_position(world, place)));
    /* Now, so that a TurnOrder finds every team's takers as it starts. */
    if (i) game_launch(game, characters[i]);
  }
  return true;
}

void multiplayer_start(Game *game, Entity self, Multiplayer *rules) {
  if (!game->state.seats) return;
  Error error;
  Check check = game_check(game, &error);
  if (!admits_seats(game, rules, &check) ||
      (rules->player.name && !make_characters(game, self, rules, &check)))
    game_fail(game, &rules->base, &check);
}
