/* The spatial index: what is where, for walls, contacts and attacks.
 *
 * Each entity that can block, touch or be touched has a Shape. A shape is filed under its berth, a
 * box with room to move about in, so most moves leave the index alone and rest costs nothing.
 * All of it is a cache. The order in which shapes are visited must never decide anything. */
#pragma once

#include "components/adventure/plane.h"
#include "generated/components.h"

/* Shapes are filed apart by their traits, so a search for walls never wades through a crowd. */
typedef enum {
  TRAIT_SHOWN = 1 << 0,   /* without this it is only tiles, or a hidden body that may need waking */
  TRAIT_WALL = 1 << 1,    /* tiles, or a solid box that does not move by itself */
  TRAIT_BLOCKER = 1 << 2, /* it moves, and is solid or holds a cell */
  TRAIT_SOLID = 1 << 3,   /* its box blocks */
  TRAIT_TILES = 1 << 4,
  TRAIT_GRID = 1 << 5,
  TRAIT_BODY = 1 << 6,
  TRAIT_ALARM = 1 << 7,  /* a Collider or Room with a message, or a plate */
  TRAIT_WEIGHT = 1 << 8, /* it sets those off */
  TRAIT_HARMFUL = 1 << 9,
  TRAIT_MORTAL = 1 << 10,
} Trait;

typedef struct {
  Rect berth;              /* in the world */
  uint32_t previous, next; /* in its bucket, or among the free shapes; each an index + 1 */
  uint32_t bucket;         /* + 1; 0 while it is not filed */
  uint32_t traits;
  int32_t level, cell_x, cell_y;
  Text layer;
  Entity entity;
  /* These are around the entity's place in the world. */
  Rect box;    /* its Collider's, or the default for what it is */
  Rect extent; /* that, with its Room and its tiles */
} Shape;

/* What is kept for each entity slot. */
typedef struct {
  Rect calm;            /* while its position stays in here, moving changes nothing else */
  uint32_t shape;       /* an index + 1 */
  uint32_t first_touch; /* for contacts.c */
  uint32_t last_corner, corner_frame; /* for motion.c */
  bool is_stale;                      /* it waits to be looked at anew */
  bool is_stirred;                    /* it waits for its contacts to be checked */
  bool carries;                       /* something inside it has, or had, a shape or a Patrol */
} Spot;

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

Spot *space_spot(Game *game, Space *space, uint32_t slot);

/* It has no traits where the entity needs none, or does not exist. */
Shape space_shape(const Game *game, Entity entity);

static inline Rect shape_box(const Game *game, const Shape *shape) {
  return rect_moved(shape->box, entity_world_position(game->world, shape->entity));
}

/* The traits of whatever can set this shape off. */
static inline uint32_t shape_senses(const Shape *shape) {
  return (shape->traits & TRAIT_ALARM ? TRAIT_WEIGHT : 0) |
         (shape->traits & TRAIT_HARMFUL ? TRAIT_MORTAL : 0);
}

/* Whether two layers meet: they are the same, or one is empty. */
static inline bool layers_meet(Text a, Text b) { return !a || !b || a == b; }

/* An entity never blocks, touches or hurts what is inside it or what it is inside. */
static inline bool entities_are_joined(const World *world, Entity a, Entity b) {
  return entity_is_inside(world, a, b) || entity_is_inside(world, b, a);
}

/* Whether something above it moves by itself. */
bool space_is_carried(const World *world, Entity entity);

/* What `Shape.box` is or would be, for an entity that may be hidden or have no shape. */
Rect space_box_around(const Game *game, Entity entity);

/* Visits every shape with one of these traits whose berth meets `box`. */
typedef void ShapeVisitor(void *context, const Shape *shape);
void space_visit(const Game *game, uint32_t traits, Rect box, ShapeVisitor *visit, void *context);

typedef struct {
  Entity *items;
  size_t count;
} EntitySpan;

/* The entities of those shapes, by id, in `game->scratch`. */
EntitySpan space_gather(const Game *game, uint32_t traits, Rect box);

/* After a move that left the entity's calm: refiles and stirs it and all that it carries. */
void space_note_move(Game *game, Entity entity);

/* Has contacts.c check the slot's contacts in this frame or the next. */
void space_stir(Game *game, Space *space, uint32_t slot);

/* Stirs whatever in `box` could set the shape off. */
void space_stir_visitors(Game *game, Space *space, const Shape *shape, Rect box);
