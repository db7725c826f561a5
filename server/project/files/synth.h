/* A small synthesizer: tones in, a WAV file out. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

enum { SYNTH_RATE = 44100 }; /* samples a second */

typedef enum { WAVE_SQUARE, WAVE_PULSE, WAVE_TRIANGLE, WAVE_SAW, WAVE_SINE, WAVE_NOISE } Wave;

/* Times are in seconds, and changes of pitch in semitones. */
typedef struct {
  Wave wave;
  double start, seconds;
  double frequency, volume;
  double attack;  /* the time that it takes to rise */
  double fade;    /* the share of its volume that it has lost by its end */
  double slide;   /* evenly, from its start to its end */
  double step;    /* at once, after a quarter of its time */
  double vibrato; /* up and down, seven times a second */
} Tone;

typedef struct {
  Array(Tone) tones;
  double seconds; /* at least to the end of the last tone */
  uint64_t seed;  /* of noise */
} Score;

/* Appends 16-bit mono PCM. A mix that would clip is made quieter as a whole. */
void synth_write_wav(Buffer *out, const Score *score);
