/* Makes fixtures of Colliders and of tiles, and finds those that are near one another. */
#include "components/physics/simulation.h"
#include "components/spatial/form.h"
#include "components/spatial/motion.h"
#include "components/spatial/tilemap.h"
#include "components/spatial/tilemap_terrain.h"

/* Tiles are merged into slabs within squares of this many cells a side. */
enum { CHUNK = 8 };

#define THINNEST 0.001

/* Chipmunk can't collide what has no inside, so a line or a point becomes a very thin box. */
static Convex with_an_inside(Convex convex) {
  if (convex.count == 1) return convex_circle(convex.corners[0], MAX(convex.radius, THINNEST));
  Vec2 *corners = convex.corners, start = corners[0], length = {0, 0};
  double area = 0;
  for (int i = 1; i < convex.count; i++) {
    area += vec2_cross(vec2_subtract(corners[i - 1], corners[0]),
                       vec2_subtract(corners[i], corners[0]));
    for (int j = 0; j < i; j++) {
      Vec2 way = vec2_subtract(corners[i], corners[j]);
      if (vec2_dot(way, way) <= vec2_dot(length, length)) continue;
      start = corners[j];
      length = way;
    }
  }
  if (area > THINNEST * vec2_length(length)) return convex;
  Vec2 along = vec2_length(length) > EPSILON ? vec2_with_length(length, 1) : vec2(1, 0);
  Convex line = convex_box(rect_expanded((Rect){.max = {vec2_length(length), 0}}, THINNEST));
  return convex_transformed(&line, (Affine){along, {-along.y, along.x}, start});
}

/* Chipmunk is much quicker with polygons that are apart than with those that overlap, as resting
 * ones do. So a body's polygon is a smaller one with a radius, which rounds its corners a little.
 * One that is small or sharp would change too much. */
static void shrink_to_core(cpPolyShape *polygon) {
  const double inset = 1.5 * SLOP, shortest_side = 10 * SLOP;
  int count = polygon->count;
  struct cpSplittingPlane *planes = polygon->planes + count; /* before the body's transform */
  cpVect corners[CONVEX_CORNERS];
  for (int i = 0; i < count; i++) {
    const struct cpSplittingPlane *next = &planes[i + 1 < count ? i + 1 : 0];
    double cosine = cpvdot(planes[i].n, next->n);
    if (cosine < -0.5 || cpvnear(planes[i].v0, next->v0, shortest_side)) return;
    corners[i] = cpvsub(planes[i].v0, cpvmult(cpvadd(planes[i].n, next->n), inset / (1 + cosine)));
  }
  for (int i = 0; i < count; i++) planes[i].v0 = corners[i];
  polygon->r += inset;
}

/* `convex` is in the Actor's own coordinates. */
static void add_fixture(Simulation *simulation, Fixture model, Convex convex) {
  Rect reach = rect_expanded(rect_at(vec2(0, 0)), FARTHEST);
  Actor *actor = model.actor;
  if (!rect_contains(reach, actor->origin) || !rect_encloses(reach, convex_bounds(&convex))) return;
  Fixture *fixture = arena_new(simulation->game->scratch, Fixture, 1);
  memcpy(fixture, &model, offsetof(Fixture, shape));
  convex = with_an_inside(convex);
  cpVect corners[CONVEX_CORNERS];
  for (int i = 0; i < convex.count; i++) corners[i] = to_cp(convex.corners[i]);
  _Static_assert(CONVEX_CORNERS <= CP_POLY_SHAPE_INLINE_ALLOC, "or Chipmunk would allocate");
  if (convex.count == 1) {
    cpCircleShapeInit(&fixture->circle, &actor->body, convex.radius, to_cp(convex.corners[0]));
  } else {
    cpPolyShapeInitRaw(&fixture->polygon, &actor->body, convex.count, corners, 0);
    fixture->polygon.r = MARGIN;
    if (actor->is_dynamic) shrink_to_core(&fixture->polygon);
  }
  array_push(&simulation->fixtures, fixture);
}

/* Lists the fixtures from `first` on, and returns the range's index + 1. */
static uint32_t add_range(Simulation *simulation, Actor *actor, size_t first) {
  array_push(&simulation->ranges, (FixtureRange){actor, first, simulation->fixtures.count});
  return (uint32_t)simulation->ranges.count;
}

