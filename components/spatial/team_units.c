#include "components/spatial/team_units.h"

enum { MOST_TEAMS_LISTED = 32 };

#define UNIT_TYPES type_set_union(MOVER_TYPES, TYPES(TYPE_HEALTH, TYPE_COLLIDER))

/* A team's part of the Space's `team_units`. */
typedef struct {
  Text team; /* folded */
  uint32_t first, count;
} TeamRange;

static bool is_lone_member(const World *world, Entity entity) {
  if (!entity_has_any(world, entity, world->engine->name_a_team)) return false;
  each_inside (inside, world, entity)
    if (entity_has_any(world, inside, UNIT_TYPES)) return false;
  return true;
}

bool team_has_unit(const Game *game, Text team, Entity entity) {
  const World *world = game->world;
  const Body *body = body_of(game, entity);
  const RigidBody *rigid = rigid_body_of(game, entity);
  bool is_shot = (body && body->is_shot) || (rigid && rigid->shooter.slot);
  return entity_is_active(world, entity) && !is_shot &&
         text_same(game->texts, team, entity_team(world, entity)) &&
         (entity_has_any(world, entity, UNIT_TYPES) || is_lone_member(world, entity));
}

static bool is_current(const Game *game, const Space *space) {
  return USES_CACHES && space->teams_version == (int32_t)game->world->state.tree_version;
}

TeamUnits team_units_of(const Game *game, Text team) {
  const Heap *heap = &game->world->heap;
  const Space *space = space_peek(game);
  TeamUnits units = {game, text_folded(game->texts, team), .at = WORLD_ROOT};
  for (uint32_t i = 0; is_current(game, space) && i < space->team_ranges.count; i++) {
    TeamRange range = list_items(heap, &space->team_ranges, TeamRange)[i];
    if (range.team != units.team) continue;
    units.is_listed = true;
    if (range.count)
      units.listed =
          (EntitySpan){list_items(heap, &space->team_units, Entity) + range.first, range.count};
  }
  return units;
}

Entity team_units_next(TeamUnits *units) {
  if (units->is_listed) {
    if (!units->listed.count) return NO_ENTITY;
    units->listed.count--;
    return *units->listed.items++;
  }
  while (units->at.slot) {
    units->at = entity_next_inside(units->game->world, units->at, WORLD_ROOT);
    if (units->at.slot && team_has_unit(units->game, units->team, units->at)) break;
  }
  return units->at;
}

void team_units_refresh(Game *game, Text team) {
  TeamUnits units = team_units_of(game, team);
  if (!USES_CACHES || units.is_listed) return;
  Heap *heap = &game->world->heap;
  Space *space = space_of(game, WORLD_ROOT);
  if (!is_current(game, space) || space->team_ranges.count == MOST_TEAMS_LISTED)
    space->team_ranges.count = space->team_units.count = 0;
  space->teams_version = (int32_t)game->world->state.tree_version;
  TeamRange range = {units.team, space->team_units.count};
  for (Entity unit; (unit = team_units_next(&units)).slot; range.count++)
    *list_push(heap, &space->team_units, Entity) = unit;
  *list_push(heap, &space->team_ranges, TeamRange) = range;
}
