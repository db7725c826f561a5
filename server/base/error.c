#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(Error *error, const char *format, va_list arguments) {
  size_t length = strlen(error->message);
  vsnprintf(error->message + length, sizeof error->message - length, format, arguments);
}

void error_fill(Error *error, ErrorCode code, const char *format, ...) {
  if (!error) return;
  error->code = code;
  error->op = -1;
  error->choice_count = 0;
  error->message[0] = '\0';
  va_list arguments;
  va_start(arguments, format);
  append(error, format, arguments);
  va_end(arguments);
}

void error_prepend(Error *error, const char *format, ...) {
  if (!error) return;
  char rest[ERROR_MESSAGE_SIZE];
  memcpy(rest, error->message, sizeof rest);
  error->message[0] = '\0';
  va_list arguments;
  va_start(arguments, format);
  append(error, format, arguments);
  va_end(arguments);
  error_append(error, "%s", rest);
}

void error_append(Error *error, const char *format, ...) {
  if (!error) return;
  va_list arguments;
  va_start(arguments, format);
  append(error, format, arguments);
  va_end(arguments);
}

void error_add_choice(Error *error, const char *choice) {
  size_t size = strlen(choice) + 1;
  if (!error || error->choice_count == ERROR_MAX_CHOICES || size > ERROR_CHOICE_SIZE) return;
  memcpy(error->choices[error->choice_count++], choice, size);
}

const char *error_code_name(ErrorCode code) {
  assert(code <= ERROR_IO);
  static const char *const names[] = {
      [ERROR_NONE] = "none",           [ERROR_INVALID_ARGUMENT] = "invalid_argument",
      [ERROR_NOT_FOUND] = "not_found", [ERROR_AMBIGUOUS] = "ambiguous",
      [ERROR_CONFLICT] = "conflict",   [ERROR_REFUSED] = "refused",
      [ERROR_LIMIT] = "limit",         [ERROR_IO] = "io",
  };
  return names[code];
}

const char *error_missing_stop(const Error *error) {
  const char *message = error->message;
  return *message && strchr(".?", message[strlen(message) - 1]) ? "" : ".";
}
