#include "run/search/way.h"

#include "run/stable_name.h"

static json_t *take_json(Buffer *text) {
  json_t *json = json_loadb(text->bytes, text->length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
  buffer_free(text);
  return json;
}

/* A negative `at` is left out. */
static json_t *json_of_act(const Game *game, const Act *act, int32_t at) {
  Buffer text = {0};
  JsonWriter writer = {.out = &text};
  write_object(&writer, NULL);
  act_write_keys(&writer, game, act);
  if (at >= 0) write_number(&writer, "at", at);
  write_object_end(&writer);
  return take_json(&text);
}

static json_t *read_goal(const Search *search, World *world) {
  const Condition *goal = &search->rules.puzzle->question->endings.goals.items[THE_GOAL].condition;
  if (goal->message || goal->value.kind != VALUE_NUMBER) return NULL;
  Value value = reading_get(world, &goal->reading);
  if (value.kind != VALUE_NUMBER) return NULL;
  Buffer text = {0};
  value_write(&(JsonWriter){.out = &text}, NULL, world, value);
  return take_json(&text);
}

static bool fail_to_replay(Error *error) {
  return error_set(error, ERROR_CONFLICT,
                   "The way that the search found did not play the same again, so it is not "
                   "reported. That is a fault in Diorama, not in the game.");
}

typedef struct {
  ActLog log;
  json_t *acts;
  int32_t start;
} WayLog;

/* By name, since an id tells a reader nothing, and means another entity in the next scene. */
static void add_act(ActLog *log, const Game *game, const Act *act) {
  WayLog *way = CONTAINER_OF(log, WayLog, log);
  json_t *json = json_of_act(game, act, game->state.frame - way->start);
  stable_names_make(game->world, json);
  json_array_append_new(way->acts, json);
}

bool way_find(const Search *search, PositionId id, Way *way, Error *error) {
  WayLog log = {{add_act}, json_array(), search->rules.puzzle->game->state.frame};
  Scout *scout = search_follow(search, id, &log.log);
  if (!scout) {
    json_decref(log.acts);
    return fail_to_replay(error);
  }
  Game *game = scout->chooser.game;
  *way = (Way){log.acts, graph_depth(&search->graph, id), game->state.frame - log.start,
               game_hash(game), read_goal(search, game->world)};
  scout_destroy(scout);
  return true;
}

void way_free(Way *way) {
  json_decref(way->acts);
  json_decref(way->value);
}

bool way_play(const Way *way, Run *run, Error *error) {
  size_t next = 0;
  for (int32_t at = 0; at < way->frames; at++) {
    for (const json_t *act; (act = json_array_get(way->acts, next)) &&
                            json_integer_value(json_object_get(act, "at")) == at;
         next++)
      run_add_act(run, act);
    run_step(run);
  }
  return game_hash(run->head.game) == way->hash || fail_to_replay(error);
}

json_t *way_first_moves(const Search *search, const uint32_t *moves, size_t count) {
  json_t *all = json_array();
  Scout *scout = search_follow(search, 0, NULL);
  if (!scout) return all;
  const Game *game = scout->chooser.game;
  int32_t waited = game->state.frame - search->rules.puzzle->game->state.frame;
  if (count) scout_list_options(scout);
  for (const uint32_t *index = moves; index < moves + count; index++) {
    const Move *move = &scout->options.items[*index];
    if (move->type == MOVE_ACT) {
      json_array_append_new(all, json_of_act(game, &move->act, waited ? waited : -1));
    } else if (move->type == MOVE_HOLD) {
      size_t act_count;
      const Act *acts = chooser_first_acts(&scout->chooser, move, &act_count);
      json_t *together = json_array();
      for (size_t i = 0; i < act_count; i++)
        json_array_append_new(together, json_of_act(game, &acts[i], waited));
      json_array_append_new(all, together);
    }
  }
  scout_destroy(scout);
  return all;
}
