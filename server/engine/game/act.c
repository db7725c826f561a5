/* Performing acts, and listing those that would be taken. */
#include "engine/game/internal.h"

const char ACT_PAUSED[] = "The game is paused by an open panel.";

Verdict act_refuse(Game *game, const char *format, ...) {
  if (game->refusal) return VERDICT_REFUSED; /* the first reason stands */
  char reason[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(reason, format);
  game->refusal = text_of(game->texts, reason);
  return VERDICT_REFUSED;
}

void act_veto(Game *game, const char *reason) {
  game->is_vetoed = true;
  game->refusal = text_of(game->texts, reason);
}

bool act_concerns(const Game *game, Text by, Text team) {
  return !by || !team || text_same(game->texts, by, team);
}

/* A pause holds still whatever updates in the phases that it stops, so those take no acts. */
static TypeSet open_types(const Game *game, TypeSet types) {
  if (!game_is_paused(game)) return types;
  for (Phase phase = PHASE_TURNS; phase < PHASE_END; phase++)
    types = type_set_without(types, game->engine->in_phase[phase]);
  return types;
}

/* An input is there for all that respond to it, until one consumes it. Any other act has one taker.
 */
static Verdict offer(Game *game, const Act *act) {
  World *world = game->world;
  Verdict best = VERDICT_IGNORED;
  TypeSet types = open_types(game, game->engine->with.act);
  each_active (component, world, types) {
    Verdict verdict = component_type(world, component)->hooks.act(game, component, act);
    best = MAX(best, verdict);
    if (verdict != VERDICT_TAKEN) continue;
    component_wake(world, component);
    if (act->type > ACT_HOLD || !input_is_held(game, act->name, act->team)) return verdict;
  }
  return best;
}

static Verdict perform_input(Game *game, const Act *act) {
  bool goes_down = act->type != ACT_RELEASE;
  if (goes_down && gesture_press(game, act) == VERDICT_TAKEN) return VERDICT_TAKEN;
  /* Down before it is offered, so that a component can consume it. */
  input_apply(game, act);
  Verdict verdict = offer(game, act);
  if (verdict == VERDICT_IGNORED && act->type == ACT_PRESS && game_is_paused(game))
    verdict = act_refuse(game, "%s", ACT_PAUSED);
  if (verdict == VERDICT_IGNORED && act->type == ACT_PRESS && gesture_key_is_dead(game, act))
    verdict = act_refuse(game, "%.100s makes no move now.", game_chars(game, act->name));
  if (verdict != VERDICT_REFUSED || !goes_down) return VERDICT_TAKEN;
  input_apply(game, &(Act){ACT_RELEASE, act->team, .name = act->name});
  return VERDICT_REFUSED;
}

static Verdict perform_pointer(Game *game, Act act) {
  World *world = game->world;
  bool is_drag = act.type == ACT_DRAG;
  Entity *under = is_drag ? &act.to : &act.entity;
  game->state.button.area = picking_area(game, act.area);
  if (!act.has_position)
    act.position = game_is_pinned(game, *under) ? game_shown_pose(game, *under).origin
                                                : entity_world_position(world, *under);
  else if (!under->slot)
    *under = game_pick(game, act.position, is_drag ? act.entity : NO_ENTITY);
  pointer_apply(game, &act);
  Verdict gesture = gesture_point(game, &act);
  if (gesture == VERDICT_TAKEN) return gesture;
  /* A seat's pointer goes through what that seat can't see, to the deck or hand that holds it. */
  while (act.has_position && seat_cannot_see(game, act.team, *under))
    *under = entity_parent(world, *under);
  if (entity_is_root(*under)) *under = NO_ENTITY;

  Verdict verdict = offer(game, &act);
  if (act.type == ACT_POINT) return VERDICT_TAKEN;
  bool is_heard = verdict == VERDICT_TAKEN || (verdict == VERDICT_IGNORED && !game_is_paused(game));
  game->act = verdict == VERDICT_IGNORED ? &act : NULL;
  if (!is_drag && is_heard && game_broadcast(game, (Notice){NOTICE_CLICKED, .details = &act}))
    verdict = VERDICT_TAKEN;
  game->act = NULL;
  if (verdict != VERDICT_IGNORED) return verdict;
  if (gesture != VERDICT_IGNORED) return gesture;
  if (game_is_paused(game)) return act_refuse(game, "%s", ACT_PAUSED);
  if (game->declared->has_rules) return act_refuse(game, "That makes no move now.");
  if (!act.entity.slot && rect_has_area(game->state.button.area) && !rect_has_area(act.area))
    return act_refuse(game, "There is nothing to click there. For what is pinned to a picture of "
                            "another shape or time, give that picture's \"area\" too.");
  if (!act.entity.slot) return act_refuse(game, "There is nothing to click there.");
  return act_refuse(game,
                    is_drag ? "\"%.100s\" can't be dragged; only a card in a hand can."
                            : "Clicking \"%.100s\" does nothing.",
                    entity_name(world, act.entity));
}

/* A point that moves with the button down drags what it was pressed on, if that can be dragged. */
static Verdict perform_point(Game *game, Act act) {
  if (!act.has_position && !act.entity.slot) {
    act.position = game->state.pointer;
    act.area = game->state.button.area;
    act.has_position = true;
  }
  if (act.button == POINT_DOWN && act.has_position) {
    game->state.button.area = picking_area(game, act.area);
    act.entity = gesture_piece_at(game, &act);
  }
  Act drag;
  if (!pointer_drags(game, &act, &drag) || perform_pointer(game, drag) != VERDICT_TAKEN)
    return perform_pointer(game, act);
  drag.keeps_hold = false;
  return act.button == POINT_UP ? perform_pointer(game, drag) : VERDICT_TAKEN;
}

/* There is one pointer. A seat that waits leaves it where the seat whose turn it is had it. */
static Verdict borrow_pointer(Game *game, Act act) {
  Pointer was = {game->state.pointer, game->state.button};
  if (act.type == ACT_POINT && !act.has_position && !act.entity.slot) return VERDICT_TAKEN;
  Verdict verdict = perform_pointer(game, act);
  game->state.pointer = was.position;
  game->state.button = was.button;
  return verdict;
}

static Verdict perform_offered(Game *game, const Act *act, const char *otherwise) {
  Verdict verdict = offer(game, act);
  if (verdict != VERDICT_TAKEN && act->type == ACT_CHOOSE) {
    Verdict by_button = gesture_choose(game, act);
    verdict = MAX(verdict, by_button);
  }
  if (verdict != VERDICT_IGNORED) return verdict;
  return act_refuse(game, "%s", game_is_paused(game) ? ACT_PAUSED : otherwise);
}

static Verdict perform_walk(Game *game, Act act) {
  if (!act.has_position) act.position = entity_world_position(game->world, act.entity);
  Text otherwise = text_format(game->texts, "There is no player to walk: no %s.",
                               game->engine->registry->words->walks);
  return perform_offered(game, &act, game_chars(game, otherwise));
}

static Verdict perform(Game *game, Act act) {
  World *world = game->world;
  Entity named[] = {act.entity, act.to};
  for (size_t i = 0; i < COUNT_OF(named); i++) {
    if (!named[i].slot || entity_is_active(world, named[i])) continue;
    if (!entity_exists(world, named[i]))
      return act_refuse(game, "Entity #%u is gone.", named[i].id);
    return act_refuse(game, "\"%.100s\" is inactive.", entity_name(world, named[i]));
  }
  switch (act.type) {
  case ACT_PRESS:
  case ACT_HOLD:
  case ACT_RELEASE: return perform_input(game, &act);
  case ACT_CLICK:
  case ACT_POINT:
  case ACT_DRAG:
    if (seat_waits(game, act.team)) return borrow_pointer(game, act);
    return act.type == ACT_POINT ? perform_point(game, act) : perform_pointer(game, act);
  case ACT_WALK: return perform_walk(game, act);
  case ACT_CHOOSE: return perform_offered(game, &act, "No dialogue is waiting for a choice.");
  case ACT_MOVE: return declared_move_perform(game, &act);
  case ACT_DO:
    if (game_do(game, act.entity, act.name, act.value)) return VERDICT_TAKEN;
    return act_refuse(game, "\"%.100s\" has no action \"%.100s\" any more.",
                      entity_name(world, act.entity), game_chars(game, act.name));
  case ACT_SEND: game_send(game, act.entity, act.name, act.value); break;
  }
  return VERDICT_TAKEN;
}

static ActOutcome report_refusal(Game *game, const Act *act) {
  bool would_tell =
      seat_cannot_see(game, act->team, act->entity) || seat_cannot_see(game, act->team, act->to);
  Text reason = would_tell
                    ? text_of(game->texts, "That is face down, and nothing can be done with it.")
                    : game->refusal;
  game->is_vetoed = false;
  game_emit(game, &(Event){EVENT_REFUSED, text_of(game->texts, act_type_name(act->type)),
                           act->entity, .sentence = game_chars(game, reason), .team = act->team});
  return (ActOutcome){.reason = reason};
}

ActOutcome act_perform(Game *game, const Act *act) {
  game->refusal = 0;
  if (act->is_off_clock) game->off_clock_team = act->team;
  TRACE(game, .kind = TRACE_ACT, .entity = act->entity, .act = act);
  game->act = act->type >= ACT_DO ? act : NULL;
  bool is_taken = perform(game, *act) == VERDICT_TAKEN && !game->is_vetoed;
  ActOutcome outcome = is_taken ? (ActOutcome){.taken = true} : report_refusal(game, act);
  TRACE(game, .kind = TRACE_LEAVE);
  if (act->type != ACT_SEND) game->act = NULL; /* a message is carried out as it is delivered */
  game_flush(game);
  game->act = NULL;
  if (game->is_vetoed) outcome = report_refusal(game, act);
  return outcome;
}

/* So that whoever always takes the first move plays before passing. */
static void put_last_ones_last(Moves *moves) {
  size_t count = 0, kept = 0;
  array_each (act, &moves->acts) count += act->is_listed_last;
  if (!count || count == moves->acts.count) return;
  Act *last = memory_resize(NULL, count, sizeof *last), *next = last;
  array_each (act, &moves->acts)
    *(act->is_listed_last ? next++ : &moves->acts.items[kept++]) = *act;
  memcpy(moves->acts.items + kept, last, count * sizeof *last);
  free(last);
}

static void ask_for_moves(const Game *game, Moves *moves) {
  TypeSet types = open_types(game, game->engine->with.moves);
  each_active (component, game->world, types)
    component_type(game->world, component)->hooks.moves(game, component, moves);
}

const char *game_why_no_moves(const Game *game) {
  if (!game_is_paused(game)) return NULL;
  return "The game is paused by an open panel, in which nothing can be done. Give it a button with "
         "an action, or turn its pauseGame off.";
}

void game_list_moves(const Game *game, Moves *moves) {
  if (game->viewer) moves->team = game->viewer;
  size_t first = moves->acts.count;
  moves->walker = moves->roamer = moves->steered = NO_ENTITY;
  moves->region = (WalkRegion){0};
  moves->is_real_time = moves->is_partial = false;
  ask_for_moves(game, moves);
  if (moves->walks && moves->walker.slot) { /* those asked before its Player did not know of it */
    moves->acts.count = first;
    ask_for_moves(game, moves);
  }
  declared_moves_list(game, moves);
  put_last_ones_last(moves);
}
