/* `hooks.secrets`: the keys of a script's `self` that a seat's view lacks, and that `hooks.guess`
 * makes up for a bot. */
#include "components/lua/hooks.h"
#include "engine/game/guess.h"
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

static Text team_or_player(Text team) { return team ? team : TEXT_PLAYER; }

static bool keeps_secrets(const Game *game, const LuaScript *script, Text team) {
  const Module *module = script->file ? module_of(game, script->file) : NULL;
  for (size_t i = 0; module && i < module->secrets.count; i++)
    if (!text_same(game->texts, module->secrets.items[i].team, team_or_player(team))) return true;
  return false;
}

void lua_script_secrecy(const Game *game, Entity self, const LuaScript *script, Secrecy *secrecy) {
  if (!keeps_secrets(game, script, secrecy->team)) return;
  secrecy->has_secrets = true;
  secrecy->peeks |= !hook_exists(game, script, SCRIPT_HOOK_GUESS);
}

void lua_script_guess(Game *game, Entity self, LuaScript *script, Guess *guess) {
  if (keeps_secrets(game, script, guess->team))
    hook_call(game, script,
              &(HookCall){SCRIPT_HOOK_GUESS, 1, {value_text(team_or_player(guess->team))}});
}
