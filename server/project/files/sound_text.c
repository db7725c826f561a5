#include "project/files/sound_text.h"

#include <ctype.h>
#include <math.h>

#include "base/number.h"
#include "base/random.h"
#include "base/spelling.h"
#include "engine/format/json_file.h"
#include "engine/reflect/json_keys.h"

enum { LONGEST_SOUND = 120, MOST_TONE_SECONDS = 1200, MOST_TONES = 20000 };

#define LOWEST 16.0 /* Hz; C0 is just above */
#define HIGHEST 16000.0

static const char *const waves[] = {[WAVE_SQUARE] = "square",
                                    [WAVE_PULSE] = "pulse",
                                    [WAVE_TRIANGLE] = "triangle",
                                    [WAVE_SAW] = "saw",
                                    [WAVE_SINE] = "sine",
                                    [WAVE_NOISE] = "noise",
                                    NULL};

static const char *const preset_names[] = {"coin",  "jump",    "hit",   "explosion",
                                           "shoot", "powerup", "click", NULL};

static const Tone presets[] = {
    {WAVE_SQUARE, .seconds = 0.32, .frequency = 988, .volume = 0.3, .fade = 1, .step = 5},
    {WAVE_PULSE, .seconds = 0.22, .frequency = 280, .volume = 0.3, .fade = 0.8, .slide = 15},
    {WAVE_NOISE, .seconds = 0.14, .frequency = 420, .volume = 0.6, .fade = 1, .slide = -24},
    {WAVE_NOISE, .seconds = 0.8, .frequency = 130, .volume = 0.8, .fade = 1, .slide = -26},
    {WAVE_SAW, .seconds = 0.18, .frequency = 1300, .volume = 0.4, .fade = 0.9, .slide = -28},
    {WAVE_SQUARE, .seconds = 0.55, .frequency = 330, .volume = 0.3, .fade = 0.6, .slide = 19,
     .vibrato = 1.5},
    {WAVE_TRIANGLE, .seconds = 0.04, .frequency = 1100, .volume = 0.6, .fade = 1, .slide = -5},
};

/* Values. Each leaves what it reads as it was where the key is absent. */

static bool read_number(const json_t *object, const char *key, double least, double most,
                        double *number, Error *error) {
  const json_t *json = keys_get(object, key);
  if (!json) return true;
  const char *text = json_string_value(json);
  *number = json_number_value(json);
  bool is_number = json_is_number(json) || (text && number_parse(text, strlen(text), number));
  return (is_number && *number >= least && *number <= most) ||
         error_set(error, ERROR_INVALID_ARGUMENT, "\"%s\" is a number from %g to %g.", key, least,
                   most);
}

static bool read_choice(const json_t *object, const char *key, const char *const *names,
                        size_t *index, Error *error) {
  const char *name;
  if (!keys_string(object, key, &name, error)) return false;
  if (!name) return true;
  Nearest nearest = {.wanted = name};
  for (*index = 0; names[*index]; ++*index) {
    if (spelling_same(names[*index], name)) return true;
    nearest_offer(&nearest, names[*index]);
  }
  error_fill(error, ERROR_INVALID_ARGUMENT, "There is no %s \"%.60s\".", key, name);
  return nearest_explain(&nearest, error);
}

/* Reads a note such as C4, F#3 or Bb5 in equal temperament, and moves `*at` past it. */
static bool read_pitch(const char **at, double *frequency) {
  static const char letters[] = "C D EF G A B"; /* by semitone */
  const char *letter =
      isalpha((unsigned char)**at) ? strchr(letters, toupper((unsigned char)**at)) : NULL;
  if (!letter) return false;
  int sharp = (*at)[1] == '#' ? 1 : (*at)[1] == 'b' ? -1 : 0;
  const char *octave = *at + 1 + abs(sharp);
  if (*octave < '0' || *octave > '8') return false;
  *frequency = 440 * exp2((double)((*octave - '4') * 12 + (letter - letters) + sharp - 9) / 12);
  *at = octave + 1;
  return true;
}

