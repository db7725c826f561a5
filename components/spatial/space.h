/* The spatial index: what is where, for walls, contacts and attacks.
 *
 * Each entity that can block, touch or be touched has a Shape. A shape is filed under its berth, a
 * box with room to move about in, so most moves leave the index alone and rest costs nothing.
 * All of it is a cache. The order in which shapes are visited must never decide anything. */
#pragma once

#include "components/spatial/geometry_math.h"
#include "generated/components.h"

/* Shapes are filed apart by their traits, so a search for walls never wades through a crowd. */
typedef enum {
  SHAPE_SHOWN = 1 << 0,   /* without this it is only tiles, or a hidden body that may need waking */
  SHAPE_WALL = 1 << 1,    /* tiles, or a solid box that does not move by itself */
  SHAPE_BLOCKER = 1 << 2, /* it moves, and is solid or holds a cell */
  SHAPE_SOLID = 1 << 3,   /* its box blocks */
  SHAPE_TILES = 1 << 4,
  SHAPE_GRID = 1 << 5,
  SHAPE_BODY = 1 << 6,
  SHAPE_SENSOR = 1 << 7,  /* a Collider or Room with a message, or a plate */
  SHAPE_VISITOR = 1 << 8, /* it sets those off */
  SHAPE_HARMFUL = 1 << 9,
  SHAPE_DAMAGEABLE = 1 << 10,
} ShapeFlag;

typedef struct {
  Rect fat_box;            /* in the world */
  uint32_t previous, next; /* in its bucket, or among the free shapes; each an index + 1 */
  uint32_t bucket;         /* + 1; 0 while it is not filed */
  uint32_t flags;
  int32_t level, cell_x, cell_y;
  Text layer;
  Entity entity;
  /* These are around the entity's place in the world. */
  Rect box;    /* its Collider's, or the default for what it is */
  Rect extent; /* that, with its Room and its tiles */
} Shape;

/* What is kept for each entity slot. */
typedef struct {
  Rect safe_box;          /* while its position stays in here, moving changes nothing else */
  uint32_t shape;         /* an index + 1 */
  uint32_t first_contact; /* for contacts.c */
  uint32_t last_corner, corner_frame; /* for motion.c */
  bool is_stale;                      /* it waits to be looked at anew */
  bool is_queued;                     /* it waits for its contacts to be checked */
  bool carries;                       /* something inside it has, or had, a shape or a Patrol */
} SpaceEntry;

static inline const Space *space_peek(const Game *game) {
  return slab_at(&game->world->pools[TYPE_SPACE].rows, 0, sizeof(Space));
}

void space_catch_up(Game *game, Space *space);

/* The World's index, brought up to date. Queries are right without this, only slower. */
static inline Space *space_get(Game *game) {
  Space *space = slab_at(&game->world->pools[TYPE_SPACE].rows, 0, sizeof(Space));
  if (space->stale.count || !space->is_open) space_catch_up(game, space);
  return space;
}

SpaceEntry *space_entry(Game *game, Space *space, uint32_t slot);

/* It has no traits where the entity needs none, or does not exist. */
Shape space_shape(const Game *game, Entity entity);

static inline Rect shape_box(const Game *game, const Shape *shape) {
  return rect_moved(shape->box, entity_world_position(game->world, shape->entity));
}

/* The traits of whatever can set this shape off. */
static inline uint32_t shape_visitor_flags(const Shape *shape) {
  return (shape->flags & SHAPE_SENSOR ? SHAPE_VISITOR : 0) |
         (shape->flags & SHAPE_HARMFUL ? SHAPE_DAMAGEABLE : 0);
}

/* Whether two layers meet: they are the same, or one is empty. */
static inline bool layers_collide(Text a, Text b) { return !a || !b || a == b; }

/* An entity never blocks, touches or hurts what is inside it or what it is inside. */
static inline bool entities_are_nested(const World *world, Entity a, Entity b) {
  return entity_is_inside(world, a, b) || entity_is_inside(world, b, a);
}

/* Whether something above it moves by itself. */
bool space_is_carried(const World *world, Entity entity);

/* What `Shape.box` is or would be, for an entity that may be hidden or have no shape. */
Rect space_box_around(const Game *game, Entity entity);

/* Visits every shape with one of these traits whose berth meets `box`. */
typedef void ShapeVisitor(void *context, const Shape *shape);
void space_visit(const Game *game, uint32_t flags, Rect box, ShapeVisitor *visit, void *context);

typedef struct {
  Entity *items;
  size_t count;
} EntitySpan;

/* The entities of those shapes, by id, in `game->scratch`. */
EntitySpan space_gather(const Game *game, uint32_t flags, Rect box);

/* What a `space_event` hook is told. Components of later folders react to movement through this. */
struct SpaceEvent {
  enum {
    SPACE_ENTERED,   /* `other` came into this sensor's zone; by now it may have been destroyed */
    SPACE_LEFT,      /* `other` left that zone, or stopped counting */
    SPACE_BLOCKED,   /* `other` stopped the entity's move */
    SPACE_BUMPED,    /* after SPACE_BLOCKED, if a person steered that step on a grid */
    SPACE_DISPLACED, /* the entity was edited, teleported or carried by an ancestor */
  } kind;
  Entity other;
};

/* Calls the `space_event` hook of each of the entity's components. */
void space_notify(Game *game, Entity entity, SpaceEvent event);

/* After a move that left the entity's calm: refiles and stirs it and all that it carries. */
void space_note_move(Game *game, Entity entity);

/* Has contacts.c check the slot's contacts in this frame or the next. */
void space_queue_contacts(Game *game, Space *space, uint32_t slot);

/* Stirs whatever in `box` could set the shape off. */
void space_queue_visitors(Game *game, Space *space, const Shape *shape, Rect box);
