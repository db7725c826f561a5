#include "components/spatial/nearby.h"

#include "base/libc.h"
#include "base/spelling.h"
#include "components/spatial/players.h"
#include "components/spatial/team_units.h"

enum { FEW_CANDIDATES = 16 };

#define FIRST_RADIUS 2.0
#define RADIUS_GROWTH 4

static bool has_name_or_type(const World *world, const EntityFilter *filter, Entity entity) {
  if (entity_node(world, entity)->name == filter->name ||
      (filter->type && entity_has(world, entity, filter->type->index)))
    return true;
  const char *name = world_chars(world, filter->name);
  return filter->is_pattern ? spelling_matches(name, entity_name(world, entity))
                            : lookup_fits(world, entity, name);
}

static bool is_on_team(const Game *game, const EntityFilter *filter, Entity entity) {
  return filter->name ? text_same(game->texts, filter->team, entity_team(game->world, entity))
                      : team_has_unit(game, filter->team, entity);
}

static bool is_target(const Game *game, Entity entity) {
  const Health *health = health_of(game, entity);
  return entity_is_visible(game->world, entity) &&
         !(health && health_get_is_dead(game, entity, health));
}

bool filter_accepts(const Game *game, const EntityFilter *filter, Entity entity) {
  return entity_is_active(game->world, entity) && !entity_equal(entity, filter->except) &&
         (!filter->name || has_name_or_type(game->world, filter, entity)) &&
         (!filter->team || is_on_team(game, filter, entity)) &&
         (!filter->only_players || player_is(game, entity)) &&
         (!filter->only_targets || is_target(game, entity));
}

/* Gives, once each and wherever they are, all the entities that a filter might accept. */
typedef struct {
  enum { BY_TYPE, BY_NAME, BY_TEAM, BY_PLAYERS, BY_TREE } way;
  const Component *component;
  uint32_t next_of_name;
  TeamUnits units;
  Entity at;
} Candidates;

static Candidates candidates_of(const NearbySearch *search) {
  const Game *game = search->game;
  const EntityFilter *filter = &search->filter;
  if (filter->only_players) return (Candidates){BY_PLAYERS};
  if (filter->name && !filter->is_pattern && !strpbrk(game_chars(game, filter->name), "/#"))
    return (Candidates){filter->type ? BY_TYPE : BY_NAME,
                        .next_of_name = map_get(&game->world->slot_by_name, filter->name)};
  if (filter->name || !filter->team) return (Candidates){BY_TREE, .at = WORLD_ROOT};
  if (search->owner) team_units_refresh(search->owner, filter->team);
  return (Candidates){BY_TEAM, .units = team_units_of(game, filter->team)};
}

static Entity next_of_name(const World *world, const EntityFilter *filter, Candidates *candidates) {
  while (candidates->next_of_name) {
    Entity entity = entity_in_slot(world, candidates->next_of_name);
    candidates->next_of_name = entity_node(world, entity)->next_same_name;
    if (!filter->type || !entity_has(world, entity, filter->type->index)) return entity;
  }
  return NO_ENTITY;
}

static Entity next_of_type(const World *world, const EntityFilter *filter, Candidates *candidates) {
  uint32_t type = filter->type->index;
  const Component **at = &candidates->component;
  while ((*at = component_next_of_type(world, type, *at)))
    if (*at == component_find(world, (*at)->entity, type)) return (*at)->entity;
  candidates->way = BY_NAME;
  return next_of_name(world, filter, candidates);
}

static Entity next_candidate(const NearbySearch *search, Candidates *candidates) {
  const World *world = search->game->world;
  switch (candidates->way) {
  case BY_TYPE: return next_of_type(world, &search->filter, candidates);
  case BY_NAME: return next_of_name(world, &search->filter, candidates);
  case BY_TEAM: return team_units_next(&candidates->units);
  case BY_PLAYERS: return candidates->at = player_after(search->game, candidates->at);
  default: return candidates->at = entity_next_inside(world, candidates->at, WORLD_ROOT);
  }
}