/* What effects and voices have in common. */
static bool read_timbre(const json_t *object, Tone *tone, Error *error) {
  size_t wave = tone->wave;
  bool ok = read_choice(object, "wave", waves, &wave, error) &&
            read_number(object, "volume", 0, 1, &tone->volume, error) &&
            read_number(object, "attack", 0, LONGEST_SOUND, &tone->attack, error) &&
            read_number(object, "fade", 0, 1, &tone->fade, error) &&
            read_number(object, "slide", -96, 96, &tone->slide, error) &&
            read_number(object, "vibrato", 0, 24, &tone->vibrato, error);
  tone->wave = (Wave)wave;
  return ok;
}

/* Effects. */

/* A seed gives a sound of the same kind, up to five semitones away. */
static void vary(Tone *tone, uint64_t seed) {
  Random random = {seed};
  tone->frequency *= exp2((random_unit(&random) * 10 - 5) / 12);
  tone->seconds *= 0.8 + 0.4 * random_unit(&random);
  tone->slide *= 0.7 + 0.6 * random_unit(&random);
}

static bool read_effect(const json_t *root, Score *score, Error *error) {
  static const char *const keys[] = {"preset",  "seed",   "wave", "frequency", "seconds",
                                     "volume",  "attack", "fade", "slide",     "step",
                                     "vibrato", "format", NULL};
  size_t preset = SIZE_MAX;
  double seed = 0;
  if (!keys_check(root, "An effect", keys, error) ||
      !read_choice(root, "preset", preset_names, &preset, error) ||
      !read_number(root, "seed", 0, UINT32_MAX, &seed, error))
    return false;
  if (preset == SIZE_MAX && !keys_get(root, "wave") && !keys_get(root, "frequency"))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "A sound is an effect, as in {\"preset\": \"coin\"}, or a tune, as in "
                     "{\"voices\": [{\"notes\": \"C4 E4 G4:2\"}]}.");
  Tone tone = preset == SIZE_MAX ? (Tone){.seconds = 0.25, .frequency = 440, .volume = 0.3}
                                 : presets[preset];
  score->seed = (uint64_t)seed;
  if (score->seed) vary(&tone, score->seed);
  const char *note = json_string_value(keys_get(root, "frequency"));
  bool is_note = note && read_pitch(&note, &tone.frequency) && !*note;
  if (!read_timbre(root, &tone, error) || !read_number(root, "step", -96, 96, &tone.step, error) ||
      !read_number(root, "seconds", 0.01, LONGEST_SOUND, &tone.seconds, error) ||
      (!is_note && !read_number(root, "frequency", LOWEST, HIGHEST, &tone.frequency, error)))
    return false;
  array_push(&score->tones, tone);
  score->seconds = tone.seconds;
  return true;
}

/* Tunes. */

typedef struct {
  Score *score;
  Tone tone; /* its `start` is where the voice has come to */
  double beat_seconds;
  size_t notes;
} Voice;

/* "2", "0.5" or "1/3". */
static bool read_beats(const char *at, const char *end, double *beats) {
  const char *slash = memchr(at, '/', (size_t)(end - at));
  double divisor = 1;
  if (!number_parse(at, (size_t)((slash ? slash : end) - at), beats) ||
      (slash && !number_parse(slash + 1, (size_t)(end - slash - 1), &divisor)))
    return false;
  *beats /= divisor;
  return *beats > 0 && isfinite(*beats);
}

