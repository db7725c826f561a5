/* The input actions that a Lua script uses: those that it lists, and any that it names in quotes.
 */
#include "components/lua/module.h"
#include "engine/game/controls.h"
#include "generated/components.h"

static bool mentions(const Module *module, const char *text) {
  const Buffer *source = &module->asset->bytes;
  return memmem(source->bytes, source->length, text, strlen(text));
}

void lua_script_controls(const Game *game, Entity self, const LuaScript *script,
                         Controls *controls) {
  if (!script->file || script->is_stopped) return;
  const Module *module = module_of(game, script->file);
  if (module->problem) return;
  array_each (input, &module->inputs) controls_add(controls, *input);
  if (!mentions(module, "Game.Input")) return;
  for (size_t i = 0; i < input_count(game->content); i++) {
    Text input = input_at(game->content, i);
    const char *name = game_chars(game, input);
    if (mentions(module, arena_format(game->scratch, "\"%s\"", name)) ||
        mentions(module, arena_format(game->scratch, "'%s'", name)))
      controls_add(controls, input);
  }
}
