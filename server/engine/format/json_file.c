#include "engine/format/json_file.h"

#include <strings.h>

#include "base/spelling.h"
#include "engine/format/reader.h"
#include "engine/format/text_file.h"

enum { FLAGS = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES };

static bool is_space(char c) { return c == ' ' || c == '\n' || c == '\t'; }

static const char *skip_spaces(const char *at) {
  while (is_space(*at)) at++;
  return at;
}

/* From an opening quote to just after the closing one, or to the line's end if there is none. */
static const char *skip_string(const char *at) {
  for (at++; *at && *at != '\n'; at++) {
    if (*at == '"') return at + 1;
    if (*at == '\\' && at[1]) at++;
  }
  return at;
}

/* The end of what starts here and is to be read as spaces: a comment, or a no-break space from a
 * web page. It is `at` if nothing does, and NULL for a comment that never ends. */
static const char *skip_ignored(const char *at) {
  if (at[0] == '\xC2' && at[1] == '\xA0') return at + 2;
  if (at[0] != '/') return at;
  if (at[1] == '/') return string_find_or_end(at, '\n');
  if (at[1] != '*') return at;
  const char *close = strstr(at + 2, "*/");
  return close ? close + 2 : NULL;
}

/* One space for each character, so that columns hold. */
static char *blank(char *out, const char *from, const char *to) {
  for (; from < to; from++)
    if ((*from & 0xC0) != 0x80) *out++ = *from == '\n' ? '\n' : ' ';
  return out;
}

typedef struct {
  char *out;
  char *trailing_comma; /* a comma after a value, with only spaces since */
  char previous;        /* the last character that was no space */
  int depth;
  bool is_unbalanced;
} Tidying;

static bool tidy_token(Tidying *tidying, const char **in, Error *error) {
  char c = **in;
  if (c == '<' && text_is_merge_conflict(*in, error)) return false;
  if ((c == '[' || c == '{') && ++tidying->depth > JSON_FILE_DEPTH_LIMIT)
    return error_set(error, ERROR_LIMIT, "JSON may be nested %d deep.", JSON_FILE_DEPTH_LIMIT);
  if (c == ']' || c == '}') {
    if (tidying->trailing_comma) *tidying->trailing_comma = ' ';
    if (--tidying->depth < 0) tidying->is_unbalanced = true;
  }
  tidying->trailing_comma = c == ',' && !strchr("[{,:", tidying->previous) ? tidying->out : NULL;
  tidying->previous = c;
  for (const char *end = c == '"' ? skip_string(*in) : *in + 1; *in < end;)
    *tidying->out++ = *(*in)++;
  return true;
}

/* Leaves plain JSON in which everything is at its old line and column. */
static bool tidy(const char *name, Buffer *text, bool *is_balanced, Error *error) {
  Tidying tidying = {.out = text->bytes};
  bool ok = true;
  for (const char *in = text->bytes; ok && *in;) {
    if (is_space(*in)) {
      *tidying.out++ = *in++;
      continue;
    }
    const char *end = skip_ignored(in);
    if (!end) {
      ok = error_set(error, ERROR_INVALID_ARGUMENT, "this comment is never closed with */.");
    } else if (end > in) {
      tidying.out = blank(tidying.out, in, end);
      in = end;
    } else {
      ok = tidy_token(&tidying, &in, error);
    }
  }
  text->length = (size_t)(tidying.out - text->bytes);
  *tidying.out = '\0';
  *is_balanced = !tidying.depth && !tidying.is_unbalanced;
  if (!ok) return text_file_locate_error(name, text->bytes, text->length + 1, error);
  return tidying.previous || error_set(error, ERROR_INVALID_ARGUMENT,
                                       "%.300s, line 1, column 1: the file is empty, where JSON "
                                       "was expected.",
                                       name);
}

static const char *skip_value(const char *at, const char *end) {
  static const bool nests[256] = {['"'] = 1, ['['] = 1, [']'] = 1, ['{'] = 1, ['}'] = 1, [0] = 1};
  for (int depth = 0; at < end;) {
    while (depth && !nests[(unsigned char)*at]) at++;
    if (at >= end) break;
    char c = *at;
    if (!depth && (c == ',' || c == ']' || c == '}' || is_space(c))) break;
    at = c == '"' ? skip_string(at) : at + 1;
    if (c == '[' || c == '{') depth++;
    if (c == ']' || c == '}') depth--;
    if (!depth && (c == '"' || c == ']' || c == '}')) break;
  }
  return MIN(at, end);
}

/* The opening bracket of the array to split off, or NULL. Syntax errors are left for jansson to
 * name. */
static const char *find_array(const char *at, const char *end, const char *key) {
  at = skip_spaces(at);
  if (!key) return *at == '[' ? at : NULL;
  size_t length = strlen(key);
  for (char before = '{'; at < end && *at == before; before = ',') {
    const char *name = skip_spaces(at + 1);
    if (*name != '"') break;
    at = skip_spaces(skip_string(name));
    if (at >= end || *at != ':') break;
    at = skip_spaces(at + 1);
    if (*at == '[' && strncasecmp(name + 1, key, length) == 0 && name[length + 1] == '"') return at;
    at = skip_spaces(skip_value(at, end));
  }
  return NULL;
}

