/* game_read and game_moves */
#include "host/loan.h"
#include "host/run_host.h"
#include "tools/game/readings.h"
#include "tools/handlers.h"
#include "tools/page.h"

bool tool_game_read(Call *call) {
  OpenRun open;
  Readings readings;
  if (!call_open_run(call, call_string(call, "run"), RUN_TO_READ, &open) ||
      !readings_parse(call, open.game->world, "readings", &readings))
    return false;
  call_write_run(call, open.run);
  NameWarnings warnings = {call, open.run->recording.content, .run = open.run};
  readings_check(&warnings, open.game->world, "readings", readings);
  name_warnings_write(&warnings);
  readings_write(call, open.game->world, readings);
  return true;
}

enum { NAMES_SIZE = 4000, LONGEST_NAME = 100 };

static void write_name(Call *call, const World *world, Entity entity, Map *named) {
  if (!entity.slot || map_get(named, entity.id)) return;
  map_set(named, entity.id, 1);
  const char *name = entity_name(world, entity);
  if (strlen(name) <= LONGEST_NAME)
    write_string(&call->reply, arena_format(&call->arena, "#%u", entity.id), name);
}

/* A move gives ids, since names repeat. These say what the ids of a page's moves stand for. */
static void write_names(Call *call, const World *world, const Moves *moves, const Page *page) {
  size_t end = call->text.length + NAMES_SIZE / 2;
  Map named = {0};
  write_object(&call->reply, "names");
  for (size_t i = 0; i < page->written && call->text.length < end; i++) {
    const Act *act = &moves->acts.items[page->first + i];
    write_name(call, world, act->entity, &named);
    write_name(call, world, act->to, &named);
  }
  write_object_end(&call->reply);
  map_free(&named);
}

typedef struct {
  Observer observer;
  NameWarnings warnings;
} MoveWarnings;

static void note_warning(Observer *observer, const Game *game, const Event *event) {
  name_warnings_add(&CONTAINER_OF(observer, MoveWarnings, observer)->warnings,
                    text_chars(game->texts, event->name), event->sentence);
}

bool tool_game_moves(Call *call) {
  OpenRun open;
  bool walks = call_flag(call, "walks"); /* each of which is tried out */
  if ((walks && !call_take_worker(call)) ||
      !call_open_run(call, call_string(call, "run"), RUN_TO_READ, &open))
    return false;
  call_write_run(call, open.run);
  write_boolean(&call->reply, "idle", game_is_idle(open.game));
  Page page;
  if (!page_begin(&page, call, "moves")) return false;
  page.size -= NAMES_SIZE;
  Moves moves = {.team = text_of(open.game->texts, call_string(call, "team")),
                 .walks = walks ? WALKS_SURE : WALKS_NONE};
  if (!act_check_team(open.game, moves.team, &call->error)) return false;
  if (open.seat.run && !act_concerns(open.game, moves.team, open.game->viewer))
    return call_fail(call, ERROR_REFUSED, "This seat has only the moves of %.100s.",
                     text_chars(open.game->texts, open.game->viewer));
  MoveWarnings heard = {{.event = note_warning}, {call}};
  open.game->reader = open.seat.run ? NULL : &heard.observer; /* a sentence may hold a secret */
  changing_run_if (open.run, walks) game_list_moves(open.game, &moves);
  open.game->reader = NULL;
  array_each (act, &moves.acts) {
    if (!page_next(&page)) continue;
    write_object(&call->reply, NULL);
    act_write_keys(&call->reply, open.game, act);
    write_object_end(&call->reply);
  }
  page_end(&page);
  write_names(call, open.game->world, &moves, &page);
  const char *why = moves.acts.count ? NULL : game_why_no_moves(open.game);
  if (why) write_string(&call->reply, "why", why);
  name_warnings_write(&heard.warnings);
  array_free(&moves.acts);
  arena_reset(open.game->scratch); /* routes take much of it, and the next frame may be far off */
  return true;
}
