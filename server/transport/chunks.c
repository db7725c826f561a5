#include "transport/chunks.h"

#include <ctype.h>

enum { MAX_SIZE_DIGITS = 12 };

static void end_line(Chunks *chunks) {
  bool is_empty = !chunks->line_length;
  chunks->line_length = 0;
  if (chunks->state == CHUNKS_TRAILER)
    chunks->state = is_empty ? CHUNKS_DONE : CHUNKS_TRAILER;
  else if (chunks->state == CHUNKS_DATA_END)
    chunks->state = is_empty ? CHUNKS_SIZE : CHUNKS_BROKEN;
  else if (is_empty)
    chunks->state = CHUNKS_BROKEN;
  else
    chunks->state = chunks->remaining ? CHUNKS_DATA : CHUNKS_TRAILER;
}

static void add_to_line(Chunks *chunks, int c) {
  if (chunks->state == CHUNKS_SIZE) {
    if (isxdigit(c) && chunks->line_length < MAX_SIZE_DIGITS)
      chunks->remaining =
          chunks->remaining * 16 + (size_t)(isdigit(c) ? c - '0' : tolower(c) - 'a' + 10);
    else
      chunks->state =
          chunks->line_length && (c == ';' || isblank(c)) ? CHUNKS_EXTENSION : CHUNKS_BROKEN;
  }
  chunks->line_length++;
}

void chunks_decode(Chunks *chunks, const char *bytes, size_t length, Buffer *data) {
  for (size_t at = 0; at < length && chunks->state < CHUNKS_DONE;) {
    if (chunks->state == CHUNKS_DATA) {
      size_t count = MIN(chunks->remaining, length - at);
      buffer_add(data, bytes + at, count);
      at += count;
      chunks->remaining -= count;
      if (!chunks->remaining) chunks->state = CHUNKS_DATA_END;
      continue;
    }
    unsigned char c = (unsigned char)bytes[at++];
    if (c == '\n')
      end_line(chunks);
    else if (c != '\r')
      add_to_line(chunks, c);
  }
}
