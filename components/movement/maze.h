/* The Maze is a table of what searches over cells have found out about the walls: which steps they
 * block, and which regions they shut off. All chasers share it, so each step is tried once, and a
 * chaser with no way to its target learns so without a search.
 *
 * It is a cache. It is made once searches have cost as much as filling it would, serves the cells
 * and the layer of whoever made it, and is dropped when a wall changes. */
#pragma once

#include "components/movement/cells.h"

/* NULL where it does not serve this search. */
Maze *maze_for(Game *game, const CellSearch *cells);

/* Whether a wall blocks a step between two neighbouring cells of the search. `maze` may be NULL. */
bool maze_blocks(Maze *maze, const CellSearch *cells, Vec2 from, Vec2 to);

/* True only where the search would fail. It can arrive nowhere outside `ends`. */
bool maze_rules_out(const Maze *maze, const CellSearch *cells, Rect ends);

/* For after each search. */
void maze_learn(Game *game, const CellSearch *cells, bool has_failed);
