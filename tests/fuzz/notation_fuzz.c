/* Any text, in each of the short notations that properties hold: a line of a legend, dice, and a
 * line of a dialog. */
#include "components/spatial/legend.h"
#include "components/tables/dice.h"
#include "engine/format/text_file.h"
#include "engine/steps/dialog_line.h"
#include "tests/fuzz/fuzz.h"

static void check_legend(Texts *texts, const char *text) {
  LegendLine line = {texts};
  Error error = {0};
  if (legend_read_options(&line, text, &error))
    tile_kind_shown(texts, &line.kind, 1250);
  else
    require(*error.message);
}

static void check_dice(const char *text) {
  Dice dice;
  Error error = {0};
  require(dice_parse(text, &dice, &error) ? dice_roll(&dice, &(Random){1}) >= dice_least(&dice)
                                          : *error.message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer bytes = {0};
  buffer_add(&bytes, data, size);
  const char *text = buffer_string(&bytes);
  Texts *texts = texts_create(NULL);
  if (text_is_utf8(text, size)) {
    check_legend(texts, text);
    check_dice(text);
    dialog_line_parse(texts, text);
  }
  texts_destroy(texts);
  buffer_free(&bytes);
  return 0;
}
