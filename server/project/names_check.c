/* Whether a reference finds what it names. */
#include <strings.h>

#include "base/spelling.h"
#include "engine/play.h"
#include "project/names.h"

enum { MOST_OFFERED = 500 }; /* the names among which the nearest are sought */

typedef struct {
  Texts *texts;
  Text wanted;
  bool is_found;
  size_t offered;
  Nearest nearest;
} Search;

static bool consider(void *context, const char *name) {
  Search *search = context;
  Text text = text_of(search->texts, name);
  search->is_found = text_same(search->texts, text, search->wanted);
  if (search->offered++ < MOST_OFFERED)
    nearest_offer(&search->nearest, text_chars(search->texts, text));
  return !search->is_found;
}

static bool consider_some(void *context, const char *name) {
  Search *search = context;
  nearest_offer(&search->nearest, name);
  return ++search->offered < MOST_OFFERED;
}

static bool is_declared_here(const NameScope *scope, NameKind kind, Text name) {
  const World *world = scope->world;
  const Census *census = scope->census;
  if (census_declares(census, world, kind, name)) return true;
  if (kind == NAMES_TEAM) return text_same(world->texts, name, TEXT_PLAYER);
  if (kind != NAMES_MESSAGE) return false;
  each_entry (pattern, &census->patterns) {
    each_entry (team, &census->declared[NAMES_TEAM])
      if (text_same(world->texts, name, pattern_fill(world->texts, pattern->key, team->key)))
        return true;
  }
  return false;
}

/* A table's cells and a Lua script can bring any name into being, and no schema says which. */
static bool mentions(const Asset *asset, const char *name) {
  for (int row = 0; asset->table && row < table_row_count(asset->table); row++)
    for (int column = 0; column < table_column_count(asset->table); column++)
      if (strcasecmp(table_cell(asset->table, row, column), name) == 0) return true;
  return asset->kind == ASSET_LUA && asset->bytes.length &&
         memmem(asset->bytes.bytes, asset->bytes.length, name, strlen(name));
}

static bool is_mentioned(NameScope *scope, const char *name) {
  array_each (asset, &names_assets(scope)->assets)
    if (mentions(*asset, name)) return true;
  return false;
}

bool asset_holds_name(const Asset *asset, const World *world, NameKind kind, Text name) {
  Census census = {0};
  Visitor counter = census_counter(&(Count){&census, world, 1});
  if (asset->prefab) references_in_world(asset->prefab, counter);
  array_each (script, &asset->scripts) references_in_script(world, *script, counter);
  bool holds =
      census_uses(&census, world, kind, name) || census_declares(&census, world, kind, name);
  census_free(&census);
  return holds || mentions(asset, world_chars(world, name));
}

static bool word_exists(NameScope *scope, NameKind kind, Text name, Error *error) {
  const char *chars = world_chars(scope->world, name);
  if (is_declared_here(scope, kind, name) || is_mentioned(scope, chars)) return true;
  Search search = {scope->world->texts, name, .nearest.wanted = chars};
  names_each_declared(scope, kind, consider, &search);
  if (search.is_found) return true;
  if (kind == NAMES_MESSAGE)
    error_fill(error, ERROR_NOT_FOUND, "Nothing sends the message \"%.100s\".", chars);
  else
    error_fill(error, ERROR_NOT_FOUND, "There is no %s \"%.100s\".", name_kind_name(kind), chars);
  return nearest_explain(&search.nearest, error);
}

static Entity holder_of(const Reference *reference) {
  return reference->part ? reference->part->entity : WORLD_ROOT;
}

static bool entity_named_exists(NameScope *scope, const Reference *reference, Error *error) {
  const World *world = scope->world;
  const char *name = world_chars(world, reference->name);
  const char *needs = reference->field ? reference->field->needs : NULL;
  const ComponentType *type = needs ? registry_find(world->engine->registry, needs, NULL) : NULL;
  Entity found = lookup_nearest(world, holder_of(reference), reference->name);
  if (found.slot)
    return !type || entity_has(world, found, type->index) ||
           error_set(error, ERROR_NOT_FOUND, "\"%.100s\" has no %s.", name, type->name);
  bool may_be_team = reference->kind == NAMES_ENTITY_OR_TEAM;
  if (may_be_team && word_exists(scope, NAMES_TEAM, reference->name, NULL)) return true;
  /* What a prefab is called will be there once it is spawned. */
  array_each (asset, &names_assets(scope)->assets)
    if ((*asset)->prefab && map_get(&(*asset)->prefab->slot_by_name, reference->name)) return true;
  if (!error) return false;
  Search search = {.nearest.wanted = name};
  names_each(scope, &(Field){.names = NAMES_ENTITY, .needs = needs}, consider_some, &search);
  error_fill(error, ERROR_NOT_FOUND, "There is no entity%s \"%.100s\".",
             may_be_team ? " or team" : "", name);
  return nearest_slip(&search.nearest) && nearest_explain(&search.nearest, error);
}

