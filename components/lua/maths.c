/* The math library, with the same bits on every machine. libm's sin, exp and log differ from one
 * build to the next, so these are series, in operations that IEEE 754 defines exactly. */
#include "components/lua/library.h"
#include "components/lua/power.h"

/* ln 2 and pi/2, each as a part whose small multiples are exact and the rest. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define QUARTER_HIGH 0x1.921fb544p0
#define QUARTER_LOW 0x1.0b4611a626331p-34

enum { SERIES_STEPS = 20 };

/* 32 bits of 2/pi. Bit 0 is the first after the point, and `first` is at least -64. */
static uint32_t bits_of_two_over_pi(int first) {
  static const uint32_t words[] = {
      0,          0,          0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599,
      0x3C439041, 0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C,
      0xFE1DEB1C, 0xB129A73E, 0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639,
      0x835339F4, 0x9C845F8B, 0xBDF9283B, 0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F,
      0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B, 0x3D0739F7,
      0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046};
  int word = (first + 64) / 32, skipped = (first + 64) % 32;
  assert(first >= -64 && word + 1 < (int)COUNT_OF(words));
  return (uint32_t)(((uint64_t)words[word] << 32 | words[word + 1]) >> (32 - skipped));
}

/* Payne and Hanek's reduction. The angle times 2/pi counts quarter turns, and the bits of 2/pi that
 * would only add whole turns are left out. The product has 2 integer and 190 fraction bits. */
static Vec2 unit_at_large(double radians) {
  enum { WORDS = 6 };
  int twos;
  uint64_t mantissa = (uint64_t)ldexp(frexp(fabs(radians), &twos), 53);
  uint32_t product[WORDS] = {0}; /* the most significant first */
  for (int half = 0; half < 2; half++, mantissa >>= 32) {
    uint64_t carry = 0;
    for (int i = WORDS - 1 - half; i >= 0; i--, carry >>= 32) {
      carry += (mantissa & UINT32_MAX) * bits_of_two_over_pi(twos - 55 + 32 * (i + half));
      carry += product[i];
      product[i] = (uint32_t)carry;
    }
  }
  double quarters = floor(product[0] * 0x1p-30 + 0.5), rest = product[0] - quarters * 0x1p30;
  for (int i = 1; i < WORDS; i++) rest = rest * 0x1p32 + product[i];
  Vec2 unit = vec2_from_quarters((int32_t)quarters, rest * 0x1p-190 * M_PI_2);
  return vec2(unit.x, radians < 0 ? -unit.y : unit.y);
}

static Vec2 unit_at(double radians) {
  if (!isfinite(radians)) return vec2(NAN, NAN);
  if (fabs(radians) > 1e6) return unit_at_large(radians);
  double quarters = floor(radians / M_PI_2 + 0.5);
  double rest = (radians - quarters * QUARTER_HIGH) - quarters * QUARTER_LOW;
  return vec2_from_quarters(clamp_to_int(quarters), rest);
}

/* x + x^3/3 + x^5/5..., or with a negative `square` the same with alternating signs. */
static double odd_series(double x, double square) {
  double sum = 0;
  for (int n = 49; n > 1; n -= 2) sum = (sum + 1.0 / n) * square;
  return x + x * sum;
}

static double arc_tangent(double x) {
  if (x < 0) return -arc_tangent(-x);
  if (x > 1) return M_PI_2 - arc_tangent(1 / x);
  double small = x > M_SQRT2 - 1 ? (x - 1) / (x + 1) : x;
  return (small < x ? M_PI_4 : 0) + odd_series(small, -small * small);
}

static double angle_of(double y, double x) {
  if (isinf(x) && isinf(y)) return angle_of(copysign(1, y), copysign(1, x));
  double angle = y == 0 && !isnan(x) ? 0 : arc_tangent(fabs(y / x));
  return copysign(signbit(x) ? M_PI - angle : angle, y);
}

/* power.c has more exact series for these two, but released games rest on the last bit of these. */
static double exponential(double x) {
  if (isnan(x) || fabs(x) > 800) return x < 0 ? 0 : x * HUGE_VAL;
  double twos = floor(x / M_LN2 + 0.5), rest = (x - twos * LN2_HIGH) - twos * LN2_LOW, sum = 1;
  for (int n = 16; n > 0; n--) sum = 1 + sum * rest / n;
  return ldexp(sum, (int)twos);
}

