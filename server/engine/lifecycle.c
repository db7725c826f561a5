/* How components come into a running game, and how they leave it. */
#include "engine/inner.h"

enum { START_EARLY = -1, START_LAST = 2 };

static void start_if_due(Game *game, Part *part, int order) {
  World *world = game->world;
  const ComponentType *type = part_type(world, part);
  PartNote *note = part_note(world, part->id);
  if (type->start_order != order || note->is_started ||
      !entity_node(world, part->entity)->takes_part)
    return;
  note->is_started = true;
  pool_mark_fresh(&world->pools[type->index], part_id_row(part->id));
  world->tally.fresh |= type_bit(type->index);
  part_wake(world, part);
  if (type->hooks.hear) listener_add(world, part);
  array_each (property, &type->properties)
    if (property->names == NAMES_IMAGE)
      game_need_media(game, part->entity, part_get(world, part, property).text);
  if (!type->hooks.start) return;
  TRACE_PART(game, TRACE_START, part, .name = NULL);
  type->hooks.start(game, part);
  TRACE(game, .kind = TRACE_LEAVE);
}

/* What these make as they start waits for the next round. */
void lifecycle_start_new(Game *game) {
  World *world = game->world;
  while (world->unstarted.count) {
    size_t round = world->unstarted.count;
    for (int order = START_EARLY; order <= START_LAST; order++)
      for (size_t i = 0; i < round; i++)
        start_if_due(game, part_at(world, world->unstarted.items[i]), order);
    world->unstarted.count -= round;
    memmove(world->unstarted.items, world->unstarted.items + round,
            world->unstarted.count * sizeof(PartId));
  }
}

void lifecycle_stop(Game *game, Part *part) {
  const ComponentType *type = part_type(game->world, part);
  if (type->hooks.stop) type->hooks.stop(game, part);
  if (type->hooks.hear) listener_remove(game->world, part);
}

static Part *system_of(const World *world, uint32_t type) {
  return slab_at(&world->pools[type].rows, 0, 0); /* the only one of its type */
}

void lifecycle_notice(World *world, Entity changed) {
  if (!world->game) return;
  world->tally.needs_refresh = true;
  for (TypeSet types = entity_node(world, WORLD_ROOT)->types & world->engine->with.notice; types;) {
    uint32_t type = type_set_take(&types);
    engine_type(world->engine, type)->hooks.notice(world->game, system_of(world, type), changed);
  }
}

void game_refresh_caches(Game *game) {
  World *world = game->world;
  if (!world->tally.needs_refresh) return;
  world->tally.needs_refresh = false;
  for (TypeSet types = world->engine->with.refresh; types;) {
    uint32_t type = type_set_take(&types);
    engine_type(world->engine, type)->hooks.refresh(game, system_of(world, type));
  }
}

void lifecycle_regroup(World *world, Entity child) {
  if (!world->game) return;
  lifecycle_notice(world, child);
  Entity parent = entity_parent(world, child);
  for (TypeSet types = entity_node(world, parent)->types & world->engine->with.regroup; types;) {
    Part *part = part_find(world, parent, type_set_take(&types));
    if (part_note(world, part->id)->is_started)
      part_type(world, part)->hooks.regroup(world->game, part);
  }
}

void game_fail(Game *game, const Part *part, const Check *check) {
  Buffer place = {0};
  entity_print_path(&place, game->world, part->entity);
  buffer_add_string(&place, ", ");
  part_print_name(&place, game->world, part);
  if (check->property) buffer_format(&place, ".%s", check->property);
  error_prepend(check->error, "%.300s: ", buffer_string(&place));
  buffer_free(&place);
  if (!game->failure)
    game_warn(game, part->entity, error_code_name(check->error->code), "%s", check->error->message);
  else if (!game->failure->code)
    *game->failure = *check->error;
}

void game_announce_turn(Game *game, Entity order) {
  for (TypeSet types = game->engine->with.turn & game->world->tally.pools; types;) {
    const ComponentType *type = engine_type(game->engine, type_set_take(&types));
    each_of_type (part, game->world, type) type->hooks.turn(game, part, order);
  }
}

bool game_announce_death(Game *game, Entity entity) {
  for (TypeSet types = entity_node(game->world, entity)->types & game->engine->with.dies; types;) {
    Part *part = part_find(game->world, entity, type_set_take(&types));
    if (part_type(game->world, part)->hooks.dies(game, part)) return true;
  }
  return false;
}

static Entity copy_prefab(Game *game, const Asset *asset, Text name, Entity parent, Error *error) {
  const World *prefab = asset->prefab;
  if (!budget_grow(game, name, world_size(prefab), error)) return NO_ENTITY;
  game->budget.steps += (uint64_t)prefab->tally.entities * SPAWN_COST;
  game->work += prefab->tally.entities;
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
      each_part (part, game->world, inner) start_if_due(game, part, order);
}

void game_destroy_entity(Game *game, Entity entity) {
  World *world = game->world;
  if (!entity_exists(world, entity) || entity_is_root(entity) || entity_is_doomed(world, entity))
    return;
  entity_node(world, entity)->is_doomed = true;
  array_push(&world->doomed, (Doomed){entity, game_cause(game)});
}

bool entity_is_doomed(const World *world, Entity entity) {
  if (!world->doomed.count) return false;
  for (; entity.slot; entity = entity_parent(world, entity))
    if (entity_node(world, entity)->is_doomed) return true;
  return false;
}

void lifecycle_remove_doomed(Game *game) {
  World *world = game->world;
  for (size_t i = 0; i < world->doomed.count; i++) {
    Doomed doomed = world->doomed.items[i];
    if (entity_exists(world, doomed.entity)) {
      TRACE(game, .kind = TRACE_ENGINE, .entity = doomed.entity, .name = "it was destroyed",
            .cause = doomed.cause);
      report(game, EVENT_DESTROY, doomed.entity);
      entity_delete(world, doomed.entity);
      world->tally.last_removal = doomed.cause;
      TRACE(game, .kind = TRACE_LEAVE);
    }
    if (i + 1 == world->doomed.count) game_settle(game);
  }
  world->doomed.count = 0;
}
