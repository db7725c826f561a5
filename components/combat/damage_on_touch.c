/* DamageOnTouch: harms a foe as they meet, and again whenever it can be harmed while they touch. */
#include "generated/damage_on_touch.h"

#include "components/combat/combat.h"
#include "components/movement/body.h"
#include "components/movement/knockbacks.h"
#include "components/spatial/motion.h"
#include "components/spatial/sensors.h"

bool damage_on_touch_senses(const Game *game, Entity self, const DamageOnTouch *harm,
                            SensorQuery *query) {
  const Shape *sensor = query->sensor, *visitor = query->visitor;
  const Body *body = body_of(game, self);
  const RigidBody *rigid = rigid_body_of(game, self);
  sensor_set_touch(game, query, (sensor->flags | visitor->flags) & SHAPE_SOLID);
  return (sensor->flags & SHAPE_HARMFUL) && layers_collide(sensor->layer, visitor->layer) &&
         !(body && entity_equal(body->shooter, visitor->entity)) &&
         !(rigid && entity_equal(rigid->shooter, visitor->entity)) &&
         target_is_hostile(game, self, visitor->entity);
}

static Vec2 place_before_move(const Game *game, Entity entity) {
  return motion_origin(game->world, entity, game->world->state.frame);
}

static void forget(Game *game, DamageOnTouch *harm, Entity victim) {
  Entity *victims = list_items(&game->world->heap, &harm->victims, Entity);
  for (uint32_t i = 0; i < harm->victims.count; i++)
    if (entity_equal(victims[i], victim)) victims[i] = victims[--harm->victims.count];
}

/* Whether a foe that it has just met came from above it, or is falling onto its upper half. */
static bool is_stomped_by(const Game *game, Entity self, Entity foe) {
  const Body *body = body_that_falls(game, foe);
  if (!body || !target_is_foe(game, self, foe)) return false;
  double down = copysign(1, body->gravity_scale);
  Vec2 start = place_before_move(game, foe);
  Rect own = rect_moved(space_box_around(game, self), place_before_move(game, self));
  Rect other = rect_moved(space_box_around(game, foe), start);
  double clearance = down * (rect_centre(own).y - rect_centre(other).y) - rect_size(other).y / 2;
  bool falls =
      !body->ground.slot && down * (entity_world_position(game->world, foe).y - start.y) > 0;
  return clearance >= (falls ? 0 : rect_size(own).y / 2 - EPSILON);
}

static void suffer_stomp(Game *game, Entity self, DamageOnTouch *harm, Entity foe) {
  game_note(game, "%s stomped on %s", entity_label(game->world, foe),
            entity_label(game->world, self));
  forget(game, harm, foe);
  Body *body = body_of(game, foe);
  body->velocity.y = body_jump_velocity(body, harm->stomp_bounce) + 0.0;
  component_wake(game->world, &body->base);
  game_send(game, self, harm->stomp_message, value_entity(foe));
  if (harm->stomp_damage <= 0) return;
  if (health_of(game, self)) {
    combat_damage(game, self, harm->stomp_damage, foe);
  } else {
    harm->is_spent = true;
    game_destroy_entity(game, self);
  }
}

static void hit(Game *game, Entity self, DamageOnTouch *harm, Entity victim) {
  if (harm->is_spent || !target_is_foe(game, self, victim)) return;
  game_note(game, "%s touched %s", entity_label(game->world, self),
            entity_label(game->world, victim));
  if (harm->knockback > 0 && health_of(game, victim)->invincible_left <= 0)
    knockback_begin(game, victim,
                    vec2_subtract(place_before_move(game, victim), place_before_move(game, self)),
                    harm->knockback);
  combat_damage(game, victim, harm->amount, self);
  game_send(game, self, harm->hit_message, value_entity(victim));
  harm->is_spent = harm->destroy_on_hit;
  if (harm->destroy_on_hit) game_destroy_entity(game, self);
}

void damage_on_touch_space_event(Game *game, Entity self, DamageOnTouch *harm,
                                 const SpaceEvent *event) {
  Heap *heap = &game->world->heap;
  if (event->kind == SPACE_ENTERED) {
    *list_push(heap, &harm->met, Entity) = event->other;
    *list_push(heap, &harm->victims, Entity) = event->other;
    component_wake(game->world, &harm->base);
  } else if (event->kind == SPACE_LEFT) {
    forget(game, harm, event->other);
  } else if (event->kind == SPACE_BLOCKED && harm->destroy_on_wall) {
    harm->wall = event->other;
    component_wake(game->world, &harm->base);
  }
}

/* Comes after the hits on whatever it touched on its way to the wall. */
static void break_on_wall(Game *game, Entity self, DamageOnTouch *harm) {
  if (harm->is_spent) return;
  game_note(game, "%s struck %s", entity_label(game->world, self),
            entity_label(game->world, harm->wall));
  if (!target_is_hostile(game, self, harm->wall))
    game_send(game, self, harm->hit_message, value_entity(harm->wall));
  harm->is_spent = true;
  game_destroy_entity(game, self);
}

void damage_on_touch_update(Game *game, Entity self, DamageOnTouch *harm) {
  for (uint32_t i = 0; i < harm->met.count; i++) {
    Entity foe = list_items(&game->world->heap, &harm->met, Entity)[i];
    if (harm->stompable && !harm->is_spent && is_stomped_by(game, self, foe))
      suffer_stomp(game, self, harm, foe);
    else
      hit(game, self, harm, foe);
  }
  harm->met.count = 0;
  if (harm->wall.slot) break_on_wall(game, self, harm);
  if (!harm->victims.count) component_sleep(game->world, &harm->base);
  for (uint32_t i = 0; i < harm->victims.count; i++) {
    Entity victim = list_items(&game->world->heap, &harm->victims, Entity)[i];
    const Health *health = health_of(game, victim);
    /* With no pause after a hurt, the damage would depend on the frame rate. */
    if (health && health->invincible_time > 0 && health->invincible_left <= 0 && harm->amount > 0)
      hit(game, self, harm, victim);
  }
}
