/* A layer's numbers as a Tilemap's rows, with a character for each different number. */
#include <inttypes.h>
#include <utf8proc.h>

#include "project/import/importer.h"

/* There are characters enough for this many different tiles in a layer. */
enum { MOST_VARIETIES = 500000 };

bool cells_allocate(Importer *importer, const char *layer, Cells *cells, size_t *used) {
  if (!cells->width || !cells->height) cells->width = cells->height = 0;
  if ((double)cells->width * (double)cells->height > (double)(MAP_TILE_LIMIT - *used))
    import_fail(importer, ERROR_LIMIT,
                "%.200s: a map may have 64 million tiles in all its layers together, and the layer "
                "\"%.100s\" (%" PRId64 " by %" PRId64 ") goes past that. Split the map.",
                importer->map.path, layer, cells->width, cells->height);
  if (importer->has_failed) return false;
  size_t count = (size_t)(cells->width * cells->height);
  *used += count;
  cells->numbers = memory_zeroed(count + 1, sizeof *cells->numbers);
  return true;
}

bool cells_allocate_layer(Importer *importer, const char *layer, Cells *cells) {
  if (!cells_allocate(importer, layer, cells, &importer->tile_count)) return false;
  /* A row costs far more than a tile, so a map one tile wide meets this limit first. */
  if ((importer->row_count += (size_t)cells->height) <= MAP_ROW_LIMIT) return true;
  import_fail(importer, ERROR_LIMIT, "%.200s: a map may have %d rows in all its layers together.",
              importer->map.path, MAP_ROW_LIMIT);
  free(cells->numbers);
  cells->numbers = NULL;
  return false;
}

static size_t decode_csv(const char *at, uint32_t *numbers, size_t count) {
  for (size_t found = 0;; found++) {
    while (*at == ' ' || *at == '\n' || *at == '\t') at++;
    if (!*at) return found;
    if (found == count) return CELLS_TOO_MANY;
    uint64_t number = 0;
    const char *start = at;
    for (; *at >= '0' && *at <= '9' && number <= UINT32_MAX; at++)
      number = number * 10 + (uint64_t)(*at - '0');
    if (at == start || number > UINT32_MAX) return CELLS_DAMAGED;
    numbers[found] = (uint32_t)number;
    while (*at == ' ' || *at == '\n' || *at == '\t') at++;
    if (*at && *at++ != ',') return CELLS_DAMAGED;
  }
}

static size_t decode_array(const json_t *array, uint32_t *numbers, size_t count) {
  if (json_array_size(array) > count) return CELLS_TOO_MANY;
  for (size_t i = 0; i < json_array_size(array); i++) {
    const json_t *item = json_array_get(array, i);
    double number = json_number_value(item);
    if (!json_is_number(item) || number < 0 || number > UINT32_MAX || number != floor(number))
      return CELLS_DAMAGED;
    numbers[i] = (uint32_t)number;
  }
  return json_array_size(array);
}

size_t cells_decode_list(const json_t *list, uint32_t *numbers, size_t count) {
  return json_is_string(list) ? decode_csv(json_string_value(list), numbers, count)
                              : decode_array(list, numbers, count);
}

static int compare_uses(const void *a, const void *b) {
  const Variety *one = a, *other = b;
  if (one->uses != other->uses) return one->uses > other->uses ? -1 : 1;
  return one->number < other->number ? -1 : 1;
}

/* "#" stays free, for a plain wall that is added by hand. */
void variety_spell(Variety *variety, size_t rank) {
  static const char ascii[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                              "!$%&'()*+,-/:;<=>?@[]^_`{|}~";
  static const struct {
    int32_t first;
    size_t count;
  } blocks[] = {{0x0100, 0x150}, {0x4E00, 0x5200}, {0x20000, MOST_VARIETIES}};
  if (rank < strlen(ascii)) {
    variety->character[0] = ascii[rank];
    return;
  }
  rank -= strlen(ascii);
  size_t block = 0;
  for (; block + 1 < COUNT_OF(blocks) && rank >= blocks[block].count; block++)
    rank -= blocks[block].count;
  utf8proc_encode_char(blocks[block].first + (int32_t)rank, (utf8proc_uint8_t *)variety->character);
}

Census census_take(Importer *importer, const char *layer, const Cells *cells) {
  Census census = {0};
  for (int64_t i = 0; i < cells->width * cells->height && !importer->has_failed; i++) {
    uint32_t number = cells->numbers[i];
    if (!number) continue;
    uint32_t place = map_get(&census.place_by_number, number);
    if (!place) {
      array_push(&census.varieties, (Variety){.number = number});
      place = (uint32_t)census.varieties.count;
      map_set(&census.place_by_number, number, place);
    }
    assert(place <= census.varieties.count && census.varieties.items);
    census.varieties.items[place - 1].uses++;
    if (place > MOST_VARIETIES)
      import_fail(importer, ERROR_LIMIT,
                  "%.200s: a layer may use %d different tiles, and \"%.100s\" uses more.",
                  importer->map.path, MOST_VARIETIES, layer);
  }
  if (importer->has_failed || !census.varieties.count) return census;
  qsort(census.varieties.items, census.varieties.count, sizeof(Variety), compare_uses);
  for (uint32_t i = 0; i < census.varieties.count; i++)
    map_set(&census.place_by_number, census.varieties.items[i].number, i + 1);
  return census;
}

void census_free(Census *census) {
  array_free(&census->varieties);
  map_free(&census->place_by_number);
}

json_t *census_rows(const Census *census, const Cells *cells) {
  json_t *rows = json_array();
  Buffer row = {0};
  for (const uint32_t *number = cells->numbers; json_array_size(rows) < (size_t)cells->height;) {
    row.length = 0;
    for (const uint32_t *end = number + cells->width; number < end; number++) {
      uint32_t place = *number ? map_get(&census->place_by_number, *number) : 0;
      assert(!place || census->varieties.items);
      const char *character = place ? census->varieties.items[place - 1].character : "";
      for (const char *at = *character ? character : "."; *at; at++) buffer_add_char(&row, *at);
    }
    json_array_append_new(rows, json_stringn_nocheck(row.bytes, row.length));
  }
  buffer_free(&row);
  return rows;
}

void legend_add_tile(Buffer *line, uint32_t tile) {
  buffer_format(line, " tile=%" PRIu32, tile & TILE_NUMBER);
  if (tile & (FLIP_X | FLIP_Y | FLIP_DIAGONAL))
    buffer_format(line, " flip=%s%s%s", tile & FLIP_X ? "x" : "", tile & FLIP_Y ? "y" : "",
                  tile & FLIP_DIAGONAL ? "d" : "");
}
