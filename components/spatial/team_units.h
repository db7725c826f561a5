/* A team's units: what a `target` of "team:Red" chooses among.
 *
 * A unit is an active entity of that team, other than a shot, that has a Health, a Collider or a
 * way to move. So a group is no unit, and neither is a unit's label. An entity that names its team
 * itself is a unit also without those, if nothing inside it has them. */
#pragma once

#include "components/spatial/space.h"

bool team_has_unit(const Game *game, Text team, Entity entity);

/* Keeps a list of them until the tree changes. */
void team_units_refresh(Game *game, Text team);

/* Goes through them in tree order, by that list if there is one. */
typedef struct {
  const Game *game;
  Text team;
  bool is_listed;
  EntitySpan listed; /* those still to come */
  Entity at;
} TeamUnits;

TeamUnits team_units_of(const Game *game, Text team);
Entity team_units_next(TeamUnits *units); /* NO_ENTITY after the last */
