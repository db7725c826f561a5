/* The engine's entry points for a web page. The page writes a request, {"call": NAME, ...}, into
 * the buffer that `player_request` gives, and `player_answer` returns the reply: a JSON object that
 * has an `error` where the call failed. web/player/engine.js is the other side. */
#include "base/spelling.h"
#include "components/registry.h"
#include "engine/game/controls.h"
#include "export/bundle.h"
#include "project/files/sound_text.h"
#include "render/list_json.h"
#include "run/goals.h"
#include "run/playtest/recorded_test.h"
#include "run/save_slot.h"
#include "run/schedule.h"

#ifdef __wasm__
#define EXPORTED(name) __attribute__((export_name(#name))) name
#else
#define EXPORTED(name) name
#endif

enum { MOST_HISTORY_BYTES = 32 << 20 };

typedef struct {
  Engine *engine;
  Content *content;
  Run *run;
  Buffer request, text, attachment;
  JsonWriter reply;
  Error error;
} Player;

static int32_t integer_at(const json_t *request, const char *key, int32_t otherwise) {
  const json_t *value = json_object_get(request, key);
  return json_is_number(value) ? (int32_t)MIN(json_number_value(value), MAX_FRAME) : otherwise;
}

/* {content} */
static bool load(Player *player, const json_t *request) {
  player->engine = engine_create(&component_registry);
  player->content = bundle_read(player->engine, json_object_get(request, "content"));
  return true;
}

/* {start, log: [[frame, act]...], lastFrame}: steps up to `lastFrame` then make the log's acts. */
static bool start(Player *player, const json_t *request) {
  Run *run = run_create(player->engine, player->content, json_object_get(request, "start"));
  size_t index;
  const json_t *entry;
  json_array_foreach (json_object_get(request, "log"), index, entry)
    log_add(&run->replay.log, (int32_t)json_integer_value(json_array_get(entry, 0)), LOG_ACT,
            json_array_get(entry, 1));
  run->replay.last_frame = integer_at(request, "lastFrame", 0);
  if (!run_begin(run, &player->error)) {
    run_destroy(run);
    return false;
  }
  if (player->run) run_destroy(player->run);
  player->run = run;
  return true;
}

static void keep_within_memory(Run *run) {
  while (run_history_size(run) > MOST_HISTORY_BYTES) run_thin(run);
  if (!run_has_texts_to_free(run)) return;
  TextMarks marks = texts_begin_marking(run->head.game->texts);
  run_sweep_texts(run, &marks);
}

/* Whether an act chooses something, as moving the pointer or letting go of a key does not. */
static bool is_choice(const ScheduledAct *act) {
  const char *type = json_string_value(json_object_get(act->json, "type"));
  if (spelling_same(type, act_type_name(ACT_POINT)))
    return json_is_true(json_object_get(act->json, "down"));
  return act->outcome.taken && !spelling_same(type, act_type_name(ACT_RELEASE)) &&
         !json_is_false(json_object_get(act->json, "drop"));
}

/* Returns whether a person chose something in it: by an act, or by a key that is still down and
 * has set an idle game going. */
static bool play_frame(Run *run, Schedule *schedule) {
  bool waits_with_keys_down = run->head.game->inputs.count && game_is_idle(run->head.game);
  schedule_give(schedule, run);
  schedule_note(schedule, run_step(run));
  array_each (act, &schedule->in_frame)
    if (is_choice(*act)) return true;
  return waits_with_keys_down && !game_is_idle(run->head.game);
}

static void collect_events(const Run *run, json_t *sounds, json_t *warnings) {
  enum { MOST_KEPT = 16 };
  const Texts *texts = run->head.game->texts;
  array_each (event, &run->latest.events) {
    bool is_sound = event->type == EVENT_SOUND;
    json_t *kept = is_sound ? sounds : warnings;
    if ((is_sound || event->type == EVENT_WARNING) && json_array_size(kept) < MOST_KEPT)
      json_array_append_new(
          kept, json_string_nocheck(text_chars(texts, is_sound ? event->name : event->sentence)));
  }
}

