#include "tools/game/series.h"

bool series_begin(Series *series, Call *call, Readings watch, int32_t frame) {
  series->every = call_integer(call, "sampleEvery", 0);
  series->due = frame + series->every;
  return !series->every || watch.count ||
         call_fail(call, ERROR_INVALID_ARGUMENT,
                   "`sampleEvery` needs `watch`, the readings to take every so many frames.");
}

void series_free(Series *series) {
  buffer_free(&series->text);
  array_free(&series->ends);
}

void series_add_row(Series *series, World *world, Readings watch, int32_t frame) {
  while (series->due <= frame) series->due += series->every;
  if (series->text.length > REPLY_LIMIT) {
    series->left_out++;
    return;
  }
  JsonWriter writer = {.out = &series->text};
  write_array(&writer, NULL);
  write_number(&writer, NULL, frame);
  array_each (reading, &watch)
    if (series->text.length <= REPLY_LIMIT)
      value_write(&writer, NULL, world, reading_get(world, reading));
  write_array_end(&writer);
  array_push(&series->ends, series->text.length);
}

void series_write(const Series *series, Call *call, size_t end) {
  if (!series->every) return;
  size_t written = 0, start = 0;
  write_array(&call->reply, "series");
  array_each (row_end, &series->ends) {
    if (call->text.length + *row_end - start > end) break;
    write_raw(&call->reply, NULL, series->text.bytes + start, *row_end - start);
    start = *row_end;
    written++;
  }
  write_array_end(&call->reply);
  size_t left_out = series->left_out + series->ends.count - written;
  if (!left_out) return;
  write_number(&call->reply, "seriesLeftOut", (double)left_out);
  write_string(&call->reply, "seriesNote",
               "These are the first rows. Rewind, and give a larger sampleEvery or watch less.");
}
