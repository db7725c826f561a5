#include "components/movement/player.h"

#include "components/movement/cells.h"
#include "components/movement/grid_movement.h"
#include "components/turns/turns.h"

/* From the edge of the player's cell or box to the edge of what it can talk to or work. */
#define ARMS_LENGTH 0.5

static bool takes_human_input(const Game *game, Entity entity) {
  const Selectable *selectable =
      (Selectable *)component_find_above(game->world, entity, TYPE_SELECTABLE);
  return (!selectable || selectable->is_selected) && !turns_is_computer(game, entity);
}

bool player_may_steer(const Game *game, Entity entity) {
  return player_has_control(game) && turns_may_act(game, entity) && takes_human_input(game, entity);
}

bool player_is_press_of(const Game *game, const Act *act, Text action) {
  return (act->type == ACT_PRESS || act->type == ACT_HOLD) &&
         text_same(game->texts, act->name, action);
}

static const Text directions[] = {TEXT_LEFT, TEXT_RIGHT, TEXT_UP, TEXT_DOWN};

bool player_is_direction(const Game *game, const Act *act) {
  for (size_t i = 0; i < COUNT_OF(directions); i++)
    if (player_is_press_of(game, act, directions[i])) return true;
  return false;
}

bool player_pressed_direction(const Game *game, Text team) {
  for (size_t i = 0; i < COUNT_OF(directions); i++)
    if (input_was_pressed(game, directions[i], team)) return true;
  return false;
}

Verdict player_check_input(Game *game, Entity entity, const Act *act) {
  if (!act_concerns(game, act->team, entity_team(game->world, entity)) ||
      !player_has_control(game) || !takes_human_input(game, entity))
    return VERDICT_IGNORED;
  if (turns_may_act(game, entity)) return VERDICT_TAKEN;
  /* A key that stays down may still be down when the turn comes. */
  bool lasts = act->type == ACT_HOLD || (act->frames > 1 && !act->team);
  return lasts ? VERDICT_IGNORED : turns_refuse(game, entity);
}

void player_offer_press(const Game *game, Entity entity, Moves *moves, Text action) {
  if (!act_concerns(game, moves->team, entity_team(game->world, entity)) ||
      !player_may_steer(game, entity))
    return;
  if (!moves->steered.slot) moves->steered = entity;
  array_each (act, &moves->acts) {
    if (player_is_press_of(game, act, action)) return;
  }
  array_push(&moves->acts, (Act){.type = ACT_PRESS, .team = moves->team, .name = action});
}

/* In the world: its Collider's box or its Geometry's, and at least a cell. */
static Rect reach_box(const Game *game, Entity entity) {
  Vec2 position = grid_place_of(game, entity);
  Geometry *geometry = geometry_of(game, entity);
  Rect box = rect_moved(space_box_around(game, entity), position);
  if (geometry && !collider_of(game, entity))
    box =
        affine_bounds(entity_to_world(game->world, entity), geometry_area(game, entity, geometry));
  return rect_union(box, rect_around(rect_centre(box), vec2(1, 1)));
}

static bool is_beside(const Game *game, Entity player, Entity thing, bool must_face) {
  Rect own = reach_box(game, player), other = reach_box(game, thing);
  if (!rect_intersects(rect_expanded(own, ARMS_LENGTH + EPSILON), other)) return false;
  /* Cells that meet only at a corner are not neighbours. */
  Vec2 shared = rect_size(rect_intersection(own, other));
  if (MAX(shared.x, shared.y) <= EPSILON) return false;
  if (!must_face) return true;

  Vec2 position = grid_place_of(game, player), facing = entity_direction(game->world, player);
  Vec2 way = vec2_subtract(rect_nearest(other, position), position);
  if (vec2_is_zero(way)) return vec2_dot(vec2_subtract(rect_centre(other), position), facing) >= 0;
  return vec2_dot(way, facing) >= fabs(vec2_cross(way, facing));
}

Entity player_beside(const Game *game, Entity thing, Text team, bool must_face) {
  if (!player_find(game).slot || !game_shows(game, thing)) return NO_ENTITY;
  /* A player in the middle of a step still has its shape a cell away. */
  Rect box = reach_box(game, thing);
  double reach = ARMS_LENGTH + 1 + cells_at(game, rect_centre(box)).size.x;
  EntitySpan near = space_gather(game, SHAPE_VISITOR, rect_expanded(box, reach));
  for (size_t i = 0; i < near.count; i++) {
    Entity player = near.items[i];
    if (!entity_equal(player, thing) && player_is(game, player) &&
        is_beside(game, player, thing, must_face) &&
        act_concerns(game, team, entity_team(game->world, player)) &&
        player_may_steer(game, player))
      return player;
  }
  return NO_ENTITY;
}