static void write_outcomes(JsonWriter *reply, const Game *game, const Schedule *schedule) {
  write_array(reply, "acts");
  array_each (act, &schedule->acts) {
    write_object(reply, NULL);
    write_boolean(reply, "taken", act->outcome.taken);
    if (act->outcome.reason)
      write_string(reply, "reason", text_chars(game->texts, act->outcome.reason));
    write_object_end(reply);
  }
  write_array_end(reply);
}

/* {frames, acts, isLenient}. The reply's `choices` are the frames in which a person chose. */
static bool step(Player *player, const json_t *request) {
  Run *run = player->run;
  JsonWriter *reply = &player->reply;
  Schedule schedule;
  bool is_valid =
      schedule_read(&schedule, json_object_get(request, "acts"), run->frame, &player->error) &&
      (json_is_true(json_object_get(request, "isLenient")) ||
       schedule_check(&schedule, run->head.game, &player->error));
  int32_t frames = integer_at(request, "frames", -1);
  int32_t last = frames < 0 ? MAX_FRAME : run->frame + MIN(frames, MAX_FRAME - run->frame);
  json_t *sounds = json_array(), *warnings = json_array();
  write_array(reply, "choices");
  while (is_valid && run->frame < last) {
    if (play_frame(run, &schedule)) write_number(reply, NULL, run->frame);
    collect_events(run, sounds, warnings);
    if (frames < 0 && schedule_is_over(&schedule, run->head.game)) break;
    if (!schedule.acts.count) keep_within_memory(run); /* an outcome's reason is a text too */
  }
  write_array_end(reply);
  write_outcomes(reply, run->head.game, &schedule);
  write_json(reply, "sounds", sounds);
  write_json(reply, "warnings", warnings);
  json_decref(sounds);
  json_decref(warnings);
  schedule_free(&schedule);
  keep_within_memory(run);
  return is_valid;
}

/* Lets the bots think a little. `isReady` says that a step of one frame will not wait for them. */
static bool think(Player *player, const json_t *request) {
  write_boolean(&player->reply, "isReady", run_think(player->run));
  return true;
}

/* {frame}: goes back to it, and forgets what came after. */
static bool rewind_to(Player *player, const json_t *request) {
  Run *run = player->run;
  run->replay.last_frame = 0;
  log_truncate(&run->replay.log, 0);
  run_seek(run, MIN(integer_at(request, "frame", 0), run->frame));
  while (!run_is_ready(run))
    if (!run_catch_up(run, &player->error)) return false;
  return true;
}

/* {readings} */
static bool read_values(Player *player, const json_t *request) {
  World *world = player->run->head.game->world;
  size_t index;
  const json_t *json;
  write_array(&player->reply, "values");
  json_array_foreach (json_object_get(request, "readings"), index, json) {
    Reading reading;
    if (!reading_parse(world, json, &reading, &player->error))
      return error_within(&player->error, "readings[%zu]: ", index);
    value_write(&player->reply, NULL, world, reading_get(world, &reading));
  }
  write_array_end(&player->reply);
  return true;
}

/* {width, height}: the draw list. */
static bool view(Player *player, const json_t *request) {
  DrawList list = {0};
  view_build(&list, player->run->head.game,
             &(ViewOptions){integer_at(request, "width", DEFAULT_VIEW_WIDTH),
                            integer_at(request, "height", 0), .is_preview = true});
  player->reply.rounds = true;
  list_json_write(&player->reply, &list, player->content);
  view_free(&list);
  return true;
}

static bool list_controls(Player *player, const json_t *request) {
  controls_write(&player->reply, player->run->head.game);
  return true;
}

/* {from}: what the page keeps. The log from that entry on, and the save slot. */
static bool progress(Player *player, const json_t *request) {
  const Run *run = player->run;
  const Log *log = &run->recording.log;
  JsonWriter *reply = &player->reply;
  write_array(reply, "log");
  for (size_t i = (size_t)integer_at(request, "from", 0); i < run->head.entry; i++) {
    write_array(reply, NULL);
    write_number(reply, NULL, log->entries.items[i].frame);
    write_raw(reply, NULL, log_text(log, i), strlen(log_text(log, i)));
    write_array_end(reply);
  }
  write_array_end(reply);
  game_write_stores(reply, run->head.game);
  return true;
}

