#include "engine/steps/dialog_line.h"

#include <strings.h>

static const char *const VERBS[] = {[TAG_SEND] = "send", [TAG_SET] = "set", [TAG_CLEAR] = "clear"};

/* Reads the tag whose bracket is at `open`, and returns what follows it; NULL if it is no tag. */
static const char *read_tag(Texts *texts, const char *line, const char *open, Tag *tag) {
  const char *close = open + 1 + strcspn(open + 1, "[]");
  if (*close != ']') return NULL;
  const char *word = open + 1 + strspn(open + 1, " ");
  for (size_t verb = 0; verb < COUNT_OF(VERBS); verb++) {
    size_t length = strlen(VERBS[verb]);
    if (strncasecmp(word, VERBS[verb], length) != 0 || word[length] != ' ') continue;
    const char *name = word + length + strspn(word + length, " "), *end = close;
    while (end > name && end[-1] == ' ') end--;
    if (end == name) return NULL;
    *tag = (Tag){(TagVerb)verb, text_intern(texts, name, (size_t)(end - name)),
                 (uint32_t)(name - line), (uint32_t)(end - name)};
    return close + 1;
  }
  return NULL;
}

static bool is_gap(char c) { return c == ' ' || c == '\n'; }

DialogLine dialog_line_parse(Texts *texts, const char *line) {
  Buffer shown = {0}, tags = {0};
  for (const char *at = line; *at;) {
    Tag tag;
    const char *after = *at == '[' ? read_tag(texts, line, at, &tag) : NULL;
    if (!after) {
      buffer_add_char(&shown, *at++);
      continue;
    }
    buffer_add(&tags, &tag, sizeof(tag));
    /* The spaces that set a tag apart go with it. */
    at = after;
    if (!shown.length || is_gap(shown.bytes[shown.length - 1])) at += strspn(at, " ");
    while (!*at && shown.length && is_gap(shown.bytes[shown.length - 1])) shown.length--;
  }
  DialogLine speech = {text_intern(texts, buffer_string(&shown), shown.length),
                       text_intern_bytes(texts, buffer_string(&tags), tags.length)};
  buffer_free(&shown);
  buffer_free(&tags);
  return speech;
}
