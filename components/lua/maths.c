/* The math library, with the same bits on every machine. libm's sin, exp and log differ from one
 * build to the next, so these are series, in operations that IEEE 754 defines exactly. */
#include "components/lua/library.h"

/* ln 2 and pi/2, each as a part whose small multiples are exact and the rest. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define QUARTER_HIGH 0x1.921fb544p0
#define QUARTER_LOW 0x1.0b4611a626331p-34

enum { SERIES_STEPS = 20 };

static Vec2 unit_at(double radians) {
  if (!isfinite(radians)) return vec2(NAN, NAN);
  if (fabs(radians) > 1e6) radians = fmod(radians, 2 * M_PI);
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
  if (!(fabs(whole) <= 64)) return result;
  for (int i = 0; i < (int)fabs(whole); i++) power *= base;
  return (whole < 0 ? 1 / power : power) == x ? whole : result;
}

static double argument(lua_State *lua) { return luaL_checknumber(lua, 1); }

static int answer(lua_State *lua, double number) {
  invocation_spend(lua, SERIES_STEPS);
  lua_pushnumber(lua, number);
  return 1;
}

static int maths_sin(lua_State *lua) { return answer(lua, unit_at(argument(lua)).y); }
static int maths_cos(lua_State *lua) { return answer(lua, unit_at(argument(lua)).x); }
static int maths_exp(lua_State *lua) { return answer(lua, exponential(argument(lua))); }

static int maths_tan(lua_State *lua) {
  Vec2 unit = unit_at(argument(lua));
  return answer(lua, unit.y / unit.x);
}

static int maths_asin(lua_State *lua) {
  double x = argument(lua);
  return answer(lua, angle_of(x, sqrt((1 - x) * (1 + x))));
}

static int maths_acos(lua_State *lua) {
  double x = argument(lua);
  return answer(lua, angle_of(sqrt((1 - x) * (1 + x)), x));
}

static int maths_atan(lua_State *lua) {
  double y = argument(lua);
  return answer(lua, angle_of(y, luaL_optnumber(lua, 2, 1)));
}

static int maths_log(lua_State *lua) {
  double x = argument(lua);
  return answer(lua,
                lua_isnoneornil(lua, 2) ? logarithm(x) : logarithm_in(x, luaL_checknumber(lua, 2)));
}

int maths_random(lua_State *lua) {
  Random *random = &invocation_game_to_change(lua)->state.random;
  int count = lua_gettop(lua);
  if (!count) {
    lua_pushnumber(lua, random_unit(random));
    return 1;
  }
  lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1;
  lua_Integer high = luaL_checkinteger(lua, MIN(count, 2));
  luaL_argcheck(lua, low <= high, MIN(count, 2), "interval is empty");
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
  for (size_t i = 0; i < COUNT_OF(removed); i++) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, removed[i]);
  }
}
