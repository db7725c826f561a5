/* Space: keeps the spatial index true to the scene. The engine says which entities were changed,
 * and only those are looked at again. */
#include "generated/space.h"

#include "components/adventure/buckets.h"
#include "components/adventure/motion.h"
#include "components/adventure/patrol.h"
#include "components/adventure/player.h"
#include "components/adventure/tilemap.h"
#include "components/adventure/tilemap_grid.h"

#define MOVER_TYPES                                                                                \
  (type_bit(TYPE_PLAYER) | type_bit(TYPE_BODY) | type_bit(TYPE_GRID_MOVEMENT) |                    \
   type_bit(TYPE_PATROL) | type_bit(TYPE_CHASE))

/* A scene with none of these never builds an index. */
#define SPATIAL_TYPES                                                                              \
  (MOVER_TYPES | type_bit(TYPE_COLLIDER) | type_bit(TYPE_ROOM) | type_bit(TYPE_DAMAGE_ON_TOUCH) |  \
   type_bit(TYPE_TILEMAP) | type_bit(TYPE_ATTACK) | type_bit(TYPE_SELECTABLE))

#define SMALL_BOX 0.5     /* the size of whatever has no Collider */
#define BERTH_SLACK 0.5   /* around a shape that has moved */
#define BERTH_GROWTH 6.75 /* how much larger than its shape a berth may grow */

Spot *space_spot(Game *game, Space *space, uint32_t slot) {
  Heap *heap = &game->world->heap;
  if (slot >= space->spots.count)
    list_resize(heap, &space->spots, game->world->nodes.count, sizeof(Spot));
  return &list_items(heap, &space->spots, Spot)[slot];
}

static Shape *shape_at(const Game *game, const Space *space, uint32_t number) {
  return number ? &list_items(&game->world->heap, &space->shapes, Shape)[number - 1] : NULL;
}

void space_stir(Game *game, Space *space, uint32_t slot) {
  Spot *spot = space_spot(game, space, slot);
  spot->calm = NOWHERE;
  if (spot->is_stirred) return;
  spot->is_stirred = true;
  if (!space->stirred.count) part_wake(game->world, &contacts_of(game, WORLD_ROOT)->part);
  *list_push(&game->world->heap, &space->stirred, uint32_t) = slot;
}

/* What an entity is, for the index. */

static bool is_plate(const Game *game, Entity entity) {
  const Switch *plate = switch_of(game, entity);
  return plate && plate->mode == SWITCH_MODE_PLATE;
}

static Affine turn_and_scale(const World *world, Entity entity) {
  Affine affine = entity_to_world(world, entity);
  affine.origin = vec2(0, 0);
  return affine;
}

Rect space_box_around(const Game *game, Entity entity) {
  const Collider *collider = collider_of(game, entity);
  double side = is_plate(game, entity) ? 1 : SMALL_BOX;
  if (!collider) return rect_around(vec2(0, 0), vec2(side, side));
  return affine_bounds(turn_and_scale(game->world, entity),
                       rect_around(collider->offset, collider->size));
}

bool space_is_carried(const World *world, Entity entity) {
  while ((entity = entity_parent(world, entity)).slot)
    if (entity_node(world, entity)->types & MOVER_TYPES) return true;
  return false;
}

static uint32_t shown_traits(const Game *game, Entity entity) {
  const Collider *collider = collider_of(game, entity);
  const Room *room = room_of(game, entity);
  const Body *body = body_of(game, entity);
  bool moves = (entity_node(game->world, entity)->types & MOVER_TYPES) ||
               space_is_carried(game->world, entity);
  bool plate = is_plate(game, entity);
  uint32_t traits = collider ? TRAIT_SHOWN : 0;

  if (collider && !collider->is_trigger && !plate && !(body && body->is_shot))
    traits |= TRAIT_SOLID | TRAIT_WEIGHT | (moves ? TRAIT_BLOCKER : TRAIT_WALL);
  if (grid_movement_of(game, entity)) traits |= TRAIT_GRID | TRAIT_BLOCKER | TRAIT_WEIGHT;
  if ((collider && moves) || body || player_of(game, entity)) traits |= TRAIT_WEIGHT;
  if (plate || (room && room->enter_message) ||
      (collider && (collider->enter_message || collider->exit_message)))
    traits |= TRAIT_ALARM;
  if (damage_on_touch_of(game, entity)) traits |= TRAIT_HARMFUL;
  if (health_of(game, entity)) traits |= TRAIT_MORTAL;
  return traits;
}

