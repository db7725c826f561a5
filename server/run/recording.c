#include "run/recording.h"

#include <assert.h>

#include "engine/edit/edit.h"
#include "engine/game/component_api.h"
#include "run/stable_name.h"

GameOptions recording_options(const json_t *start) {
  const json_t *seed = json_object_get(start, "seed");
  return (GameOptions){.scene = json_string_value(json_object_get(start, "scene")),
                       .seed = seed ? (uint64_t)json_integer_value(seed) : 1,
                       .fps = (int)json_integer_value(json_object_get(start, "fps")),
                       .warp_state = json_string_value(json_object_get(start, "warpState")),
                       .seats = json_object_get(start, "seats"),
                       .bots = json_object_get(start, "bots"),
                       .until = json_object_get(start, "until"),
                       .flags = json_object_get(start, "flags"),
                       .variables = json_object_get(start, "variables")};
}

bool playhead_begin(Playhead *head, const Recording *recording, Error *error) {
  GameOptions options = recording_options(recording->start);
  head->entry = 0;
  return game_begin(head->game, &options, error);
}

/* One act of the log, read against the game as it is before its frame. */
typedef struct {
  Text type;
  Text problem; /* why it names nothing real; empty where it does */
} LoggedAct;

static LoggedAct read_act(Game *game, const Log *log, size_t index, Act *act) {
  LoggedAct logged = {0};
  Error error;
  json_t *json = log_parse(log, index);
  stable_names_resolve(game->world, json);
  if (!act_parse(game, json, act, &error))
    logged = (LoggedAct){text_of(game->texts, json_string_value(json_object_get(json, "type"))),
                         text_of(game->texts, error.message)};
  json_decref(json);
  return logged;
}

static void step_with_acts(Playhead *head, const Log *log, size_t count, Outcome *outcomes) {
  Game *game = head->game;
  LoggedAct *logged = memory_zeroed(count, sizeof *logged);
  Act *acts = memory_zeroed(count, sizeof *acts);
  ActOutcome *results = memory_zeroed(count, sizeof *results);
  size_t real = 0;
  for (size_t i = 0; i < count; i++) {
    logged[i] = read_act(game, log, head->entry++, &acts[real]);
    if (!logged[i].problem) real++;
  }
  game_step(game, acts, real, results);
  const ActOutcome *result = results;
  for (size_t i = 0; i < count; i++) {
    Outcome outcome = {.named_nothing = true, .reason = logged[i].problem};
    if (logged[i].problem) {
      game_emit(game, &(Event){.type = EVENT_REFUSED,
                               .name = logged[i].type,
                               .sentence = game_chars(game, logged[i].problem)});
    } else {
      outcome = (Outcome){.taken = result->taken, .reason = result->reason};
      result++;
    }
    if (outcomes) outcomes[i] = outcome;
  }
  free(results);
  free(acts);
  free(logged);
}

void playhead_step(Playhead *head, const Recording *recording, Outcome *outcomes) {
  assert(head->entry <= recording->log.entries.count);
  const Log *log = &recording->log;
  size_t count = log_skip(log, head->entry, playhead_frame(head) + 1, LOG_ACT) - head->entry;
  if (count)
    step_with_acts(head, log, count, outcomes);
  else
    game_step(head->game, NULL, 0, NULL);
}

bool playhead_edit(Playhead *head, const Recording *recording) {
  const Log *log = &recording->log;
  if (head->entry == log->entries.count ||
      log->entries.items[head->entry].frame != playhead_frame(head))
    return false;
  json_t *operations = log_parse(log, head->entry++);
  Error error;
  /* Only an edit that was first made on another version of the scene can fail here. */
  if (!edit_replay(head->game->world, operations, &error))
    game_warn(head->game, NO_ENTITY, EDIT_FAILED, "An edit could not be made again: %s",
              error.message);
  game_flush(head->game);
  json_decref(operations);
  return true;
}

void playhead_advance(Playhead *head, const Recording *recording) {
  playhead_step(head, recording, NULL);
  while (playhead_edit(head, recording)) continue;
}

void playhead_restart(Playhead *head, const Recording *recording) {
  playhead_begin(head, recording, NULL);
  while (playhead_edit(head, recording)) continue;
}

void playhead_restore(Playhead *head, const Recording *recording, int32_t frame) {
  const Keyframe *keyframe = keyframes_find(&recording->keyframes, frame);
  if (!keyframe) {
    playhead_restart(head, recording);
    return;
  }
  game_restore(head->game, keyframe->snapshot.bytes);
  head->entry = keyframe->entry;
  while (playhead_edit(head, recording)) continue;
}

bool playhead_approach(Playhead *head, const Recording *recording, int32_t frame) {
  const Keyframe *keyframe = keyframes_find(&recording->keyframes, frame);
  int32_t now = playhead_frame(head);
  if (now <= frame && (!keyframe || keyframe->frame <= now)) return false;
  playhead_restore(head, recording, frame);
  return true;
}

void playhead_seek(Playhead *head, const Recording *recording, int32_t frame) {
  assert(head->game && frame >= 0);
  playhead_approach(head, recording, frame);
  while (playhead_frame(head) < frame) playhead_advance(head, recording);
}
