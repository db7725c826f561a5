#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Writes `digits` / 10^decimals. */
static size_t format_decimal(bool negative, uint64_t digits, int decimals, char *out) {
  char reversed[NUMBER_SIZE];
  size_t length = 0;
  for (int place = 0; digits || place <= decimals; place++) {
    if (place == decimals && decimals) reversed[length++] = '.';
    reversed[length++] = (char)('0' + digits % 10);
    digits /= 10;
  }
  if (negative) reversed[length++] = '-';
  for (size_t i = 0; i < length; i++) out[i] = reversed[length - 1 - i];
  out[length] = '\0';
  return length;
}

size_t number_format(double number, char out[NUMBER_SIZE]) {
  assert(isfinite(number));
  /* Most numbers were typed with few decimals. Below 10^15 the digits and the power of ten are
   * both exact, so their quotient is rounded just as a parser would round the text. */
  double size = fabs(number), scale = 1;
  for (int decimals = 0; decimals <= 8 && size * scale < 1e15; decimals++) {
    uint64_t digits = (uint64_t)(size * scale + 0.5);
    if ((double)digits / scale == size) return format_decimal(number < 0, digits, decimals, out);
    scale *= 10;
  }
  for (int precision = 15;; precision++) {
    int length = snprintf(out, NUMBER_SIZE, "%.*g", precision, number);
    if (precision == 17 || strtod(out, NULL) == number) return (size_t)length;
  }
}

bool number_parse(const char *chars, size_t length, double *number) {
  while (length && isspace((unsigned char)chars[length - 1])) length--;
  for (; length && isspace((unsigned char)*chars); length--) chars++;
  char copy[400];
  if (!length || length >= sizeof copy) return false;
  memcpy(copy, chars, length);
  copy[length] = '\0';
  if (strspn(copy, "0123456789+-.eE") != length) return false; /* strtod takes hex and "nan" too */
  char *end;
  *number = strtod(copy, &end);
  return end == copy + length && isfinite(*number);
}
