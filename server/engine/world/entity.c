/* An entity's own keys, and where it is. */
#include "engine/world/internal.h"

static const char *const facings[] = {"north", "east", "south", "west", NULL};

const Field entity_fields[ENTITY_KEY_COUNT] = {
    [ENTITY_NAME] = {"name", "What it is called. Names may repeat.", KIND_TEXT,
                     .default_json = "\"\""},
    [ENTITY_POSITION] = {"position", "Where it is, relative to its parent.", KIND_VECTOR,
                         .default_json = "[0,0]"},
    [ENTITY_ROTATION] = {"rotation", "Degrees, clockwise.", KIND_NUMBER, .default_json = "0"},
    [ENTITY_SCALE] = {"scale", "Stretches it and what is inside it.", KIND_VECTOR,
                      .default_json = "[1,1]"},
    [ENTITY_FACING] = {"facing", "The way that it looks.", KIND_ENUM, .values = facings,
                       .default_json = "\"south\""},
    [ENTITY_ACTIVE] = {"active", "Off, it and all inside it take no part in the game.",
                       KIND_BOOLEAN, .default_json = "true"},
    [ENTITY_VISIBLE] = {"visible", "Off, it is not drawn, but still runs.", KIND_BOOLEAN,
                        .default_json = "true"},
};

static Value read_key(const Node *node, const Placement *placement, EntityKey key) {
  switch (key) {
  case ENTITY_NAME: return value_text(node->name);
  case ENTITY_POSITION: return value_vector(placement->position);
  case ENTITY_ROTATION: return value_number(node->rotation);
  case ENTITY_SCALE: return value_vector(node->scale);
  case ENTITY_FACING: return value_text(TEXT_NORTH + placement->facing);
  case ENTITY_ACTIVE: return value_boolean(node->active);
  case ENTITY_VISIBLE: return value_boolean(node->visible);
  default: return NO_VALUE;
  }
}

Value entity_get(const World *world, Entity entity, EntityKey key) {
  if (key == ENTITY_FACING) world_note_read(world, READS_FACING);
  return read_key(entity_node(world, entity), entity_placement(world, entity), key);
}

Value entity_default(const World *world, EntityKey key) {
  static const Node node = {.scale = {1, 1}, .active = true, .visible = true};
  static const Placement placement = {.facing = FACING_SOUTH};
  return read_key(&node, &placement, key);
}

void entity_set(World *world, Entity entity, EntityKey key, Value value) {
  Node *node = entity_node(world, entity);
  node->set |= (uint8_t)(1U << key);
  entity_tell_systems(world, entity);
  switch (key) {
  case ENTITY_NAME: entity_rename(world, entity, value.text); break;
  case ENTITY_POSITION: entity_teleport(world, entity, value.vector); break;
  case ENTITY_ROTATION: node->rotation = value.number; break;
  case ENTITY_SCALE: node->scale = value.vector; break;
  case ENTITY_FACING:
    entity_placement(world, entity)->facing = (uint8_t)(value.text - TEXT_NORTH);
    break;
  case ENTITY_ACTIVE:
    node->active = value.boolean;
    entity_refresh_activity(world, entity);
    entity_tell_systems_and_parent(world, entity);
    break;
  case ENTITY_VISIBLE: node->visible = value.boolean; break;
  default: break;
  }
}

const char *entity_label(const World *world, Entity entity) {
  if (entity_exists(world, entity) && entity_node(world, entity)->name)
    return entity_name(world, entity);
  return world_chars(world, text_format(world->texts, "#%u", entity.id));
}

bool entity_is_visible(const World *world, Entity entity) {
  for (; entity.slot && !entity_is_root(entity); entity = entity_parent(world, entity))
    if (!entity_node(world, entity)->visible) return false;
  return true;
}

/* Of several on one entity, the type that updates last decides: a TurnTaker over a Team. */
static Text own_team(const World *world, Entity entity) {
  Text team = 0;
  each_component_in (component, world, entity, world->engine->name_a_team) {
    const Field *property = world->engine->team_property[component_id_type(component->id)];
    Text named = *(const Text *)(const void *)((const char *)component + property->offset);
    if (named) team = named;
  }
  return team;
}

Text entity_team(const World *world, Entity entity) {
  Text unnamed = 0;
  for (; entity.slot; entity = entity_parent(world, entity)) {
    if (!entity_has_any(world, entity, world->engine->name_a_team)) continue;
    Text team = own_team(world, entity);
    if (team) return team;
    unnamed = TEXT_PLAYER;
  }
  return unnamed;
}

Affine entity_to_world(const World *world, Entity entity) {
  Affine own = entity_to_parent(world, entity);
  if (!entity_placement(world, entity)->is_nested) return own;
  return affine_combine(entity_to_world(world, entity_parent(world, entity)), own);
}

void entity_teleport(World *world, Entity entity, Vec2 position) {
  Placement *placement = entity_placement(world, entity);
  placement->position = vec2_saturated(position);
  placement->moved_at = 0;
  entity_tell_systems(world, entity);
}

Vec2 entity_direction(const World *world, Entity entity) {
  static const Vec2 directions[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
  world_note_read(world, READS_FACING);
  return directions[entity_placement(world, entity)->facing];
}
