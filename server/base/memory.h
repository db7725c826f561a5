/* Heap memory, and the rule of ownership for the whole program.
 *
 * Whoever calls `x_create` calls `x_destroy`. A struct that its owner holds by value is ready when
 * zeroed, and ends with `x_free`. A `const` pointer is borrowed. What came from an Arena lasts
 * until that arena is reset.
 *
 * Allocation never returns NULL: inputs are bounded by stated limits, and whatever may take much
 * asks os/memory_limit.h first, so exhaustion aborts. */
#pragma once

#include <assert.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> /* MIN and MAX */

#include "base/libc.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* In a variadic function, prints `format` and the arguments after it into an array of char. */
#define FORMAT_ARGUMENTS(chars, format)                                                            \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    (void)vsnprintf(chars, sizeof(chars), format, arguments);                                      \
    va_end(arguments);                                                                             \
  } while (0)

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* The struct that holds `pointer` as its `member`. */
#define CONTAINER_OF(pointer, Type, member)                                                        \
  ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_copy_string(const char *string) __attribute__((returns_nonnull));

/* Makes Jansson abort too when memory runs out. Left alone it overlooks some failed allocations,
 * and goes on with values missing or with a corrupt parser. Call it before any thread starts. */
void memory_check_json_allocations(void);
