#include "engine/game/seat.h"

#include <xxhash.h>

#include "engine/game/internal.h"
#include "engine/reflect/field_storage.h"

static bool keeps_secret(const Game *game, Text team, Entity entity) {
  const World *world = game->world;
  each_component_in (component, world, entity, game->engine->with.is_secret)
    if (component_type(world, component)->hooks.is_secret(game, component, team)) return true;
  return false;
}

bool seat_cannot_see(const Game *game, Text team, Entity entity) {
  if (seat_of_team(game, team) < 0 || !entity_exists(game->world, entity)) return false;
  for (; entity.slot; entity = entity_parent(game->world, entity))
    if (keeps_secret(game, team, entity)) return true;
  return false;
}

SeatSet seats_hidden_from(const Game *game, Entity entity) {
  TextSpan teams = seat_teams(game);
  SeatSet blind = 0;
  for (size_t i = 0; i < teams.count; i++)
    blind |= (SeatSet)seat_cannot_see(game, teams.items[i], entity) << i;
  return blind;
}

SeatTurn seat_turn(const Game *game, Text team) {
  SeatTurn turn = {.team = team};
  if (!team_is_taken_over(game, team)) return turn;
  each_active (component, game->world, game->engine->with.seat_turn)
    component_type(game->world, component)->hooks.seat_turn(game, component, &turn);
  return turn;
}

bool seat_waits(const Game *game, Text team) {
  if (seat_of_team(game, team) < 0) return false;
  SeatTurn turn = seat_turn(game, team);
  return turn.is_anothers && !turn.is_own;
}

/* A change of scene ends the turn anyway, and a pause stops its clock. */
bool seat_waits_on_clock(Game *game, Text team) {
  SeatTurn turn = seat_turn(game, team);
  return turn.is_on_clock && !turn.is_own && !game->state.change.scene && !game_is_paused(game);
}

bool seat_may_move(const Game *game, Text team) {
  if (!game_is_idle(game)) return false;
  Moves moves = {0};
  game_list_moves(game, &moves);
  bool has_move = false, another_has = false;
  array_each (act, &moves.acts) {
    if (text_same(game->texts, act->team, team))
      has_move = true;
    else if (team_is_taken_over(game, act->team))
      another_has = true;
  }
  array_free(&moves.acts);
  return has_move || !(another_has || seat_waits(game, team));
}

/* Inactive components too: they do nothing in the game, but they can be read. */
static void conceal_all(Game *view, const ComponentType *type, const Redaction *redaction) {
  const Slab *rows = &view->world->pools[type->index].rows;
  for (uint32_t row = 0, count = rows->count; row < count; row++) {
    Component *component = slab_at(rows, row, type->size);
    if (component->entity.slot && !map_get(&view->real_ids, component->entity.id))
      type->hooks.conceal(view, component, redaction);
  }
}

Game *seat_view(Game *game, Text team, uint64_t salt) {
  Game *view = game_copy_with(game, game->texts);
  view->borrows_texts = true;
  view->viewer = team;
  view->state.random = (Random){0};
  each_type (index, type_set_common(view->engine->with.conceal, view->world->state.pools))
    conceal_all(view, engine_type(view->engine, index), &(Redaction){team, salt});
  declared_moves_show(view, game);
  return view;
}

uint32_t seat_real_id(const Game *view, Entity entity) {
  uint32_t real = map_get(&view->real_ids, entity.id);
  return real ? real : entity.id;
}

Entity seat_find_in_view(const Game *view, Entity real) {
  if (!real.slot || entity_exists(view->world, real)) return real;
  for (size_t i = 0; i < view->real_ids.capacity; i++)
    if (view->real_ids.entries[i].key && view->real_ids.entries[i].value == real.id)
      return lookup_id(view->world, view->real_ids.entries[i].key);
  return NO_ENTITY;
}

void redact_property(Game *view, Component *component, const Field *property, Value value) {
  storage_store(view->texts, &view->world->heap, property, component, value);
}

/* In the upper half of the ids, which no scene gets to by counting. */
static uint32_t make_alias(const Game *view, const Redaction *redaction, Entity entity,
                           int32_t generation) {
  for (uint32_t attempt = 0;; attempt++) {
    uint32_t secret[] = {entity.id, (uint32_t)generation, attempt};
    uint64_t bits = XXH64(secret, sizeof secret, redaction->salt);
    uint32_t alias = (uint32_t)(bits % (MAX_ID / 2)) + MAX_ID / 2;
    if (!lookup_id(view->world, alias).slot) return alias;
  }
}

Entity redact_entity(Game *view, const Redaction *redaction, Entity entity, int32_t generation,
                     const char *name) {
  World *world = view->world;
  Entity parent = entity_parent(world, entity), before = entity_next_sibling(world, entity);
  Value keys[ENTITY_KEY_COUNT];
  for (EntityKey key = 0; key < ENTITY_KEY_COUNT; key++) keys[key] = entity_get(world, entity, key);
  keys[ENTITY_NAME] = value_text(text_of(view->texts, name));
  keys[ENTITY_FACING] = entity_default(world, ENTITY_FACING);
  uint32_t alias = make_alias(view, redaction, entity, generation);
  entity_delete(world, entity);

  Entity stand_in = entity_create(world, parent, before, alias, NULL);
  for (EntityKey key = 0; key < ENTITY_KEY_COUNT; key++)
    entity_set(world, stand_in, key, keys[key]);
  map_set(&view->real_ids, alias, entity.id);
  return stand_in;
}