void fixtures_add_collider(Simulation *simulation, Actor *actor, Entity entity) {
  const Game *game = simulation->game;
  const Collider *collider = collider_of(game, entity);
  Form form = form_at(game, entity,
                      vec2_subtract(entity_world_position(game->world, entity), actor->origin));
  size_t first = simulation->fixtures.count;
  for (size_t i = 0; i < form.count; i++)
    add_fixture(simulation,
                (Fixture){actor, entity, (int32_t)i, shape_layer_of(game, entity),
                          collider && collider->one_way},
                form_part(&form, i));
  actor->fixtures.end = simulation->fixtures.count;
  map_set(&simulation->range_by_id, entity.id + 1, add_range(simulation, actor, first));
}

Convex fixture_convex(const Fixture *fixture) {
  if (fixture->shape.klass->type == CP_CIRCLE_SHAPE)
    return convex_circle(from_cp(fixture->circle.tc), fixture->circle.r);
  Convex convex = {.count = fixture->polygon.count, .radius = fixture->polygon.r - MARGIN};
  for (int i = 0; i < convex.count; i++) convex.corners[i] = from_cp(fixture->polygon.planes[i].v0);
  return convex;
}

/* Tiles. */

typedef struct {
  Solid solid;
  uint32_t cell; /* the first of those that it is made of */
} TileSlab;

/* Adds `next` to `slab`, if it goes on to the right of it or below it and they make one box. */
static bool extend(Solid *slab, const Solid *next) {
  Rect a = slab->box, b = next->box;
  bool is_beside = a.max.x == b.min.x && a.min.y == b.min.y && a.max.y == b.max.y;
  bool is_below = a.max.y == b.min.y && a.min.x == b.min.x && a.max.x == b.max.x;
  if (solid_is_slope(slab) || solid_is_slope(next) || slab->is_one_way != next->is_one_way ||
      !(is_beside || (is_below && !slab->is_one_way)))
    return false;
  slab->box.max = b.max;
  return true;
}

/* Each row's runs, joined to like runs above them. Returns how many. */
static size_t merge_tiles(const Game *game, const Tilemap *map, int32_t left, int32_t top,
                          TileSlab slabs[static CHUNK * CHUNK]) {
  const Grid *grid = grid_of(game, map);
  size_t count = 0;
  for (int32_t row = top; row < MIN(top + CHUNK, grid->height); row++) {
    size_t above = count;
    for (int32_t column = left; column < MIN(left + CHUNK, grid->width); column++) {
      Solid solid;
      if (terrain_solid_at(game, map, grid, column, row, &solid) &&
          (count == above || !extend(&slabs[count - 1].solid, &solid)))
        slabs[count++] = (TileSlab){solid, (uint32_t)row * grid->width + column};
    }
    size_t end = count;
    count = above;
    for (size_t run = above; run < end; run++) {
      size_t i = 0;
      while (i < above && !extend(&slabs[i].solid, &slabs[run].solid)) i++;
      if (i == above) slabs[count++] = slabs[run];
    }
  }
  return count;
}

static Map *chunks_of(Simulation *simulation, Entity entity) {
  array_each (chunks, &simulation->tilemaps)
    if (entity_equal(chunks->entity, entity)) return &chunks->ranges;
  array_push(&simulation->tilemaps, (TileChunks){entity});
  return &array_last(&simulation->tilemaps).ranges;
}

/* How far an Actor is shown behind its entity. */
static Vec2 lag_of(const Simulation *simulation, const Actor *actor) {
  return vec2_scale(actor->shift, 1 - simulation->elapsed);
}

/* From a Tilemap's coordinates to those of its Actor, which may have moved in this frame. */
static Affine tiles_to_actor(const Simulation *simulation, const Actor *actor, Entity entity) {
  cpTransform back = cpTransformRigidInverse(actor->body.transform);
  Affine affine = entity_to_world(simulation->game->world, entity);
  affine.origin = vec2_subtract(affine.origin, lag_of(simulation, actor));
  return affine_combine((Affine){{back.a, back.b}, {back.c, back.d}, {back.tx, back.ty}}, affine);
}

static FixtureRange chunk_at(Simulation *simulation, Actor *actor, const Tilemap *map, int32_t x,
                             int32_t y) {
  const Game *game = simulation->game;
  Entity entity = map->base.entity;
  Map *chunks = chunks_of(simulation, entity);
  uint32_t key = (uint32_t)y * (grid_of(game, map)->width / CHUNK + 1) + x + 1;
  if (!map_get(chunks, key)) {
    TileSlab slabs[CHUNK * CHUNK];
    size_t first = simulation->fixtures.count;
    size_t count = merge_tiles(game, map, x * CHUNK, y * CHUNK, slabs);
    Affine affine = tiles_to_actor(simulation, actor, entity);
    for (const TileSlab *slab = slabs; slab < slabs + count; slab++) {
      Convex convex = {0};
      convex.count = (int)solid_corners(&slab->solid, convex.corners);
      add_fixture(simulation,
                  (Fixture){actor, entity, (int32_t)(MAX_POLYGON_POINTS + slab->cell), 0,
                            slab->solid.is_one_way},
                  convex_transformed(&convex, affine));
    }
    map_set(chunks, key, add_range(simulation, actor, first));
  }
  FixtureRange range = simulation->ranges.items[map_get(chunks, key) - 1];
  each_fixture (fixture, simulation, range) cpShapeUpdate(&fixture->shape, actor->body.transform);
  return range;
}

