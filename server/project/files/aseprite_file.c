#include "project/files/aseprite_file.h"

#include <ctype.h>

#include "base/libc.h"
#include "base/number.h"
#include "base/spelling.h"
#include "engine/format/json_file.h"
#include "engine/format/path.h"
#include "engine/format/text_file.h"
#include "project/files/sheet_layout.h"

enum { DEFAULT_DURATION = 100, MOST_DURATION = 65535, MOST_REPEATS = 65535 };

typedef struct {
  int x, y, width, height; /* in the source */
  int left, top;           /* what trimming took off */
  int full_width, full_height;
  int duration;    /* in milliseconds */
  const char *key; /* in a hash */
} Frame;

typedef struct {
  Array(Frame) frames;
  SpriteSheet *sheet;
} Reader;

bool aseprite_file_is_one(const Buffer *bytes) {
  Buffer text = buffer_copy(bytes);
  bool is_one = text_file_decode("", &text, NULL) && strstr(buffer_string(&text), "\"frames\"") &&
                strstr(text.bytes, "\"spriteSourceSize\"");
  buffer_free(&text);
  return is_one;
}

/* Leaves `number` as it was where the key is absent. Aseprite writes some numbers as texts. */
static bool read_integer(const json_t *object, const char *key, int most, int *number,
                         Error *error) {
  const json_t *json = json_file_member(object, key);
  if (!json) return true;
  const char *text = json_string_value(json);
  double given = json_number_value(json);
  if (!(json_is_number(json) || (text && number_parse(text, strlen(text), &given))) || given < 0 ||
      given > most || given != floor(given))
    return error_set(error, ERROR_INVALID_ARGUMENT, "\"%s\" is a whole number from 0 to %d.", key,
                     most);
  *number = (int)given;
  return true;
}

static bool read_pair(const json_t *frame, const char *key, const char *first_key, int *first,
                      const char *second_key, int *second, Error *error) {
  const json_t *object = json_file_member(frame, key);
  return (read_integer(object, first_key, PICTURE_SIDE_LIMIT, first, error) &&
          read_integer(object, second_key, PICTURE_SIDE_LIMIT, second, error)) ||
         error_within(error, "in \"%s\", ", key);
}

/* Frames. */

static bool read_frame(const json_t *json, Frame *frame, Error *error) {
  *frame = (Frame){-1, -1, -1, -1, .duration = DEFAULT_DURATION};
  if (!read_pair(json, "frame", "x", &frame->x, "y", &frame->y, error) ||
      !read_pair(json, "frame", "w", &frame->width, "h", &frame->height, error) ||
      !read_pair(json, "spriteSourceSize", "x", &frame->left, "y", &frame->top, error) ||
      !read_pair(json, "sourceSize", "w", &frame->full_width, "h", &frame->full_height, error) ||
      !read_integer(json, "duration", MOST_DURATION, &frame->duration, error))
    return false;
  if (MIN(MIN(frame->x, frame->y), MIN(frame->width, frame->height)) < 0)
    return error_set(error, ERROR_INVALID_ARGUMENT, "it needs a \"frame\" with x, y, w and h.");
  if (json_is_true(json_file_member(json, "rotated")))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "it is rotated in the picture. Pack the sheet again without rotation.");
  frame->full_width = MAX(frame->full_width, frame->left + frame->width);
  frame->full_height = MAX(frame->full_height, frame->top + frame->height);
  return true;
}

static bool add_frame(Reader *reader, const char *key, const json_t *json, Error *error) {
  Frame frame;
  if (!read_frame(json, &frame, error))
    return error_within(error, "frame %zu (counted from 0): ", reader->frames.count);
  frame.key = key;
  array_push(&reader->frames, frame);
  return true;
}

/* Where the last run of digits in a key starts and ends; both are 0 if it has none. */
typedef struct {
  size_t start, end;
} Digits;

static Digits last_digits(const char *key) {
  size_t end = strlen(key);
  while (end && !isdigit((unsigned char)key[end - 1])) end--;
  size_t start = end;
  while (start && isdigit((unsigned char)key[start - 1])) start--;
  return (Digits){start, end};
}

static int compare_keys(const void *first, const void *second) {
  return string_compare_natural(((const Frame *)first)->key, ((const Frame *)second)->key);
}

/* A formatter may have sorted a hash's keys as texts, with "a 10" before "a 2". So where they
 * differ only in a number, that gives the order. */
static void sort_by_number(Reader *reader) {
  if (!reader->frames.count) return;
  const char *first = reader->frames.items[0].key;
  Digits model = last_digits(first);
  array_each (frame, &reader->frames) {
    Digits own = last_digits(frame->key);
    if (own.start != model.start || strncmp(frame->key, first, own.start) != 0 ||
        strcmp(frame->key + own.end, first + model.end) != 0)
      return;
  }
  qsort(reader->frames.items, reader->frames.count, sizeof(Frame), compare_keys);
}

static bool read_frames(Reader *reader, json_t *frames, Error *error) {
  const char *key;
  size_t index;
  json_t *json;
  json_object_foreach (frames, key, json)
    if (!add_frame(reader, key, json, error)) return false;
  sort_by_number(reader);
  json_array_foreach (frames, index, json)
    if (!add_frame(reader, NULL, json, error)) return false;
  if (!reader->frames.count)
    return error_set(error, ERROR_INVALID_ARGUMENT, "It has no \"frames\".");
  int width = 1, height = 1;
  Vec2 *reach = &reader->sheet->source_reach;
  array_each (frame, &reader->frames) {
    width = MAX(width, frame->full_width);
    height = MAX(height, frame->full_height);
    *reach =
        vec2(fmax(reach->x, frame->x + frame->width), fmax(reach->y, frame->y + frame->height));
  }
  return sheet_lay_out(reader->sheet, reader->frames.count, (size_t)width, (size_t)height, error);
}

