/* The shape of the tree: walking it, and making, copying, moving and deleting entities. */
#include "engine/world/internal.h"

/* Wide enough for many insertions between two siblings, and narrow enough that a parent can take
 * a trillion last children in turn before its ranks overflow. */
#define RANK_GAP (UINT64_C(1) << 24)

static Node *node_at(const World *world, uint32_t slot) { return &world->nodes.items[slot]; }

Entity entity_child_at(const World *world, Entity parent, size_t index) {
  const Node *node = entity_node(world, parent);
  if (index >= node->child_count) return NO_ENTITY;
  bool from_start = index < node->child_count / 2;
  uint32_t slot = from_start ? node->first_child : node->last_child;
  for (size_t steps = from_start ? index : node->child_count - 1 - index; steps; steps--)
    slot = from_start ? node_at(world, slot)->next : node_at(world, slot)->previous;
  return entity_in_slot(world, slot);
}

Entity entity_skip_inside(const World *world, Entity entity, Entity top) {
  for (uint32_t slot = entity.slot; slot && slot != top.slot; slot = node_at(world, slot)->parent)
    if (node_at(world, slot)->next) return entity_in_slot(world, node_at(world, slot)->next);
  return NO_ENTITY;
}

Entity entity_next_inside(const World *world, Entity entity, Entity top) {
  Entity child = entity_first_child(world, entity);
  return child.slot ? child : entity_skip_inside(world, entity, top);
}

bool entity_is_inside(const World *world, Entity entity, Entity top) {
  for (uint32_t slot = entity.slot; slot; slot = node_at(world, slot)->parent)
    if (slot == top.slot) return true;
  return false;
}

int entity_depth(const World *world, Entity entity) {
  int depth = 0;
  for (uint32_t slot = entity_node(world, entity)->parent; slot;
       slot = node_at(world, slot)->parent)
    depth++;
  return depth;
}

int entity_compare_order(const World *world, Entity a, Entity b) {
  int deeper = entity_depth(world, a) - entity_depth(world, b);
  const Node *left = entity_node(world, a), *right = entity_node(world, b);
  for (int i = 0; i < deeper; i++) left = node_at(world, left->parent);
  for (int i = 0; i < -deeper; i++) right = node_at(world, right->parent);
  if (left == right) return deeper;
  while (left->parent != right->parent) {
    left = node_at(world, left->parent);
    right = node_at(world, right->parent);
  }
  return left->rank < right->rank ? -1 : 1;
}

/* Ranks a new node above `low`. Where it is crowded, the siblings after it are spread over the
 * first stretch that has room, which keeps the cost of an insertion logarithmic on average. */
static void make_room(World *world, Node *node, uint64_t low) {
  uint64_t count = 1, step = RANK_GAP;
  const Node *end = node;
  for (; end->next; end = node_at(world, end->next), count++) {
    uint64_t room = (node_at(world, end->next)->rank - low) / (count + 1);
    if (room < count) continue;
    step = room;
    break;
  }
  for (; count; count--, node = node_at(world, node->next)) node->rank = low += step;
}

void entity_note_change(World *world, Entity entity) {
  const Node *node = entity_node(world, entity);
  world->state.tree_version++;
  world->state.branch_version += node->child_count != 0;
  each_type (type, node->types) world->pools[type].state.version++;
}

void entity_tell_systems(World *world, Entity changed) {
  if (!world->game) return;
  const Engine *engine = world->engine;
  world->state.needs_refresh = true;
  TypeSet systems =
      type_set_common(entity_node(world, WORLD_ROOT)->types, engine->with.entity_changed);
  each_type (type, systems)
    engine_type(engine, type)
        ->hooks.entity_changed(world->game, world_system(world, type), changed);
}

void entity_tell_systems_and_parent(World *world, Entity changed) {
  entity_tell_systems(world, changed);
  Entity parent = entity_parent(world, changed);
  if (!world->game || entity_is_root(parent)) return;
  each_component_in (component, world, parent, world->engine->with.entity_changed)
    if (component_meta(world, component->id)->is_started)
      component_type(world, component)->hooks.entity_changed(world->game, component, changed);
}

static void link_in(World *world, Entity entity, Entity parent, Entity before) {
  Node *node = entity_node(world, entity), *above = entity_node(world, parent);
  node->parent = parent.slot;
  node->next = before.slot;
  node->previous = before.slot ? entity_node(world, before)->previous : above->last_child;
  *(node->previous ? &node_at(world, node->previous)->next : &above->first_child) = entity.slot;
  *(node->next ? &node_at(world, node->next)->previous : &above->last_child) = entity.slot;
  above->child_count++;
  make_room(world, node, node->previous ? node_at(world, node->previous)->rank : 0);
  entity_placement(world, entity)->is_nested = !entity_is_root(parent);
}

