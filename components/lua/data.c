#include "components/lua/data.h"

#include <stdio.h>

#include "base/number.h"
#include "components/lua/frozen.h"
#include "components/lua/handles.h"
#include "components/lua/keys.h"
#include "engine/format/text_file.h"

#define LARGEST_EXACT 0x1p53

bool data_is_text(const char *chars, size_t length) {
  return !memchr(chars, 0, length) && text_is_utf8(chars, length);
}

Datum datum_at(lua_State *lua, int index) {
  size_t length;
  switch (lua_type(lua, index)) {
  case LUA_TNIL: return (Datum){DATUM_NIL};
  case LUA_TBOOLEAN: return (Datum){DATUM_BOOLEAN, .integer = lua_toboolean(lua, index)};
  case LUA_TNUMBER: {
    if (lua_isinteger(lua, index)) return datum_integer(lua_tointeger(lua, index));
    double number = lua_tonumber(lua, index);
    return (Datum){isfinite(number) ? DATUM_FLOAT : DATUM_TABLE, .number = number};
  }
  case LUA_TSTRING: {
    const char *chars = lua_tolstring(lua, index, &length);
    return datum_string(chars, length);
  }
  case LUA_TUSERDATA: {
    uint32_t id = handles_entity_id(lua, index);
    return (Datum){id ? DATUM_ENTITY : DATUM_TABLE, .integer = id};
  }
  default: return (Datum){DATUM_TABLE};
  }
}

void datum_push(lua_State *lua, const Datum *datum) {
  switch (datum->kind) {
  case DATUM_BOOLEAN: lua_pushboolean(lua, (int)datum->integer); break;
  case DATUM_INTEGER: lua_pushinteger(lua, datum->integer); break;
  case DATUM_FLOAT: lua_pushnumber(lua, datum->number); break;
  case DATUM_ENTITY: handles_push_entity_id(lua, (uint32_t)datum->integer); break;
  case DATUM_STRING: lua_pushlstring(lua, datum_chars(datum), datum->length); break;
  default: lua_pushnil(lua);
  }
}

bool data_is_key(const Datum *key) {
  if (key->kind != DATUM_STRING) return key->kind != DATUM_TABLE;
  return key->length < DATA_KEY_SIZE - 1 && data_is_text(key->chars, key->length);
}

/* Encoding. */

typedef struct {
  lua_State *lua;
  JsonWriter writer;
  const char *name;
  int original; /* the index of the table that the outermost one stands for */
  int depth;
  struct {
    const void *table;
    const char *key; /* of the entry that is being written; NULL in a list */
    lua_Integer index;
  } open[MAX_DATA_DEPTH];
} Encoder;

static _Noreturn void refuse(Encoder *encoder, const char *what) {
  Buffer *path = encoder->writer.out;
  path->length = 0;
  buffer_add_string(path, encoder->name);
  for (int i = 0; i < encoder->depth; i++) {
    const char *key = encoder->open[i].key;
    if (key)
      buffer_format(path, "%s%.40s", *key == '[' ? "" : ".", key);
    else
      buffer_format(path, "[" LUA_INTEGER_FMT "]", encoder->open[i].index);
  }
  invocation_fail(encoder->lua,
                  "`%.400s` %s. Only plain data can be kept or sent: numbers, strings, booleans, "
                  "entities and tables of them",
                  buffer_string(path), what);
}

static const char *format_key(lua_State *lua, int index, char text[DATA_KEY_SIZE]) {
  Datum key = datum_at(lua, index);
  return data_is_key(&key) ? datum_format_key(&key, text) : NULL;
}

static void encode(Encoder *encoder, const char *key, int index);

static bool is_list(lua_State *lua, int keys, lua_Integer count) {
  bool is_in_order = true;
  for (lua_Integer i = 1; is_in_order && i <= count; i++) {
    lua_rawgeti(lua, keys, i);
    is_in_order = lua_isinteger(lua, -1) && lua_tointeger(lua, -1) == i;
    lua_pop(lua, 1);
  }
  return is_in_order;
}

static void encode_table(Encoder *encoder, const char *key, int table) {
  lua_State *lua = encoder->lua;
  int depth = encoder->depth;
  assert(depth <= MAX_DATA_DEPTH);
  for (int i = 0; i < depth; i++)
    if (encoder->open[i].table == lua_topointer(lua, table))
      refuse(encoder, "makes a cycle: it is a table that it is inside");
  if (depth == MAX_DATA_DEPTH) refuse(encoder, "is nested more than 32 deep");
  int original = depth ? table : encoder->original;
  if (frozen_has_own_metatable(lua, original)) refuse(encoder, "has a metatable");
  encoder->open[depth].table = lua_topointer(lua, original);
  luaL_checkstack(lua, 8, NULL);
  frozen_push_contents(lua, table);
  int contents = lua_gettop(lua), keys = contents + 1;
  lua_Integer count = keys_push_sorted(lua, contents, true);
  bool as_list = (count || depth) && is_list(lua, keys, count);
  (as_list ? write_array : write_object)(&encoder->writer, key);
  for (lua_Integer i = 1; i <= count; i++) {
    char room[DATA_KEY_SIZE];
    lua_rawgeti(lua, keys, i);
    const char *inner = as_list ? NULL : format_key(lua, -1, room);
    if (!as_list && !inner)
      refuse(encoder, "has a key that is no short text, number, boolean or entity");
    lua_rawget(lua, contents);
    encoder->open[depth].key = inner;
    encoder->open[depth].index = i;
    encoder->depth++;
    encode(encoder, inner, lua_gettop(lua));
    encoder->depth--;
    lua_pop(lua, 1);
  }
  (as_list ? write_array_end : write_object_end)(&encoder->writer);
  lua_pop(lua, 2);
}

