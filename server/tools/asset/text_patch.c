#include "tools/asset/text_patch.h"

#include "engine/format/text_file.h"
#include "tools/handlers.h"

#define UTF8_MARK "\xEF\xBB\xBF"

static size_t line_at(const char *text, const char *place) {
  size_t line = 1;
  for (; text < place; text++) line += *text == '\n';
  return line;
}

/* Where its first line that has more than spaces stands, so that a near miss can be put right. */
static bool refuse_missing(const char *text, const char *old, Error *error) {
  error_fill(error, ERROR_NOT_FOUND,
             "`old` is not in the file: it must match exactly, spaces too.");
  old += strspn(old, " \t\n");
  size_t length = strcspn(old, "\n");
  const char *near = length ? memmem(text, strlen(text), old, length) : NULL;
  if (near) error_append(error, " It begins as line %zu does.", line_at(text, near));
  return false;
}

static bool replace_once(Buffer *text, const char *old, const char *new, Error *error) {
  if (!*old) return error_set(error, ERROR_INVALID_ARGUMENT, "`old` is empty.");
  const char *start = buffer_string(text), *found = strstr(start, old);
  if (!found) return refuse_missing(start, old, error);
  const char *again = strstr(found + 1, old);
  if (again)
    return error_set(error, ERROR_AMBIGUOUS,
                     "`old` stands more than once, first in lines %zu and %zu. Give more of the "
                     "text around it.",
                     line_at(start, found), line_at(start, again));
  Buffer next = {0};
  buffer_add(&next, start, (size_t)(found - start));
  buffer_format(&next, "%s%s", new, found + strlen(old));
  buffer_free(text);
  *text = next;
  return true;
}

static const char *with_plain_line_ends(Buffer *out, const char *text) {
  for (out->length = 0; *text; text++)
    if (text[0] != '\r' || text[1] != '\n') buffer_add_char(out, *text);
  return buffer_string(out);
}

static void add_as_saved(Buffer *out, const Buffer *text, const Buffer *file) {
  bool has_returns = memmem(file->bytes, file->length, "\r\n", 2);
  if (file->length >= strlen(UTF8_MARK) && memcmp(file->bytes, UTF8_MARK, strlen(UTF8_MARK)) == 0)
    buffer_add_string(out, UTF8_MARK);
  for (size_t i = 0; i < text->length; i++) {
    if (has_returns && text->bytes[i] == '\n') buffer_add_char(out, '\r');
    buffer_add_char(out, text->bytes[i]);
  }
}

bool text_patch(const char *path, const Buffer *file, json_t *replacements, Buffer *patched,
                Error *error) {
  Buffer text = buffer_copy(file), old = {0}, new = {0};
  bool ok = text_file_decode(path, &text, error);
  for (size_t i = 0; ok && i < json_array_size(replacements); i++) {
    json_t *pair = json_array_get(replacements, i);
    ok = (arguments_check(pair, parameters_replacement, "A replacement", error) &&
          replace_once(&text, with_plain_line_ends(&old, argument_string(pair, "old")),
                       with_plain_line_ends(&new, argument_string(pair, "new")), error)) ||
         error_within(error, "%.300s, replace[%zu]: ", path, i);
  }
  if (ok) add_as_saved(patched, &text, file);
  buffer_free(&text);
  buffer_free(&old);
  buffer_free(&new);
  return ok;
}