/* Tags. */

typedef struct {
  int from, to;
  int repeat; /* 0 for ever. Each way of a ping-pong counts as one */
  bool is_reversed, is_ping_pong;
} Tag;

static bool add_clip(Reader *reader, const char *name, Tag tag, Error *error) {
  int span = tag.to - tag.from, count = span + 1;
  /* A ping-pong shows the frame at which it turns only once. */
  bool turns = tag.is_ping_pong && span;
  if (turns) count = tag.repeat ? tag.repeat * span + 1 : 2 * span;
  if (count > MOST_CLIP_STEPS)
    return error_set(error, ERROR_LIMIT, "A clip may have %d steps.", MOST_CLIP_STEPS);
  Clip *clip = sheet_add_clip(reader->sheet, name, error);
  if (!clip) return false;
  clip->passes = turns ? MIN(tag.repeat, 1) : tag.repeat;
  for (int step = 0; step < count; step++) {
    int along = turns ? span - abs(span - step % (2 * span)) : step;
    int frame = tag.is_reversed ? tag.to - along : tag.from + along;
    clip_add_step(clip, frame, MAX(reader->frames.items[frame].duration, 1) / 1000.0);
  }
  return true;
}

static bool read_direction(const json_t *json, Tag *tag, Error *error) {
  static const char *const names[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
  const char *direction = json ? json_string_value(json) : names[0];
  for (size_t i = 0; direction && i < COUNT_OF(names); i++) {
    tag->is_reversed = i % 2;
    tag->is_ping_pong = i / 2;
    if (spelling_same(direction, names[i])) return true;
  }
  return error_set(error, ERROR_INVALID_ARGUMENT,
                   "\"direction\" is forward, reverse, pingpong or pingpong_reverse.");
}

static bool read_tag(Reader *reader, const char *name, const json_t *json, Error *error) {
  Tag tag = {-1, -1};
  int last = reader->sheet->frame_count - 1;
  if (!read_integer(json, "from", last, &tag.from, error) ||
      !read_integer(json, "to", last, &tag.to, error) ||
      !read_integer(json, "repeat", MOST_REPEATS, &tag.repeat, error) ||
      !read_direction(json_file_member(json, "direction"), &tag, error))
    return false;
  if (tag.from < 0 || tag.to < tag.from)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "It needs \"from\", and a \"to\" that is no less.");
  return add_clip(reader, name, tag, error);
}

static bool read_tags(Reader *reader, const json_t *tags, Error *error) {
  if (tags && !json_is_array(tags))
    return error_set(error, ERROR_INVALID_ARGUMENT, "\"frameTags\" is a list.");
  if (!json_array_size(tags))
    return add_clip(reader, "all", (Tag){0, reader->sheet->frame_count - 1}, error);
  size_t index;
  const json_t *tag;
  json_array_foreach (tags, index, tag) {
    const char *name = json_string_value(json_file_member(tag, "name"));
    /* Aseprite allows a name twice, or none. */
    if (!name || !*name || sprite_sheet_find_clip(reader->sheet, name)) continue;
    if (!read_tag(reader, name, tag, error)) return error_within(error, "tag \"%.60s\": ", name);
  }
  return true;
}

/* The picture. */

static bool read_source(SpriteSheet *sheet, const char *name, const char *image, Error *error) {
  if (!image || !PATH_ENDS_WITH_ANY(image, PICTURE_ENDINGS))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\"meta\" needs an \"image\" that names a PNG, GIF, JPEG or BMP.");
  char path[PATH_SIZE];
  /* Where it is named by its place on the artist's disk, it is looked for beside the JSON. */
  const char *last = image + strlen(image);
  while (last > image && !strchr("/\\", last[-1])) last--;
  if (!path_beside(name, image, path, NULL) && !path_beside(name, last, path, error)) return false;
  sheet->source = memory_copy_string(path);
  return true;
}

static void cut_frames(const Reader *reader, const PictureFile *source, PictureFile *picture) {
  *picture = sheet_blank_picture(reader->sheet);
  for (int32_t i = 0; i < reader->sheet->frame_count; i++) {
    const Frame *frame = &reader->frames.items[i];
    for (int y = 0; frame->width && y < frame->height; y++)
      memcpy(sheet_pixel(reader->sheet, picture, i, frame->left, frame->top + y),
             source->pixels +
                 4 * ((size_t)(frame->y + y) * (size_t)source->width + (size_t)frame->x),
             4 * (size_t)frame->width);
  }
}

static bool read_sheet(Reader *reader, const char *name, const json_t *root, Error *error) {
  const json_t *meta = json_file_member(root, "meta");
  return read_frames(reader, json_file_member(root, "frames"), error) &&
         read_tags(reader, json_file_member(meta, "frameTags"), error) &&
         read_source(reader->sheet, name, json_string_value(json_file_member(meta, "image")),
                     error);
}

SpriteSheet *aseprite_file_parse(const char *name, const Buffer *bytes, const PictureFile *source,
                                 PictureFile *picture, Error *error) {
  json_t *root = json_file_parse(name, bytes, error);
  Reader reader = {.sheet = memory_zeroed(1, sizeof(SpriteSheet))};
  bool ok = root && ((read_sheet(&reader, name, root, error) &&
                      (!source || sprite_sheet_fits_source(
                                      reader.sheet, vec2(source->width, source->height), error))) ||
                     error_within(error, "%.300s: ", name));
  if (ok && source) cut_frames(&reader, source, picture);
  json_decref(root);
  array_free(&reader.frames);
  if (ok) return reader.sheet;
  sprite_sheet_destroy(reader.sheet);
  return NULL;
}
