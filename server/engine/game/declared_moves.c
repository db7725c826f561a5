#include "engine/game/declared_moves.h"

#include "base/spelling.h"
#include "engine/game/internal.h"
#include "engine/reflect/caches.h"

/* Listing. */

static bool is_in_what_pauses(const Game *game, Entity entity) {
  const World *world = game->world;
  for (; entity.slot; entity = entity_parent(world, entity))
    each_component_in (component, world, entity, game->engine->with.pauses)
      if (component_type(world, component)->hooks.pauses(game, component)) return true;
  return false;
}

/* A pause leaves the moves of what pauses, such as a shop's. */
static void drop_paused(const Game *game, DeclaredMoves *moves) {
  size_t kept = 0;
  array_each (move, &moves->all) {
    Entity place = move->click.slot ? move->click : move->drag.slot ? move->drag : move->act.entity;
    if (is_in_what_pauses(game, place)) moves->all.items[kept++] = *move;
  }
  moves->all.count = kept;
}

static const DeclaredMoves *list_anew(const Game *game) {
  DeclaredMoves *moves = game->declared;
  moves->all.count = moves->warnings.count = moves->steps = 0;
  moves->has_rules = moves->reads_clock = false;
  each_active (component, game->world, game->engine->with.declare_moves)
    component_type(game->world, component)->hooks.declare_moves(game, component, moves);
  if (moves->all.count && game_is_paused(game)) drop_paused(game, moves);
  moves->is_current = USES_CACHES && !game->is_in_frame;
  return moves;
}

const DeclaredMoves *declared_moves(const Game *game) {
  return game->viewer || game->declared->is_current ? game->declared : list_anew(game);
}

/* The frame pays the same whether or not the list was at hand. */
const DeclaredMoves *declared_moves_for_act(Game *game) {
  static const DeclaredMoves none;
  if (game->budget.steps > FRAME_STEPS_SCRIPTS) return &none;
  const DeclaredMoves *moves = declared_moves(game);
  game->budget.steps += moves->steps;
  game->work += moves->steps / 10;
  return moves;
}

static void warn(const Game *game, const DeclaredMoves *moves) {
  array_each (warning, &moves->warnings)
    game_warn_reading(game, warning->entity, warning->code, "%s",
                      game_chars(game, warning->sentence));
}

void declared_moves_list(const Game *game, Moves *moves) {
  const DeclaredMoves *declared = declared_moves(game);
  array_each (move, &declared->all) {
    if (move->waits || !act_concerns(game, moves->team, move->act.team)) continue;
    array_push(&moves->acts, move->act);
    if (!move->act.team) array_last(&moves->acts).team = moves->team;
  }
  warn(game, declared);
}

void declared_moves_check(Game *game) {
  if (!game->observer) return;
  warn(game, list_anew(game));
  game->declared->is_current = USES_CACHES;
}

void declared_moves_destroy(DeclaredMoves *moves) {
  array_free(&moves->all);
  array_free(&moves->warnings);
  free(moves);
}

/* Making one. */

/* NULL for what is no JSON. All its numbers are reals, so that 1 equals 1.0. */
static json_t *parse_data(const Game *game, Text text) {
  return json_loads(text ? game_chars(game, text) : "{}", JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL,
                    NULL);
}

/* Whether a client means the listed value, though with its keys in another order, or with all of it
 * in a string, as some clients send every value. `given` is that of `parse_data`. */
static bool means(const Game *game, const json_t *given, Value listed) {
  switch (listed.kind) {
  case VALUE_NUMBER: return json_is_number(given) && json_number_value(given) == listed.number;
  case VALUE_BOOLEAN: return json_is_boolean(given) && json_is_true(given) == listed.boolean;
  case VALUE_DATA: {
    json_t *json = parse_data(game, listed.text);
    bool is_same = json_equal(json, given);
    json_decref(json);
    return is_same;
  }
  default: return false;
  }
}

static bool has_action(const Game *game, const DeclaredMove *move, const Act *act) {
  return entity_equal(move->act.entity, act->entity) &&
         (move->act.name == act->name ||
          spelling_same(game_chars(game, move->act.name), game_chars(game, act->name)));
}

static const DeclaredMove *find(const Game *game, const DeclaredMoves *moves, const Act *act) {
  Text team = act->team;
  array_each (move, &moves->all)
    if (value_equal(move->act.value, act->value) && has_action(game, move, act) &&
        act_concerns(game, team, move->act.team))
      return move;
  if (act->value.kind != VALUE_TEXT && act->value.kind != VALUE_DATA) return NULL;
  json_t *given = parse_data(game, act->value.text);
  const DeclaredMove *found = NULL;
  array_each (move, &moves->all)
    if (!found && has_action(game, move, act) && act_concerns(game, team, move->act.team) &&
        means(game, given, move->act.value))
      found = move;
  json_decref(given);
  return found;
}

