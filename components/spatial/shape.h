/* A Shape describes an entity that can block, touch or be touched: its axis-aligned boxes, and
 * flags for the roles that its components give it. It is worked out from the scene alone. */
#pragma once

#include "components/spatial/geometry_math.h"
#include "generated/components.h"

/* The types that move their entity by themselves, as an upright box. A RigidBody is not one. */
#define MOVER_TYPES                                                                                \
  TYPES(TYPE_PLAYER, TYPE_BODY, TYPE_GRID_MOVEMENT, TYPE_PATROL, TYPE_CHASE, TYPE_PUSHABLE)

/* A rigid body rests a little in or off a solid, so it touches one that is this near. */
#define SKIN 0.01

/* Shapes with different flags are indexed apart, so a search for walls never visits a crowd. */
typedef enum {
  SHAPE_SHOWN = 1 << 0,   /* without this it is only tiles, or a hidden body that may need waking */
  SHAPE_WALL = 1 << 1,    /* tiles, or a solid box that does not move by itself */
  SHAPE_BLOCKER = 1 << 2, /* it moves, and is solid or holds a cell */
  SHAPE_SOLID = 1 << 3,   /* its box blocks */
  SHAPE_TILES = 1 << 4,
  SHAPE_GRID = 1 << 5,
  SHAPE_BODY = 1 << 6,
  SHAPE_SENSOR = 1 << 7,  /* a Collider or Room with a message, or a plate */
  SHAPE_VISITOR = 1 << 8, /* it sets sensors off */
  SHAPE_HARMFUL = 1 << 9,
  SHAPE_DAMAGEABLE = 1 << 10,
  SHAPE_ONE_WAY = 1 << 11, /* it is solid only to what comes down on its top */
  SHAPE_JOSTLER = 1 << 12, /* a blocker that others stop too, as in a crowd or a stack */
  SHAPE_FEELER = 1 << 14,  /* a script of its hears of all that it touches */
  SHAPE_POINT = 1 << 15,   /* it has no role, and is only there to be found: see `space_hold_all` */
} ShapeFlag;

typedef struct {
  Rect fat_box;            /* in the world; encloses `extent` throughout this frame's move */
  uint32_t previous, next; /* in its hash bucket, or in the free list; each an index + 1 */
  uint32_t tier;           /* an index + 1; 0 while it is not in the hash */
  int32_t cell_x, cell_y;
  uint32_t flags;
  Text layer, team; /* folded; the team only of one that is harmful or damageable */
  bool is_rigid;    /* it has a RigidBody, or is inside one */
  bool has_form;    /* it is rigid, a circle or a polygon, so `box` only encloses it: see form.h */
  Entity entity;
  /* These are relative to the entity's world position. */
  Rect box;    /* its Collider's, or a default */
  Rect extent; /* `box` together with its Room, its tiles and a visitor's Geometry */
} Shape;

/* Its flags are 0 if the entity needs no shape. Its fat box has no margin. */
Shape shape_from_scene(const Game *game, Entity entity);

/* Sets its `box` and `extent` from the scene. */
void shape_measure(const Game *game, Shape *shape);

/* Its extent together with its entity's own position. */
static inline Rect shape_span(const Shape *shape) {
  return rect_union(shape->extent, rect_at(vec2(0, 0)));
}

/* All of the world that the shape covers during this frame's move. */
Rect shape_swept_extent(const Game *game, const Shape *shape);

/* The bounds of a box in the entity's own coordinates, once it is rotated and scaled. */
Rect shape_bounds_of(const World *world, Entity entity, Rect own);

/* The folded name of the entity's collision layer; empty if it has none. */
Text shape_layer_of(const Game *game, Entity entity);

/* Its `box` and its `extent`, where they are in the world. */
static inline Rect shape_box(const Game *game, const Shape *shape) {
  return rect_moved(shape->box, entity_world_position(game->world, shape->entity));
}

static inline Rect shape_extent(const Game *game, const Shape *shape) {
  return rect_moved(shape->extent, entity_world_position(game->world, shape->entity));
}

/* The flags of whatever can set this shape off. */
static inline uint32_t shape_visitor_flags(const Shape *shape) {
  return (shape->flags & SHAPE_SENSOR ? SHAPE_VISITOR : 0) |
         (shape->flags & SHAPE_HARMFUL ? SHAPE_DAMAGEABLE : 0) |
         (shape->flags & SHAPE_FEELER ? SHAPE_SHOWN : 0);
}

/* Whether its box stands for something, as that of a Room or a Tilemap alone does not. */
static inline bool shape_is_tangible(const Game *game, const Shape *shape) {
  return (shape->flags & SHAPE_VISITOR) || collider_of(game, shape->entity) ||
         !entity_has_any(game->world, shape->entity, TYPES(TYPE_ROOM, TYPE_TILEMAP));
}

/* Whether two layers collide: they are the same, or one is empty. */
static inline bool layers_collide(Text a, Text b) { return !a || !b || a == b; }

/* An entity never blocks, touches or hurts its ancestors or its descendants. */
static inline bool entities_are_nested(const World *world, Entity a, Entity b) {
  return entity_is_inside(world, a, b) || entity_is_inside(world, b, a);
}

/* Whether an ancestor moves by itself. */
bool space_is_carried(const World *world, Entity entity);

/* What `Shape.box` is or would be, for an entity that may be hidden or have no shape. */
Rect space_box_around(const Game *game, Entity entity);
