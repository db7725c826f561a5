/* A step's `series`: its watched readings, taken every so many frames. */
#pragma once

#include "tools/game/readings.h"

typedef struct {
  int64_t every; /* 0 where the call asks for none */
  int64_t due;   /* the frame of the next row */
  Buffer text;   /* the rows as JSON, one after another */
  Array(size_t) ends;
  size_t left_out; /* rows for which no reply has room */
} Series;

/* From the call's `sampleEvery`, for a step that begins at `frame`. */
bool series_begin(Series *series, Call *call, Readings watch, int32_t frame);
void series_free(Series *series);

static inline bool series_is_due(const Series *series, int32_t frame) {
  return series->every && frame >= series->due;
}

void series_add_row(Series *series, World *world, Readings watch, int32_t frame);

/* The first rows, for as long as the reply is shorter than `end`. */
void series_write(const Series *series, Call *call, size_t end);
