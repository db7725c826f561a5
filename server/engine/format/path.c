#include "engine/format/path.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "engine/format/text_file.h"

static bool is_name(const char *chars, size_t length, const char *name) {
  return length == strlen(name) && strncasecmp(chars, name, length) == 0;
}

static bool is_absolute(const char *path) {
  bool has_drive = isalpha((unsigned char)path[0]) && path[1] == ':';
  const char *start = has_drive ? path + 2 : path;
  return *start == '/' || *start == '\\';
}

static bool check_characters(const char *given, Error *error) {
  size_t length = strlen(given);
  if (length >= PATH_SIZE)
    return error_set(error, ERROR_LIMIT, "A path may be %d bytes long, and this one has %zu.",
                     PATH_SIZE - 1, length);
  for (const char *at = given; *at; at++)
    if (iscntrl((unsigned char)*at))
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "A path cannot hold a line break or another control character.");
  return text_is_utf8(given, length) ||
         error_set(error, ERROR_INVALID_ARGUMENT, "A path must be valid UTF-8.");
}

static bool leads_out(const char *given, Error *error) {
  return error_set(error, ERROR_REFUSED,
                   "\"%.300s\" leads out of the project. Give a path from the project's folder "
                   "down, such as \"Tables/Cards.csv\".",
                   given);
}

bool path_clean(const char *given, char clean[PATH_SIZE], Error *error) {
  if (!check_characters(given, error)) return false;
  if (is_absolute(given)) return leads_out(given, error);
  size_t used = 0;
  for (const char *at = given; *at; at += strspn(at, "/\\")) {
    size_t length = strcspn(at, "/\\");
    if (is_name(at, length, PRIVATE_FOLDER) || is_name(at, length, ".git"))
      return error_set(error, ERROR_REFUSED,
                       "\"%.300s\" leads into %.*s, which holds none of the game's files.", given,
                       (int)length, at);
    if (length > NAME_MAX)
      return error_set(error, ERROR_LIMIT, "A file's name may be %d bytes long, and one has %zu.",
                       NAME_MAX, length);
    if (is_name(at, length, "..")) {
      if (!used) return leads_out(given, error);
      while (used && clean[--used] != '/') continue;
    } else if (!is_name(at, length, ".")) {
      if (used) clean[used++] = '/';
      memcpy(clean + used, at, length);
      used += length;
    }
    at += length;
  }
  clean[used] = '\0';
  return true;
}

bool path_beside(const char *from, const char *relative, char clean[PATH_SIZE], Error *error) {
  if (is_absolute(relative)) return leads_out(relative, error);
  char joined[2 * PATH_SIZE];
  snprintf(joined, sizeof joined, "%.*s%s", (int)(path_last_name(from) - from), from, relative);
  return path_clean(joined, clean, error);
}

const char *path_last_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool path_ends_with(const char *path, const char *ending) {
  size_t length = strlen(path), ending_length = strlen(ending);
  return length >= ending_length && strcasecmp(path + length - ending_length, ending) == 0;
}

bool path_ends_with_any(const char *path, const char *const *endings) {
  while (*endings && !path_ends_with(path, *endings)) endings++;
  return *endings;
}

bool path_is_hidden(const char *path) {
  for (const char *at = path; *at; at += *at == '/') {
    size_t length = strcspn(at, "/");
    if (*at == '.' || is_name(at, length, "node_modules")) return true;
    at += length;
  }
  return false;
}

bool path_is_within(const char *inner, const char *outer) {
  size_t length = strlen(outer);
  return !length ||
         (strncmp(inner, outer, length) == 0 && (inner[length] == '/' || !inner[length]));
}
