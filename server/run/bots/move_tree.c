#include "run/bots/move_tree.h"

static MovePath mix(MovePath path, uint64_t bits) { return random_next(&(Random){path ^ bits}); }

static MovePath mix_number(MovePath path, double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return mix(path, bits);
}

static MovePath mix_text(MovePath path, const Texts *texts, Text text) {
  return text ? mix(path, text_hash(texts, text)) : path;
}

MovePath move_path_after(MovePath path, const Texts *texts, const Move *move) {
  path = mix(path, move->type);
  for (size_t i = 0; move->type == MOVE_HOLD && i < MOST_INPUTS_HELD; i++)
    path = mix_text(path, texts, move->inputs[i].action);
  if (move->type != MOVE_ACT) return path;
  const Act *act = &move->act;
  path = mix(mix(path, act->type), (uint64_t)act->entity.id << 32 | act->to.id);
  path = mix_text(mix_text(path, texts, act->team), texts, act->name);
  if (act->has_position) path = mix_number(mix_number(path, act->position.x), act->position.y);
  double number;
  if (value_as_number(act->value, &number)) return mix_number(path, number);
  return mix_text(path, texts, value_held_text(act->value));
}

/* The key in `by_path` that has this path, or the free one where it belongs. */
static uint32_t key_of(const MoveTree *tree, MovePath path, uint32_t *entry) {
  for (uint32_t key = (uint32_t)path | 1;; key += 2) {
    *entry = map_get(&tree->by_path, key);
    if (!*entry || tree->nodes.items[*entry - 1].path == path) return key;
  }
}

TreeNode *move_tree_find(const MoveTree *tree, MovePath path) {
  uint32_t entry;
  key_of(tree, path, &entry);
  return entry ? &tree->nodes.items[entry - 1] : NULL;
}

TreeNode *move_tree_add(MoveTree *tree, MovePath path) {
  uint32_t entry, key = key_of(tree, path, &entry);
  assert(!entry);
  array_push(&tree->nodes, (TreeNode){path, .offers = 1});
  map_set(&tree->by_path, key, (uint32_t)tree->nodes.count);
  return &array_last(&tree->nodes);
}

/* UCB1 with a fourth root in place of the root of a logarithm: `sqrt` is exact on every machine. */
static double upper_bound(const TreeNode *node) {
  static const double EXPLORATION = 0.4;
  return node->total / node->visits + EXPLORATION * sqrt(sqrt(node->offers) / node->visits);
}

size_t move_tree_select(MoveTree *tree, const MovePath *paths, size_t count, Random *random) {
  enum { BOUND_OF_NEW = 1000, BOUND_OF_WIN };
  size_t best = 0;
  uint32_t ties = 0;
  double highest = -1;
  for (size_t i = 0; i < count; i++) {
    TreeNode *node = move_tree_find(tree, paths[i]);
    if (node) node->offers++;
    double bound = !node || !node->visits ? BOUND_OF_NEW
                   : node->wins           ? BOUND_OF_WIN
                                          : upper_bound(node);
    if (bound > highest) ties = 0;
    if (bound < highest || random_below(random, ++ties)) continue;
    highest = bound;
    best = i;
  }
  return best;
}

bool tree_node_is_better(const TreeNode *node, const TreeNode *other) {
  if (!node || !other) return node;
  if (node->wins != other->wins) return node->wins;
  return node->visits != other->visits ? node->visits > other->visits : node->total > other->total;
}

void move_tree_free(MoveTree *tree) {
  array_free(&tree->nodes);
  map_free(&tree->by_path);
}
