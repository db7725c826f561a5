#include "base/base64.h"

#include <ctype.h>
#include <nettle/base64.h>

void base64_encode(Buffer *out, const void *bytes, size_t length) {
  base64_encode_raw(buffer_reserve(out, BASE64_ENCODE_RAW_LENGTH(length)), length, bytes);
  out->length += BASE64_ENCODE_RAW_LENGTH(length);
}

bool base64_decode(Buffer *out, const char *chars, size_t length) {
  /* Nettle insists on the padding, so that is taken off and checked here. */
  int padding = 0;
  while (length && (chars[length - 1] == '=' || isspace((unsigned char)chars[length - 1])))
    padding += chars[--length] == '=';
  struct base64_decode_ctx decoder;
  bool is_for_urls = length && (memchr(chars, '-', length) || memchr(chars, '_', length));
  (is_for_urls ? base64url_decode_init : base64_decode_init)(&decoder);
  size_t size = BASE64_DECODE_LENGTH(length);
  if (!base64_decode_update(&decoder, &size, (uint8_t *)buffer_reserve(out, size), length, chars))
    return false;
  out->length += size;
  /* Each "=" stands for two bits that were left over. */
  return !decoder.padding && decoder.bits != 6 && (!padding || padding * 2 == decoder.bits);
}

void write_base64(JsonWriter *writer, const char *key, const void *bytes, size_t length) {
  write_raw(writer, key, "\"", 1);
  base64_encode(writer->out, bytes, length);
  buffer_add_char(writer->out, '"');
}
