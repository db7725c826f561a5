/* Space: keeps the spatial index true to the scene. The engine says which entities were changed,
 * and only their shapes are worked out again. */
#include "generated/space.h"

#include <assert.h>

#include "components/spatial/clearance.h"
#include "components/spatial/form.h"
#include "components/spatial/motion.h"
#include "components/spatial/players.h"
#include "components/spatial/spatial_hash.h"
#include "components/spatial/tilemap_grid.h"

/* A scene with none of these never builds an index. */
#define SPATIAL_TYPES                                                                              \
  type_set_union(MOVER_TYPES, TYPES(TYPE_COLLIDER, TYPE_ROOM, TYPE_DAMAGE_ON_TOUCH, TYPE_TILEMAP,  \
                                    TYPE_ATTACK, TYPE_SELECTABLE, TYPE_RIGID_BODY))

#define TIGHT_MARGIN 0.05   /* of a shape's size */
#define ROOMY_MARGIN 0.25   /* units */
#define FARTHEST_AHEAD 4.0  /* that a roomy fat box reaches along its shape's way */
#define FAT_BOX_GROWTH 12.0 /* how much wider and taller, together, it may grow than its shape */
enum { TIGHT_FRAMES_AHEAD = 3, ROOMY_FRAMES_AHEAD = 48 };

SpaceEntry *space_entry(Game *game, Space *space, uint32_t slot) {
  assert(slot < game->world->nodes.count);
  Heap *heap = &game->world->heap;
  if (slot >= space->entries.count)
    list_resize(heap, &space->entries, game->world->nodes.count, sizeof(SpaceEntry));
  return &list_items(heap, &space->entries, SpaceEntry)[slot];
}

static Shape *shape_at(const Game *game, const Space *space, uint32_t number) {
  assert(number <= space->shapes.count);
  return number ? &list_items(&game->world->heap, &space->shapes, Shape)[number - 1] : NULL;
}

void space_queue_contacts(Game *game, Space *space, uint32_t slot) {
  SpaceEntry *entry = space_entry(game, space, slot);
  entry->safe_box = NOWHERE;
  if (entry->is_queued) return;
  entry->is_queued = true;
  if (!space->contact_queue.count)
    component_wake(game->world, &contacts_of(game, WORLD_ROOT)->base);
  *list_push(&game->world->heap, &space->contact_queue, uint32_t) = slot;
}

/* Queries. What the index has not caught up with is taken from the scene. */

static bool is_in_use(const Space *space) { return USES_CACHES && space->is_open; }

static const SpaceEntry *current_entry(const Game *game, uint32_t slot) {
  const Space *space = space_peek(game);
  if (!is_in_use(space) || slot >= space->entries.count) return NULL;
  const SpaceEntry *entry = &list_items(&game->world->heap, &space->entries, SpaceEntry)[slot];
  return entry->is_stale ? NULL : entry;
}

Shape space_shape(const Game *game, Entity entity) {
  const SpaceEntry *entry =
      entity_exists(game->world, entity) ? current_entry(game, entity.slot) : NULL;
  if (!entry) return shape_from_scene(game, entity);
  return entry->shape ? *shape_at(game, space_peek(game), entry->shape) : (Shape){0};
}

typedef struct {
  const Game *game;
  uint32_t flags;
  Rect box;
  ShapeVisitor *visit;
  void *context;
} Query;

static void visit_if_current(void *context, const Shape *shape) {
  const Query *query = context;
  if (current_entry(query->game, shape->entity.slot)) query->visit(query->context, shape);
}

static void visit_in_scene(const Query *query, uint32_t slot) {
  Shape shape = shape_from_scene(query->game, entity_in_slot(query->game->world, slot));
  if ((shape.flags & query->flags) && rect_intersects(shape.fat_box, query->box))
    query->visit(query->context, &shape);
}

void space_search(const Game *game, ShapeFilter filter, Rect box, ShapeVisitor *visit,
                  void *context) {
  const Heap *heap = &game->world->heap;
  const Space *space = space_peek(game);
  Query query = {game, filter.flags | filter.foe_flags, box, visit, context};
  if (!is_in_use(space)) {
    each_inside (entity, game->world, WORLD_ROOT) visit_in_scene(&query, entity.slot);
  } else if (space->stale.count) {
    spatial_hash_visit(heap, space, filter, box, visit_if_current, &query);
    for (uint32_t i = 0; i < space->stale.count; i++)
      visit_in_scene(&query, list_items(heap, &space->stale, uint32_t)[i]);
  } else {
    spatial_hash_visit(heap, space, filter, box, visit, context);
  }
}

