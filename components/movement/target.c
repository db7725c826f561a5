#include "components/movement/target.h"

#include "components/movement/grid_movement.h"
#include "components/spatial/players.h"
#include "components/spatial/space.h"
#include "engine/draw/draw.h"

static bool is_dead(const Game *game, Entity entity) {
  Health *health = health_of(game, entity);
  return health && health_get_is_dead(game, entity, health);
}

Entity target_find(Game *game, Entity self, Link *target) {
  if (!target->name) return NO_ENTITY;
  Entity found = link_find(game, self, target);
  /* "Player" is the default, and should work whatever the hero is called. */
  if (!found.slot && target->name == TEXT_PLAYER) found = player_find(game);
  if (!found.slot || entity_equal(found, self) || !entity_is_visible(game->world, found) ||
      is_dead(game, found))
    return NO_ENTITY;
  return found;
}

Entity target_find_within(Game *game, Entity self, Link *target, double range) {
  Entity found = target_find(game, self, target);
  return found.slot && vec2_is_near(grid_place_of(game, self), grid_place_of(game, found), range)
             ? found
             : NO_ENTITY;
}

bool target_is_hostile(const Game *game, Entity self, Entity other) {
  if (!health_of(game, other) || entities_are_nested(game->world, self, other)) return false;
  Text team = entity_team(game->world, self);
  return !team || !text_same(game->texts, team, entity_team(game->world, other));
}

bool target_is_foe(const Game *game, Entity self, Entity other) {
  return target_is_hostile(game, self, other) && !is_dead(game, other);
}

bool target_is_in_reach(const Game *game, Entity self, Entity victim) {
  const Attack *attack = attack_of(game, self);
  return attack && target_is_foe(game, self, victim) && entity_is_visible(game->world, victim) &&
         vec2_is_near(grid_place_of(game, self), grid_place_of(game, victim), attack->range);
}

void target_draw_unscaled(const Game *game, Entity self, DrawList *list) {
  Affine to_world = entity_to_world(game->world, self);
  Vec2 at = to_world.origin;
  draw_transformed(list,
                   (Affine){affine_apply_inverse(to_world, vec2(at.x + 1, at.y)),
                            affine_apply_inverse(to_world, vec2(at.x, at.y + 1)), vec2(0, 0)});
}

void target_draw_range(const Game *game, Entity self, double range, Color color, DrawList *list) {
  target_draw_unscaled(game, self, list);
  draw_ellipse(list, rect_expanded(rect_at(vec2(0, 0)), range),
               (Paint){.stroke = color_faded(color, 0.5), .is_dashed = true});
}
