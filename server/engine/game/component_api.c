/* Time, flags, and telling the observer. */
#include "engine/game/internal.h"

/* A count of frames that is this close to a whole one is that one, spoiled by rounding. */
#define ROUNDING 1e-6

int32_t game_frames_in(const Game *game, double seconds) {
  if (seconds <= 0) return 0;
  return MAX(clamp_to_int(ceil(seconds * game->state.fps - ROUNDING)), 1);
}

bool countdown(const Game *game, double *seconds) {
  double frames = *seconds * game->state.fps - 1;
  if (frames < ROUNDING) {
    *seconds = 0;
    return true;
  }
  if (frames > INT32_MAX) return false; /* longer than any run can last */
  double whole = (int32_t)(frames + 0.5);
  *seconds = (fabs(frames - whole) < ROUNDING ? whole : frames) / game->state.fps;
  return false;
}

bool game_flag(const Game *game, Text name) {
  return store_get(&game->flags, game->texts, name).kind != VALUE_NONE;
}

void game_set_flag(Game *game, Text name, bool is_set) {
  store_set(&game->flags, game->texts, name, is_set ? value_boolean(true) : NO_VALUE);
}

void game_emit(Game *game, const Event *event) {
  if (game->observer && game->observer->event) game->observer->event(game->observer, game, event);
}

void game_need_media(Game *game, Entity entity, Text name) {
  uint32_t now = (uint32_t)game->state.frame + 1;
  if (!name || !game->observer || map_get(&game->missing_media, name) == now ||
      content_find(game->content, ASSET_MEDIA, game_chars(game, name), NULL))
    return;
  map_set(&game->missing_media, name, now);
  Error error;
  content_find(game->content, ASSET_MEDIA, game_chars(game, name), &error);
  game_warn(game, entity, "asset_not_found", "%s", error.message);
}

void game_sound(Game *game, Entity source, Text sound) {
  game_need_media(game, source, sound);
  if (sound) game_emit(game, &(Event){EVENT_SOUND, sound, .entity = source});
}

void game_warn(Game *game, Entity entity, const char *code, const char *format, ...) {
  if (!game->observer) return;
  char sentence[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(sentence, format);
  game_emit(game,
            &(Event){EVENT_WARNING, text_of(game->texts, code), entity, .sentence = sentence});
}

void game_warn_reading(const Game *game, Entity entity, const char *code, const char *format, ...) {
  Observer *observer = game->is_in_frame ? game->observer : game->reader;
  if (!observer || !observer->event) return;
  char sentence[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(sentence, format);
  observer->event(
      observer, game,
      &(Event){EVENT_WARNING, text_of(game->texts, code), entity, .sentence = sentence});
}

void check_warn(Check *check, const char *code, const char *property, const char *format, ...) {
  char sentence[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(sentence, format);
  check->warn(check, code, property, sentence);
}

void trace_report(Game *game, const Trace *trace) {
  game->observer->trace(game->observer, game, trace);
}

void game_trace_note(Game *game, const char *format, ...) {
  char note[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(note, format);
  TRACE(game, .kind = TRACE_NOTE, .name = note);
}

void game_trace_enter(Game *game, const Component *component) {
  TRACE_COMPONENT(game, TRACE_UPDATE, component, .name = NULL);
}

void game_trace_enter_action(Game *game, const Component *component, const char *action,
                             Value with) {
  TRACE_COMPONENT(game, TRACE_ACTION, component, .name = action, .value = with);
}

void game_trace_leave(Game *game) { TRACE(game, .kind = TRACE_LEAVE); }

Cause game_cause(Game *game) {
  Cause cause = {game->state.frame, ++game->causes};
  TRACE(game, .kind = TRACE_KEEP, .cause = cause);
  return cause;
}

void game_resume_cause(Game *game, Cause cause) {
  if (cause.serial) TRACE(game, .kind = TRACE_BECAUSE, .cause = cause);
}
