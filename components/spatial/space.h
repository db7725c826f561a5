/* The spatial index: finds the shapes near a box, for walls, contacts and attacks.
 *
 * A shape is stored under its fat box, which leaves it room to move, so most moves leave the index
 * alone. The index is a cache: the order in which shapes are visited must never decide anything. */
#pragma once

#include "components/spatial/shape.h"

/* What is kept for each entity slot. */
typedef struct {
  Rect safe_box;                      /* a move within these positions needs no further work */
  uint32_t shape;                     /* an index + 1 */
  int32_t first_contact;              /* the head of its list of Contacts; an index + 1 */
  uint32_t last_corner, corner_frame; /* for motion.c */
  bool is_stale;                      /* its shape must be worked out again */
  bool is_queued;                     /* it is in the queue for a contact check */
  bool carries;                       /* a descendant has, or had, a shape or a Patrol */
} SpaceEntry;

/* The World's index, which may have stale entries. */
static inline const Space *space_peek(const Game *game) {
  return world_system(game->world, TYPE_SPACE);
}

/* Whether a shape may have any of these flags. */
static inline bool space_has(const Game *game, uint32_t flags) {
  const Space *space = space_peek(game);
  return ((uint32_t)space->flags & flags) || space->stale.count;
}

/* Builds the index, or works out the shapes of stale entries again. */
void space_catch_up(Game *game, Space *space);

/* The World's index, brought up to date. Queries are right without this, only slower. */
static inline Space *space_get(Game *game) {
  Space *space = world_system(game->world, TYPE_SPACE);
  if (space->stale.count || !space->is_open) space_catch_up(game, space);
  return space;
}

/* For a change to an entity's shape that no edit of a property tells the index of. */
void space_reshape(Game *game, Entity entity);

/* Brings it up to date, and from now on gives every active entity a shape, so that any can be found
 * by its position. A game that never asks pays nothing for those. */
void space_hold_all(Game *game);

/* The pointer is valid until the next call with a new slot. */
SpaceEntry *space_entry(Game *game, Space *space, uint32_t slot);

/* Its flags are 0 if the entity needs no shape, or does not exist. */
Shape space_shape(const Game *game, Entity entity);

/* The same without a copy; NULL where the index has none, or is not up to date. */
static inline const Shape *space_peek_shape(const Game *game, Entity entity) {
  const Heap *heap = &game->world->heap;
  const Space *space = space_peek(game);
  if (!USES_CACHES || entity.slot >= space->entries.count) return NULL;
  const SpaceEntry *entry = &list_items(heap, &space->entries, SpaceEntry)[entity.slot];
  if (entry->is_stale || !entry->shape) return NULL;
  const Shape *shape = &list_items(heap, &space->shapes, Shape)[entry->shape - 1];
  return shape->entity.id == entity.id ? shape : NULL;
}

typedef struct {
  uint32_t flags;     /* it takes the shapes with any of these, */
  uint32_t foe_flags; /* or of these; but those of `team` may be left out */
  Text team;
} ShapeFilter;

/* Visits every such shape whose fat box intersects `box`. */
typedef void ShapeVisitor(void *context, const Shape *shape);
void space_search(const Game *game, ShapeFilter filter, Rect box, ShapeVisitor *visit,
                  void *context);

static inline void space_visit(const Game *game, uint32_t flags, Rect box, ShapeVisitor *visit,
                               void *context) {
  space_search(game, (ShapeFilter){flags}, box, visit, context);
}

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
    SPACE_JAMMED,    /* `other` rides the entity up, and can go no higher */
    SPACE_PUSHED,    /* the entity is a RigidBody, and stopped `other`'s move */
    SPACE_DISPLACED, /* the entity was edited, teleported or carried by an ancestor */
  } kind;
  Entity other;
  double excess; /* for SPACE_JAMMED: how much too far in y the entity has gone */
  Vec2 velocity; /* for SPACE_PUSHED: the part of the other's that was stopped */
};

/* Calls the `space_event` hook of each of the entity's components. */
void space_notify(Game *game, Entity entity, SpaceEvent event);

/* After a move that left the entity's safe box: updates its shape and its descendants', and queues
 * them for a contact check. */
void space_note_move(Game *game, Entity entity);

/* The same after its rotation has changed too. */
void space_note_turn(Game *game, Entity entity);

/* For a Body that lies on something which can move: whether it will be woken by whatever could
 * change that. */
bool space_watches_over(Game *game, Entity entity);

/* Has contacts.c check the slot's contacts in this frame or the next. */
void space_queue_contacts(Game *game, Space *space, uint32_t slot);

/* Queues a contact check for whatever in `box` could set the shape off. */
void space_queue_visitors(Game *game, Space *space, const Shape *shape, Rect box);
