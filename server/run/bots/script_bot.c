#include "run/bots/script_bot.h"

#include "engine/game/guess.h"
#include "engine/game/seat.h"
#include "run/bots/side.h"

bool script_bot_check(Game *game, const char *file, Error *error) {
  return world_language(game->world)->choose(game, &(BotQuestion){file}, error);
}

static void write_moves(Buffer *out, const Game *view, const Moves *moves) {
  JsonWriter writer = {.out = out};
  write_array(&writer, NULL);
  array_each (listed, &moves->acts) {
    Act act = *listed;
    act.entity = seat_find_in_view(view, act.entity);
    act.to = seat_find_in_view(view, act.to);
    if (listed->entity.slot && !act.entity.slot) continue;
    write_object(&writer, NULL);
    act_write_keys(&writer, view, &act);
    write_object_end(&writer);
  }
  write_array_end(&writer);
}

/* A script may give an entity itself in place of its name. */
static void spell_out_entities(json_t *act) {
  static const char *const keys[] = {"entity", "to", "from"};
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    json_t *id = json_object_get(json_object_get(act, keys[i]), "$entity");
    if (id) json_object_set_new(act, keys[i], json_sprintf("#%.0f", json_number_value(id)));
  }
}

static Entity find_real(const Game *game, const Game *view, Entity seen) {
  return seen.slot ? lookup_id(game->world, seat_real_id(view, seen)) : NO_ENTITY;
}

static bool read_act(Game *game, Game *view, const BotQuestion *question, Act *act, Error *error) {
  json_t *json = json_loadb(question->act.bytes, question->act.length, 0, NULL);
  spell_out_entities(json);
  bool is_valid = act_parse(view, json, act, error);
  json_decref(json);
  if (!is_valid) return error_within(error, "%.200s: in what `choose` returned: ", question->file);
  act->entity = find_real(game, view, act->entity);
  act->to = find_real(game, view, act->to);
  return true;
}

bool script_bot_choose(Game *game, const char *file, Text team, const Moves *moves, Random random,
                       ScriptChoice *choice, Error *error) {
  Text mover = side_to_move(team, moves);
  bool has_secrets = game_secrecy(game, mover).has_secrets;
  Game *view = has_secrets ? seat_view(game, mover, random_next(&random)) : game;
  Buffer listed = {0};
  write_moves(&listed, view, moves);
  BotQuestion question = {file, buffer_string(&listed), mover ? mover : TEXT_PLAYER, random};
  bool ok = world_language(view->world)->choose(view, &question, error) &&
            (!question.act.length || read_act(game, view, &question, &choice->act, error));
  choice->has_act = ok && question.act.length;
  buffer_free(&listed);
  buffer_free(&question.act);
  if (has_secrets) game_destroy(view);
  return ok;
}
