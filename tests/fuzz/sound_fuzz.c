/* Any bytes, as a sound that is written as JSON. One that is accepted gives a WAV of its length. */
#include <math.h>

#include "project/files/sound_text.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  enum { HEADER_BYTES = 44 };
  Buffer bytes = {0}, wav = {0};
  buffer_add(&bytes, data, size);
  Score score;
  Error error = {0};
  if (sound_text_parse("a.sound.json", &bytes, &score, &error)) {
    score.seconds = MIN(score.seconds, 0.05); /* the rest would only take time */
    synth_write_wav(&wav, &score);
    require(wav.length == HEADER_BYTES + 2 * (size_t)lround(score.seconds * SYNTH_RATE));
  } else {
    require(error.code != ERROR_NONE);
  }
  array_free(&score.tones);
  buffer_free(&bytes);
  buffer_free(&wav);
  return 0;
}