/* Finding what is near. */

typedef struct {
  Simulation *simulation;
  const Fixture *fixture;
  Rect box;
} Search;

static void add_near(const Search *search, FixtureRange range) {
  Simulation *simulation = search->simulation;
  each_fixture (other, simulation, range)
    if (rect_intersects(rect_from_cp(other->shape.bb), search->box) &&
        layers_collide(search->fixture->layer, other->layer))
      array_push(&simulation->near, other);
}

static void add_tiles_near(const Search *search, Actor *actor, Tilemap *map) {
  Rect box = rect_moved(search->box, lag_of(search->simulation, actor));
  CellRange cells = tilemap_cells_in(search->simulation->game, map->base.entity, map, box);
  if (cells.left >= cells.right || cells.top >= cells.bottom) return;
  for (int32_t y = cells.top / CHUNK; y * CHUNK < cells.bottom; y++)
    for (int32_t x = cells.left / CHUNK; x * CHUNK < cells.right; x++)
      add_near(search, chunk_at(search->simulation, actor, map, x, y));
}

static bool is_shot_of(const World *world, const Actor *shot, Entity entity) {
  return shot->is_dynamic && shot->rigid->shooter.slot &&
         entity_exists(world, shot->rigid->shooter) &&
         entity_is_inside(world, entity, shot->rigid->shooter);
}

static bool may_collide(const World *world, const Actor *body, const Actor *other) {
  for (const Tie *tie = body->ties; tie; tie = tie->next)
    if (tie->other == other) return false;
  return !is_shot_of(world, body, other->entity) && !is_shot_of(world, other, body->entity);
}

static void visit(void *context, const Shape *shape) {
  const Search *search = context;
  Simulation *simulation = search->simulation;
  const Game *game = simulation->game;
  const Actor *body = search->fixture->actor;
  /* The index also gives some that are only nearly near, and which those are is up to its cache. */
  Rect box = rect_expanded(search->box, simulation->drift + SLOP);
  bool is_there = rect_intersects(shape_extent(game, shape), box);
  if (!is_there &&
      ((shape->is_rigid && simulation_find_body(simulation, (int32_t)shape->entity.id)) ||
       !rect_intersects(shape_swept_extent(game, shape), box)))
    return;
  FixtureRange range = simulation_find(simulation, shape->entity);
  if (range.actor == body || range.actor->is_searched ||
      !may_collide(game->world, body, range.actor))
    return;
  if (!entities_are_nested(game->world, body->entity, range.actor->entity)) add_near(search, range);
  if ((shape->flags & SHAPE_TILES) && !range.actor->is_dynamic &&
      !entity_is_inside(game->world, shape->entity, body->entity))
    add_tiles_near(search, range.actor, tilemap_of(game, shape->entity));
}

static int compare_fixtures(const void *first, const void *second) {
  const Fixture *a = *(Fixture *const *)first, *b = *(Fixture *const *)second;
  if (a->entity.id != b->entity.id) return a->entity.id < b->entity.id ? -1 : 1;
  return (a->number > b->number) - (a->number < b->number);
}

/* A fixture has only a few neighbours as a rule, and for those `qsort` is slow. */
static void sort_fixtures(Fixture **fixtures, size_t count) {
  enum { FEW = 16 };
  if (count > FEW) {
    qsort(fixtures, count, sizeof(Fixture *), compare_fixtures);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    Fixture *fixture = fixtures[i];
    size_t at = i;
    for (; at && compare_fixtures(&fixtures[at - 1], &fixture) > 0; at--)
      fixtures[at] = fixtures[at - 1];
    fixtures[at] = fixture;
  }
}

void fixtures_find_near(Simulation *simulation, const Fixture *fixture, Rect box) {
  Fixtures *near = &simulation->near;
  near->count = 0;
  space_visit(simulation->game, fixture->actor->is_ghost ? SHAPE_WALL : SHAPE_WALL | SHAPE_BLOCKER,
              rect_expanded(box, simulation->drift + 2 * SLOP), visit,
              &(Search){simulation, fixture, box});
  sort_fixtures(near->items, near->count);
}
