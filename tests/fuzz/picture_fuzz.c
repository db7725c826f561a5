/* Any bytes, as each kind of picture that is written as text. */
#include "project/files/aseprite_file.h"
#include "project/files/sprite_text.h"
#include "project/files/svg_file.h"
#include "tests/fuzz/fuzz.h"

/* Every clip shows frames that the sheet has, and the picture holds them all. */
static void check_sheet(SpriteSheet *sheet, PictureFile picture, const Error *error) {
  require(sheet ? picture.pixels != NULL : error->code != ERROR_NONE);
  if (!sheet) return;
  Rect last = sprite_sheet_region(sheet, sheet->frame_count - 1);
  require(last.max.x <= picture.width && last.max.y == picture.height);
  array_each (clip, &sheet->clips) {
    int32_t frame = clip_frame_at(clip, 1.25, clip->passes);
    require(frame >= 0 && frame < sheet->frame_count);
  }
  sprite_sheet_destroy(sheet);
  free(picture.pixels);
}

/* The copy that painters get has nothing more to leave out, unless it has grown past a limit. */
static void check_svg(const Buffer *bytes) {
  SvgFile svg, again = {0};
  Error error = {0};
  require(svg_file_parse("a.svg", bytes, &svg, &error) == (error.code == ERROR_NONE));
  if (svg.width && svg_file_parse("a.svg", &svg.text, &again, &error))
    require(again.width == svg.width && again.height == svg.height);
  else if (svg.width)
    require(error.code == ERROR_LIMIT);
  buffer_free(&svg.text);
  buffer_free(&again.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  enum { SIDE = 16 };
  Buffer bytes = {0};
  buffer_add(&bytes, data, size);
  Error error = {0};
  PictureFile picture = {0}, source = {memory_zeroed((size_t)SIDE * SIDE, 4), SIDE, SIDE};
  SpriteSheet *sheet = sprite_text_parse("a.sprite.json", &bytes, &picture, &error);
  check_sheet(sheet, picture, &error);
  error.code = ERROR_NONE;
  sheet = aseprite_file_parse("a.json", &bytes, &source, &picture, &error);
  check_sheet(sheet, picture, &error);
  check_svg(&bytes);
  free(source.pixels);
  buffer_free(&bytes);
  return 0;
}
