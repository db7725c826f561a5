/* cmocka, with the headers that it needs before it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#define assert_contains(text, component)                                                           \
  do {                                                                                             \
    if (!strstr(text, component)) fail_msg("\"%s\" does not contain \"%s\"", text, component);     \
  } while (0)
