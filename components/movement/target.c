#include "components/movement/target.h"

#include "components/movement/cells.h"
#include "components/movement/grid_movement.h"
#include "components/spatial/nearby.h"
#include "components/spatial/players.h"
#include "components/spatial/space.h"
#include "components/spatial/team_units.h"
#include "engine/draw/draw.h"
#include "engine/reflect/tag.h"

static bool is_dead(const Game *game, Entity entity) {
  Health *health = health_of(game, entity);
  return health && health_get_is_dead(game, entity, health);
}

static bool is_eligible(const Game *game, Entity self, Entity other) {
  return !entity_equal(other, self) && entity_is_visible(game->world, other) &&
         !is_dead(game, other);
}

/* The team of "team:Red"; else 0. */
static Text team_named_by(Game *game, Text target) {
  const char *team = tag_skip(game_chars(game, target), "team:");
  return team ? text_of(game->texts, team + strspn(team, " ")) : 0;
}

/* An entity's own name comes before any other meaning. */
static EntityFilter filter_for(Game *game, Entity self, Link *target) {
  EntityFilter filter = {.only_targets = true, .except = self};
  if (!link_find(game, self, target).slot) {
    filter.team = team_named_by(game, target->name);
    /* "Player" is the default, and should work whatever the hero is called. */
    filter.only_players = target->name == TEXT_PLAYER;
  }
  if (!filter.team && !filter.only_players) filter.name = target->name;
  return filter;
}

static Entity first_of_team(Game *game, Entity self, Text team) {
  team_units_refresh(game, team);
  TeamUnits units = team_units_of(game, team);
  Entity unit;
  do unit = team_units_next(&units);
  while (unit.slot && !is_eligible(game, self, unit));
  return unit;
}

static Entity find_first(Game *game, Entity self, Link *target) {
  Entity found = link_find(game, self, target);
  if (!found.slot && target->name == TEXT_PLAYER) found = player_find(game);
  if (found.slot) return is_eligible(game, self, found) ? found : NO_ENTITY;
  Text team = team_named_by(game, target->name);
  return team ? first_of_team(game, self, team) : NO_ENTITY;
}

static NearbySearch search_around(Game *game, Entity self, Link *target, double range) {
  Vec2 place = grid_place_of(game, self);
  /* One in the middle of a step counts as standing up to a cell from where it is. */
  double step = grid_movement_first(game) ? vec2_length(cells_at(game, place).size) : 0;
  return (NearbySearch){game, game, filter_for(game, self, target), place, range + step};
}

static bool is_within(const Game *game, Entity self, Entity other, double range) {
  return vec2_is_near(grid_place_of(game, self), grid_place_of(game, other), range);
}

static Entity find_first_in_range(Game *game, Entity self, Link *target, double range) {
  NearbySearch search = search_around(game, self, target, range);
  EntitySpan near = nearby_all(&search);
  Entity first = NO_ENTITY;
  array_each (other, &near)
    if ((!first.slot || entity_compare_order(game->world, *other, first) < 0) &&
        is_within(game, self, *other, range))
      first = *other;
  return first;
}

/* It need not look beyond `range`, but may. `picks` is an enum of any of the three schemas, which
 * list their values in the same order. */
static Entity find(Game *game, Entity self, Link *target, int picks, double range) {
  if (!target->name) return NO_ENTITY;
  if (picks == SHOOTER_PICKS_FIRST) return find_first(game, self, target);
  if (picks == SHOOTER_PICKS_FIRST_IN_RANGE) return find_first_in_range(game, self, target, range);
  NearbySearch search = search_around(game, self, target, range);
  return nearby_nearest(&search);
}

static Entity find_within(Game *game, Entity self, Link *target, int picks, double range) {
  Entity found = find(game, self, target, picks, range);
  return found.slot && is_within(game, self, found, range) ? found : NO_ENTITY;
}

Entity target_of_chase(Game *game, Chase *chase) {
  return find(game, chase->base.entity, &chase->target, chase->picks,
              chase->is_detouring ? INFINITY : chase->range);
}

Entity target_of_attack(Game *game, Attack *attack) {
  return find_within(game, attack->base.entity, &attack->target, attack->picks, attack->range);
}

Entity target_of_shooter(Game *game, Shooter *shooter) {
  return find_within(game, shooter->base.entity, &shooter->target, shooter->picks, shooter->range);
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
