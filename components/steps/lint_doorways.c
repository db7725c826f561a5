/* Where doorways are: whether the player can get in, and whether they arrive inside one. */
#include "components/doors/transition.h"
#include "components/spatial/geometry.h"
#include "components/spatial/geometry_math.h"
#include "components/spatial/space.h"
#include "components/spatial/tilemap.h"
#include "components/steps/lint.h"

#include <assert.h>

/* Finding them. */

static SearchAction look_for_leaving(GraphSearch *search, StepRef ref) {
  uint32_t type = ref_step(ref)->type;
  bool leaves = type == STEP_LOAD_MAP ||
                (type == STEP_TELEPORT_ENTITY_TO_GEOMETRY && lint_is_player(search->graph, ref));
  return leaves                                        ? SEARCH_FOUND
         : type == STEP_CHECK_IF_ENTITY_IS_IN_GEOMETRY ? SEARCH_STOP
                                                       : SEARCH_FOLLOW;
}

static bool is_watch(ScriptGraph *graph, StepRef ref) {
  return ref_step(ref)->type == STEP_CHECK_IF_ENTITY_IS_IN_GEOMETRY && ref_step(ref)->expected &&
         lint_is_player(graph, ref);
}

static bool leads_away(ScriptGraph *graph, StepRef watch) {
  return search_from_success(&(GraphSearch){graph, .visit = look_for_leaving}, watch);
}

static void add_doorway(ScriptGraph *graph, Doorways *doorways, Map *seen, Doorway doorway) {
  if (!doorway.entity.slot || !door_area(graph->game, doorway.entity, &doorway.box)) return;
  if (!map_get(seen, doorway.entity.slot)) {
    array_push(doorways, doorway);
    map_set(seen, doorway.entity.slot, (uint32_t)doorways->count);
  }
  assert(doorways->items);
  Doorway *known = &doorways->items[map_get(seen, doorway.entity.slot) - 1];
  known->leads_away |= doorway.leads_away;
  known->is_watched_at_once |= doorway.is_watched_at_once;
}

static Doorways find_doorways(ScriptGraph *graph) {
  const Game *game = graph->game;
  Doorways doorways = {0};
  Map seen = {0};
  each_step (ref, graph) {
    if (!is_watch(graph, ref) || !(ref.node->scene_runs_it || ref.node->runner.slot)) continue;
    Entity shape = ref_entity(graph, ref, "geometry");
    if (geometry_of(game, shape))
      add_doorway(graph, &doorways, &seen,
                  (Doorway){shape, .leads_away = leads_away(graph, ref), ref.node->is_on_tick});
  }
  for (const Door *door = door_first(game); door; door = door_next(game, door))
    add_doorway(graph, &doorways, &seen, (Doorway){door->base.entity, .leads_away = true, true});
  map_free(&seen);
  return doorways;
}

/* Whether the player fits in. */

static bool is_free(const Game *game, const Walls *walls, Rect body) {
  body = rect_expanded(body, -EPSILON);
  array_each (wall, walls) {
    CellRange cells = tilemap_cells_in(game, (*wall)->base.entity, *wall, body);
    for (int32_t row = cells.top; row < cells.bottom; row++)
      for (int32_t column = cells.left; column < cells.right; column++)
        if (tilemap_is_solid(game, *wall, column, row)) return false;
  }
  return true;
}

enum { EVEN_STOPS = 9, MOST_STOPS = 128 };

/* The coordinates along one axis at which it is worth trying the player. */
typedef struct {
  double items[MOST_STOPS];
  size_t count;
} Stops;

static void add_stop(Stops *stops, double stop) {
  if (stops->count < MOST_STOPS) stops->items[stops->count++] = stop;
}

