#include "base/base64.h"

#include <ctype.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(Buffer *out, const void *bytes, size_t length) {
  const unsigned char *in = bytes;
  char *to = buffer_reserve(out, (length + 2) / 3 * 4);
  for (size_t at = 0; at < length; at += 3) {
    size_t count = MIN(length - at, 3);
    uint32_t group = 0;
    for (size_t i = 0; i < count; i++) group |= (uint32_t)in[at + i] << (16 - 8 * i);
    for (size_t i = 0; i < 4; i++)
      *to++ = (char)(i <= count ? alphabet[group >> (18 - 6 * i) & 63] : '=');
  }
  out->length = (size_t)(to - out->bytes);
}

static int digit_of(char c) {
  if (c >= 'A' && c <= 'Z') return c - 'A';
  if (c >= 'a' && c <= 'z') return c - 'a' + 26;
  if (c >= '0' && c <= '9') return c - '0' + 52;
  if (c == '+' || c == '-') return 62;
  return c == '/' || c == '_' ? 63 : -1;
}

bool base64_decode(Buffer *out, const char *chars, size_t length) {
  uint32_t group = 0;
  int bits = 0, padding = 0;
  for (size_t at = 0; at < length; at++) {
    int digit = digit_of(chars[at]);
    if (digit < 0 || padding) {
      if (chars[at] == '=')
        padding++;
      else if (!isspace((unsigned char)chars[at]))
        return false;
      continue;
    }
    group = group << 6 | (uint32_t)digit;
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    buffer_add_char(out, (char)(group >> bits));
  }
  /* Each "=" stands for two bits that were left over. */
  return bits != 6 && (!padding || padding * 2 == bits);
}

void write_base64(JsonWriter *writer, const char *key, const void *bytes, size_t length) {
  write_raw(writer, key, "\"", 1);
  base64_encode(writer->out, bytes, length);
  buffer_add_char(writer->out, '"');
}
