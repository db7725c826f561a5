/* Decodes a request body sent with "Transfer-Encoding: chunked", which libwebsockets leaves as it
 * came. Zero is a decoder at the start of a body. */
#pragma once

#include "base/buffer.h"

typedef struct {
  enum {
    CHUNKS_SIZE,
    CHUNKS_EXTENSION,
    CHUNKS_DATA,
    CHUNKS_DATA_END,
    CHUNKS_TRAILER,
    CHUNKS_DONE,
    CHUNKS_BROKEN
  } state;
  size_t remaining; /* of the chunk */
  size_t line_length;
} Chunks;

/* Appends the data that `bytes` hold. */
void chunks_decode(Chunks *chunks, const char *bytes, size_t length, Buffer *data);
