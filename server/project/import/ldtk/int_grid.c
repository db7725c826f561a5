/* An IntGrid layer as a Tilemap of walls. */
#include <inttypes.h>

#include "base/spelling.h"
#include "project/import/ldtk/ldtk.h"

/* LDtk gives a value no meaning but its name. Where that has one of these words, the value is no
 * plain wall. */
static const char *const OPTIONS[][2] = {
    {"*ladder*", " ladder"}, {"*oneway*", " oneway"}, {"*one_way*", " oneway"},
    {"open", " open"},       {"open_*", " open"},     {"*_open", " open"},
};

/* Words of names that leave no doubt that a wall is meant. */
static const char *const WALLS[] = {"*wall*", "*solid*", "*colli*", "*block*", "*rock*", "*stone*"};

static const char *option_of(const char *name) {
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
    if (spelling_matches(OPTIONS[i][0], name)) return OPTIONS[i][1];
  return "";
}

static bool names_a_wall(const char *name) {
  for (size_t i = 0; i < COUNT_OF(WALLS); i++)
    if (spelling_matches(WALLS[i], name)) return true;
  return false;
}

/* Before LDtk 0.8, a file had only the cells that are not empty, and values counted from 0. */
static void read_old_cells(Importer *importer, Element list, Cells *cells) {
  for (size_t i = 0; i < json_array_size(list.json); i++) {
    Element cell = element_item(list, i);
    int64_t at = element_whole(importer, cell, "coordId", 0, cells->width * cells->height - 1);
    cells->numbers[at] = (uint32_t)element_whole(importer, cell, "v", 0, INT32_MAX) + 1;
  }
}

static Cells read_cells(Importer *importer, const Layer *layer) {
  Element instance = layer->instance, old = element_member(instance, "intGrid");
  Cells cells = {.width = element_whole(importer, instance, "__cWid", 1, INT32_MAX)};
  cells.height = element_whole(importer, instance, "__cHei", 1, INT32_MAX);
  if (!cells_allocate_layer(importer, layer->name, &cells)) return (Cells){0};
  const json_t *list = json_object_get(instance.json, "intGridCsv");
  size_t count = (size_t)(cells.width * cells.height);
  if (!list && json_is_array(old.json))
    read_old_cells(importer, old, &cells);
  else if (cells_decode_list(list, cells.numbers, count) != count)
    import_fail(importer, ERROR_INVALID_ARGUMENT,
                "%.200s: the \"intGridCsv\" of the layer \"%.100s\" in \"%.100s\" is not the %zu "
                "whole numbers (%" PRId64 " by %" PRId64
                ") that its size calls for. Save the project again from LDtk.",
                instance.path, layer->name, path_last_name(layer->scene), count, cells.width,
                cells.height);
  return cells;
}

/* The definition of each variety's value, or NULL; to free. */
static json_t **find_definitions(Importer *importer, const Layer *layer, const Census *census) {
  json_t **found = memory_zeroed(census->varieties.count + 1, sizeof(json_t *));
  Element list = element_member(layer->definition, "intGridValues");
  for (size_t i = 0; i < json_array_size(list.json); i++) {
    Element one = element_item(list, i);
    uint32_t value = (uint32_t)element_whole(importer, one, "value", 0, UINT32_MAX);
    uint32_t place = map_get(&census->place_by_number, value ? value : (uint32_t)i + 1);
    if (place) found[place - 1] = one.json;
  }
  return found;
}

/* The values 1 to 9 are their own digits. The others get what follows the digits' ranks. */
static void spell_value(Variety *variety, size_t *rank) {
  if (variety->number <= 9) {
    variety->character[0] = (char)('0' + variety->number);
    return;
  }
  do variety_spell(variety, (*rank)++);
  while (strchr("0123456789", variety->character[0]));
}

static bool has_tiles(const Layer *layer) {
  return json_array_size(json_object_get(layer->instance.json, "autoLayerTiles"));
}

static json_t *write_legend(Importer *importer, const Layer *layer, Census *census, bool is_solid,
                            json_t *entity) {
  json_t *legend = json_array(), *names = json_object();
  json_t **definitions = find_definitions(importer, layer, census);
  size_t rank = 0;
  array_each (variety, &census->varieties) {
    Element value = {definitions[variety - census->varieties.items], importer->map.path};
    const char *name = element_text(value, "identifier"), *option = option_of(name);
    spell_value(variety, &rank);
    Buffer line = {0};
    buffer_format(&line, "%s", variety->character);
    if (has_tiles(layer))
      buffer_format(&line, " tile=0%s", option);
    else
      buffer_format(&line, " color=#%06" PRIX32 "%s",
                    element_color(importer, value, "color", COLOR_BLACK) >> 8, option);
    json_array_append_new(legend, import_line(&line));
    json_object_set_new(names, variety->character,
                        *name ? json_string(name) : json_integer(variety->number));
    if (is_solid && *name && !*option && !names_a_wall(name))
      import_warn(importer,
                  "The value \"%.100s\" of the layer \"%.100s\" blocks, as a wall. If it should "
                  "not, name it \"%.100s_open\" in LDtk, or add `open` to its line of the legend.",
                  name, layer->name, name);
  }
  json_object_set_new(import_component(entity, "Properties"), "values", names);
  free(definitions);
  return legend;
}

void ldtk_add_int_grid(Ldtk *ldtk, const Layer *layer, json_t *entity) {
  Importer *importer = ldtk->importer;
  Cells cells = read_cells(importer, layer);
  Census census = census_take(importer, layer->name, &cells);
  if (!importer->has_failed) {
    bool is_solid = vec2_equal(layer->parallax, vec2(1, 1));
    if (!is_solid)
      import_warn(
          importer,
          "The IntGrid layer \"%.100s\" has a parallax, so it is a backdrop and does not block.",
          layer->name);
    json_t *tilemap = import_component(entity, "Tilemap");
    json_object_set_new(tilemap, "legend",
                        write_legend(importer, layer, &census, is_solid, entity));
    json_object_set_new(tilemap, "tiles", census_rows(&census, &cells));
    json_object_set_new(tilemap, "solid", json_boolean(is_solid));
    json_object_set_new(tilemap, "tileSize", json_real(MAX(layer->grid / importer->cell.x, 0.001)));
    json_object_set_new(tilemap, "order", json_integer(importer->order));
    import_set_look(tilemap, color_faded(COLOR_WHITE, layer->opacity), layer->parallax);
  }
  census_free(&census);
  free(cells.numbers);
}
