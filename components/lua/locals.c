#include "components/lua/locals.h"

#include "engine/format/lua_source.h"

void locals_watch(lua_State *lua, int function, int upvalue) {
  assert(invocation_of(lua)->module);
  Local local = {.upvalue = upvalue, .file = invocation_of(lua)->module->asset};
  lua_pushvalue(lua, function);
  local.function = luaL_ref(lua, LUA_REGISTRYINDEX);
  lua_getupvalue(lua, function, upvalue);
  local.value = luaL_ref(lua, LUA_REGISTRYINDEX);
  array_push(&invocation_of(lua)->module->locals, local);
}

/* Stricter than ==: 1 is not 1.0, nor 0.0 -0.0, and a NaN is itself. */
static bool are_identical(lua_State *lua, int a, int b) {
  if (lua_isinteger(lua, b)) return lua_isinteger(lua, a) && lua_rawequal(lua, a, b);
  if (lua_type(lua, b) != LUA_TNUMBER) return lua_rawequal(lua, a, b);
  if (lua_type(lua, a) != LUA_TNUMBER || lua_isinteger(lua, a)) return false;
  double left = lua_tonumber(lua, a), right = lua_tonumber(lua, b);
  return (left == right || (isnan(left) && isnan(right))) && !signbit(left) == !signbit(right);
}

/* Whether `name =` or `name, other =` stands at `at`. */
static bool is_assignment(const char *at, const char *name) {
  size_t length = strlen(name);
  if (strncmp(at, name, length) != 0 || lua_source_is_in_word(at[length])) return false;
  at += length + strspn(at + length, " \t");
  if (*at == ',')
    while (lua_source_is_in_word(*at) || (*at && strchr(", \t.", *at))) at++;
  return at[0] == '=' && at[1] != '=';
}

/* The line that assigns to it, going by the text: the first in the function that was called, else
 * the last before that, where its helpers are, else the first after. */
static int line_of_write(const Module *module, const Asset *file, const char *name) {
  const char *source = file->bytes.bytes;
  Callback called = file == module->asset ? module->called : (Callback){0};
  int line = 1, found = 0;
  bool is_declaring = false;
  for (const char *at = source; *at; at++) {
    if (at[0] == '-' && at[1] == '-') at += strcspn(at, "\n") - 1;
    line += *at == '\n';
    if (strchr("\n=(", *at)) is_declaring = false;
    if (at > source && (lua_source_is_in_word(at[-1]) || at[-1] == '.')) continue;
    if (strncmp(at, "local ", strlen("local ")) == 0) is_declaring = true;
    if (is_declaring || !is_assignment(at, name)) continue;
    if (!found || line <= called.last_line) found = line;
    if (line >= called.line) break;
  }
  return found ? found : MAX(called.line, 1);
}

bool locals_restore(Interpreter *interpreter, const Module *module, Error *error) {
  lua_State *lua = interpreter->main;
  assert(lua_gettop(lua) == 0);
  bool ok = true;
  array_each (local, &module->locals) {
    interpreter_push(lua, local->function);
    const char *name = lua_getupvalue(lua, 1, local->upvalue);
    interpreter_push(lua, local->value);
    if (!are_identical(lua, 2, 3)) {
      lua_setupvalue(lua, 1, local->upvalue);
      if (ok && error)
        error_fill(error, ERROR_INVALID_ARGUMENT,
                   "%s:%d: can't set the file-level local `%.100s`, which would escape a rewind; "
                   "keep state in self",
                   local->file->path, line_of_write(module, local->file, name), name);
      ok = false;
    }
    lua_settop(lua, 0);
  }
  return ok;
}
