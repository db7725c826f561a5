/* A tag says what kind of name follows it, as in "team:Red". */
#pragma once

#include <string.h>
#include <strings.h>

/* What follows the tag, in any letter case, at the start of `chars`; NULL if it is not there. */
static inline const char *tag_skip(const char *chars, const char *tag) {
  return strncasecmp(chars, tag, strlen(tag)) == 0 ? chars + strlen(tag) : NULL;
}
