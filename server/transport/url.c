#include "transport/url.h"

#include <libwebsockets.h>
#include <string.h>

const char *url_encode(Arena *arena, const char *text) {
  size_t size = 3 * strlen(text) + 4;
  return lws_urlencode(arena_alloc(arena, size), text, (int)size);
}

const char *url_decode(Arena *arena, const char *text, size_t length) {
  char *copy = arena_copy(arena, text, length);
  return lws_urldecode(copy, copy, (int)length + 1) == 0 ? copy : NULL;
}