/* Evenly over the doorway, and wherever the body would lie against the edge of a cell. */
static void find_stops(const Game *game, const Walls *walls, Rect positions, Rect body, Stops *xs,
                       Stops *ys) {
  for (int i = 0; i < EVEN_STOPS; i++) {
    Vec2 point = vec2_lerp(positions.min, positions.max,
                           (double)((i + EVEN_STOPS / 2) % EVEN_STOPS) / (EVEN_STOPS - 1));
    add_stop(xs, point.x);
    add_stop(ys, point.y);
  }
  array_each (wall, walls) {
    Entity entity = (*wall)->base.entity;
    CellRange cells = tilemap_cells_in(game, entity, *wall, rect_minkowski_sum(positions, body));
    for (int32_t i = 0;
         i < MIN(MAX(cells.right - cells.left, cells.bottom - cells.top), MOST_STOPS); i++) {
      Rect cell = tilemap_cell_box(game, entity, *wall, cells.left + i, cells.top + i);
      add_stop(xs, cell.min.x - body.min.x);
      add_stop(xs, cell.max.x - body.max.x);
      add_stop(ys, cell.min.y - body.min.y);
      add_stop(ys, cell.max.y - body.max.y);
    }
  }
}

static bool can_enter(const Game *game, const Walls *walls, const Doorway *doorway, Rect body) {
  const Geometry *geometry = geometry_of(game, doorway->entity);
  Rect positions = geometry ? doorway->box : rect_minkowski_diff(doorway->box, body);
  Vec2 middle = geometry ? geometry_anchor(game, geometry) : rect_centre(positions);
  if (is_free(game, walls, rect_moved(body, middle))) return true;
  Stops xs = {0}, ys = {0};
  find_stops(game, walls, positions, body, &xs, &ys);
  array_each (x, &xs)
    array_each (y, &ys) {
      Vec2 point = vec2(*x, *y);
      /* To graze its very edge is not to get in. */
      Vec2 inner = vec2_lerp(point, rect_centre(positions), geometry ? 1e-4 : 0);
      if (rect_contains(positions, point) && is_free(game, walls, rect_moved(body, inner)) &&
          (!geometry || geometry_contains(game, geometry, inner)))
        return true;
    }
  PointSpan outline = geometry ? geometry_path(game, geometry) : (PointSpan){0};
  for (size_t i = 1; geometry && geometry->shape == GEOMETRY_SHAPE_POLYLINE && i < outline.count;
       i++)
    for (int stop = 0; stop < EVEN_STOPS; stop++)
      if (is_free(game, walls,
                  rect_moved(body, vec2_lerp(outline.items[i - 1], outline.items[i],
                                             (double)stop / (EVEN_STOPS - 1)))))
        return true;
  return false;
}

static void check_blocked(ScriptLint *lint, const Doorways *doorways) {
  const Game *game = lint->graph.game;
  Entity player = lint->graph.player;
  if (!player.slot) return;
  Walls walls = {0};
  for (Tilemap *tilemap = tilemap_first(game); tilemap; tilemap = tilemap_next(game, tilemap))
    if (tilemap->solid) array_push(&walls, tilemap);
  Rect body = space_box_around(game, player);
  Reachability reach = {lint, .walls = &walls};
  array_each (doorway, doorways) {
    bool fits = can_enter(game, &walls, doorway, body);
    bool has_geometry = geometry_of(game, doorway->entity);
    Rect positions = has_geometry ? rect_expanded(doorway->box, -EPSILON)
                                  : rect_minkowski_diff(doorway->box, body);
    if (fits && !reach_is_cut_off(&reach, positions)) continue;
    const Component *shape =
        component_find(game->world, doorway->entity, has_geometry ? TYPE_GEOMETRY : TYPE_COLLIDER);
    lint_report_in(
        lint, shape, SEVERITY_WARNING, "doorway_blocked", NULL,
        fits ? "This doorway is walled in: solid tiles cut it off from everywhere that the "
               "player starts or arrives. Open a way to it."
             : "Solid tiles keep the player out of this doorway. Open the tiles under it, or "
               "move it onto open ones.");
  }
  map_free(&reach.marks);
  array_free(&walls);
}

/* Whether the player arrives in one. Sorted doorways are a k-d tree, rooted at the middle one. */

static int compare_centres(const void *left, const void *right, void *is_vertical) {
  Vec2 a = rect_centre(((const Doorway *)left)->box),
       b = rect_centre(((const Doorway *)right)->box);
  double difference = *(const bool *)is_vertical ? a.y - b.y : a.x - b.x;
  return (difference > 0) - (difference < 0);
}

