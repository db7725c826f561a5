/* tiles_set: stamps rows of characters onto a grid of tiles, which grows to hold them. */
#include "engine/edit/edit.h"

#include "engine/reflect/field.h"

enum { MAX_TILES = 64000000, MAX_ROWS = 1000000 };

#define EMPTY_TILE '.'

/* A tile is one character, which may take several bytes. */
static const char *skip_tiles(const char *at, size_t count, size_t *skipped) {
  for (*skipped = 0; *at && *skipped < count; ++*skipped)
    for (at++; (*at & 0xC0) == 0x80;) at++;
  return at;
}

static Text stamp_row(Texts *texts, Text row, size_t column, Text stamp, size_t *width) {
  const char *old = text_chars(texts, row);
  size_t kept, replaced;
  skip_tiles(text_chars(texts, stamp), SIZE_MAX, width);
  if (!*width) return row;
  const char *start = skip_tiles(old, column, &kept);
  Buffer new = {0};
  buffer_add(&new, old, (size_t)(start - old));
  for (; kept < column; kept++) buffer_add_char(&new, EMPTY_TILE);
  buffer_add_string(&new, text_chars(texts, stamp));
  buffer_add_string(&new, skip_tiles(start, *width, &replaced));
  row = text_intern(texts, new.bytes, new.length);
  buffer_free(&new);
  return row;
}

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

static bool check_size(const Texts *texts, Vec2 corner, TextSpan stamp, size_t old_rows,
                       Error *error) {
  double rows = MAX(corner.y + (double)stamp.count, (double)old_rows), columns = 1;
  for (size_t i = 0; i < stamp.count; i++) {
    size_t width;
    skip_tiles(text_chars(texts, stamp.items[i]), SIZE_MAX, &width);
    columns = MAX(columns, corner.x + (double)width);
  }
  return (rows <= MAX_ROWS && rows * columns <= MAX_TILES) ||
         error_set(error, ERROR_LIMIT,
                   "A map may have %d tiles in %d rows; that would be %g by %g.", MAX_TILES,
                   MAX_ROWS, columns, rows);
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
  TextSpan old = text_items(texts, component_get(edit->world, component, tiles).text);
  if (!check_size(texts, corner, stamp, old.count, error)) return false;

  size_t top = (size_t)corner.y,
         count = stamp.count ? MAX(old.count, top + stamp.count) : old.count;
  Text *new = memory_zeroed(count + 1, sizeof *new);
  for (size_t i = 0; i < old.count; i++) new[i] = old.items[i];
  for (size_t i = 0, width; i < stamp.count; i++) {
    new[top + i] = stamp_row(texts, new[top + i], (size_t)corner.x, stamp.items[i], &width);
    result->tiles += width;
  }
  change_property(edit, component, tiles, value_lines(text_intern_list(texts, new, count)));
  free(new);
  result->entity = entity;
  return true;
}