typedef struct {
  Entity entity;
  double distance;
} Match;

typedef struct {
  NearbySearch *search;
  bool wants_all;
  Array(Match) all;
  Match nearest;
  Rect area; /* that the index is being asked for */
} Matches;

static int compare_matches(const void *first, const void *second, void *world) {
  const Match *a = first, *b = second;
  if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
  return entity_compare_order(world, a->entity, b->entity);
}

static void consider(Matches *matches, Entity entity, Vec2 position) {
  NearbySearch *search = matches->search;
  Match match = {entity, vec2_distance(search->position, position)};
  search->effort++;
  if (match.distance > search->radius + EPSILON ||
      (matches->nearest.entity.slot &&
       compare_matches(&match, &matches->nearest, search->game->world) >= 0) ||
      !filter_accepts(search->game, &search->filter, entity))
    return;
  if (matches->wants_all)
    array_push(&matches->all, match);
  else
    matches->nearest = match;
}

/* Looks at as many candidates as the index would look at cells. True if those were the last. */
static bool try_candidates(Matches *matches, Candidates *candidates, double radius) {
  const NearbySearch *search = matches->search;
  double most = FEW_CANDIDATES + radius * radius;
  for (uint32_t count = 0; count < most; count++) {
    Entity entity = next_candidate(search, candidates);
    if (!entity.slot) return true;
    consider(matches, entity, entity_world_position(search->game->world, entity));
  }
  return false;
}

static void consider_if_in_area(Matches *matches, Entity entity) {
  Vec2 position = entity_world_position(matches->search->game->world, entity);
  if (rect_contains(matches->area, position)) consider(matches, entity, position);
}

static void visit_shape(void *matches, const Shape *shape) {
  consider_if_in_area(matches, shape->entity);
}

static void try_area(Matches *matches, double radius) {
  NearbySearch *search = matches->search;
  const World *world = search->game->world;
  matches->area = rect_expanded(rect_at(search->position), radius + 2 * EPSILON);
  if (search->owner)
    space_hold_all(search->owner);
  else
    search->effort += world->state.entities / 4; /* the index may not be there to help */
  if (space_peek(search->game)->holds_all) {
    space_visit(search->game, UINT32_MAX, rect_expanded(matches->area, EPSILON), visit_shape,
                matches);
    return;
  }
  each_inside (entity, world, WORLD_ROOT)
    if (!entity_is_root(entity) && entity_is_active(world, entity))
      consider_if_in_area(matches, entity);
}

/* Two searches take turns: one goes through the candidates, the other outwards through the index.
 * Either gives the answer, so the cost is that of the shorter. */
Entity nearby_nearest(NearbySearch *search) {
  Matches matches = {search};
  Candidates candidates = candidates_of(search);
  double radius = MIN(FIRST_RADIUS, search->radius);
  while (!try_candidates(&matches, &candidates, radius)) {
    try_area(&matches, radius);
    if (radius == search->radius ||
        (matches.nearest.entity.slot && matches.nearest.distance <= radius))
      break;
    radius = MIN(radius * RADIUS_GROWTH, search->radius);
  }
  return matches.nearest.entity;
}

EntitySpan nearby_all(NearbySearch *search) {
  Matches matches = {search, .wants_all = true};
  Candidates candidates = candidates_of(search);
  if (!try_candidates(&matches, &candidates, search->radius)) {
    matches.all.count = 0;
    try_area(&matches, search->radius);
  }
  size_t count = matches.all.count;
  if (count)
    sort_with_context(matches.all.items, count, sizeof(Match), compare_matches,
                      search->game->world);
  EntitySpan found = {arena_new(search->game->scratch, Entity, count), count};
  for (size_t i = 0; i < count; i++) found.items[i] = matches.all.items[i].entity;
  array_free(&matches.all);
  return found;
}