static void gather(void *found, const Shape *shape) {
  array_push((Entities *)found, shape->entity);
}

static int compare_ids(const void *first, const void *second) {
  const Entity *a = first, *b = second;
  return (a->id > b->id) - (a->id < b->id);
}

EntitySpan space_gather(const Game *game, uint32_t flags, Rect box) {
  Entities found = {0};
  space_visit(game, flags, box, gather, &found);
  EntitySpan span = {arena_new(game->scratch, Entity, found.count), found.count};
  if (found.count) {
    memcpy(span.items, found.items, found.count * sizeof(Entity));
    qsort(span.items, span.count, sizeof(Entity), compare_ids);
  }
  array_free(&found);
  return span;
}

/* Keeping up with changes. */

void space_notify(Game *game, Entity entity, SpaceEvent event) {
  if (!entity_exists(game->world, entity)) return;
  each_component (component, game->world, entity) {
    const ComponentType *type = component_type(game->world, component);
    if (type->hooks.space_event) type->hooks.space_event(game, component, &event);
  }
}

static void wake_body(void *game, const Shape *shape) {
  Body *body = body_of(game, shape->entity);
  if (body) component_wake(((Game *)game)->world, &body->base);
}

static void queue_shape(void *game, const Shape *shape) {
  space_queue_contacts(game, space_of(game, WORLD_ROOT), shape->entity.slot);
}

void space_queue_visitors(Game *game, Space *space, const Shape *shape, Rect box) {
  uint32_t flags = shape_visitor_flags(shape);
  ShapeFilter filter = {flags & ~(uint32_t)SHAPE_DAMAGEABLE, flags & SHAPE_DAMAGEABLE, shape->team};
  spatial_hash_visit(&game->world->heap, space, filter, box, queue_shape, game);
}

/* A wall that comes or goes may change what a body stands on, and so may a blocker. */
static void note_solid(Game *game, Space *space, const Shape *shape) {
  if (shape->flags & SHAPE_WALL)
    space->walls_version++;
  else if (!space->has_stacks || !(shape->flags & SHAPE_BLOCKER))
    return;
  spatial_hash_visit(&game->world->heap, space, (ShapeFilter){SHAPE_BODY},
                     rect_expanded(shape->fat_box, 4 * EPSILON), wake_body, game);
}

/* Once there are stacks a jostler reports each move; any other blocker only one out of its fat box.
 */
static void find_unreported(void *found, const Shape *shape) {
  *(bool *)found |= !(shape->flags & SHAPE_JOSTLER) || shape->is_rigid;
}

bool space_watches_over(Game *game, Entity entity) {
  Space *space = space_get(game);
  const Shape *shape = space_peek_shape(game, entity);
  bool found = !shape;
  if (shape)
    space_visit(game, SHAPE_BLOCKER, rect_expanded(shape_box(game, shape), 4 * EPSILON),
                find_unreported, &found);
  if (!found && !space->has_stacks) {
    space->has_stacks = true;
    space_visit(game, SHAPE_JOSTLER, EVERYWHERE, queue_shape, game);
  }
  return !found;
}

/* Before a shape leaves its position: what rested on it may fall, and what was in it is out. */
static void wake_neighbours(Game *game, Space *space, const Shape *shape) {
  note_solid(game, space, shape);
  space_queue_visitors(game, space, shape, rect_expanded(shape->fat_box, 2 * EPSILON));
}

static void remove_shape(Game *game, Space *space, uint32_t slot) {
  SpaceEntry *entry = space_entry(game, space, slot);
  Shape *shape = shape_at(game, space, entry->shape);
  if (!shape) return;
  spatial_hash_remove(&game->world->heap, space, shape);
  wake_neighbours(game, space, shape);
  shape->next = (uint32_t)space->first_free_shape;
  space->first_free_shape = (int32_t)entry->shape;
  entry->shape = 0;
  space_queue_contacts(game, space, slot);
}

