/* `hooks.accepts`: a Script on a PlayZone has the last word on the cards that come to it. */
#include "components/cards/play_rules.h"
#include "components/lua/hooks.h"

void lua_script_answer(const Game *game, Entity self, const LuaScript *script,
                       const Notice *notice) {
  CardQuestion *question = notice->details;
  if (notice->kind != NOTICE_CARD_OFFERED || question->is_refused) return;
  Value team = question->team ? value_text(question->team) : NO_VALUE;
  Value card = question->card.slot ? value_entity(question->card) : NO_VALUE;
  HookCall call = {SCRIPT_HOOK_ACCEPTS, 2, {card, team}};
  if (!hook_ask(game, script, &call)) {
    question->is_refused = !question->card.slot && hook_exists(game, script, call.hook);
    return;
  }
  question->is_refused = call.results[0].kind == VALUE_BOOLEAN && !call.results[0].boolean;
  question->reason = call.results[1].kind == VALUE_TEXT ? call.results[1].text : 0;
}
