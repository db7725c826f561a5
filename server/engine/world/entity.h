/* Entities: the tree, their own keys, and where they are. Apart from `entity_exists`, functions
 * expect an entity that exists. */
#pragma once

#include "engine/world/world.h"

static inline Node *entity_node(const World *world, Entity entity) {
  return &world->nodes.items[entity.slot];
}

static inline Placement *entity_placement(const World *world, Entity entity) {
  return &world->placements.items[entity.slot];
}

/* Slot 0 gives NO_ENTITY. */
static inline Entity entity_in_slot(const World *world, uint32_t slot) {
  return (Entity){slot, world->nodes.items[slot].id};
}

static inline bool entity_exists(const World *world, Entity entity) {
  if (entity.slot >= world->nodes.count) return false;
  return entity_node(world, entity)->is_alive && entity_node(world, entity)->id == entity.id;
}

/* It exists, and it and all above it are active. */
static inline bool entity_is_active(const World *world, Entity entity) {
  return entity_exists(world, entity) && entity_node(world, entity)->active_in_tree;
}

static inline bool entity_is_root(Entity entity) { return entity.slot == WORLD_ROOT.slot; }

static inline const char *entity_name(const World *world, Entity entity) {
  return world_chars(world, entity_node(world, entity)->name);
}

/* For a sentence: its name, or "#17" where it has none or is gone. */
const char *entity_label(const World *world, Entity entity);

/* It and all above it are visible. */
bool entity_is_visible(const World *world, Entity entity);

/* The tree. Each of these gives NO_ENTITY where there is none. */

static inline Entity entity_parent(const World *world, Entity entity) {
  return entity_in_slot(world, entity_node(world, entity)->parent);
}

static inline Entity entity_first_child(const World *world, Entity entity) {
  return entity_in_slot(world, entity_node(world, entity)->first_child);
}

static inline Entity entity_last_child(const World *world, Entity entity) {
  return entity_in_slot(world, entity_node(world, entity)->last_child);
}

static inline Entity entity_next_sibling(const World *world, Entity entity) {
  return entity_in_slot(world, entity_node(world, entity)->next);
}

static inline Entity entity_previous_sibling(const World *world, Entity entity) {
  return entity_in_slot(world, entity_node(world, entity)->previous);
}

Entity entity_child_at(const World *world, Entity parent, size_t index);

/* The entity after this one in tree order, staying inside `top`; or the one after all that is
 * inside this one. */
Entity entity_next_inside(const World *world, Entity entity, Entity top);
Entity entity_skip_inside(const World *world, Entity entity, Entity top);

/* The tree must keep its shape meanwhile. `each_inside` begins with `top` itself. */
#define each_child(child, world, parent)                                                           \
  for (Entity child = entity_first_child(world, parent); (child).slot;                             \
       (child) = entity_next_sibling(world, child))
#define each_inside(entity, world, top)                                                            \
  for (Entity entity = (top); (entity).slot; (entity) = entity_next_inside(world, entity, top))

bool entity_is_inside(const World *world, Entity entity, Entity top); /* or is `top` */
int entity_depth(const World *world, Entity entity);                  /* 1 at the top level */
int entity_compare_order(const World *world, Entity a, Entity b);     /* tree order, for qsort */

/* Changing the tree. `before` is a child of `parent`, or NO_ENTITY for the end. */

/* An `id` of 0, or one that is in use, gets the next new one. NO_ENTITY past a limit. */
Entity entity_create(World *world, Entity parent, Entity before, uint32_t id, Error *error);

/* Copies `original` and what is inside it, from this World or another: keys, properties and the
 * notes for files, but no private state. Ids are new. `parent` may be inside `original`. */
Entity entity_copy(World *world, Entity parent, Entity before, const World *from, Entity original,
                   Error *error);

/* The same, but each copy has its original's id where that is not in use. */
Entity entity_restore(World *world, Entity parent, Entity before, const World *from,
                      Entity original, Error *error);

