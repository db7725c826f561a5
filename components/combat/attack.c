/* Attack: a swing that harms the foes within its range. */
#include "generated/attack.h"

#include "components/combat/combat.h"
#include "components/movement/cells.h"
#include "components/movement/grid_movement.h"
#include "components/movement/player.h"
#include "components/movement/unit_turn.h"
#include "components/turns/turns.h"
#include "engine/draw/draw.h"
#include "engine/game/controls.h"

#define FLASH_SECONDS 0.15

EntitySpan attack_foes_in_range(const Game *game, const Attack *attack) {
  Vec2 place = grid_place_of(game, attack->base.entity);
  /* A foe in the middle of a step still has its shape a cell away. */
  double reach = attack->range + 1.5 * cells_at(game, place).size.x;
  EntitySpan near = space_gather(game, SHAPE_DAMAGEABLE, rect_expanded(rect_at(place), reach));
  size_t count = 0;
  for (size_t i = 0; i < near.count; i++)
    if (target_is_in_reach(game, attack->base.entity, near.items[i]))
      near.items[count++] = near.items[i];
  return (EntitySpan){near.items, count};
}

static void swing(Game *game, Entity self, Attack *attack, Entity victim) {
  attack->cooldown_left = attack->cooldown;
  attack->flash_left = FLASH_SECONDS;
  component_wake(game->world, &attack->base);
  game_sound(game, self, attack->sound);
  if (turns_may_act(game, self)) turns_use_action(game, self);

  EntitySpan near = victim.slot ? (EntitySpan){&victim, 1} : attack_foes_in_range(game, attack);
  for (size_t i = 0; i < near.count; i++) {
    game_note(game, "%s swung at %s", entity_label(game->world, self),
              entity_label(game->world, near.items[i]));
    combat_damage(game, near.items[i], attack->damage, self);
  }
}

static void face(Game *game, Entity self, Entity other) {
  entity_face(game->world, self,
              vec2_subtract(grid_place_of(game, other), grid_place_of(game, self)));
}

void attack_swing_at(Game *game, Attack *attack, Entity victim) {
  if (attack->cooldown_left > 0) return;
  face(game, attack->base.entity, victim);
  swing(game, attack->base.entity, attack, victim);
}

/* A step into a foe is a swing at it. */
void attack_space_event(Game *game, Entity self, Attack *attack, const SpaceEvent *event) {
  if (event->kind == SPACE_BUMPED && target_is_in_reach(game, self, event->other))
    attack_swing_at(game, attack, event->other);
}

static bool takes_input(const Attack *attack) { return attack->action && !attack->target.name; }

void attack_update(Game *game, Entity self, Attack *attack) {
  countdown(game, &attack->flash_left);
  if (!countdown(game, &attack->cooldown_left)) return;
  if (takes_input(attack)) {
    bool is_held = input_is_held(game, attack->action, entity_team(game->world, self));
    if (is_held && player_may_steer(game, self))
      swing(game, self, attack, NO_ENTITY);
    else if (!is_held && attack->flash_left <= 0)
      component_sleep(game->world, &attack->base);
    return;
  }
  Entity target = target_of_attack(game, attack);
  if (target.slot && turns_may_act(game, self)) {
    face(game, self, target);
    swing(game, self, attack, NO_ENTITY);
  } else if (attack->target.name) {
    unit_pass_if_idle(game, self);
  } else if (attack->flash_left <= 0) {
    component_sleep(game->world, &attack->base);
  }
}

void attack_do_attack(Game *game, Entity self, Attack *attack) {
  swing(game, self, attack, NO_ENTITY);
}

Verdict attack_act(Game *game, Entity self, Attack *attack, const Act *act) {
  if (!takes_input(attack) || !player_is_press_of(game, act, attack->action))
    return VERDICT_IGNORED;
  component_wake(game->world, &attack->base);
  return combat_check_input(game, self, act, attack->cooldown_left);
}

void attack_moves(const Game *game, Entity self, const Attack *attack, Moves *moves) {
  if (takes_input(attack) && combat_is_ready(game, attack->cooldown_left))
    player_offer_press(game, self, moves, attack->action);
}

void attack_controls(const Game *game, Entity self, const Attack *attack, Controls *controls) {
  if (takes_input(attack)) controls_add(controls, attack->action);
}

bool attack_busy(const Game *game, Entity self, const Attack *attack) {
  return takes_input(attack) && !combat_is_ready(game, attack->cooldown_left);
}

void attack_draw(const Game *game, Entity self, const Attack *attack, DrawList *list) {
  if (attack->flash_left > 0) {
    /* A crescent on the side that it faces. */
    Vec2 ahead = entity_direction(game->world, self), side = {-ahead.y, ahead.x};
    static const Vec2 crescent[] = {{0.35, -0.5}, {0.75, -0.3}, {0.88, 0}, {0.75, 0.3},
                                    {0.35, 0.5},  {0.6, 0.25},  {0.68, 0}, {0.6, -0.25}};
    draw_transformed(list, (Affine){ahead, side, vec2(0, 0)});
    draw_polygon(list, crescent, COUNT_OF(crescent),
                 (Paint){.fill = color_faded(COLOR_WHITE, attack->flash_left / FLASH_SECONDS)});
  }
  if (draw_vectors(list)) target_draw_range(game, self, attack->range, VECTOR_TRIGGER, list);
}
