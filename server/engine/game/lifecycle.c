/* How components come into a running game, and how they leave it. */
#include "engine/game/internal.h"

enum { START_EARLY = -1, START_LAST = 2 };

static void start(Game *game, Component *component) {
  World *world = game->world;
  const ComponentType *type = component_type(world, component);
  ComponentMeta *meta = component_meta(world, component->id);
  if (meta->is_started || !entity_node(world, component->entity)->active_in_tree) return;
  meta->is_started = true;
  pool_mark_fresh(&world->pools[type->index], component_id_row(component->id));
  type_set_add(&world->state.fresh, type->index);
  component_wake(world, component);
  if (type->hooks.hear) listener_add(world, component);
  array_each (property, &type->properties)
    if (property->names == NAMES_IMAGE)
      game_need_media(game, component->entity, component_peek(world, component, property).text);
  if (!type->hooks.start) return;
  TRACE_COMPONENT(game, TRACE_START, component, .name = NULL);
  type->hooks.start(game, component);
  TRACE(game, .kind = TRACE_LEAVE);
}

static inline void start_if_due(Game *game, ComponentId id, int order) {
  if (engine_type(game->engine, component_id_type(id))->start_order == order)
    start(game, component_at(game->world, id));
}

/* What these make as they start waits for the next round. */
void lifecycle_start_new(Game *game) {
  World *world = game->world;
  while (world->unstarted.count) {
    size_t round = world->unstarted.count;
    for (int order = START_EARLY; order <= START_LAST; order++)
      for (size_t i = 0; i < round; i++) start_if_due(game, world->unstarted.items[i], order);
    world->unstarted.count -= round;
    memmove(world->unstarted.items, world->unstarted.items + round,
            world->unstarted.count * sizeof(ComponentId));
  }
}

void game_refresh_caches(Game *game) {
  World *world = game->world;
  if (!world->state.needs_refresh) return;
  world->state.needs_refresh = false;
  each_type (type, world->engine->with.refresh)
    engine_type(world->engine, type)->hooks.refresh(game, world_system(world, type));
}

void game_fail(Game *game, const Component *component, const Check *check) {
  Buffer place = {0};
  entity_print_path(&place, game->world, component->entity);
  buffer_add_string(&place, ", ");
  component_print_name(&place, game->world, component);
  if (check->property) buffer_format(&place, ".%s", check->property);
  error_prepend(check->error, "%.300s: ", buffer_string(&place));
  buffer_free(&place);
  if (!game->failure)
    game_warn(game, component->entity, error_code_name(check->error->code), "%s",
              check->error->message);
  else if (!game->failure->code)
    *game->failure = *check->error;
}

static Entity copy_prefab(Game *game, const Asset *asset, Text name, Entity parent, Error *error) {
  const World *prefab = asset->prefab;
  if (!budget_grow(game, name, world_size(prefab), error)) return NO_ENTITY;
  game->budget.steps += (uint64_t)prefab->state.entities * SPAWN_COST;
  game->work += prefab->state.entities;
  return entity_copy(game->world, parent, NO_ENTITY, prefab, entity_first_child(prefab, WORLD_ROOT),
                     error);
}

Entity game_prepare(Game *game, Entity maker, Text prefab, Entity parent) {
  Error error;
  Entity entity = NO_ENTITY;
  if (prefab) {
    const Asset *asset =
        content_find(game->content, ASSET_PREFAB, game_chars(game, prefab), &error);
    if (asset) entity = copy_prefab(game, asset, prefab, parent, &error);
    if (entity.slot && !entity_node(game->world, entity)->name)
      entity_rename(game->world, entity, prefab);
  } else if (budget_grow(game, entity_node(game->world, maker)->name, sizeof(Node), &error)) {
    entity = entity_create(game->world, parent, NO_ENTITY, 0, &error);
  }
  if (!entity.slot) game_warn(game, maker, "spawn_failed", "%s", error.message);
  return entity;
}

static void report(Game *game, EventType type, Entity entity) {
  game_emit(game, &(Event){type, entity_node(game->world, entity)->name, .entity = entity});
}

Entity game_spawn(Game *game, Entity maker, Text prefab, Entity parent) {
  Entity entity = game_prepare(game, maker, prefab, parent);
  if (entity.slot) report(game, EVENT_SPAWN, entity);
  return entity;
}

void game_launch(Game *game, Entity entity) {
  report(game, EVENT_SPAWN, entity);
  for (int order = START_EARLY; order <= START_LAST; order++)
    each_inside (inner, game->world, entity)
      each_component (component, game->world, inner) start_if_due(game, component->id, order);
}

static bool is_destroying(const World *world, Entity entity) {
  if (!world->to_destroy.count) return false;
  for (; entity.slot; entity = entity_parent(world, entity))
    if (entity_node(world, entity)->is_destroying) return true;
  return false;
}

void game_destroy_entity(Game *game, Entity entity) {
  World *world = game->world;
  if (!entity_exists(world, entity) || entity_is_root(entity) || is_destroying(world, entity))
    return;
  entity_node(world, entity)->is_destroying = true;
  array_push(&world->to_destroy, (PendingDestroy){entity, game_cause(game)});
}

void lifecycle_flush_destroys(Game *game) {
  World *world = game->world;
  for (size_t i = 0; i < world->to_destroy.count; i++) {
    PendingDestroy to_destroy = world->to_destroy.items[i];
    if (entity_exists(world, to_destroy.entity)) {
      TRACE(game, .kind = TRACE_ENGINE, .entity = to_destroy.entity, .name = "it was destroyed",
            .cause = to_destroy.cause);
      report(game, EVENT_DESTROY, to_destroy.entity);
      entity_delete(world, to_destroy.entity);
      world->state.last_removal = to_destroy.cause;
      TRACE(game, .kind = TRACE_LEAVE);
    }
    if (i + 1 == world->to_destroy.count) game_flush(game);
  }
  world->to_destroy.count = 0;
}
