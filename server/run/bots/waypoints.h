/* Positions near the root of a search, kept so that a simulation need not play its way to them
 * again. They are a cache, and hold only what was reached with no chance and no guess. */
#pragma once

#include "run/search/chooser.h"

/* An index + 1. Zero is the root. */
typedef uint32_t WaypointId;

/* Which move was made: its team, and its place among the moves that the tree was offered. */
typedef struct {
  Text team;
  uint32_t index;
} Turning;

typedef struct {
  Turning turning; /* that led to it */
  WaypointId first_child, next_sibling;
  size_t snapshot, first_move, move_count;
  double score;
} Waypoint;

typedef struct {
  Array(Waypoint) all;
  WaypointId first; /* of the root's children */
  Array(Move) moves;
  Buffer snapshots;
} Waypoints;

/* Zero where it is not kept. */
WaypointId waypoints_find(const Waypoints *waypoints, WaypointId from, Turning turning);

/* Keeps the chooser's game and moves. Zero where there is no room. */
WaypointId waypoints_add(Waypoints *waypoints, WaypointId from, Turning turning,
                         const Chooser *chooser, double score);

/* Gives the chooser the moves that it had there, and returns the score. Its game stays as it is. */
double waypoints_recall(const Waypoints *waypoints, WaypointId id, Chooser *chooser);

/* Puts the chooser's game there. */
void waypoints_restore(const Waypoints *waypoints, WaypointId id, Chooser *chooser);

void waypoints_free(Waypoints *waypoints);