/* A rest, a note or a chord, with its length: "-", "C4:2", "C4+E4+G4". */
static bool read_note(Voice *voice, const char *at, const char *end) {
  const char *colon = memchr(at, ':', (size_t)(end - at)), *pitches_end = colon ? colon : end;
  double beats = 1;
  if (colon && !read_beats(colon + 1, end, &beats)) return false;
  Tone *tone = &voice->tone;
  tone->seconds = beats * voice->beat_seconds;
  for (bool is_rest = *at == '-' && at + 1 == pitches_end; !is_rest && at <= pitches_end; at++) {
    if (!read_pitch(&at, &tone->frequency) || (at != pitches_end && *at != '+')) return false;
    if (voice->score->tones.count <= MOST_TONES) array_push(&voice->score->tones, *tone);
  }
  tone->start += tone->seconds;
  return true;
}

static bool read_notes(Voice *voice, const json_t *json, Error *error) {
  static const char gaps[] = " \t\r\n,|";
  const char *at = json_string_value(json);
  if (!at)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"notes\" is a text such as \"C4 E4 G4:2 -\", or a list of them.");
  while (*(at += strspn(at, gaps))) {
    int length = (int)strcspn(at, gaps);
    voice->notes++;
    if (!read_note(voice, at, at + length))
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "note %zu is \"%.*s\". Write a letter from A to G, # or b if need be, and "
                       "an octave from 0 to 8, as in F#4; - to rest; and any other number of beats "
                       "than one after a colon, as in C5:0.5.",
                       voice->notes, MIN(length, 40), at);
    at += length;
  }
  return true;
}

static bool read_voice(const json_t *json, Voice *voice, Error *error) {
  static const char *const keys[] = {"notes", "wave",  "volume",  "attack",
                                     "fade",  "slide", "vibrato", NULL};
  if (!keys_check(json, "A voice", keys, error) || !read_timbre(json, &voice->tone, error))
    return false;
  const json_t *notes = keys_get(json, "notes");
  for (size_t i = 0; i < MAX(json_array_size(notes), 1); i++)
    if (!read_notes(voice, json_is_array(notes) ? json_array_get(notes, i) : notes, error))
      return false;
  return true;
}

static bool read_tune(const json_t *root, Score *score, Error *error) {
  static const char *const keys[] = {"tempo", "voices", "volume", "format", NULL};
  double tempo = 120, volume = 1, tone_seconds = 0;
  if (!keys_check(root, "A tune", keys, error) ||
      !read_number(root, "tempo", 10, 2000, &tempo, error) ||
      !read_number(root, "volume", 0, 1, &volume, error))
    return false;
  const json_t *voices = keys_get(root, "voices");
  for (size_t i = 0; i < json_array_size(voices); i++) {
    Voice voice = {score, {.volume = 0.25, .fade = 0.4}, 60 / tempo};
    if (!read_voice(json_array_get(voices, i), &voice, error))
      return error_within(error, "voice %zu: ", i + 1);
    score->seconds = MAX(score->seconds, voice.tone.start);
  }
  array_each (tone, &score->tones) {
    tone->volume *= volume;
    tone_seconds += tone->seconds;
  }
  if (!score->tones.count || score->seconds < 0.01)
    return error_set(
        error, ERROR_INVALID_ARGUMENT,
        "\"voices\" is a list with at least one note, as in [{\"notes\": \"C4 E4 G4:2\"}].");
  if (score->seconds <= LONGEST_SOUND && tone_seconds <= MOST_TONE_SECONDS &&
      score->tones.count <= MOST_TONES)
    return true;
  return error_set(
      error, ERROR_LIMIT,
      "A tune may last %d seconds, and have %d notes that last %d together. This one lasts %.6g.",
      LONGEST_SOUND, MOST_TONES, MOST_TONE_SECONDS, score->seconds);
}

bool sound_text_parse(const char *name, const Buffer *bytes, Score *score, Error *error) {
  *score = (Score){0};
  json_t *root = json_file_parse(name, bytes, error);
  bool is_tune = keys_get(root, "voices") || keys_get(root, "tempo");
  bool ok = root && json_file_check_format(name, root, error) &&
            ((is_tune ? read_tune : read_effect)(root, score, error) ||
             error_within(error, "%.300s: ", name));
  json_decref(root);
  return ok;
}
