/* The input actions that a Lua script uses: those that it lists, and any that it quotes. */
#include "components/lua/script_call.h"
#include "engine/game/controls.h"
#include "generated/components.h"

static bool reads_inputs(const Module *module) {
  array_each (file, &module->files)
    if (file->asset->bytes.length && strstr(file->asset->bytes.bytes, "Game.Input")) return true;
  return false;
}

void lua_script_controls(const Game *game, Entity self, const LuaScript *script,
                         Controls *controls) {
  const Module *module = script_module(game, script);
  if (!module) return;
  array_each (input, &module->inputs) controls_add(controls, *input);
  if (!reads_inputs(module)) return;
  for (size_t i = 0; i < input_count(game->content); i++) {
    Text input = input_at(game->content, i);
    if (module_quotes(module, game_chars(game, input))) controls_add(controls, input);
  }
}
