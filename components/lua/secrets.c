/* `hooks.secrets`: the keys of a script's `self` that a seat's view lacks. */
#include "components/lua/script_call.h"
#include "engine/game/seat.h"
#include "engine/reflect/json_text.h"

/* A script that is stopped keeps its secrets. */
void lua_script_conceal(Game *view, Entity self, LuaScript *script, const Redaction *redaction) {
  const Module *module = script->file ? module_of(view, script->file) : NULL;
  if (!module || !module->secrets.count) return;
  const Field *field = &lua_script_type.properties.items[LUA_SCRIPT_VALUES];
  json_t *values =
      json_from_text(view->texts, component_get(view->world, &script->base, field).text);
  array_each (secret, &module->secrets) {
    if (secret->team && text_same(view->texts, secret->team, redaction->team)) continue;
    json_object_del(values, secret->key);
    if (*secret->key == '[' || *secret->key == '$') /* which are escaped in JSON */
      json_object_del(values, arena_format(view->scratch, "[%s", secret->key));
  }
  redact_property(view, &script->base, field, value_data(json_to_text(view->texts, values)));
  json_decref(values);
}