static void sort_into_tree(Doorway *doorways, size_t count) {
  if (!count) return;
  Rect reach = doorways[0].box;
  for (size_t i = 1; i < count; i++) reach = rect_union(reach, doorways[i].box);
  bool is_vertical = rect_size(reach).y > rect_size(reach).x;
  sort_with_context(doorways, count, sizeof(Doorway), compare_centres, &is_vertical);
  doorways[count / 2].bounds = reach;
  sort_into_tree(doorways, count / 2);
  sort_into_tree(doorways + count / 2 + 1, count - count / 2 - 1);
}

static const Doorway *find_doorway(const Game *game, const Doorway *doorways, size_t count,
                                   Vec2 point) {
  const Doorway *middle = count ? &doorways[count / 2] : NULL;
  if (!middle || !rect_contains(middle->bounds, point)) return NULL;
  const Geometry *geometry = geometry_of(game, middle->entity);
  if (middle->leads_away && rect_contains(middle->box, point) &&
      (!geometry || geometry_contains(game, geometry, point)))
    return middle;
  const Doorway *found = find_doorway(game, doorways, count / 2, point);
  return found ? found : find_doorway(game, middle + 1, count - count / 2 - 1, point);
}

static const Doorways *doorways_of(ScriptGraph *graph) {
  if (!graph->has_doorways) {
    graph->has_doorways = true;
    graph->doorways = find_doorways(graph);
    sort_into_tree(graph->doorways.items, graph->doorways.count);
  }
  return &graph->doorways;
}

static const Doorway *doorway_at(ScriptGraph *graph, Vec2 point) {
  const Doorways *doorways = doorways_of(graph);
  return find_doorway(graph->game, doorways->items, doorways->count, point);
}

#define ARRIVES_IN_DOORWAY                                                                         \
  "the player arrives at \"%.100s\", which is inside the doorway \"%.100s\". Move it clear of "    \
  "that."

static SearchAction look_for_player_walk(GraphSearch *search, StepRef ref) {
  return lint_is_walk(ref) && lint_is_player(search->graph, ref) ? SEARCH_FOUND : SEARCH_FOLLOW;
}

static void check_teleport(ScriptLint *lint, StepRef teleport) {
  ScriptGraph *graph = &lint->graph;
  const World *world = graph->game->world;
  Entity target = ref_entity(graph, teleport, "geometry");
  const Doorway *doorway =
      target.slot ? doorway_at(graph, transition_place_of(graph->game, target)) : NULL;
  if (!doorway) return;
  /* A walk out comes in time only if nothing watches meanwhile. */
  bool is_watched = door_of(graph->game, doorway->entity) ||
                    (teleport.node->is_on_load && doorway->is_watched_at_once);
  if (is_watched ||
      !search_from(&(GraphSearch){graph, .visit = look_for_player_walk}, ref_next(teleport)))
    lint_report(lint, teleport, SEVERITY_WARNING, "arrives_in_doorway", "geometry", NULL,
                ARRIVES_IN_DOORWAY, entity_name(world, target),
                entity_name(world, doorway->entity));
}

/* One Door may lead to another, which then waits for the player to leave it. */
static void check_door(ScriptLint *lint, Door *door) {
  const Game *game = lint->graph.game;
  if (!door_area(game, door->base.entity, &(Rect){0}))
    lint_report_in(
        lint, &door->base, SEVERITY_ERROR, "missing_component", NULL,
        "A Door needs a Geometry or a Collider on its entity, for the player to step into.");
  if (!door->scene && !door->target.name)
    lint_report_in(lint, &door->base, SEVERITY_ERROR, "entity_not_found", "target",
                   "The Door leads nowhere: give it a `scene`, a `target` or both.");

  ScriptGraph *graph =
      door->scene ? lint_graph_of(lint, game_chars(game, door->scene)) : &lint->graph;
  if (!graph) return;
  const World *world = graph->game->world;
  Entity target = lookup_nearest(world, door->scene ? WORLD_ROOT : door->base.entity,
                                 text_of(world->texts, game_chars(game, door->target.name)));
  if (!target.slot || door_of(graph->game, target)) return;
  const Doorway *doorway = doorway_at(graph, transition_place_of(graph->game, target));
  if (doorway)
    lint_report_in(lint, &door->base, SEVERITY_WARNING, "arrives_in_doorway", "target",
                   ARRIVES_IN_DOORWAY, entity_name(world, target),
                   entity_name(world, doorway->entity));
}

