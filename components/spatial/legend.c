#include "components/spatial/legend.h"

#include "base/number.h"
#include "base/spelling.h"
#include "engine/reflect/field.h"

enum { MOST_PREFABS = 8, MOST_FRAMES = 1000 };

#define LEAST_COST 0.01
#define MOST_COST 1000000

bool word_take(const char **at, Word *word) {
  const char *start = *at + strspn(*at, " \t");
  size_t key_length = strcspn(start, " \t=");
  *word = (Word){.value = start + key_length + (start[key_length] == '=')};
  memcpy(word->key, start, MIN(key_length, sizeof word->key - 1));
  const char *closing_quote = *word->value == '"' ? strchr(word->value + 1, '"') : NULL;
  if (spelling_same(word->key, "prefab") && closing_quote) {
    word->value++;
    word->length = (size_t)(closing_quote - word->value);
    *at = closing_quote + 1;
    return true;
  }
  word->length =
      spelling_same(word->key, "image") ? strlen(word->value) : strcspn(word->value, " \t");
  *at = word->value + word->length;
  return *start;
}

static bool bad_word(const Word *word, const char *wanted, Error *error) {
  return error_set(error, ERROR_INVALID_ARGUMENT, "%s takes %s, not \"%.*s\".", word->key, wanted,
                   (int)MIN(word->length, 100), word->value);
}

bool word_count(const Word *word, double least, double *count, Error *error) {
  return (number_parse(word->value, word->length, count) && *count == floor(*count) &&
          *count >= least && *count <= LAST_PICTURED_TILE) ||
         bad_word(word, least ? "a whole number from 1" : "a whole number", error);
}

static bool read_as(Texts *texts, const Word *word, Kind kind, Value *value, Error *error) {
  Value text = value_text(text_intern(texts, word->value, word->length));
  return field_convert(texts, &(Field){.key = word->key, .kind = kind}, text, value, NULL) ||
         bad_word(word, kind == KIND_COLOR ? "a colour such as #3366CC" : "two numbers, as 2,3",
                  error);
}

bool word_color(Texts *texts, const Word *word, Color *color, Error *error) {
  Value value;
  if (!read_as(texts, word, KIND_COLOR, &value, error)) return false;
  *color = value.color;
  return true;
}

bool word_pair(Texts *texts, const Word *word, Vec2 *pair, Error *error) {
  Value value;
  if (!read_as(texts, word, KIND_VECTOR, &value, error)) return false;
  *pair = value.vector;
  return true;
}

static bool read_open(LegendLine *line, const Word *word, Error *error) {
  line->kind.is_open = true;
  return !word->length || bad_word(word, "no value", error);
}

static void show_tile(LegendLine *line, uint32_t number) {
  line->kind.tile = number | (line->kind.tile & ~TILE_NUMBER);
  line->kind.is_auto = false;
  line->has_look = true;
}

static bool read_color(LegendLine *line, const Word *word, Error *error) {
  line->has_color = true;
  show_tile(line, PLAIN_TILE - line->kind.character);
  return word_color(line->texts, word, &line->color, error);
}

static bool read_tile(LegendLine *line, const Word *word, Error *error) {
  double number;
  if (!word_count(word, 0, &number, error)) return false;
  show_tile(line, (uint32_t)number);
  return true;
}

/* "5:0.2,6,7:0.5". A frame with no seconds lasts as long as the one before it. */
static bool read_frames(LegendLine *line, const Word *word, Error *error) {
  TileFrame frames[MOST_FRAMES];
  size_t count = 0;
  double seconds = 0.125, total = 0, tile;
  for (const char *at = word->value, *end = at + word->length; at <= end; count++) {
    size_t length = MIN(strcspn(at, ","), (size_t)(end - at)),
           colon = MIN(strcspn(at, ":"), length);
    if (count == MOST_FRAMES ||
        !word_count(&(Word){.value = at, .length = colon}, 0, &tile, NULL) ||
        (colon < length && !number_parse(at + colon + 1, length - colon - 1, &seconds)) ||
        (seconds != 0 && seconds < 0.001))
      return bad_word(
          word,
          "up to 1000 tiles' numbers, each with its seconds if those change, as 5:0.2,6,7:0.5",
          error);
    if (!line->has_look) show_tile(line, (uint32_t)tile);
    total += seconds ? round(seconds * 1000) : HUGE_VAL;
    frames[count] = (TileFrame){tile, total};
    at += length + 1;
  }
  line->kind.frames = text_intern_bytes(line->texts, frames, count * sizeof *frames);
  return true;
}

TileFrames tile_kind_frames(const Texts *texts, const TileKind *kind) {
  return (TileFrames){(const void *)text_chars(texts, kind->frames),
                      text_length(texts, kind->frames) / sizeof(TileFrame)};
}

uint32_t tile_kind_shown(const Texts *texts, const TileKind *kind, double milliseconds) {
  if (!kind->frames) return kind->tile;
  const TileFrame *frames = tile_kind_frames(texts, kind).items;
  size_t low = 0, high = tile_kind_frames(texts, kind).count - 1;
  milliseconds = fmod(milliseconds, frames[high].ends_at);
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (frames[middle].ends_at <= milliseconds)
      low = middle + 1;
    else
      high = middle;
  }
  return frames[low].tile ? (uint32_t)frames[low].tile | (kind->tile & ~TILE_NUMBER) : 0;
}

static bool read_auto(LegendLine *line, const Word *word, Error *error) {
  double number;
  if (!word_count(word, 1, &number, error)) return false;
  if (number + AUTO_TILES > LAST_PICTURED_TILE) return bad_word(word, "a smaller number", error);
  show_tile(line, (uint32_t)number);
  line->kind.is_auto = true;
  return true;
}

