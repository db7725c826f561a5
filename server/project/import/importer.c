#include "project/import/importer.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "base/number.h"
#include "engine/format/json_file.h"
#include "engine/format/text_file.h"
#include "os/memory_limit.h"
#include "project/import/tiled/tmx.h"

/* Far more than any map needs, and small enough that sums and products of them stay finite. */
#define LARGEST_NUMBER 1e12

void import_fail(Importer *importer, ErrorCode code, const char *format, ...) {
  if (importer->has_failed) return;
  char message[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(message, format);
  importer->has_failed = !error_set(importer->error, code, "%s", message);
}

void import_warn(Importer *importer, const char *format, ...) {
  char sentence[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(sentence, format);
  if (json_object_get(importer->warned, sentence)) return;
  json_object_set_new_nocheck(importer->warned, sentence, json_true());
  json_array_append_new(importer->result->warnings, json_string_nocheck(sentence));
}

json_t *import_keep(Importer *importer, json_t *json) {
  json_array_append_new(importer->kept, json);
  return json;
}

void *import_recall(const Importer *importer, const char *key) {
  const json_t *place = json_object_get(importer->known, key);
  return place ? importer->loaded.items[json_integer_value(place)] : NULL;
}

void import_remember(Importer *importer, const char *key, void *made) {
  json_object_set_new_nocheck(importer->known, key,
                              json_integer((json_int_t)importer->loaded.count));
  array_push(&importer->loaded, made);
}

const char *import_path(Importer *importer, Element from, const char *relative, const char *what) {
  char path[PATH_SIZE];
  if (importer->has_failed) return NULL;
  if (path_beside(from.path, relative, path, importer->error))
    return arena_string(importer->arena, path);
  importer->has_failed = !error_within(importer->error, "%.200s needs a %s: ", from.path, what);
  error_append(importer->error, " Copy the %s into the project, and point the map at it in %s.",
               what, importer->tiled ? "Tiled" : "LDtk");
  return NULL;
}

/* As jansson's nodes, 64 million tile numbers would take 2 GB. So `"data": [1, 2]` becomes
 * `"data": "1,2"` before it is parsed, in the same bytes and with its line ends after it. */
static void quote_tile_numbers(Buffer *text, const char *quoted_key) {
  for (char *at = text->bytes; (at = strstr(at, quoted_key));) {
    at += strlen(quoted_key);
    at += strspn(at, ": \t\n");
    if (*at != '[') continue;
    char *close = at + 1 + strspn(at + 1, "0123456789, \t\n"), *out = at;
    if (*close != ']') continue;
    size_t lines = 0;
    *out++ = '"';
    for (at++; at < close; at++) {
      lines += *at == '\n';
      if (*at != '\n' && *at != '\t') *out++ = *at;
    }
    *out++ = '"';
    memset(out, ' ', (size_t)(close + 1 - out));
    memset(out, '\n', lines);
  }
}

static json_t *parse(const char *path, Buffer *bytes, Error *error) {
  if (!text_file_decode(path, bytes, error)) return NULL;
  if (bytes->bytes[strspn(bytes->bytes, " \t\n")] == '<') return tmx_parse(path, bytes, error);
  quote_tile_numbers(bytes, "\"data\"");
  quote_tile_numbers(bytes, "\"intGridCsv\"");
  return json_file_split(path, bytes, NULL, NULL, error);
}

static bool has_room(Importer *importer, const char *path, Buffer *bytes) {
  enum { ALL_FILES_LIMIT = 256 << 20, BYTES_PER_BYTE = 20 };
  bool is_ldtk = importer->map.json ? !importer->tiled
                                    : PATH_ENDS_WITH_ANY(path, LDTK_ENDINGS) ||
                                          strstr(buffer_string(bytes), "\"jsonVersion\"");
  if (!is_ldtk) return true;
  size_t size = bytes->length;
  importer->byte_count += size;
  if (size > LDTK_FILE_LIMIT || importer->byte_count > ALL_FILES_LIMIT)
    return error_set(importer->error, ERROR_LIMIT,
                     "%.200s is too large: a file of LDtk may have %d MB, and those of one project "
                     "%d MB. Save its levels to separate files, or split the project.",
                     path, LDTK_FILE_LIMIT >> 20, ALL_FILES_LIMIT >> 20);
  return memory_has_room(size * BYTES_PER_BYTE) ||
         error_set(importer->error, ERROR_LIMIT,
                   "There is too little memory to read %.200s. Save its levels to separate files.",
                   path);
}

json_t *import_read(Importer *importer, const char *path, const char *what) {
  if (importer->has_failed) return NULL;
  Buffer bytes = {0};
  json_t *root = NULL;
  if (!importer->source.read(importer->source.context, path, &bytes, importer->error)) {
    if (what) error_prepend(importer->error, "%.200s needs a %s: ", importer->map.path, what);
  } else if (has_room(importer, path, &bytes)) {
    root = parse(path, &bytes, importer->error);
  }
  buffer_free(&bytes);
  importer->has_failed = !root;
  return root;
}

const char *element_text(Element element, const char *key) {
  const char *text = json_string_value(json_object_get(element.json, key));
  return text ? text : "";
}

bool element_flag(Element element, const char *key, bool otherwise) {
  const json_t *value = json_object_get(element.json, key);
  if (json_is_boolean(value)) return json_is_true(value);
  if (json_is_number(value)) return json_number_value(value) != 0;
  const char *text = element_text(element, key);
  return *text ? strcmp(text, "0") != 0 && strcasecmp(text, "false") != 0 : otherwise;
}

static void misfit(Importer *importer, Element element, const char *key, const char *wanted) {
  const char *name = element_text(element, "name");
  if (!*name) name = element_text(element, "identifier");
  if (!*name) name = element_text(element, "__identifier");
  import_fail(importer, ERROR_INVALID_ARGUMENT, "%.200s: \"%s\"%s%.100s must be %s.", element.path,
              key, *name ? " of " : "", name, wanted);
}

double element_number(Importer *importer, Element element, const char *key, double otherwise) {
  const json_t *value = json_object_get(element.json, key);
  if (!value || json_is_null(value)) return otherwise;
  double number = json_number_value(value);
  bool is_number = json_is_number(value) ||
                   (json_is_string(value) &&
                    number_parse(json_string_value(value), json_string_length(value), &number));
  if (is_number && fabs(number) <= LARGEST_NUMBER) return number;
  misfit(importer, element, key, "a number, at most 10^12 in size");
  return otherwise;
}

Vec2 element_pair(Importer *importer, Element element, const char *x, const char *y) {
  double first = element_number(importer, element, x, 0);
  return vec2(first, element_number(importer, element, y, 0));
}

int64_t element_whole(Importer *importer, Element element, const char *key, int64_t least,
                      int64_t most) {
  double number = element_number(importer, element, key, 0);
  if (number == floor(number) && number >= (double)least && number <= (double)most)
    return (int64_t)number;
  char wanted[80];
  snprintf(wanted, sizeof wanted, "a whole number from %" PRId64 " to %" PRId64, least, most);
  misfit(importer, element, key, wanted);
  return MAX(least, 0);
}

bool argb_parse(const char *text, Color *color) {
  text += *text == '#';
  size_t digits = strspn(text, "0123456789abcdefABCDEF");
  if (text[digits] || (digits != 6 && digits != 8)) return false;
  uint32_t argb = (uint32_t)strtoul(text, NULL, 16);
  *color = argb << 8 | (digits == 8 ? argb >> 24 : 0xFF);
  return true;
}

Color element_color(Importer *importer, Element element, const char *key, Color otherwise) {
  const char *text = element_text(element, key);
  if (*text && !argb_parse(text, &otherwise)) misfit(importer, element, key, "a colour");
  return otherwise;
}