static double logarithm(double x) {
  if (x == 0) return -HUGE_VAL;
  if (!(x > 0) || isinf(x)) return x > 0 ? x : NAN;
  int twos;
  double rest = frexp(x, &twos);
  if (rest < M_SQRT1_2) {
    rest *= 2;
    twos--;
  }
  double ratio = (rest - 1) / (rest + 1);
  return twos * LN2_HIGH + (2 * odd_series(ratio, ratio * ratio) + twos * LN2_LOW);
}

/* Exact at whole powers, where scripts count digits with it. */
static double logarithm_in(double x, double base) {
  double result = logarithm(x) / logarithm(base), whole = floor(result + 0.5), power = 1;
  if ((base == 2 || base == 10) && isfinite(whole) && power_of(base, whole) == x) return whole;
  if (!(fabs(whole) <= 64)) return result;
  for (int i = 0; i < (int)fabs(whole); i++) power *= base;
  return (whole < 0 ? 1 / power : power) == x ? whole : result;
}

static double argument(lua_State *lua) { return luaL_checknumber(lua, 1); }

static int push_result(lua_State *lua, double number) {
  invocation_spend(lua, SERIES_STEPS);
  lua_pushnumber(lua, number);
  return 1;
}

static int maths_sin(lua_State *lua) { return push_result(lua, unit_at(argument(lua)).y); }
static int maths_cos(lua_State *lua) { return push_result(lua, unit_at(argument(lua)).x); }
static int maths_exp(lua_State *lua) { return push_result(lua, exponential(argument(lua))); }

static int maths_tan(lua_State *lua) {
  Vec2 unit = unit_at(argument(lua));
  return push_result(lua, unit.y / unit.x);
}

static int maths_asin(lua_State *lua) {
  double x = argument(lua);
  return push_result(lua, angle_of(x, sqrt((1 - x) * (1 + x))));
}

static int maths_acos(lua_State *lua) {
  double x = argument(lua);
  return push_result(lua, angle_of(sqrt((1 - x) * (1 + x)), x));
}

static int maths_atan(lua_State *lua) {
  double y = argument(lua);
  return push_result(lua, angle_of(y, luaL_optnumber(lua, 2, 1)));
}

static int maths_log(lua_State *lua) {
  double x = argument(lua);
  return push_result(lua, lua_isnoneornil(lua, 2) ? logarithm(x)
                                                  : logarithm_in(x, luaL_checknumber(lua, 2)));
}

int maths_random(lua_State *lua) {
  Random *random = invocation_of(lua)->random;
  if (!random) random = &invocation_game_to_change(lua)->state.random;
  int count = lua_gettop(lua);
  if (!count) {
    lua_pushnumber(lua, random_unit(random));
    return 1;
  }
  lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1;
  lua_Integer high = luaL_checkinteger(lua, MIN(count, 2));
  bool is_any = count == 1 && high == 0; /* which makes the span below 2^64 */
  luaL_argcheck(lua, low <= high || is_any, 1, "interval is empty");
  uint64_t span = (uint64_t)high - (uint64_t)low + 1, bits = random_next(random);
  uint64_t drawn = (uint64_t)low + (span ? bits % span : bits);
  lua_pushinteger(lua, (lua_Integer)drawn);
  return 1;
}

static int maths_randomseed(lua_State *lua) {
  invocation_fail(lua, "math.random is the game's generator; give game_start a `seed` instead");
}

void maths_install(lua_State *lua) {
  static const luaL_Reg replaced[] = {{"sin", maths_sin},
                                      {"cos", maths_cos},
                                      {"tan", maths_tan},
                                      {"asin", maths_asin},
                                      {"acos", maths_acos},
                                      {"atan", maths_atan},
                                      {"exp", maths_exp},
                                      {"log", maths_log},
                                      {"random", maths_random},
                                      {"randomseed", maths_randomseed},
                                      {NULL, NULL}};
  /* Some builds of Lua keep these from 5.3. */
  static const char *const removed[] = {"cosh",  "sinh",  "tanh",  "pow",
                                        "frexp", "ldexp", "log10", "atan2"};
  luaL_setfuncs(lua, replaced, 0);
  for (size_t i = 0; i < COUNT_OF(removed); i++) library_set(lua, removed[i], NULL);
}