static void add_shape(Game *game, Space *space, const Shape *description) {
  assert(description->flags && !space_entry(game, space, description->entity.slot)->shape);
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
  spatial_hash_insert(&world->heap, space, shape);
  note_solid(game, space, shape);

  space_entry(game, space, shape->entity.slot)->shape = number;
  space_queue_contacts(game, space, shape->entity.slot);
}

/* Makes the entity's ancestors report each of their moves. */
static void mark_carriers(Game *game, Space *space, Entity entity) {
  while ((entity = entity_parent(game->world, entity)).slot) {
    SpaceEntry *entry = space_entry(game, space, entity.slot);
    entry->carries = true;
    entry->safe_box = NOWHERE;
  }
}

static void reindex(Game *game, Space *space, uint32_t slot) {
  Entity entity = entity_in_slot(game->world, slot);
  Tilemap *tilemap = tilemap_of(game, entity);
  if (tilemap) grid_refresh(game, tilemap);
  Collider *collider = collider_of(game, entity);
  if (collider) form_refresh(game, collider);
  remove_shape(game, space, slot);
  clearance_forget(game, space, slot);
  Shape shape = shape_from_scene(game, entity);
  if (shape.flags) add_shape(game, space, &shape);
  if (shape.flags || patrol_of(game, entity)) mark_carriers(game, space, entity);

  space_notify(game, entity, (SpaceEvent){SPACE_DISPLACED});
  /* The entity may have lost its ground, or been given turns to take. */
  wake_body(game, &shape);
  GridMovement *grid = grid_movement_of(game, entity);
  if (grid) component_wake(game->world, &grid->base);
}

void space_catch_up(Game *game, Space *space) {
  World *world = game->world;
  if (!space->is_open) {
    space->is_open = true;
    space->walls_version = 1;
    each_inside (entity, world, WORLD_ROOT) reindex(game, space, entity.slot);
  }
  while (space->stale.count) {
    uint32_t slot = list_items(&world->heap, &space->stale, uint32_t)[--space->stale.count];
    space_entry(game, space, slot)->is_stale = false;
    reindex(game, space, slot);
  }
}

void space_reshape(Game *game, Entity entity) { reindex(game, space_get(game), entity.slot); }

void space_hold_all(Game *game) {
  if (!USES_CACHES) return;
  Space *space = space_get(game);
  if (space->holds_all) return;
  space->holds_all = true;
  each_inside (entity, game->world, WORLD_ROOT) {
    Shape shape = shape_from_scene(game, entity);
    if (shape.flags != SHAPE_POINT) continue;
    add_shape(game, space, &shape);
    mark_carriers(game, space, entity);
  }
}

void space_entity_changed(Game *game, Entity self, Space *space, Entity changed) {
  World *world = game->world;
  space->is_player_known = false;
  if (!space->is_open) return;
  each_inside (entity, world, changed) {
    SpaceEntry *entry = space_entry(game, space, entity.slot);
    entry->safe_box = NOWHERE;
    if (!entity_placement(world, entity)->moved_at) entry->corner_frame = 0;
    if (!entry->is_stale) *list_push(&world->heap, &space->stale, uint32_t) = entity.slot;
    entry->is_stale = true;
  }
}

void space_refresh(Game *game, Entity self, Space *space) {
  if (!space->is_open && !type_sets_overlap(game->world->state.pools, SPATIAL_TYPES)) return;
  space_catch_up(game, space);
  space->player = player_find(game);
  space->is_player_known = !player_depends_on_place(game);
}

/* A fat box reaches ahead of its shape. That of a sensor or a jostler is tight, so that few queries
 * meet it. Any other is roomy and grows over where it has been, so that what goes to and fro soon
 * needs no more updates. */
