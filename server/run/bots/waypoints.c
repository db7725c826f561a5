#include "run/bots/waypoints.h"

#include "engine/reflect/caches.h"

enum { MOST_BYTES = 4 << 20 };

static Waypoint *waypoint_of(const Waypoints *waypoints, WaypointId id) {
  assert(id && id <= waypoints->all.count);
  return &waypoints->all.items[id - 1];
}

WaypointId waypoints_find(const Waypoints *waypoints, WaypointId from, Turning turning) {
  WaypointId id = from ? waypoint_of(waypoints, from)->first_child : waypoints->first;
  for (; id; id = waypoint_of(waypoints, id)->next_sibling) {
    Turning other = waypoint_of(waypoints, id)->turning;
    if (other.index == turning.index && other.team == turning.team) break;
  }
  return id;
}

WaypointId waypoints_add(Waypoints *waypoints, WaypointId from, Turning turning,
                         const Chooser *chooser, double score) {
  size_t bytes = waypoints->snapshots.length + game_footprint(chooser->game) +
                 (waypoints->moves.count + chooser->moves.count) * sizeof(Move);
  if (!USES_CACHES || bytes > MOST_BYTES) return 0;
  array_push(&waypoints->all, (Waypoint){turning, .snapshot = waypoints->snapshots.length,
                                         waypoints->moves.count, chooser->moves.count, score});
  game_save(chooser->game, &waypoints->snapshots);
  array_each (move, &chooser->moves) array_push(&waypoints->moves, *move);
  WaypointId *first = from ? &waypoint_of(waypoints, from)->first_child : &waypoints->first;
  array_last(&waypoints->all).next_sibling = *first;
  return *first = (WaypointId)waypoints->all.count;
}

double waypoints_recall(const Waypoints *waypoints, WaypointId id, Chooser *chooser) {
  const Waypoint *waypoint = waypoint_of(waypoints, id);
  memcpy(array_reserve(&chooser->moves, waypoint->move_count),
         waypoints->moves.items + waypoint->first_move, waypoint->move_count * sizeof(Move));
  chooser->moves.count = waypoint->move_count;
  return waypoint->score;
}

void waypoints_restore(const Waypoints *waypoints, WaypointId id, Chooser *chooser) {
  chooser_restore(chooser, waypoints->snapshots.bytes + waypoint_of(waypoints, id)->snapshot);
}

void waypoints_free(Waypoints *waypoints) {
  array_free(&waypoints->all);
  array_free(&waypoints->moves);
  buffer_free(&waypoints->snapshots);
}
