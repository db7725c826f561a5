#include "render/picture_preview.h"

#include "render/paint.h"

/* In pixels, which are the list's units. */
enum { ROOM = 960, LARGEST_CELL = 384, GAP = 8, LABEL = 18, SMALLEST_LABELLED = 24 };

#define BACKING ((Color)0x6B7280FF) /* behind a frame: both black and white show on it */

static void draw_frames(DrawList *list, const char *name, int count, Vec2 frame) {
  int columns = (int)fmin(ceil(sqrt(2 * count * frame.y / frame.x)), count);
  int rows = (count + columns - 1) / columns;
  double zoom = fmin(ROOM / (columns * frame.x), ROOM / (rows * frame.y));
  zoom = fmin(zoom, fmax(LARGEST_CELL / fmax(frame.x, frame.y), 1));
  if (zoom > 1) zoom = floor(zoom);
  Vec2 cell = vec2(fmax(round(frame.x * zoom), 1), fmax(round(frame.y * zoom), 1));
  bool is_roomy = fmin(cell.x, cell.y) >= SMALLEST_LABELLED || count <= 64;
  double gap = is_roomy ? GAP : 1, label = count > 1 && is_roomy ? LABEL : 0;
  Vec2 pitch = vec2(cell.x + gap, cell.y + label + gap);
  list->width = (int)(columns * pitch.x + gap);
  list->height = (int)(rows * pitch.y + gap);
  list->area = (Rect){{0, 0}, {list->width, list->height}};
  for (int i = 0; i < count; i++) {
    int column = i % columns, row = i / columns;
    Vec2 corner = vec2(gap + column * pitch.x, gap + row * pitch.y);
    Rect box = {corner, vec2_add(corner, cell)};
    draw_box(list, box, 0, (Paint){.fill = BACKING});
    draw_picture(list, (DrawPicture){.image = name, .box = box, .frame = i});
    draw_text(list, (DrawText){.chars = arena_format(&list->arena, "%d", i),
                               .box = {{box.min.x, box.max.y}, {box.max.x, box.max.y + label}},
                               .size = 0.75 * label,
                               .color = COLOR_WHITE});
  }
}

bool picture_preview(const Content *content, const char *name, Buffer *png, Error *problem,
                     Error *error) {
  Pane pane = {.list = {.content = content, .stretch = 1, .background = DEFAULT_BACKGROUND}};
  Painting painting = {.panes = &pane, .pane_count = 1, .pictures.content = content};
  const Picture *picture = picture_cache_find(&painting.pictures, name, 0);
  bool ok = picture->pixels || picture->svg ||
            error_set(error, ERROR_INVALID_ARGUMENT, "%s", picture->problem);
  if (ok) {
    const SpriteSheet *sheet = content_find_sprite_sheet(content, name);
    view_begin_overlay(&pane.list);
    draw_frames(&pane.list, name, sheet ? sheet->frame_count : 1,
                sheet ? vec2(sheet->frame_width, sheet->frame_height)
                      : vec2(picture->width, picture->height));
    painting.width = pane.list.width;
    painting.height = pane.list.height;
    ok = paint_png(&painting, png, error);
  }
  if (picture->problem) error_fill(problem, ERROR_INVALID_ARGUMENT, "%s", picture->problem);
  picture_cache_free(&painting.pictures);
  typefaces_free(&painting.typefaces);
  view_free(&pane.list);
  return ok;
}
