/* game_read and game_moves */
#include "tools/handlers.h"
#include "tools/stepping.h"

bool tool_game_read(Call *call) {
  OpenRun open;
  Readings readings;
  if (!call_open_run(call, call_string(call, "run"), RUN_TO_READ, &open) ||
      !readings_parse(call, open.game->world, "readings", &readings))
    return false;
  call_write_run(call, open.run);
  readings_write(call, open.game->world, readings);
  return true;
}

bool tool_game_moves(Call *call) {
  OpenRun open;
  if (!call_open_run(call, call_string(call, "run"), RUN_TO_READ, &open)) return false;
  call_write_run(call, open.run);
  write_boolean(&call->reply, "idle", game_is_idle(open.game));
  Page page;
  if (!page_begin(&page, call, "moves")) return false;
  Moves moves = {.team = text_of(open.game->texts, call_string(call, "team"))};
  if (!act_check_team(open.game, moves.team, &call->error)) return false;
  game_list_moves(open.game, &moves);
  array_each (act, &moves.acts) {
    if (!page_next(&page)) continue;
    write_object(&call->reply, NULL);
    act_write_keys(&call->reply, open.game, act);
    write_object_end(&call->reply);
  }
  array_free(&moves.acts);
  return page_end(&page);
}
