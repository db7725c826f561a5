#include "project/files/sprite_text.h"

#include <utf8proc.h>

#include "base/map.h"
#include "engine/format/json_file.h"
#include "engine/format/text_file.h"
#include "engine/reflect/field.h"
#include "engine/reflect/json_keys.h"
#include "project/files/sheet_layout.h"

enum { DEFAULT_CLIP_FPS = 8 };

typedef struct {
  Texts *texts; /* for `field_parse` */
  Array(Color) colors;
  Map palette; /* from a character to its index in `colors`, plus 1 */
  SpriteSheet *sheet;
  PictureFile *picture; /* NULL where the pixels are only checked */
} Reader;

/* Moves `*at` past it. The text is valid UTF-8. */
static uint32_t take_character(const char **at) {
  utf8proc_int32_t character;
  *at += utf8proc_iterate((const utf8proc_uint8_t *)*at, -1, &character);
  return (uint32_t)character;
}

static size_t character_count(const char *text) {
  size_t count = 0;
  for (; text && *text; count++) take_character(&text);
  return count;
}

/* The palette. */

static void add_color(Reader *reader, uint32_t character, Color color) {
  array_push(&reader->colors, color);
  map_set(&reader->palette, character, (uint32_t)reader->colors.count);
}

static bool read_color(Reader *reader, const char *key, const json_t *json, Error *error) {
  static const Field field = {.key = "color", .kind = KIND_COLOR};
  if (character_count(key) != 1)
    return error_set(error, ERROR_INVALID_ARGUMENT, "A key is one character.");
  Value value = {.color = 0};
  if (!json_is_null(json) && !field_parse(reader->texts, &field, json, &value, error)) return false;
  if (*key == '.' && value.color & 0xFF)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "It is always clear. Give that colour another character.");
  add_color(reader, take_character(&key), value.color);
  return true;
}

static bool read_palette(Reader *reader, json_t *palette, Error *error) {
  if (!json_is_object(palette))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "It needs a \"palette\" with a colour for each character, as in "
                     "{\"r\": \"#D04040\"}.");
  add_color(reader, '.', 0);
  const char *key;
  json_t *color;
  json_object_foreach (palette, key, color)
    if (!read_color(reader, key, color, error))
      return error_within(error, "\"%.20s\" in the palette: ", key);
  return true;
}

/* The frames. */

/* The commonest length of a row, so that an error names the odd one out; the longer of equals. */
static size_t usual_width(const json_t *frames) {
  Map counts = {0};
  uint32_t usual = 0, most = 0;
  size_t frame, y;
  json_t *rows, *row;
  json_array_foreach (frames, frame, rows) {
    json_array_foreach (rows, y, row) {
      uint32_t width = (uint32_t)character_count(json_string_value(row));
      if (!width) continue;
      uint32_t count = map_get(&counts, width) + 1;
      map_set(&counts, width, count);
      if (count > most || (count == most && width > usual)) usual = width, most = count;
    }
  }
  map_free(&counts);
  return usual;
}

static bool read_row(const Reader *reader, int32_t frame, int y, const char *row, Error *error) {
  if (!row) return error_set(error, ERROR_INVALID_ARGUMENT, "A row is a text, such as \".rr.\".");
  size_t width = character_count(row);
  if (width != (size_t)reader->sheet->frame_width)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"%.80s\" has %zu characters, and other rows have %d. Make them all as long; "
                     "\".\" is clear.",
                     row, width, reader->sheet->frame_width);
  const char *at = row;
  for (int x = 0; *at; x++) {
    const char *start = at;
    uint32_t number = map_get(&reader->palette, take_character(&at));
    if (!number)
      return error_set(
          error, ERROR_INVALID_ARGUMENT,
          "The palette has no \"%.*s\", which is in column %d of \"%.80s\". Add it, or "
          "write \".\" for clear.",
          (int)(at - start), start, x, row);
    if (!reader->picture) continue;
    uint8_t *rgba = sheet_pixel(reader->sheet, reader->picture, frame, x, y);
    for (int i = 0; i < 4; i++)
      rgba[i] = (uint8_t)(reader->colors.items[number - 1] >> (24 - 8 * i));
  }
  return true;
}

static bool read_frame(const Reader *reader, int32_t frame, const json_t *rows, Error *error) {
  int height = reader->sheet->frame_height;
  if (json_array_size(rows) != (size_t)height)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "frame %d (counted from 0) has %zu rows, and the first has %d. Each frame is "
                     "a list of as many rows.",
                     frame, json_array_size(rows), height);
  for (int y = 0; y < height; y++)
    if (!read_row(reader, frame, y, json_string_value(json_array_get(rows, (size_t)y)), error))
      return error_within(error, "frame %d, row %d (counted from 0): ", frame, y);
  return true;
}

