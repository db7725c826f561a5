/* tiles_set: stamps rows of characters onto a grid of tiles, which grows to hold them. */
#include "engine/edit/edit.h"

#include "engine/edit/tile_rows.h"
#include "engine/reflect/field.h"

static bool parse_corner(Texts *texts, const json_t *at, Vec2 *corner, Error *error) {
  Value value = value_vector(vec2(0, 0));
  if (at && !field_parse(texts, &entity_fields[ENTITY_POSITION], at, &value, error))
    return error_within(error, "at: ");
  *corner = value.vector;
  if (corner->x >= 0 && corner->y >= 0 &&
      vec2_equal(*corner, vec2(floor(corner->x), floor(corner->y))))
    return true;
  return error_set(error, ERROR_INVALID_ARGUMENT,
                   "at is [column, row]: whole numbers from 0, counted from the map's top left.");
}

/* The entity's component of the type whose schema has an `isTileGrid` property. */
static Component *find_grid(World *world, Entity entity, const Field **grid, Error *error) {
  const Registry *registry = world->engine->registry;
  for (size_t i = 0; i < registry->type_count; i++)
    array_each (property, &registry->types[i]->properties) {
      if (!property->is_tile_grid) continue;
      *grid = property;
      return lookup_component(world, entity, registry->types[i]->name, error);
    }
  error_fill(error, ERROR_NOT_FOUND, "No component type has tiles.");
  return NULL;
}

bool edit_tiles(Edit *edit, Entity entity, const json_t *at, const json_t *rows, EditResult *result,
                Error *error) {
  Texts *texts = edit->world->texts;
  const Field *tiles = NULL;
  Component *component = find_grid(edit->world, entity, &tiles, error);
  Vec2 corner;
  Value lines;
  if (!component || !parse_corner(texts, at, &corner, error)) return false;
  if (!rows) return error_set(error, ERROR_INVALID_ARGUMENT, "It needs \"rows\" of tiles.");
  if (!field_parse(texts, tiles, rows, &lines, error)) return error_within(error, "rows: ");
  TextSpan stamp = text_items(texts, lines.text);
  Text old = component_get(edit->world, component, tiles).text;
  if (!tile_rows_check_size(texts, corner, stamp, text_items(texts, old).count, error))
    return false;

  change_property(edit, component, tiles,
                  value_lines(tile_rows_stamp(texts, old, corner, stamp, &result->tiles)));
  result->entity = entity;
  return true;
}