static bool read_flip(LegendLine *line, const Word *word, Error *error) {
  if (strspn(word->value, "xyd") != word->length) return bad_word(word, "x, y and d", error);
  for (const char *axis = word->value; axis < word->value + word->length; axis++)
    line->kind.tile |= *axis == 'x' ? FLIP_X : *axis == 'y' ? FLIP_Y : FLIP_DIAGONAL;
  return true;
}

static bool read_cost(LegendLine *line, const Word *word, Error *error) {
  double *cost = &line->kind.cost;
  line->kind.is_open = true;
  return (number_parse(word->value, word->length, cost) && *cost >= LEAST_COST &&
          *cost <= MOST_COST) ||
         bad_word(word, "a number from 0.01 to 1000000", error);
}

static bool read_prefab(LegendLine *line, const Word *word, Error *error) {
  if (!word->length) return bad_word(word, "a prefab's name", error);
  if (line->kind.character == '.')
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "\".\" is the empty cell, so a prefab needs another character.");
  TextSpan earlier = text_items(line->texts, line->kind.prefabs);
  if (earlier.count == MOST_PREFABS)
    return error_set(error, ERROR_INVALID_ARGUMENT, "a cell holds at most %d prefabs.",
                     MOST_PREFABS);
  Text names[MOST_PREFABS];
  memcpy(names, earlier.items, earlier.count * sizeof *names);
  names[earlier.count] = text_intern(line->texts, word->value, word->length);
  line->kind.prefabs = text_intern_list(line->texts, names, earlier.count + 1);
  if (!line->has_look) show_tile(line, PLAIN_TILE); /* its character is no tile's number */
  line->kind.is_open = true;
  return true;
}

static bool read_one_way(LegendLine *line, const Word *word, Error *error) {
  line->kind.is_one_way = true;
  return read_open(line, word, error);
}

static bool read_ladder(LegendLine *line, const Word *word, Error *error) {
  line->kind.is_ladder = true;
  return read_open(line, word, error);
}

/* Exactly `count` numbers from 0 to 1, with commas between them. */
static bool read_fractions(const Word *word, double *fractions, size_t count) {
  const char *at = word->value, *end = at + word->length;
  for (size_t i = 0; i < count; i++) {
    const char *stop = i + 1 < count ? memchr(at, ',', (size_t)(end - at)) : end;
    if (!stop || !number_parse(at, (size_t)(stop - at), &fractions[i]) || fractions[i] < 0 ||
        fractions[i] > 1)
      return false;
    at = stop + (stop < end);
  }
  return true;
}

static bool read_slope(LegendLine *line, const Word *word, Error *error) {
  char name[8] = "";
  memcpy(name, word->value, MIN(word->length, sizeof name - 1));
  double heights[] = {spelling_same(name, "down"), spelling_same(name, "up")};
  if (heights[0] == heights[1] && (!read_fractions(word, heights, 2) || heights[0] == heights[1]))
    return bad_word(word, "up, down, or two different heights from 0 to 1, as 0,0.5", error);
  line->kind.slope = vec2(heights[0], heights[1]);
  return true;
}

static bool read_slab(LegendLine *line, const Word *word, Error *error) {
  double edges[4];
  if (!read_fractions(word, edges, 4) || edges[0] >= edges[2] || edges[1] >= edges[3])
    return bad_word(word, "its left, top, right and bottom from 0 to 1, as 0,0.5,1,1", error);
  line->kind.slab = (Rect){{edges[0], edges[1]}, {edges[2], edges[3]}};
  return true;
}

static bool read_damage(LegendLine *line, const Word *word, Error *error) {
  double *damage = &line->kind.damage;
  return (number_parse(word->value, word->length, damage) && *damage >= 0 && isfinite(*damage)) ||
         bad_word(word, "a number from 0", error);
}

/* clang-format off */
static const struct {
  const char *key;
  bool (*read)(LegendLine *line, const Word *word, Error *error);
} OPTIONS[] = {
    {"open", read_open},
    {"color", read_color},
    {"tile", read_tile},
    {"frames", read_frames},
    {"flip", read_flip},
    {"cost", read_cost},
    {"prefab", read_prefab},
    {"oneway", read_one_way},
    {"ladder", read_ladder},
    {"slope", read_slope},
    {"slab", read_slab},
    {"damage", read_damage},
    {"auto", read_auto},
};
/* clang-format on */

static bool unknown_option(const Word *word, Error *error) {
  Buffer known = {0};
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
    buffer_format(&known, "%s%s",
                  !i                          ? ""
                  : i + 1 < COUNT_OF(OPTIONS) ? ", "
                                              : " and ",
                  OPTIONS[i].key);
  error_fill(error, ERROR_INVALID_ARGUMENT,
             "\"%s\" is none of %s. A line starts with one character and a space.", word->key,
             buffer_string(&known));
  buffer_free(&known);
  return false;
}

static bool read_option(LegendLine *line, const Word *word, Error *error) {
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
    if (spelling_same(word->key, OPTIONS[i].key)) return OPTIONS[i].read(line, word, error);
  return unknown_option(word, error);
}

bool legend_read_options(LegendLine *line, const char *options, Error *error) {
  for (Word word; word_take(&options, &word);)
    if (!read_option(line, &word, error)) return false;
  const TileKind *kind = &line->kind;
  if (kind->slope.x != kind->slope.y && (kind->is_one_way || kind->is_ladder || kind->slab.max.x))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "a slope cannot also be oneway, a ladder or a slab.");
  return true;
}