/* A reason tells a team nothing of another's moves but that it has some. */
static Verdict refuse(Game *game, const DeclaredMoves *moves, const Act *act) {
  const char *name = entity_name(game->world, act->entity), *action = game_chars(game, act->name);
  const DeclaredMove *other = NULL, *own = NULL;
  bool has_same_action = false;
  array_each (move, &moves->all) {
    if (!entity_equal(move->act.entity, act->entity)) continue;
    bool is_own = act_concerns(game, act->team, move->act.team);
    *(is_own ? &own : &other) = move;
    has_same_action |= is_own && has_action(game, move, act);
  }
  if (game_is_paused(game)) return act_refuse(game, "%s", ACT_PAUSED);
  if (!own && other)
    return act_refuse(game, "It is not %.100s's move but %.100s's.", game_chars(game, act->team),
                      game_chars(game, other->act.team));
  if (!own) return act_refuse(game, "\"%.100s\" has no moves now.", name);
  if (!has_same_action)
    return act_refuse(game, "\"%.100s\" has no move %.100s now; game_moves lists those it has.",
                      name, action);
  Buffer with = {0};
  value_write(&(JsonWriter){.out = &with}, NULL, game->world, act->value);
  act_refuse(game, "%.100s with %.200s is not allowed now; game_moves lists what is.", action,
             buffer_string(&with));
  buffer_free(&with);
  return VERDICT_REFUSED;
}

Verdict declared_move_make(Game *game, const DeclaredMove *listed, Text team) {
  DeclaredMove move = *listed; /* the list does not outlast a change */
  declared_moves_forget(game);
  if (!move.act.team) move.act.team = team;
  game->state.dragged = 0;
  game->act = &move.act;
  game_do_on_component(game, component_at(game->world, move.component), move.action,
                       move.act.value);
  game->act = NULL;
  return VERDICT_TAKEN;
}

Verdict declared_move_perform(Game *game, const Act *act) {
  const DeclaredMoves *moves = declared_moves_for_act(game);
  const DeclaredMove *move = find(game, moves, act);
  if (!move) return refuse(game, moves, act);
  if (move->waits)
    return act_refuse(game, "\"%.100s\" must wait for %s.", entity_name(game->world, act->entity),
                      move->waits);
  return declared_move_make(game, move, act->team);
}

/* Teams. */

static bool names_team(const Game *game, const DeclaredMoves *moves, Text team, Nearest *nearest) {
  Text offered = 0;
  array_each (move, &moves->all) {
    if (text_same(game->texts, move->act.team, team)) return true;
    if (nearest && move->act.team && move->act.team != offered)
      nearest_offer(nearest, game_chars(game, offered = move->act.team));
  }
  return false;
}

/* For names that the rules put together, as "P" .. 2: plays the first moves in a copy. */
static bool will_name_team(const Game *game, Text team) {
  enum { FRAMES_AHEAD = 64 };
  Game *trial = game_fork((Game *)game);
  bool is_named = false;
  for (int frame = 0; frame < FRAMES_AHEAD && !is_named; frame++) {
    const DeclaredMoves *moves = declared_moves(trial);
    Act first = moves->all.count ? moves->all.items[0].act : (Act){0};
    game_step(trial, &first, moves->all.count ? 1 : 0, NULL);
    is_named = names_team(trial, declared_moves(trial), team, NULL);
  }
  game_destroy(trial);
  return is_named;
}

bool declared_moves_have_team(const Game *game, Text team, Nearest *nearest) {
  each_active (component, game->world, game->engine->with.mentions_team)
    if (component_type(game->world, component)->hooks.mentions_team(game, component, team))
      return true;
  const DeclaredMoves *moves = declared_moves(game);
  return names_team(game, moves, team, nearest) ||
         (moves->has_rules && !game->viewer && will_name_team(game, team));
}

/* Seats. */

void declared_moves_show(Game *view, const Game *game) {
  const DeclaredMoves *real = declared_moves(game);
  array_each (listed, &real->all) {
    if (!gesture_is_offered(game, listed, view->viewer) ||
        !entity_exists(view->world, listed->act.entity))
      continue;
    DeclaredMove move = {listed->act, .click = seat_find_in_view(view, listed->click),
                         .to = seat_find_in_view(view, listed->to), .press = listed->press,
                         .label = listed->label};
    if (move.to.slot) move.drag = seat_find_in_view(view, listed->drag);
    array_push(&view->declared->all, move);
  }
}