static void link_out(World *world, Entity entity) {
  const Node *node = entity_node(world, entity);
  Node *above = node_at(world, node->parent);
  *(node->previous ? &node_at(world, node->previous)->next : &above->first_child) = node->next;
  *(node->next ? &node_at(world, node->next)->previous : &above->last_child) = node->previous;
  above->child_count--;
}

static void attach(World *world, Entity entity, Entity parent, Entity before) {
  link_in(world, entity, parent, before);
  entity_note_change(world, entity);
  entity_tell_systems_and_parent(world, entity);
}

/* It keeps its `parent`, which is told. */
static void detach(World *world, Entity entity) {
  link_out(world, entity);
  entity_note_change(world, entity);
  entity_tell_systems_and_parent(world, entity);
}

void entity_put_last(World *world, Component *const *children) {
  if (!*children) return;
  Entity parent = entity_parent(world, (*children)->entity);
  for (Component *const *child = children; *child; child++) {
    link_out(world, (*child)->entity);
    link_in(world, (*child)->entity, parent, NO_ENTITY);
    entity_note_change(world, (*child)->entity);
  }
  entity_tell_systems_and_parent(world, (*children)->entity);
}

void entity_rename(World *world, Entity entity, Text name) {
  Node *node = entity_node(world, entity);
  if (node->name) {
    uint32_t previous = node->previous_same_name, next = node->next_same_name;
    if (previous)
      node_at(world, previous)->next_same_name = next;
    else
      map_set(&world->slot_by_name, node->name, next);
    if (next) node_at(world, next)->previous_same_name = previous;
  }
  node->name = name;
  node->previous_same_name = 0;
  node->next_same_name = name ? map_get(&world->slot_by_name, name) : 0;
  if (node->next_same_name) node_at(world, node->next_same_name)->previous_same_name = entity.slot;
  if (name) map_set(&world->slot_by_name, name, entity.slot);
  world->state.tree_version++;
}

void entity_refresh_activity(World *world, Entity top) {
  for (Entity entity = top; entity.slot;) {
    Node *node = entity_node(world, entity);
    bool active_in_tree = node->active && node_at(world, node->parent)->active_in_tree;
    if (active_in_tree == node->active_in_tree) {
      entity = entity_skip_inside(world, entity, top);
      continue;
    }
    node->active_in_tree = active_in_tree;
    entity_note_change(world, entity);
    each_component (component, world, entity) {
      if (!active_in_tree)
        component_sleep(world, component);
      else if (component_meta(world, component->id)->is_started)
        component_wake(world, component);
      else if (world->game)
        array_push(&world->unstarted, component->id);
    }
    entity = entity_next_inside(world, entity, top);
  }
}

static Entity make_entity(World *world, Entity parent, Entity before, uint32_t id) {
  if (!id || id > MAX_ID || map_get(&world->slot_by_id, id)) id = world->scene.next_id;
  world->scene.next_id = MAX(world->scene.next_id, id + 1);
  Entity entity = {world->state.first_free_slot, id};
  if (entity.slot) {
    world->state.first_free_slot = entity_node(world, entity)->next;
  } else {
    entity.slot = (uint32_t)world->nodes.count;
    array_push(&world->nodes, (Node){0});
    array_push(&world->placements, (Placement){0});
  }
  *entity_node(world, entity) = (Node){
      .id = id,
      .scale = {1, 1},
      .is_alive = true,
      .active = true,
      .visible = true,
      .active_in_tree = entity_node(world, parent)->active_in_tree,
  };
  *entity_placement(world, entity) = (Placement){.facing = FACING_SOUTH};
  map_set(&world->slot_by_id, id, entity.slot);
  world->state.entities++;
  attach(world, entity, parent, before);
  return entity;
}

typedef struct {
  size_t count;
  int height;
} Extent;

static Extent extent_of(const World *world, Entity entity) {
  Extent extent = {1, 1};
  each_child (child, world, entity) {
    Extent inner = extent_of(world, child);
    extent.count += inner.count;
    extent.height = MAX(extent.height, inner.height + 1);
  }
  return extent;
}

