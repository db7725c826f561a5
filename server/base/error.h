/* What went wrong, as a stable code and a message that a user can act on.
 *
 * A function that can fail returns false (or NULL) and fills an `Error *`. The pointer may be NULL
 * where the caller only wants to know whether it worked. */
#pragma once

#include "base/memory.h"

typedef enum {
  ERROR_NONE,
  ERROR_INVALID_ARGUMENT,
  ERROR_NOT_FOUND,
  ERROR_AMBIGUOUS,
  ERROR_CONFLICT,
  ERROR_REFUSED,
  ERROR_LIMIT,
  ERROR_IO,
} ErrorCode;

enum { ERROR_MESSAGE_SIZE = 1024, ERROR_MAX_CHOICES = 12, ERROR_CHOICE_SIZE = 160 };

typedef struct {
  ErrorCode code;
  int op; /* the index of the operation or act that failed, or -1 */
  char message[ERROR_MESSAGE_SIZE];
  size_t choice_count;
  char choices[ERROR_MAX_CHOICES][ERROR_CHOICE_SIZE]; /* valid names, nearest first */
} Error;

void error_fill(Error *error, ErrorCode code, const char *format, ...) PRINTF_LIKE(3);
void error_prepend(Error *error, const char *format, ...) PRINTF_LIKE(2);
void error_append(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* "." where the message lacks one at its end, as Lua's do; else "". */
const char *error_missing_stop(const Error *error);

/* These are false, so that a function can `return error_set(...)`. `error_within` puts the place
 * ("Boss's Health: ") before the message of an error that a callee filled. */
#define error_set(...) (error_fill(__VA_ARGS__), false)
#define error_within(...) (error_prepend(__VA_ARGS__), false)

/* Adds a name that would work, if there is room for it whole. */
void error_add_choice(Error *error, const char *choice);

/* As clients see it: "not_found". */
const char *error_code_name(ErrorCode code);