/* With no traits where it needs no shape. */
static Shape describe(const Game *game, Entity entity) {
  Shape shape = {.entity = entity};
  if (!entity_takes_part(game->world, entity)) return shape;
  if (entity_is_visible(game->world, entity)) shape.traits = shown_traits(game, entity);
  if (shape.traits) shape.traits |= TRAIT_SHOWN;
  if (body_of(game, entity)) shape.traits |= TRAIT_BODY;
  Tilemap *tilemap = tilemap_of(game, entity);
  if (tilemap) shape.traits |= TRAIT_TILES | TRAIT_WALL;
  if (!shape.traits) return shape;

  const Collider *collider = collider_of(game, entity);
  Room *room = room_of(game, entity);
  Affine affine = turn_and_scale(game->world, entity);
  shape.layer = collider ? text_folded(game->texts, collider->layer) : 0;
  shape.extent = shape.box = space_box_around(game, entity);
  if (room)
    shape.extent = rect_union(shape.extent, affine_bounds(affine, room_area(game, entity, room)));
  if (tilemap)
    shape.extent =
        rect_union(shape.extent, affine_bounds(affine, tilemap_area(game, entity, tilemap)));
  return shape;
}

/* All that it covers in this frame. */
static Rect swept_extent(const Game *game, const Shape *shape) {
  Trail trail = motion_trail(game, shape->entity, game->world->tally.frame);
  return rect_spread(trail_bounds(&trail), shape->extent);
}

static Shape shape_from_scene(const Game *game, Entity entity) {
  Shape shape = describe(game, entity);
  if (shape.traits) shape.berth = swept_extent(game, &shape);
  return shape;
}

/* Queries. What the index has not caught up with is taken from the scene. */

static bool is_in_use(const Space *space) { return USES_CACHES && space->is_open; }

static const Spot *current_spot(const Game *game, uint32_t slot) {
  const Space *space = space_peek(game);
  if (!is_in_use(space) || slot >= space->spots.count) return NULL;
  const Spot *spot = &list_items(&game->world->heap, &space->spots, Spot)[slot];
  return spot->is_stale ? NULL : spot;
}

Shape space_shape(const Game *game, Entity entity) {
  const Spot *spot = entity_exists(game->world, entity) ? current_spot(game, entity.slot) : NULL;
  if (!spot) return shape_from_scene(game, entity);
  return spot->shape ? *shape_at(game, space_peek(game), spot->shape) : (Shape){0};
}

typedef struct {
  const Game *game;
  uint32_t traits;
  Rect box;
  ShapeVisitor *visit;
  void *context;
} Query;

static void visit_if_current(void *context, const Shape *shape) {
  const Query *query = context;
  if (current_spot(query->game, shape->entity.slot)) query->visit(query->context, shape);
}

static void visit_in_scene(const Query *query, uint32_t slot) {
  Shape shape = shape_from_scene(query->game, entity_in_slot(query->game->world, slot));
  if ((shape.traits & query->traits) && rect_meets(shape.berth, query->box))
    query->visit(query->context, &shape);
}

void space_visit(const Game *game, uint32_t traits, Rect box, ShapeVisitor *visit, void *context) {
  const Heap *heap = &game->world->heap;
  const Space *space = space_peek(game);
  Query query = {game, traits, box, visit, context};
  if (!is_in_use(space)) {
    each_inside (entity, game->world, WORLD_ROOT) visit_in_scene(&query, entity.slot);
  } else if (space->stale.count) {
    buckets_visit(heap, space, traits, box, visit_if_current, &query);
    for (uint32_t i = 0; i < space->stale.count; i++)
      visit_in_scene(&query, list_items(heap, &space->stale, uint32_t)[i]);
  } else {
    buckets_visit(heap, space, traits, box, visit, context);
  }
}

static void gather(void *found, const Shape *shape) {
  array_push((Entities *)found, shape->entity);
}

static int compare_ids(const void *first, const void *second) {
  const Entity *a = first, *b = second;
  return (a->id > b->id) - (a->id < b->id);
}

EntitySpan space_gather(const Game *game, uint32_t traits, Rect box) {
  Entities found = {0};
  space_visit(game, traits, box, gather, &found);
  EntitySpan span = {arena_new(game->scratch, Entity, found.count), found.count};
  if (found.count) {
    memcpy(span.items, found.items, found.count * sizeof(Entity));
    qsort(span.items, span.count, sizeof(Entity), compare_ids);
  }
  array_free(&found);
  return span;
}

/* Keeping up with changes. */

static void wake_body(void *game, const Shape *shape) {
  Body *body = body_of(game, shape->entity);
  if (body) part_wake(((Game *)game)->world, &body->part);
}

static void stir_shape(void *game, const Shape *shape) {
  space_stir(game, space_of(game, WORLD_ROOT), shape->entity.slot);
}

void space_stir_visitors(Game *game, Space *space, const Shape *shape, Rect box) {
  buckets_visit(&game->world->heap, space, shape_senses(shape), box, stir_shape, game);
}

/* Before a shape goes from its place: what rested on it may fall, and what was in it is out. */
static void disturb_neighbours(Game *game, Space *space, const Shape *shape) {
  const Heap *heap = &game->world->heap;
  Rect around = rect_grown(shape->berth, 2 * HAIR);
  if (shape->traits & TRAIT_WALL) {
    space->walls_version++;
    buckets_visit(heap, space, TRAIT_BODY, around, wake_body, game);
  }
  space_stir_visitors(game, space, shape, around);
}