/* {expect}: the game so far, as the text of a recorded test. */
static bool record_test(Player *player, const json_t *request) {
  Run *copy = run_copy(player->run, texts_clone(player->run->head.game->texts));
  Buffer file = {0};
  bool ok = recorded_test_write(&file, copy, json_object_get(request, "expect"), &player->error);
  write_chars(&player->reply, "text", buffer_string(&file), file.length);
  buffer_free(&file);
  run_destroy(copy);
  return ok;
}

/* {name}: the proper name of a picture or sound, which a scene may spell loosely. */
static bool find_media(Player *player, const json_t *request) {
  const char *name = json_string_value(json_object_get(request, "name"));
  const Asset *asset = content_find(player->content, ASSET_MEDIA, name ? name : "", &player->error);
  if (asset) write_string(&player->reply, "name", asset->name);
  return asset;
}

/* {text}: the WAV file of a sound that is written as JSON. The reply says where it lies in memory.
 */
static bool make_sound(Player *player, const json_t *request) {
  Buffer text = {0};
  buffer_add_string(&text, json_string_value(json_object_get(request, "text")));
  Score score;
  bool ok = sound_text_parse("sound", &text, &score, &player->error);
  player->attachment.length = 0;
  if (ok) synth_write_wav(&player->attachment, &score);
  write_number(&player->reply, "bytesAt", (double)(uintptr_t)player->attachment.bytes);
  write_number(&player->reply, "byteCount", (double)player->attachment.length);
  array_free(&score.tones);
  buffer_free(&text);
  return ok;
}

static const struct {
  const char *name;
  bool (*answer)(Player *player, const json_t *request);
} calls[] = {
    {"step", step},
    {"think", think},
    {"view", view},
    {"progress", progress},
    {"load", load},
    {"start", start},
    {"rewind", rewind_to},
    {"read", read_values},
    {"test", record_test},
    {"findMedia", find_media},
    {"makeSound", make_sound},
    {"controls", list_controls},
};

static bool answer(Player *player, const json_t *request) {
  const char *name = json_string_value(json_object_get(request, "call"));
  for (size_t i = 0; name && i < COUNT_OF(calls); i++)
    if (strcmp(name, calls[i].name) == 0) return calls[i].answer(player, request);
  return error_set(&player->error, ERROR_INVALID_ARGUMENT, "The request is not one of the page's.");
}

/* A module is instantiated for one game, so this is no more shared than its memory is. */
static Player the_player;

char *EXPORTED(player_request)(size_t length);
const char *EXPORTED(player_answer)(void);
void EXPORTED(player_call_protected)(void (*work)(void *lua, void *data), void *lua, void *data);

/* The page calls this inside a `try`: see libc/player_config.h. */
void player_call_protected(void (*work)(void *lua, void *data), void *lua, void *data) {
  work(lua, data);
}

char *player_request(size_t length) {
  Buffer *request = &the_player.request;
  request->length = 0;
  buffer_reserve(request, length);
  request->length = length;
  return request->bytes;
}

const char *player_answer(void) {
  Player *player = &the_player;
  json_t *request = json_loadb(player->request.bytes, player->request.length, 0, NULL);
  player->text.length = 0;
  player->reply = (JsonWriter){.out = &player->text};
  write_object(&player->reply, NULL);
  JsonMark start_of_reply = write_mark(&player->reply);
  if (!answer(player, request)) {
    write_undo(&player->reply, start_of_reply);
    write_string(&player->reply, "error", player->error.message);
  } else if (player->run) {
    write_number(&player->reply, "frame", player->run->frame);
  }
  write_object_end(&player->reply);
  json_decref(request);
  return buffer_string(&player->text);
}
