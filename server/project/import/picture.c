/* The pictures that a map shows. */
#include <inttypes.h>

#include "base/number.h"
#include "project/files/picture_file.h"
#include "project/import/importer.h"

#define ASSETS "Assets/"

/* Zero where the file is missing or has no good header. Then `error` says which. */
static Vec2 measure_picture(Importer *importer, const char *path, Error *error) {
  Buffer bytes = {0};
  PictureFile picture = {0};
  bool is_whole = importer->source.read(importer->source.context, path, &bytes, error) &&
                  picture_file_decode(path, &bytes, &picture, error);
  if (!is_whole && picture.width) import_warn(importer, "%s", error->message);
  buffer_free(&bytes);
  free(picture.pixels);
  return vec2(picture.width, picture.height);
}

static Picture find_picture(Importer *importer, Element owner, const char *path, Vec2 remembered) {
  Error error;
  bool is_asset = strncmp(path, ASSETS, strlen(ASSETS)) == 0;
  Picture picture = {is_asset ? path + strlen(ASSETS) : path,
                     measure_picture(importer, path, &error), 0};
  if (picture.size.x && !is_asset) {
    PictureCopy copy = {path, arena_format(importer->arena, ASSETS "%s", path)};
    array_push(&importer->result->copies, copy);
  }
  if (picture.size.x) return picture;
  /* With the size that the map remembers, all but the picture itself can be carried over. */
  picture.size = remembered;
  bool is_remembered = MIN(picture.size.x, picture.size.y) >= 1 &&
                       MAX(picture.size.x, picture.size.y) <= PICTURE_SIDE_LIMIT;
  if (!is_remembered || error.code == ERROR_LIMIT || error.code == ERROR_REFUSED) {
    import_fail(importer, error.code, "%.200s needs a picture: %s", owner.path, error.message);
    return (Picture){"", {1, 1}, 0};
  }
  import_warn(importer, "%s A placeholder shows until there is a picture at " ASSETS "%.200s.",
              error.message, picture.asset);
  return picture;
}

Picture picture_load(Importer *importer, Element from, const char *relative, Vec2 remembered) {
  const char *path = import_path(importer, from, relative, "picture");
  if (!path) return (Picture){"", {1, 1}, 0};
  const char *key = arena_format(importer->arena, "picture %s", path);
  Picture *known = import_recall(importer, key);
  if (!known) {
    known = arena_new(importer->arena, Picture, 1);
    *known = find_picture(importer, from, path, remembered);
    import_remember(importer, key, known);
  }
  return *known;
}

static void add_pair(Buffer *line, const char *key, Vec2 pair) {
  char x[NUMBER_SIZE], y[NUMBER_SIZE];
  number_format(pair.x, x);
  number_format(pair.y, y);
  buffer_format(line, " %s=%s,%s", key, x, y);
}

json_t *sheet_describe(Sheet sheet) {
  Buffer line = {0};
  buffer_format(&line, "first=%" PRIu32, sheet.first);
  if (sheet.grid.x) add_pair(&line, "grid", sheet.grid);
  if (sheet.margin) buffer_format(&line, " margin=%d", sheet.margin);
  if (sheet.spacing) buffer_format(&line, " spacing=%d", sheet.spacing);
  if (!vec2_equal(sheet.size, vec2(1, 1))) add_pair(&line, "size", sheet.size);
  if (!vec2_is_zero(sheet.offset)) add_pair(&line, "offset", sheet.offset);
  if (sheet.picture.transparent)
    buffer_format(&line, " transparent=#%06" PRIX32, sheet.picture.transparent >> 8);
  buffer_format(&line, " image=%s", sheet.picture.asset);
  return import_line(&line);
}
