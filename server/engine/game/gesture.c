/* Gestures: the clicks, drags, keys and buttons by which a person makes declared moves. */
#include "engine/game/declared_moves.h"
#include "engine/game/internal.h"

bool gesture_is_offered(const Game *game, const DeclaredMove *move, Text team) {
  if (move->waits) return false;
  return team ? act_concerns(game, team, move->act.team) : !team_has_bot(game, move->act.team);
}

void gesture_print_label(Buffer *out, const Game *game, const DeclaredMove *move) {
  buffer_add_string(out, game_chars(game, move->label ? move->label : move->act.name));
  if (move->label || !move->act.value.kind) return;
  buffer_add_string(out, " ");
  value_print(out, game->world, move->act.value);
}

static void include(Rect *all, bool *has_any, Rect box) {
  *all = *has_any ? rect_union(*all, box) : box;
  *has_any = true;
}

bool gesture_area(const Game *game, Entity entity, Rect *area) {
  const World *world = game->world;
  bool has_area = false;
  each_component_in (component, world, entity, game->engine->with.area)
    include(area, &has_area, component_type(world, component)->hooks.area(game, component));
  if (has_area) return true;
  each_child (child, world, entity) {
    Rect inner;
    if (!entity_is_active(world, child) || !gesture_area(game, child, &inner)) continue;
    include(area, &has_area, affine_bounds(entity_to_parent(world, child), inner));
  }
  return has_area;
}

/* The pointer. */

static bool is_clickable(const Game *game, Entity entity) {
  return entity.slot && entity_has_any(game->world, entity, game->engine->clickable);
}

/* Whether an act that names an entity is one on `target`. What takes clicks of its own is no mere
 * part of what it is inside. */
static bool is_named(const Game *game, Entity target, Entity named) {
  return entity_equal(target, named) ||
         (named.slot && !is_clickable(game, named) && entity_is_inside(game->world, named, target));
}

static bool is_at(const Game *game, Entity target, Vec2 point) {
  Rect area;
  return game_shows(game, target) && gesture_area(game, target, &area) &&
         rect_contains(area, affine_apply_inverse(game_shown_pose(game, target), point));
}

/* Where a gesture ends. */
static Entity target_of(const DeclaredMove *move, ActType type) {
  return type == ACT_DRAG ? move->to : move->click;
}

/* Of the moves that a click or a drop stands for, the one whose target is on top. */
static const DeclaredMove *find_under(const Game *game, const DeclaredMoves *moves,
                                      const Act *act) {
  bool is_drag = act->type == ACT_DRAG;
  Entity named = is_drag ? act->to : act->entity;
  const DeclaredMove *top = NULL;
  array_each (move, &moves->all) {
    Entity target = target_of(move, act->type);
    if (!target.slot || !gesture_is_offered(game, move, act->team) ||
        (is_drag && !is_named(game, move->drag, act->entity)) ||
        !(act->has_position ? is_at(game, target, act->position) : is_named(game, target, named)))
      continue;
    if (!top || game_lies_over(game, target, target_of(top, act->type))) top = move;
  }
  /* A click on a button that lies over the board is the button's. */
  bool is_covered =
      top && !is_drag && act->has_position && named.slot && game_lies_over(game, named, top->click);
  return is_covered ? NULL : top;
}

static const DeclaredMove *find_dragged(const Game *game, const DeclaredMoves *moves,
                                        const Act *act) {
  array_each (move, &moves->all)
    if (move->drag.slot && gesture_is_offered(game, move, act->team) &&
        is_named(game, move->drag, act->entity))
      return move;
  return NULL;
}

Entity gesture_piece_at(Game *game, const Act *act) {
  const DeclaredMoves *moves = declared_moves_for_act(game);
  Entity top = NO_ENTITY;
  array_each (move, &moves->all)
    if (move->drag.slot && gesture_is_offered(game, move, act->team) &&
        is_at(game, move->drag, act->position) &&
        (!top.slot || game_lies_over(game, move->drag, top)))
      top = move->drag;
  return top;
}

/* A hand that slips while it clicks makes a drag, which ends on what it began on. */
static const DeclaredMove *find_slipped(const Game *game, const DeclaredMoves *moves,
                                        const Act *act) {
  Act click = *act;
  click.type = ACT_CLICK;
  const DeclaredMove *move = act->has_position ? find_under(game, moves, &click) : NULL;
  return move && entity_equal(move->click, act->entity) ? move : NULL;
}

Verdict gesture_point(Game *game, const Act *act) {
  if (act->type == ACT_POINT) return VERDICT_IGNORED;
  const DeclaredMoves *moves = declared_moves_for_act(game);
  const DeclaredMove *move = act->keeps_hold ? NULL : find_under(game, moves, act);
  if (!move && act->type == ACT_DRAG && !act->keeps_hold) move = find_slipped(game, moves, act);
  if (move) return declared_move_make(game, move, act->team);
  const DeclaredMove *dragged = act->type == ACT_DRAG ? find_dragged(game, moves, act) : NULL;
  if (!dragged) return VERDICT_IGNORED;
  game->state.dragged = act->keeps_hold ? dragged->drag.id : 0;
  if (act->keeps_hold) return VERDICT_TAKEN;
  return act_refuse(game, "No move takes \"%.100s\" there.",
                    entity_name(game->world, dragged->drag));
}

/* Keys and buttons. */

Verdict gesture_press(Game *game, const Act *act) {
  const DeclaredMoves *moves = declared_moves_for_act(game);
  array_each (move, &moves->all)
    if (move->press == act->name && gesture_is_offered(game, move, act->team))
      return declared_move_make(game, move, act->team);
  return VERDICT_IGNORED;
}

/* Whether some component lists this key, or for a `choose` any choice, among its own moves. */
static bool is_wanted_elsewhere(const Game *game, const Act *act) {
  Moves moves = {.team = act->team};
  game_list_moves(game, &moves);
  bool is_wanted = false;
  array_each (other, &moves.acts) is_wanted |= other->type == act->type && other->name == act->name;
  array_free(&moves.acts);
  return is_wanted;
}

bool gesture_key_is_dead(Game *game, const Act *act) {
  bool has_keys = false;
  const DeclaredMoves *declared = declared_moves_for_act(game);
  array_each (move, &declared->all) has_keys |= move->press != 0;
  return has_keys && game_is_idle(game) && !is_wanted_elsewhere(game, act);
}

Verdict gesture_choose(Game *game, const Act *act) {
  const DeclaredMoves *moves = declared_moves_for_act(game);
  if (!moves->all.count || is_wanted_elsewhere(game, act)) return VERDICT_IGNORED;
  const DeclaredMove *chosen = NULL;
  Buffer wanted = {0}, label = {0};
  value_print(&wanted, game->world, act->value);
  int count = 0;
  array_each (move, &moves->all) {
    if (chosen || !gesture_is_button(move) || !gesture_is_offered(game, move, act->team)) continue;
    count++;
    label.length = 0;
    gesture_print_label(&label, game, move);
    if (act->value.kind == VALUE_NUMBER ? act->value.number == count
                                        : !strcmp(buffer_string(&label), buffer_string(&wanted)))
      chosen = move;
  }
  if (count) game->refusal = 0; /* that there is no dialogue is beside the point */
  if (count && !chosen)
    act_refuse(game, "No button is \"%.100s\". Give its label, or a number from 1 to %d.",
               buffer_string(&wanted), count);
  buffer_free(&wanted);
  buffer_free(&label);
  if (chosen) return declared_move_make(game, chosen, act->team);
  return count ? VERDICT_REFUSED : VERDICT_IGNORED;
}