static void explain(const json_error_t *fault, Error *error) {
  enum json_error_code code = json_error_code(fault);
  if (code == json_error_null_character || code == json_error_null_byte_in_key) {
    error_fill(error, ERROR_INVALID_ARGUMENT, "a text cannot hold \\u0000.");
    return;
  }
  error_fill(error, ERROR_INVALID_ARGUMENT, "%s.", fault->text);
  if (code == json_error_duplicate_key) error_append(error, " Keep one of the two.");
  if (code == json_error_premature_end_of_input)
    error_append(error, " The file is cut short, or a quote or bracket is never closed.");
  if (strstr(fault->text, "near '''") || strstr(fault->text, "near '\xE2\x80"))
    error_append(error, " JSON puts keys and texts in straight double quotes.");
  if (strstr(fault->text, "near '`'"))
    error_append(error, " Remove Markdown's lines of ``` from around the JSON.");
}

/* Half of an indented file is spaces, which are quicker to drop here than for jansson to read. NULL
 * where the value is long or invalid: an error's position needs the text as it was. */
static json_t *parse_squeezed(const char *at, const char *end) {
  char squeezed[4096], *out = squeezed;
  if (end - at > (ptrdiff_t)sizeof squeezed) return NULL;
  while (at < end) {
    char c = *out++ = *at++;
    while (c == '\n' && at < end && *at == ' ') at++; /* no string holds a line break */
  }
  return json_loadb(squeezed, (size_t)(out - squeezed), FLAGS, NULL);
}

/* Parses the value that `span` covers. */
static json_t *parse_span(JsonList span, const char *key, JsonList *inner, Error *error) {
  const char *start = span.text + span.at, *end = span.text + span.end;
  const char *open = inner ? find_array(start, end, key) : NULL;
  const char *close = open ? skip_value(open, end) - 1 : NULL;
  if (inner) *inner = (JsonList){0};
  json_error_t fault;
  json_t *value;
  size_t skipped = 0;
  if (open && close > open) {
    *inner = (JsonList){span.name, span.text, (size_t)(skip_spaces(open + 1) - span.text),
                        (size_t)(close - span.text)};
    Buffer rest = {0};
    buffer_add(&rest, start, (size_t)(open + 1 - start));
    buffer_add(&rest, close, (size_t)(end - close));
    value = json_loadb(rest.bytes, rest.length, FLAGS, &fault);
    buffer_free(&rest);
    if (fault.position > open + 1 - start) skipped = (size_t)(close - open - 1);
  } else {
    value = parse_squeezed(start, end);
    if (!value) value = json_loadb(start, span.end - span.at, FLAGS, &fault);
  }
  if (value) return value;
  explain(&fault, error);
  text_file_locate_error(span.name, span.text, span.at + skipped + (size_t)MAX(fault.position, 0),
                         error);
  return NULL;
}

json_t *json_file_split(const char *name, Buffer *bytes, const char *key, JsonList *list,
                        Error *error) {
  bool is_balanced;
  if (list) *list = (JsonList){0};
  if (!text_file_decode(name, bytes, error) || !tidy(name, bytes, &is_balanced, error)) return NULL;
  /* Where brackets don't pair up, only a reading from the start finds the first error. */
  JsonList whole = {name, bytes->bytes, 0, bytes->length};
  return parse_span(whole, key, is_balanced ? list : NULL, error);
}

json_t *json_file_parse(const char *name, const Buffer *bytes, Error *error) {
  Buffer text = buffer_copy(bytes);
  json_t *root = json_file_split(name, &text, NULL, NULL, error);
  buffer_free(&text);
  return root;
}

json_t *json_list_take(JsonList *list, const char *key, JsonList *inner, Error *error) {
  const char *text = list->text, *end = text + list->end;
  const char *after = MAX(skip_value(text + list->at, end), text + list->at + 1);
  JsonList span = {list->name, text, list->at, (size_t)(after - text)};
  json_t *value = parse_span(span, key, inner, error);
  if (!value) return NULL;
  after = skip_spaces(after);
  bool is_separated = after >= end || *after == ',';
  list->at = (size_t)((*after == ',' ? skip_spaces(after + 1) : after) - text);
  if (is_separated) return value;
  json_decref(value);
  error_fill(error, ERROR_INVALID_ARGUMENT, "',' or ']' expected.");
  json_list_locate_error(list, error);
  return NULL;
}

bool json_list_locate_error(const JsonList *list, Error *error) {
  return text_file_locate_error(list->name, list->text, list->at + 1, error);
}

json_t *json_file_member(const json_t *object, const char *key) {
  const char *name;
  json_t *value;
  json_object_foreach ((json_t *)object, name, value)
    if (spelling_same(name, key)) return json_is_null(value) ? NULL : value;
  return NULL;
}

bool json_file_check_format(const char *name, const json_t *root, Error *error) {
  if (!json_is_object(root))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "%.300s, line 1, column 1: the file must hold one object, in { and }.", name);
  return format_check(json_file_member(root, "format"), error) ||
         error_within(error, "%.300s: ", name);
}
