#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void buffer_grow(Buffer *buffer, size_t extra) {
  assert(buffer->length <= buffer->capacity);
  buffer->capacity = MAX(MAX(buffer->length + extra + 1, buffer->capacity * 2), 128);
  buffer->bytes = memory_resize(buffer->bytes, buffer->capacity, 1);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  va_start(arguments, format);
  vsnprintf(buffer_reserve(buffer, length), length + 1, format, arguments);
  va_end(arguments);
  buffer->length += length;
}

void buffer_add_escaped(Buffer *buffer, const char *chars, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (strchr("<>&\"", chars[i]))
      buffer_format(buffer, "&#%d;", chars[i]);
    else
      buffer_add_char(buffer, chars[i]);
  }
}

const char *buffer_string(Buffer *buffer) {
  *buffer_reserve(buffer, 0) = '\0';
  return buffer->bytes;
}

char *buffer_take(Buffer *buffer) {
  buffer_string(buffer);
  char *bytes = buffer->bytes;
  *buffer = (Buffer){0};
  return bytes;
}

void buffer_free(Buffer *buffer) {
  free(buffer->bytes);
  *buffer = (Buffer){0};
}
