/* A growable array of bytes. Zero is an empty buffer. */
#pragma once

#include "base/memory.h"

typedef struct {
  char *bytes;
  size_t length, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);

/* Room for `extra` more bytes and a NUL. The caller adds what it wrote there to `length`. */
static inline char *buffer_reserve(Buffer *buffer, size_t extra) {
  if (!buffer->bytes || buffer->capacity - buffer->length <= extra) buffer_grow(buffer, extra);
  return buffer->bytes + buffer->length;
}

static inline void buffer_add(Buffer *buffer, const void *bytes, size_t length) {
  if (!length) return;
  memcpy(buffer_reserve(buffer, length), bytes, length);
  buffer->length += length;
}

static inline void buffer_add_char(Buffer *buffer, char c) {
  *buffer_reserve(buffer, 1) = c;
  buffer->length++;
}

static inline void buffer_add_string(Buffer *buffer, const char *string) {
  buffer_add(buffer, string, strlen(string));
}

static inline Buffer buffer_copy(const Buffer *buffer) {
  Buffer copy = {0};
  buffer_add(&copy, buffer->bytes, buffer->length);
  return copy;
}

static inline bool buffer_equal(const Buffer *a, const Buffer *b) {
  return a->length == b->length && (!a->length || memcmp(a->bytes, b->bytes, a->length) == 0);
}

/* The unsigned number in `count` bytes from `at` on, the most significant first. */
static inline uint64_t buffer_big_endian(const Buffer *buffer, size_t at, size_t count) {
  assert(count <= sizeof(uint64_t) && at + count <= buffer->length);
  uint64_t number = 0;
  for (size_t i = 0; i < count; i++) number = number << 8 | (uint8_t)buffer->bytes[at + i];
  return number;
}

void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Appends text so that it stays text in HTML or XML, also in an attribute in double quotes. */
void buffer_add_escaped(Buffer *buffer, const char *chars, size_t length);

/* The contents with a NUL after them, until the buffer next changes. */
const char *buffer_string(Buffer *buffer);

/* Hands the contents, with a NUL after them, to the caller to `free`. The buffer is left empty. */
char *buffer_take(Buffer *buffer);

void buffer_free(Buffer *buffer);