static bool read_frames(const Reader *reader, const json_t *frames, Error *error) {
  size_t width = usual_width(frames), height = json_array_size(json_array_get(frames, 0));
  if (!width || !height)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "It needs \"frames\", each a list of rows, as in [[\".r.\", \"rrr\"]].");
  if (!sheet_lay_out(reader->sheet, json_array_size(frames), width, height, error)) return false;
  if (reader->picture) *reader->picture = sheet_blank_picture(reader->sheet);
  for (int32_t frame = 0; frame < reader->sheet->frame_count; frame++)
    if (!read_frame(reader, frame, json_array_get(frames, (size_t)frame), error)) return false;
  return true;
}

/* The clips. */

/* Leaves `value` as it was where the key is absent. */
static bool read_field(const Reader *reader, const json_t *object, const Field *field, Value *value,
                       Error *error) {
  const json_t *json = keys_get(object, field->key);
  return !json || field_parse(reader->texts, field, json, value, error) ||
         error_within(error, "\"%s\": ", field->key);
}

static bool read_clip(const Reader *reader, const char *name, const json_t *json, Error *error) {
  static const char *const keys[] = {"frames", "fps", "loop", NULL};
  static const Field fps_field = {.key = "fps",
                                  .kind = KIND_NUMBER,
                                  .has_min = true,
                                  .has_max = true,
                                  .min = 0.01,
                                  .max = 1000};
  static const Field loop_field = {.key = "loop", .kind = KIND_BOOLEAN};
  const Field frame_field = {.key = "frame",
                             .kind = KIND_INTEGER,
                             .has_min = true,
                             .has_max = true,
                             .max = reader->sheet->frame_count - 1};
  Value fps = value_number(DEFAULT_CLIP_FPS), loops = value_boolean(true), frame;
  if (!keys_check(json, "A clip", keys, error) ||
      !read_field(reader, json, &fps_field, &fps, error) ||
      !read_field(reader, json, &loop_field, &loops, error))
    return false;
  const json_t *frames = keys_get(json, "frames"), *number;
  if (!json_array_size(frames) || json_array_size(frames) > MOST_CLIP_STEPS)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"frames\" lists from 1 to %d frames by their numbers, as in [0, 1].",
                     MOST_CLIP_STEPS);
  Clip *clip = sheet_add_clip(reader->sheet, name, error);
  if (!clip) return false;
  clip->passes = loops.boolean ? 0 : 1;
  size_t index;
  json_array_foreach (frames, index, number) {
    if (!field_parse(reader->texts, &frame_field, number, &frame, error))
      return error_within(error, "The sheet's frames are 0 to %g. ", frame_field.max);
    clip_add_step(clip, (int32_t)frame.number, 1 / fps.number);
  }
  return true;
}

static bool read_clips(const Reader *reader, json_t *clips, Error *error) {
  if (clips && !json_is_null(clips) && !json_is_object(clips))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"clips\" has a clip for each name, as in {\"run\": {\"frames\": [0, 1]}}.");
  const char *name;
  json_t *clip;
  json_object_foreach (clips, name, clip)
    if (!read_clip(reader, name, clip, error)) return error_within(error, "clip \"%.60s\": ", name);
  return true;
}

static bool read_sprite(Reader *reader, const json_t *root, Error *error) {
  static const char *const keys[] = {"palette", "frames", "clips", "format", "$schema", NULL};
  return keys_check(root, "A sprite", keys, error) &&
         read_palette(reader, json_object_get(root, "palette"), error) &&
         read_frames(reader, keys_get(root, "frames"), error) &&
         read_clips(reader, json_object_get(root, "clips"), error);
}

/* A letter and its accent, or an emoji and its variation selector, become one character. */
static json_t *parse_composed(const char *name, const Buffer *bytes, Error *error) {
  Buffer text = buffer_copy(bytes);
  bool is_text = text_file_decode(name, &text, error);
  utf8proc_uint8_t *composed = NULL;
  if (is_text && character_count(buffer_string(&text)) < text.length &&
      utf8proc_map((const utf8proc_uint8_t *)text.bytes, (utf8proc_ssize_t)text.length, &composed,
                   UTF8PROC_COMPOSE | UTF8PROC_IGNORE) >= 0) {
    text.length = 0;
    buffer_add_string(&text, (const char *)composed);
  }
  free(composed);
  json_t *root = is_text ? json_file_parse(name, &text, error) : NULL;
  buffer_free(&text);
  return root;
}

SpriteSheet *sprite_text_parse(const char *name, const Buffer *bytes, PictureFile *picture,
                               Error *error) {
  json_t *root = parse_composed(name, bytes, error);
  PictureFile pixels = {0};
  Reader reader = {.texts = texts_create(NULL),
                   .sheet = memory_zeroed(1, sizeof(SpriteSheet)),
                   .picture = picture ? &pixels : NULL};
  bool ok = root && json_file_check_format(name, root, error) &&
            (read_sprite(&reader, root, error) || error_within(error, "%.300s: ", name));
  json_decref(root);
  texts_destroy(reader.texts);
  array_free(&reader.colors);
  map_free(&reader.palette);
  if (picture) *picture = ok ? pixels : (PictureFile){0};
  if (ok) return reader.sheet;
  free(pixels.pixels);
  sprite_sheet_destroy(reader.sheet);
  return NULL;
}
