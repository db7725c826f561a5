/* The tree of a Monte Carlo search. A node stands for a series of moves, not for a position, so one
 * tree serves however the dice fall and the cards lie: this is Information Set MCTS (Cowling,
 * Powley and Whitehouse, 2012). Zero is a tree with only its root. */
#pragma once

#include "base/random.h"
#include "run/search/chooser.h"

typedef uint64_t MovePath; /* a hash of the moves that lead to a node; 0 for the root */

typedef struct {
  MovePath path;
  uint32_t visits;
  uint32_t offers; /* the times that its move could have been chosen */
  double total;    /* of what those visits were worth to the team that makes the move */
  bool wins;       /* at once, and leaving nothing to chance */
} TreeNode;

typedef struct {
  Array(TreeNode) nodes;
  Map by_path; /* to 1 + the index */
} MoveTree;

/* The same in every process, however texts are numbered. */
MovePath move_path_after(MovePath path, const Texts *texts, const Move *move);

/* Both pointers are good until a node is added. `move_tree_find` gives NULL for a new path. */
TreeNode *move_tree_find(const MoveTree *tree, MovePath path);
TreeNode *move_tree_add(MoveTree *tree, MovePath path);

/* Which of the paths to try next: a win, else a new one, else that with the highest upper bound. */
size_t move_tree_select(MoveTree *tree, const MovePath *paths, size_t count, Random *random);

/* Whether the search has come to prefer one node to another. Either may be NULL. */
bool tree_node_is_better(const TreeNode *node, const TreeNode *other);

void move_tree_free(MoveTree *tree);