/* The value of the property that says whose action, output, row or column it is. */
static Text owner_named(const World *world, const Reference *reference) {
  if (!reference->part || !reference->field->of) return 0;
  Fields properties = part_type(world, reference->part)->properties;
  return part_get(world, reference->part, fields_find(properties, reference->field->of)).text;
}

static bool has_own_actions(const World *world, Entity entity) {
  each_part (part, world, entity)
    array_each (property, &part_type(world, part)->properties)
      if (property->names == NAMES_LUA) return true;
  return false;
}

/* One of its targets has it. Where it has none yet, there is nothing to judge by. */
static bool action_exists(const NameScope *scope, const Reference *reference, Error *error) {
  const World *world = scope->world;
  if (!reference->part || !reference->field->of) return true;
  Entities targets = {0};
  TextSpan names =
      text_items(world->texts, names_make(world->texts, owner_named(world, reference)).items);
  array_each (name, &names) lookup_all_nearest(world, holder_of(reference), *name, &targets);
  if (!names.count) array_push(&targets, holder_of(reference));
  const char *action = world_chars(world, reference->name);
  bool exists = !targets.count;
  for (size_t i = 0; !exists && i < targets.count; i++)
    exists =
        action_find(world, targets.items[i], action) || has_own_actions(world, targets.items[i]);
  if (!exists) action_check(world, targets.items[0], action, NO_VALUE, error);
  array_free(&targets);
  return exists;
}

static bool output_exists(const NameScope *scope, const Reference *reference, Error *error) {
  const World *world = scope->world;
  Text owner = owner_named(world, reference);
  Entity entity = owner ? lookup_nearest(world, holder_of(reference), owner) : NO_ENTITY;
  const char *name = world_chars(world, reference->name);
  Output output;
  if (!entity.slot || output_find(world, entity, name, &output)) return true;
  Nearest nearest = {.wanted = name};
  each_part (part, world, entity)
    array_each (other, &part_type(world, part)->outputs) nearest_offer(&nearest, other->key);
  error_fill(error, ERROR_NOT_FOUND, "\"%.100s\" has no output \"%.100s\".",
             entity_name(world, entity), name);
  return nearest_explain(&nearest, error);
}

static bool cell_exists(NameScope *scope, const Reference *reference, Error *error) {
  const World *world = scope->world;
  Text table = owner_named(world, reference);
  const Asset *asset =
      table ? content_find(names_assets(scope), ASSET_TABLE, world_chars(world, table), NULL)
            : NULL;
  const char *name = world_chars(world, reference->name);
  return !asset ||
         (reference->kind == NAMES_ROW ? table_row : table_column)(asset->table, name, error) >= 0;
}

/* Scenes, scripts and inputs: whatever `names_each` lists, in any letter case. */
static bool listed_exists(NameScope *scope, const Reference *reference, Error *error) {
  const char *name = world_chars(scope->world, reference->name);
  Search search = {scope->world->texts, reference->name, .nearest.wanted = name};
  names_each(scope, &(Field){.names = reference->kind}, consider, &search);
  if (search.is_found || (reference->kind == NAMES_SCRIPT && spelling_same(name, "null_script")))
    return true;
  error_fill(error, ERROR_NOT_FOUND, "There is no %s \"%.100s\".", name_kind_name(reference->kind),
             name);
  return nearest_explain(&search.nearest, error);
}

bool name_exists(NameScope *scope, const Reference *reference, Error *error) {
  const char *name = world_chars(scope->world, reference->name);
  AssetKind asset;
  if (reference->declares) return true;
  switch (reference->kind) {
  case NAMES_ENTITY:
  case NAMES_ENTITY_OR_TEAM: return entity_named_exists(scope, reference, error);
  case NAMES_TEAM:
  case NAMES_MESSAGE:
  case NAMES_CARD_KIND: return word_exists(scope, reference->kind, reference->name, error);
  case NAMES_ACTION: return action_exists(scope, reference, error);
  case NAMES_OUTPUT: return output_exists(scope, reference, error);
  case NAMES_COLUMN:
  case NAMES_ROW: return cell_exists(scope, reference, error);
  case NAMES_INPUT: return input_find(scope->world->texts, names_assets(scope), name, error);
  case NAMES_SCENE:
  case NAMES_SCRIPT: return listed_exists(scope, reference, error);
  case NAMES_IMAGE:
  case NAMES_SOUND: return content_find_media(names_assets(scope), reference->kind, name, error);
  default:
    return !name_kind_is_asset(reference->kind, &asset) ||
           content_find(names_assets(scope), asset, name, error);
  }
}

void reference_print_place(Buffer *out, const World *world, const Reference *reference) {
  if (reference->part) {
    entity_print_path(out, world, reference->part->entity);
    buffer_add_string(out, "'s ");
    part_print_name(out, world, reference->part);
    buffer_format(out, ".%s", reference->field->key);
  } else if (reference->script) {
    buffer_format(out, "In %s", world_chars(world, reference->step));
  } else {
    buffer_add_string(out, reference->name == world->scene.on_load ? "onLoad" : "onTick");
  }
}