static void check_start(ScriptLint *lint) {
  ScriptGraph *graph = &lint->graph;
  const World *world = graph->game->world;
  const Doorway *doorway =
      graph->player.slot ? doorway_at(graph, entity_world_position(world, graph->player)) : NULL;
  if (doorway && doorway->is_watched_at_once)
    checker_report(
        lint->checker,
        (Problem){SEVERITY_WARNING, "arrives_in_doorway",
                  .site = {world, graph->player, .property = "position"}},
        "The player starts inside the doorway \"%.100s\", and so goes straight through it.",
        entity_name(world, doorway->entity));
}

/* Who watches. */

static SearchAction look_for_doorway(GraphSearch *search, StepRef ref) {
  if (ref_step(ref)->type != STEP_CHECK_IF_ENTITY_IS_IN_GEOMETRY) return SEARCH_FOLLOW;
  return is_watch(search->graph, ref) && leads_away(search->graph, ref) ? SEARCH_FOUND
                                                                        : SEARCH_SKIP;
}

static bool watches_doorway(ScriptGraph *graph, ScriptNode *node) {
  return node && search_from(&(GraphSearch){graph, .visit = look_for_doorway}, node_start(node));
}

#define WATCHER_ON_ENTITY                                                                          \
  "\"%.100s\" watches a doorway from an entity's onTick, which stops if that slot is set anew or " \
  "the entity goes. Run it from the scene's onTick."

static void check_watcher(ScriptLint *lint, const InitialSlot *initial) {
  const Game *game = lint->graph.game;
  if (initial->kind != SLOT_TICK || entity_is_root(initial->owner) ||
      !watches_doorway(&lint->graph, initial->node))
    return;
  const Component *slots = &script_slots_of(game, initial->owner)->base;
  const char *script = game_chars(game, initial->node->script.name);
  json_t *fix = NULL;
  if (!game->world->scene.on_tick &&
      !strcasestr(game_chars(game, initial->node->script.steps), SELF_ENTITY))
    fix = json_pack("[o, {s:s, s:s}]",
                    checker_fix_component(lint->checker, slots, json_pack("{s:s}", "onTick", "")),
                    "op", "scene_set", "onTick", script);
  checker_report(lint->checker,
                 (Problem){SEVERITY_WARNING, "watcher_on_entity",
                           checker_site_of(lint->checker, slots, "onTick"), fix},
                 WATCHER_ON_ENTITY, script);
}

void lint_doorways(ScriptLint *lint) {
  ScriptGraph *graph = &lint->graph;
  check_blocked(lint, doorways_of(graph));

  bool is_placed_on_load = false;
  each_step (ref, graph) {
    uint32_t type = ref_step(ref)->type;
    if (type == STEP_TELEPORT_ENTITY_TO_GEOMETRY && lint_is_player(graph, ref)) {
      is_placed_on_load |= ref.node->is_on_load;
      check_teleport(lint, ref);
    }
    Text script = type == STEP_SET_ENTITY_TICK_SCRIPT ? ref_name(ref, "script") : 0;
    if (watches_doorway(graph, script_graph_find(graph, script)))
      lint_report(lint, ref, SEVERITY_WARNING, "watcher_on_entity", "script", NULL,
                  WATCHER_ON_ENTITY, game_chars(graph->game, script));
  }
  if (!is_placed_on_load) check_start(lint);
  for (Door *door = door_first(graph->game); door; door = door_next(graph->game, door))
    check_door(lint, door);
  array_each (initial, &graph->initial_slots) check_watcher(lint, initial);
}