static void encode_handle(Encoder *encoder, const char *key, int index) {
  uint32_t id = handles_entity_id(encoder->lua, index);
  Vec2 vector;
  if (!id && !handles_to_vector(encoder->lua, index, &vector))
    refuse(encoder, "is a component; keep its entity");
  write_object(&encoder->writer, key);
  if (id) {
    write_number(&encoder->writer, ENTITY_KEY, id);
  } else {
    write_number(&encoder->writer, "x", vector.x);
    write_number(&encoder->writer, "y", vector.y);
  }
  write_object_end(&encoder->writer);
}

static void encode(Encoder *encoder, const char *key, int index) {
  lua_State *lua = encoder->lua;
  char number[NUMBER_SIZE];
  size_t length;
  switch (lua_type(lua, index)) {
  case LUA_TBOOLEAN: write_boolean(&encoder->writer, key, lua_toboolean(lua, index)); break;
  case LUA_TNUMBER: {
    Datum datum = datum_at(lua, index);
    if (datum.kind == DATUM_TABLE) refuse(encoder, "is a number that is not finite");
    write_raw(&encoder->writer, key, number, strlen(datum_format_number(&datum, number)));
    break;
  }
  case LUA_TSTRING: {
    const char *chars = lua_tolstring(lua, index, &length);
    if (!data_is_text(chars, length)) refuse(encoder, "is a string that is not UTF-8 text");
    write_chars(&encoder->writer, key, chars, length);
    break;
  }
  case LUA_TTABLE: encode_table(encoder, key, index); break;
  case LUA_TUSERDATA: encode_handle(encoder, key, index); break;
  default: refuse(encoder, lua_isthread(lua, index) ? "is a coroutine" : "is a function");
  }
  if (encoder->writer.out->length > MAX_DATA_SIZE)
    invocation_halt(lua, ERROR_LIMIT, "`%s` passed its budget of memory, 1 MB as JSON",
                    encoder->name);
}

const Buffer *data_encode(lua_State *lua, int index, const char *name) {
  return data_encode_in_place_of(lua, index, index, name);
}

const Buffer *data_encode_in_place_of(lua_State *lua, int index, int original, const char *name) {
  Buffer *text = &interpreter_of(lua)->text;
  text->length = 0;
  encode(&(Encoder){lua, {.out = text}, name, lua_absindex(lua, original)}, NULL,
         lua_absindex(lua, index));
  invocation_spend(lua, text->length / 2);
  return text;
}

/* Decoding. */

static void push_key(lua_State *lua, const char *key) {
  size_t length = strlen(key);
  char inner[NUMBER_SIZE] = "";
  if (*key == '[' && key[length - 1] == ']' && length - 2 < sizeof inner)
    memcpy(inner, key + 1, length - 2);
  if (*key == '[' && (key[1] == '[' || key[1] == '$'))
    lua_pushlstring(lua, key + 1, length - 1);
  else if (!strcmp(inner, "true") || !strcmp(inner, "false"))
    lua_pushboolean(lua, *inner == 't');
  else if (*inner == '#' && strtoul(inner + 1, NULL, 10) - 1 < MAX_ID)
    handles_push_entity_id(lua, (uint32_t)strtoul(inner + 1, NULL, 10));
  else if (!lua_stringtonumber(lua, inner))
    lua_pushlstring(lua, key, length);
}

/* By its id, or as a maker would write it, by a name that is looked up from the script's entity. */
static void push_entity_named(lua_State *lua, const json_t *name) {
  if (!json_is_string(name)) {
    handles_push_entity_id(lua, (uint32_t)MAX(clamp_to_int(json_number_value(name)), 0));
    return;
  }
  Entity entity = handles_find(lua, json_string_value(name));
  if (!entity.slot)
    invocation_fail(lua, "its values name the entity \"%.100s\", and there is none",
                    json_string_value(name));
  handles_push_entity(lua, entity);
}

