/* Powers with the same bits on every machine, for Lua's `^`.
 *
 * Lua's virtual machine and compiler call `pow`, whose last bit varies between C libraries. So the
 * program defines that symbol, and the linker gives it to Lua in place of libm's. */
#pragma once

/* `pow` as C defines it, special cases included. It is exact where a double holds the result, and
 * else the nearest double, or very rarely the second nearest. */
double power_of(double base, double exponent);