/* Its position stays the same numbers. Fails where it would be inside itself, or too deep. */
bool entity_reparent(World *world, Entity entity, Entity parent, Entity before, Error *error);

/* Makes siblings their parent's last children, in this order. Each is given by one of its
 * components, and NULL ends the list. */
void entity_put_last(World *world, Component *const *children);

/* At once, with what is inside it; returns how many went. Components use `game_destroy_entity`. */
size_t entity_delete(World *world, Entity entity);

/* An entity's own keys, by reflection. */

typedef enum {
  ENTITY_NAME,
  ENTITY_POSITION,
  ENTITY_ROTATION,
  ENTITY_SCALE,
  ENTITY_FACING,
  ENTITY_ACTIVE,
  ENTITY_VISIBLE,
  ENTITY_KEY_COUNT,
} EntityKey;

extern const Field entity_fields[ENTITY_KEY_COUNT];

Value entity_get(const World *world, Entity entity, EntityKey key);
Value entity_default(const World *world, EntityKey key);

/* `value` fits `entity_fields[key]`. Marks the key as set. Setting the position is a teleport. */
void entity_set(World *world, Entity entity, EntityKey key, Value value);

/* Its own team or its nearest ancestor's. Where a component that could name one leaves it empty and
 * nothing else names one, "Player". Otherwise none. */
Text entity_team(const World *world, Entity entity);

/* Where it is. */

static inline Vec2 entity_position(const World *world, Entity entity) {
  return entity_placement(world, entity)->position;
}

/* From the entity's own coordinates to its parent's, and to the world's. */
static inline Affine entity_to_parent(const World *world, Entity entity) {
  const Node *node = entity_node(world, entity);
  return affine_make(entity_position(world, entity), node->rotation, node->scale);
}

Affine entity_to_world(const World *world, Entity entity);

/* A point in its parent's coordinates as one of the world, and the reverse. */
static inline Vec2 entity_point_to_world(const World *world, Entity entity, Vec2 point) {
  if (!entity_placement(world, entity)->is_nested) return point;
  return affine_apply(entity_to_world(world, entity_parent(world, entity)), point);
}

static inline Vec2 entity_point_from_world(const World *world, Entity entity, Vec2 point) {
  if (!entity_placement(world, entity)->is_nested) return point;
  return affine_apply_inverse(entity_to_world(world, entity_parent(world, entity)), point);
}

static inline Vec2 entity_world_position(const World *world, Entity entity) {
  return entity_point_to_world(world, entity, entity_position(world, entity));
}

static inline void placement_move(Placement *placement, uint32_t frame, Vec2 position) {
  if (placement->moved_at != frame) placement->moved_from = placement->position;
  placement->moved_at = frame;
  placement->position = vec2_saturated(position);
}

/* Travels to `position`, crossing what lies between. A frame's moves count as one. */
static inline void entity_move(World *world, Entity entity, Vec2 position) {
  placement_move(entity_placement(world, entity), world->state.frame, position);
}

/* Appears at `position`, crosses nothing, and forgets its last move. */
void entity_teleport(World *world, Entity entity, Vec2 position);

/* Turns to the nearest of the four directions; a diagonal faces east or west. */
static inline void entity_face(World *world, Entity entity, Vec2 direction) {
  uint8_t *facing = &entity_placement(world, entity)->facing;
  /* By a table, since in a crowd no branch on the direction can be predicted. */
  static const uint8_t facings[2][2] = {{FACING_EAST, FACING_WEST}, {FACING_SOUTH, FACING_NORTH}};
  bool is_upright = fabs(direction.y) > fabs(direction.x),
       is_back[] = {direction.x < 0, direction.y < 0};
  if (is_upright | (direction.x != 0)) *facing = facings[is_upright][is_back[is_upright]];
}

Vec2 entity_direction(const World *world, Entity entity); /* that it faces, of length 1 */