static void push_json(lua_State *lua, json_t *json) {
  luaL_checkstack(lua, 8, "data is nested too deeply");
  const char *key;
  json_t *member;
  if (json_object_size(json) == 1 && json_object_get(json, ENTITY_KEY)) {
    push_entity_named(lua, json_object_get(json, ENTITY_KEY));
  } else if (json_is_object(json)) {
    lua_createtable(lua, 0, (int)json_object_size(json) + 1);
    json_object_foreach (json, key, member) {
      push_key(lua, key);
      push_json(lua, member);
      lua_rawset(lua, -3);
    }
  } else if (json_is_array(json)) {
    lua_createtable(lua, (int)json_array_size(json), 0);
    for (size_t i = 0; i < json_array_size(json); i++) {
      push_json(lua, json_array_get(json, i));
      lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
  } else if (json_is_string(json)) {
    lua_pushlstring(lua, json_string_value(json), json_string_length(json));
  } else if (json_is_integer(json)) {
    lua_pushinteger(lua, json_integer_value(json));
  } else if (json_is_real(json)) {
    lua_pushnumber(lua, json_real_value(json));
  } else {
    json_is_boolean(json) ? lua_pushboolean(lua, json_is_true(json)) : lua_pushnil(lua);
  }
}

void data_decode(lua_State *lua, const char *json, size_t length) {
  if (!length) {
    lua_newtable(lua);
    return;
  }
  invocation_spend(lua, length / 2);
  Interpreter *interpreter = interpreter_of(lua);
  json_decref(interpreter->json);
  interpreter->json = json_loadb(json, length, JSON_DECODE_ANY, NULL);
  if (!interpreter->json) /* it has a whole number too large for an integer */
    interpreter->json = json_loadb(json, length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
  push_json(lua, interpreter->json);
}

/* Values. */

void data_push_number(lua_State *lua, double number) {
  if (number == floor(number) && fabs(number) < LARGEST_EXACT)
    lua_pushinteger(lua, (lua_Integer)number);
  else
    lua_pushnumber(lua, number);
}

static void push_items(lua_State *lua, const Texts *texts, Value value) {
  TextSpan lines = text_items(texts, value.text);
  PointSpan points = text_points(texts, value.text);
  size_t count = value.kind == VALUE_LINES ? lines.count : points.count;
  invocation_spend(lua, count * 4);
  lua_createtable(lua, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    if (value.kind == VALUE_LINES) {
      data_push_value(lua, value_text(lines.items[i]));
    } else {
      lua_createtable(lua, 0, 2);
      data_push_number(lua, points.items[i].x);
      lua_setfield(lua, -2, "x");
      data_push_number(lua, points.items[i].y);
      lua_setfield(lua, -2, "y");
    }
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
}

void data_push_value(lua_State *lua, Value value) {
  const Texts *texts = interpreter_of(lua)->texts;
  char color[sizeof "#RRGGBBAA"];
  switch (value.kind) {
  case VALUE_NONE: lua_pushnil(lua); break;
  case VALUE_BOOLEAN: lua_pushboolean(lua, value.boolean); break;
  case VALUE_NUMBER: data_push_number(lua, value.number); break;
  case VALUE_VECTOR: handles_push_vector(lua, value.vector); break;
  case VALUE_ENTITY: handles_push_entity(lua, value.entity); break;
  case VALUE_COLOR:
    lua_pushlstring(lua, color, (size_t)snprintf(color, sizeof color, "#%08X", value.color));
    break;
  case VALUE_TEXT:
    lua_pushlstring(lua, text_chars(texts, value.text), text_length(texts, value.text));
    break;
  case VALUE_LINES:
  case VALUE_POINTS: push_items(lua, texts, value); break;
  case VALUE_DATA:
    data_decode(lua, text_chars(texts, value.text), text_length(texts, value.text));
    break;
  }
}

Text data_check_text(lua_State *lua, int index) {
  size_t length;
  const char *chars = luaL_checklstring(lua, index, &length);
  invocation_spend(lua, length);
  if (!data_is_text(chars, length))
    invocation_fail(lua, "a string for the game must be UTF-8 text");
  return invocation_intern(lua, chars, length);
}

Value data_to_value(lua_State *lua, int index) {
  Vec2 vector;
  int type = lua_type(lua, index);
  if (type <= LUA_TNIL) return NO_VALUE;
  if (type == LUA_TBOOLEAN) return value_boolean(lua_toboolean(lua, index));
  if (type == LUA_TSTRING) return value_text(data_check_text(lua, index));
  double number = type == LUA_TNUMBER ? lua_tonumber(lua, index) : NAN;
  if (isfinite(number)) return value_number(number + 0.0); /* -0 becomes 0 */
  if (handles_to_vector(lua, index, &vector)) return value_vector(vector);
  uint32_t id = handles_entity_id(lua, index);
  if (id) {
    Entity entity = lookup_id(invocation_world(lua), id);
    return entity.slot ? value_entity(entity) : NO_VALUE;
  }
  const Buffer *json = data_encode(lua, index, "the value");
  if (json->length == strlen("{}")) return value_data(0);
  return value_data(invocation_intern(lua, json->bytes, json->length));
}