static Rect fat_box_for(const Game *game, const Shape *shape, Rect swept) {
  const World *world = game->world;
  Vec2 size = rect_size(shape->extent);
  Vec2 move = vec2_subtract(entity_world_position(world, shape->entity),
                            motion_origin(world, shape->entity, world->state.frame));
  bool is_tight = shape_visitor_flags(shape) || (shape->flags & SHAPE_JOSTLER);
  Vec2 ahead = rect_nearest(rect_expanded(rect_at(vec2(0, 0)), FARTHEST_AHEAD),
                            vec2_scale(move, is_tight ? TIGHT_FRAMES_AHEAD : ROOMY_FRAMES_AHEAD));
  Rect fresh = rect_expanded(rect_union(swept, rect_moved(swept, ahead)),
                             is_tight ? TIGHT_MARGIN * MIN(size.x, size.y) : ROOMY_MARGIN);
  Rect grown = rect_union(shape->fat_box, fresh);
  Vec2 growth = vec2_subtract(rect_size(grown), size);
  return !is_tight && growth.x + growth.y <= FAT_BOX_GROWTH ? grown : fresh;
}

static void refit(Game *game, Space *space, Shape *shape) {
  if (shape->flags & SHAPE_WALL)
    wake_neighbours(game, space, shape);
  else if (shape->flags & SHAPE_JOSTLER)
    note_solid(game, space, shape);
  Rect swept = shape_swept_extent(game, shape);
  if (rect_encloses(shape->fat_box, swept)) return;
  spatial_hash_move(&game->world->heap, space, shape, fat_box_for(game, shape, swept));
  note_solid(game, space, shape);
}

void space_note_move(Game *game, Entity moved) {
  Space *space = space_get(game);
  SpaceEntry *entry = space_entry(game, space, moved.slot);
  if (!entry->shape && !entry->carries) entry->safe_box = EVERYWHERE;
  bool carries = entry->carries;
  each_inside (entity, game->world, moved) {
    Shape *shape = shape_at(game, space, space_entry(game, space, entity.slot)->shape);
    if (shape) {
      refit(game, space, shape);
      if (shape->flags & SHAPE_BODY) wake_body(game, shape);
      space_queue_contacts(game, space, entity.slot);
    }
    if (!carries) break;
    if (!entity_equal(entity, moved)) space_notify(game, entity, (SpaceEvent){SPACE_DISPLACED});
  }
}

void space_note_turn(Game *game, Entity turned) {
  Space *space = space_get(game);
  each_inside (entity, game->world, turned) {
    Shape *shape = shape_at(game, space, space_entry(game, space, entity.slot)->shape);
    if (shape) shape_measure(game, shape);
    clearance_forget(game, space, entity.slot);
  }
  space_note_move(game, turned);
}

void space_validate(const Game *game, Entity self, const Space *space) {
#ifndef NDEBUG
  const World *world = game->world;
  uint32_t used = 0, unused = 0, stale = 0, queued = 0;
  for (uint32_t slot = 0; slot < space->entries.count; slot++) {
    const SpaceEntry *entry = &list_items(&world->heap, &space->entries, SpaceEntry)[slot];
    const Shape *shape = shape_at(game, space, entry->shape);
    used += shape != NULL;
    stale += entry->is_stale;
    queued += entry->is_queued;
    assert(!shape || (shape->tier && shape->entity.slot == slot));
    if (entry->is_stale) continue;
    Shape actual = shape_from_scene(game, entity_in_slot(world, slot));
    assert(actual.flags == (shape ? shape->flags : 0));
    if (!shape) continue;
    assert(entity_equal(shape->entity, actual.entity) && shape->layer == actual.layer);
    assert(shape->team == actual.team);
    assert(rect_encloses(shape->box, actual.box) && rect_encloses(actual.box, shape->box));
    assert(rect_encloses(shape->extent, actual.extent) &&
           rect_encloses(actual.extent, shape->extent));
    /* A safe box is the fat box less the extent, which rounds. */
    Vec2 position = entity_world_position(world, shape->entity);
    double slack = EPSILON * (1 + fabs(position.x) + fabs(position.y));
    assert(
        rect_encloses(rect_expanded(shape->fat_box, slack), rect_moved(shape->extent, position)));
  }
  for (const Shape *shape = shape_at(game, space, (uint32_t)space->first_free_shape); shape;
       shape = shape_at(game, space, shape->next), unused++)
    assert(!shape->tier && unused < space->shapes.count);
  assert(used + unused == space->shapes.count);
  assert(stale == space->stale.count && queued == space->contact_queue.count);
  spatial_hash_validate(&world->heap, space, used);
#endif
}