static void drop_shape(Game *game, Space *space, uint32_t slot) {
  Spot *spot = space_spot(game, space, slot);
  Shape *shape = shape_at(game, space, spot->shape);
  if (!shape) return;
  buckets_remove(&game->world->heap, space, shape);
  disturb_neighbours(game, space, shape);
  shape->next = (uint32_t)space->first_free_shape;
  space->first_free_shape = (int32_t)spot->shape;
  spot->shape = 0;
  space_stir(game, space, slot);
}

static void add_shape(Game *game, Space *space, const Shape *description) {
  World *world = game->world;
  uint32_t number = (uint32_t)space->first_free_shape;
  if (number) {
    space->first_free_shape = (int32_t)shape_at(game, space, number)->next;
  } else {
    list_push(&world->heap, &space->shapes, Shape);
    number = space->shapes.count;
  }
  Shape *shape = shape_at(game, space, number);
  *shape = *description;
  buckets_add(&world->heap, space, shape);
  if (shape->traits & TRAIT_WALL) space->walls_version++;

  space_spot(game, space, shape->entity.slot)->shape = number;
  space_stir(game, space, shape->entity.slot);
}

/* Those above the entity will report each of their moves. */
static void mark_carriers(Game *game, Space *space, Entity entity) {
  while ((entity = entity_parent(game->world, entity)).slot) {
    Spot *spot = space_spot(game, space, entity.slot);
    spot->carries = true;
    spot->calm = NOWHERE;
  }
}

static void look_anew(Game *game, Space *space, uint32_t slot) {
  Entity entity = entity_in_slot(game->world, slot);
  Tilemap *tilemap = tilemap_of(game, entity);
  if (tilemap) grid_refresh(game, tilemap);
  drop_shape(game, space, slot);
  Shape shape = shape_from_scene(game, entity);
  if (shape.traits) add_shape(game, space, &shape);
  if (shape.traits || patrol_of(game, entity)) mark_carriers(game, space, entity);

  patrol_forget_survey(game, entity);
  /* It may have lost its footing, or been given turns to take. */
  wake_body(game, &shape);
  GridMovement *grid = grid_movement_of(game, entity);
  if (grid) part_wake(game->world, &grid->part);
}

void space_catch_up(Game *game, Space *space) {
  World *world = game->world;
  if (!space->is_open) {
    space->is_open = true;
    space->walls_version = 1;
    each_inside (entity, world, WORLD_ROOT) look_anew(game, space, entity.slot);
  }
  while (space->stale.count) {
    uint32_t slot = list_items(&world->heap, &space->stale, uint32_t)[--space->stale.count];
    space_spot(game, space, slot)->is_stale = false;
    look_anew(game, space, slot);
  }
}

void space_notice(Game *game, Entity self, Space *space, Entity changed) {
  World *world = game->world;
  space->is_player_known = false;
  if (!space->is_open) return;
  each_inside (entity, world, changed) {
    Spot *spot = space_spot(game, space, entity.slot);
    spot->calm = NOWHERE;
    if (!entity_placement(world, entity)->moved_at) spot->corner_frame = 0;
    if (!spot->is_stale) *list_push(&world->heap, &space->stale, uint32_t) = entity.slot;
    spot->is_stale = true;
  }
}

void space_refresh(Game *game, Entity self, Space *space) {
  if (!space->is_open && !(game->world->tally.pools & SPATIAL_TYPES)) return;
  space_catch_up(game, space);
  space->player = player_find(game);
  space->is_player_known = true;
}

/* A berth grows to hold where its shape has been, so one that goes to and fro soon stays put. */
static void refit(Game *game, Space *space, Shape *shape) {
  if (shape->traits & TRAIT_WALL) disturb_neighbours(game, space, shape);
  Rect swept = swept_extent(game, shape);
  if (rect_encloses(shape->berth, swept)) return;
  Rect fresh = rect_grown(swept, BERTH_SLACK), grown = rect_union(shape->berth, fresh);
  Vec2 growth = vec2_subtract(rect_size(grown), rect_size(shape->extent));
  buckets_remove(&game->world->heap, space, shape);
  shape->berth = growth.x + growth.y <= BERTH_GROWTH ? grown : fresh;
  buckets_add(&game->world->heap, space, shape);
}

void space_note_move(Game *game, Entity moved) {
  Space *space = space_get(game);
  Spot *spot = space_spot(game, space, moved.slot);
  if (!spot->shape && !spot->carries) spot->calm = EVERYWHERE;
  bool carries = spot->carries;
  each_inside (entity, game->world, moved) {
    Shape *shape = shape_at(game, space, space_spot(game, space, entity.slot)->shape);
    if (shape) {
      refit(game, space, shape);
      space_stir(game, space, entity.slot);
    }
    if (!carries) break;
    if (!entity_equal(entity, moved)) patrol_forget_survey(game, entity);
  }
}
