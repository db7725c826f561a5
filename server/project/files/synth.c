#include "project/files/synth.h"

#include <assert.h>
#include <math.h>

#include "base/random.h"

#define TURN 6.283185307179586
#define LOUDEST 0.9
#define EDGE_SECONDS 0.004 /* the quickest rise and fall that do not click */

enum { VIBRATO_RATE = 7, NOISE_STEPS = 16 /* new levels in one period */ };

/* Rounds off a jump at phase 0 over two samples (polyBLEP), or high notes would alias. */
static double jump_correction(double phase, double step) {
  if (phase < step) return -(1 - phase / step) * (1 - phase / step);
  double after = (phase - 1) / step + 1;
  return after > 0 ? after * after : 0;
}

static double pulse(double phase, double step, double width) {
  return (phase < width ? 1 : -1) - (2 * width - 1) + jump_correction(phase, step) -
         jump_correction(fmod(phase + 1 - width, 1), step);
}

/* From about -1 to 1, after `periods` of them. `step` is the part of one that a sample takes. */
static double wave_at(Wave wave, double periods, double step, uint64_t seed) {
  double phase = periods - floor(periods);
  switch (wave) {
  case WAVE_SQUARE: return pulse(phase, step, 0.5);
  case WAVE_PULSE: return pulse(phase, step, 0.25);
  case WAVE_TRIANGLE: return 1 - 4 * fabs(phase - 0.5);
  case WAVE_SAW: return 2 * phase - 1 - jump_correction(phase, step);
  case WAVE_SINE: return sin(TURN * phase);
  case WAVE_NOISE: break;
  }
  return 2 * random_unit(&(Random){seed + (uint64_t)(periods * NOISE_STEPS)}) - 1;
}

static double envelope(const Tone *tone, double time) {
  double left = 1 - time / tone->seconds;
  double edge = MIN(time / MAX(tone->attack, EDGE_SECONDS), (tone->seconds - time) / EDGE_SECONDS);
  return MIN(MAX(edge, 0), 1) * (1 - tone->fade + tone->fade * left * left);
}

static size_t sample_at(double seconds) { return (size_t)lround(seconds * SYNTH_RATE); }

static void mix_in(float *mix, size_t count, const Tone *tone, uint64_t seed) {
  size_t first = sample_at(tone->start), end = MIN(sample_at(tone->start + tone->seconds), count);
  double periods = 0;
  for (size_t at = first; at < end; at++) {
    double time = (double)(at - first) / SYNTH_RATE, part = time / tone->seconds;
    double bend = tone->slide * part + (part >= 0.25 ? tone->step : 0);
    if (tone->vibrato) bend += tone->vibrato * sin(TURN * VIBRATO_RATE * time);
    double step = MIN(tone->frequency * (bend ? exp2(bend / 12) : 1) / SYNTH_RATE, 0.45);
    mix[at] +=
        (float)(tone->volume * envelope(tone, time) * wave_at(tone->wave, periods, step, seed));
    periods += step;
  }
}

static void add_little_endian(Buffer *out, size_t value, int bytes) {
  for (int i = 0; i < bytes; i++) buffer_add_char(out, (char)(value >> 8 * i));
}

static void add_header(Buffer *out, size_t samples) {
  enum { PCM = 1, CHANNELS = 1, SAMPLE_BYTES = 2, FORMAT_BYTES = 16, REST_OF_HEADER = 36 };
  buffer_add_string(out, "RIFF");
  add_little_endian(out, REST_OF_HEADER + samples * SAMPLE_BYTES, 4);
  buffer_add_string(out, "WAVEfmt ");
  add_little_endian(out, FORMAT_BYTES, 4);
  add_little_endian(out, PCM, 2);
  add_little_endian(out, CHANNELS, 2);
  add_little_endian(out, SYNTH_RATE, 4);
  add_little_endian(out, SYNTH_RATE * SAMPLE_BYTES, 4);
  add_little_endian(out, SAMPLE_BYTES, 2);
  add_little_endian(out, SAMPLE_BYTES * 8, 2);
  buffer_add_string(out, "data");
  add_little_endian(out, samples * SAMPLE_BYTES, 4);
}

void synth_write_wav(Buffer *out, const Score *score) {
  size_t count = sample_at(score->seconds);
  assert(count);
  float *mix = memory_zeroed(count, sizeof *mix), peak = 0;
  Random seeds = {score->seed};
  array_each (tone, &score->tones) mix_in(mix, count, tone, random_next(&seeds));
  for (size_t i = 0; i < count; i++) peak = MAX(peak, fabsf(mix[i]));
  double gain = INT16_MAX * (peak > LOUDEST ? LOUDEST / peak : 1);
  add_header(out, count);
  for (size_t i = 0; i < count; i++) add_little_endian(out, (size_t)lround(mix[i] * gain), 2);
  free(mix);
}