static bool has_room(const World *world, Entity parent, Extent added, Error *error) {
  if (world->state.entities + added.count > MAX_ENTITIES)
    return error_set(error, ERROR_LIMIT, "A scene holds at most 2,000,000 entities.");
  if (entity_depth(world, parent) + added.height > MAX_DEPTH)
    return error_set(error, ERROR_LIMIT, "Entities nest at most %d deep.", MAX_DEPTH);
  return true;
}

static bool has_ids(const World *world, size_t count, Error *error) {
  if (world->scene.next_id + count - 1 <= MAX_ID) return true;
  return error_set(error, ERROR_LIMIT,
                   "This scene has run out of ids, which end at %d. Lower the largest ids and "
                   "\"nextId\" in its file.",
                   MAX_ID);
}

Entity entity_create(World *world, Entity parent, Entity before, uint32_t id, Error *error) {
  if (!has_room(world, parent, (Extent){1, 1}, error)) return NO_ENTITY;
  bool needs_id = !id || id > MAX_ID || map_get(&world->slot_by_id, id);
  if (needs_id && !has_ids(world, 1, error)) return NO_ENTITY;
  return make_entity(world, parent, before, id);
}

Entity entity_copy_tree(World *world, Entity parent, const World *from, Entity original,
                        bool keeps_ids) {
  Entity copy = make_entity(world, parent, NO_ENTITY, keeps_ids ? original.id : 0);
  Node *node = entity_node(world, copy);
  const Node *source = entity_node(from, original);
  node->rotation = source->rotation;
  node->scale = source->scale;
  node->active = source->active;
  node->visible = source->visible;
  node->active_in_tree = node->active_in_tree && source->active;
  node->set = source->set;
  node->prefab = source->prefab;
  node->origin = source->origin;
  node->unknown = source->unknown;
  entity_rename(world, copy, source->name);
  entity_placement(world, copy)->position = entity_placement(from, original)->position;
  entity_placement(world, copy)->facing = entity_placement(from, original)->facing;
  each_component (component, from, original) component_copy(world, copy, from, component);
  each_child (child, from, original) entity_copy_tree(world, copy, from, child, keeps_ids);
  return copy;
}

static void move(World *world, Entity entity, Entity parent, Entity before) {
  if (entity_equal(before, entity)) return;
  bool changes_parent = entity_node(world, entity)->parent != parent.slot;
  detach(world, entity);
  attach(world, entity, parent, before);
  if (changes_parent) entity_placement(world, entity)->moved_at = 0;
  entity_refresh_activity(world, entity);
}

static Entity copy_checked(World *world, Entity parent, Entity before, const World *from,
                           Entity original, bool keeps_ids, Error *error) {
  Extent extent = extent_of(from, original);
  if (!has_room(world, parent, extent, error) || !has_ids(world, extent.count, error))
    return NO_ENTITY;
  /* A copy made inside its original would be copied in turn, so it is made at the top. */
  bool is_inside = world == from && entity_is_inside(world, parent, original);
  Entity copy = entity_copy_tree(world, is_inside ? WORLD_ROOT : parent, from, original, keeps_ids);
  if (is_inside || before.slot) move(world, copy, parent, before);
  return copy;
}

Entity entity_copy(World *world, Entity parent, Entity before, const World *from, Entity original,
                   Error *error) {
  return copy_checked(world, parent, before, from, original, false, error);
}

Entity entity_restore(World *world, Entity parent, Entity before, const World *from,
                      Entity original, Error *error) {
  return copy_checked(world, parent, before, from, original, true, error);
}

bool entity_reparent(World *world, Entity entity, Entity parent, Entity before, Error *error) {
  if (entity_is_inside(world, parent, entity))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"%.100s\" cannot go inside itself. Choose a parent that is outside it.",
                     entity_name(world, entity));
  bool goes_deeper = entity_depth(world, parent) >= entity_depth(world, entity);
  if (goes_deeper && !has_room(world, parent, (Extent){0, extent_of(world, entity).height}, error))
    return false;
  move(world, entity, parent, before);
  return true;
}

size_t entity_delete(World *world, Entity entity) {
  size_t count = 1;
  for (Entity child; (child = entity_last_child(world, entity)).slot;)
    count += entity_delete(world, child);
  for (Component *component;
       (component = component_at(world, entity_node(world, entity)->first_component));)
    component_remove(world, component);
  entity_rename(world, entity, 0);
  detach(world, entity);
  map_set(&world->slot_by_id, entity.id, 0);
  *entity_node(world, entity) = (Node){.next = world->state.first_free_slot};
  world->state.first_free_slot = entity.slot;
  world->state.entities--;
  return count;
}
