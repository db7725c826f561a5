/* Both work on the rows as text, so that a run of edits never compiles the map in between. */
#include "components/lua/game_tiles.h"

#include "components/lua/data.h"
#include "components/lua/handle_fields.h"
#include "components/spatial/tilemap.h"
#include "engine/edit/tile_rows.h"

enum { READ_STEPS = 20, COMPILED_CELLS_A_STEP = 256 };

typedef struct {
  Tilemap *tilemap;
  TextSpan rows;
  lua_Integer column, row;
} Cell;

/* An entity with a Tilemap, its name, or the component. */
static Tilemap *check_tilemap(lua_State *lua) {
  const Owner *owner = luaL_testudata(lua, 1, COMPONENT_HANDLE);
  Entity entity = owner ? owner_entity(lua, owner) : handles_check_entity(lua, 1);
  const World *world = invocation_world(lua);
  Component *tilemap = component_find(world, entity, TYPE_TILEMAP);
  if (!tilemap) invocation_fail(lua, "\"%.100s\" has no Tilemap", entity_label(world, entity));
  return (Tilemap *)tilemap;
}

static Cell check_cell(lua_State *lua) {
  Cell cell = {check_tilemap(lua)};
  cell.rows = text_items(invocation_world(lua)->texts, cell.tilemap->tiles);
  cell.column = luaL_checkinteger(lua, 2);
  cell.row = luaL_checkinteger(lua, 3);
  return cell;
}

/* Where the cell's character begins; NULL outside the map, and past the end of its row. */
static const char *find_character(lua_State *lua, Cell cell) {
  invocation_spend(lua, READ_STEPS);
  if (cell.column < 0 || cell.column > MAX_TILES || cell.row < 0 ||
      cell.row >= (lua_Integer)cell.rows.count)
    return NULL;
  size_t skipped;
  const char *row = world_chars(invocation_world(lua), cell.rows.items[cell.row]);
  const char *at = tile_row_skip(row, (size_t)cell.column, &skipped);
  invocation_spend(lua, skipped / 8);
  return *at ? at : NULL;
}

static size_t character_size(const char *at) {
  return (size_t)(tile_row_skip(at, 1, &(size_t){0}) - at);
}

int game_tiles_get(lua_State *lua) {
  const char *at = find_character(lua, check_cell(lua));
  if (at)
    lua_pushlstring(lua, at, character_size(at));
  else
    lua_pushnil(lua);
  return 1;
}

int game_tiles_set(lua_State *lua) {
  Game *game = invocation_game_to_change(lua);
  Cell cell = check_cell(lua);
  Text stamp = data_check_text(lua, 4);
  const char *character = game_chars(game, stamp);
  size_t size = text_length(game->texts, stamp);
  luaL_argcheck(lua, size && character_size(character) == size && !strchr("\r\n", *character), 4,
                "a tile is one character; \".\" is an empty cell");
  luaL_argcheck(lua, cell.column >= 0, 2, "columns count from 0");
  luaL_argcheck(lua, cell.row >= 0, 3, "rows count from 0");
  const char *old = find_character(lua, cell);
  if (old && character_size(old) == size && memcmp(old, character, size) == 0) return 0;

  Vec2 corner = vec2((double)cell.column, (double)cell.row);
  Error error;
  if (!tile_rows_check_size(game->texts, corner, (TextSpan){&stamp, 1}, cell.rows.count, &error))
    invocation_fail(lua, "%s", error.message);
  /* Each edit makes the row and the list of rows anew, and a query may then compile the map. */
  size_t old_row = cell.row < (lua_Integer)cell.rows.count
                       ? text_length(game->texts, cell.rows.items[cell.row])
                       : 0;
  size_t rows = MAX(cell.rows.count, (size_t)cell.row + 1), row = MAX(old_row, (size_t)cell.column);
  invocation_spend(lua, READ_STEPS + (row + rows * sizeof(Text)) / BYTES_A_STEP +
                            row * rows / COMPILED_CELLS_A_STEP);
  Text tiles = tile_rows_stamp(game->texts, cell.tilemap->tiles, corner, (TextSpan){&stamp, 1},
                               &(size_t){0});
  invocation_of(lua)->surcharge +=
      (int64_t)(budget_text_cost(game, tiles) +
                budget_text_cost(game, text_items(game->texts, tiles).items[cell.row]));
  tilemap_set_tiles(game, cell.tilemap, tiles);
  return 0;
}
