#include "components/lua/power.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MOST_MULTIPLIED = 1024 }; /* a mantissa to this power is far from overflow */

/* Double-double arithmetic: a number of about 106 bits, as its nearest double and the rest. */
typedef struct {
  double high, low;
} Wide;

static const Wide LN2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

static inline Wide wide(double number) { return (Wide){number, 0}; }

static inline Wide normalized(double large, double small) {
  double sum = large + small;
  return (Wide){sum, small - (sum - large)};
}

static inline Wide add(Wide a, Wide b) {
  double sum = a.high + b.high, from_b = sum - a.high;
  double lost = (a.high - (sum - from_b)) + (b.high - from_b);
  return normalized(sum, lost + (a.low + b.low));
}

/* Two halves of 26 bits, whose products are exact. */
static inline Wide split(double number) {
  double scaled = number * (0x1p27 + 1), high = scaled - (scaled - number);
  return (Wide){high, number - high};
}

static inline Wide multiply(Wide a, Wide b) {
  Wide x = split(a.high), y = split(b.high);
  double product = a.high * b.high;
  double lost = ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low;
  return normalized(product, lost + (a.high * b.low + a.low * b.high));
}

static inline Wide divide(Wide a, Wide b) {
  double quotient = a.high / b.high;
  return normalized(quotient, add(a, multiply(b, wide(-quotient))).high / b.high);
}

/* Both series below are scaled so that their first coefficients are whole, and only those terms
 * need the width. */

/* 2 (r + r^3/3 + r^5/5...) with r = (m - 1) / (m + 1), for a mantissa near 1. */
static Wide logarithm(double mantissa) {
  Wide ratio = divide(wide(mantissa - 1), add(wide(mantissa), wide(1)));
  Wide square = multiply(ratio, ratio);
  double tail = 0;
  for (int n = 29; n > 5; n -= 2) tail = (tail + 15.0 / n) * square.high;
  Wide sum = normalized(3, tail);
  sum = add(wide(5), multiply(sum, square));
  sum = add(wide(15), multiply(sum, square));
  return multiply(sum, divide(ratio, wide(7.5)));
}

static double exponential(Wide x) {
  if (fabs(x.high) > 800) return x.high > 0 ? HUGE_VAL : 0;
  double twos = floor(x.high / M_LN2 + 0.5), tail = 0;
  Wide rest = add(x, multiply(LN2, wide(-twos)));
  for (int n = 16; n > 4; n--) tail = (1 + tail) * (rest.high / n);
  Wide sum = normalized(1, tail);
  sum = add(wide(4), multiply(sum, rest));
  sum = add(wide(12), multiply(sum, rest));
  sum = add(wide(24), multiply(sum, rest));
  sum = add(wide(24), multiply(sum, rest));
  return ldexp(divide(sum, wide(24)).high, (int)twos);
}

static double whole_power(double mantissa, int exponent) {
  Wide product = wide(1), square = wide(mantissa);
  for (int left = abs(exponent); left; left /= 2) {
    if (left % 2) product = multiply(product, square);
    if (left > 1) square = multiply(square, square);
  }
  return exponent < 0 ? divide(wide(1), product).high : product.high;
}

double power_of(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (isnan(base) || isnan(exponent)) return isnan(base) ? base : exponent;
  bool is_whole = exponent == floor(exponent);
  if (signbit(base)) {
    if (!is_whole && base != 0 && isfinite(base)) return -NAN;
    bool is_odd = is_whole && exponent / 2 != floor(exponent / 2);
    return is_odd ? -power_of(-base, exponent) : power_of(-base, exponent);
  }
  if (base == 0 || isinf(base) || fabs(exponent) > 0x1p64)
    return (base > 1) == (exponent > 0) ? HUGE_VAL : 0;
  if (exponent == 0.5) return sqrt(base);
  int twos;
  double mantissa = frexp(base, &twos);
  if (mantissa < M_SQRT1_2) {
    mantissa *= 2;
    twos--;
  }
  if (is_whole && fabs(exponent) <= MOST_MULTIPLIED)
    return ldexp(whole_power(mantissa, (int)exponent), twos * (int)exponent);
  return exponential(multiply(add(multiply(LN2, wide(twos)), logarithm(mantissa)), wide(exponent)));
}

__attribute__((visibility("default"))) double pow(double base, double exponent) {
  return power_of(base, exponent);
}
