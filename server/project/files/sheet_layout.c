#include "project/files/sheet_layout.h"

static int32_t row_count(const SpriteSheet *sheet) {
  return (sheet->frame_count + sheet->columns - 1) / sheet->columns;
}

bool sheet_lay_out(SpriteSheet *sheet, size_t frame_count, size_t width, size_t height,
                   Error *error) {
  assert(frame_count && width && height);
  if (frame_count <= MOST_SHEET_FRAMES && MAX(width, height) <= PICTURE_SIDE_LIMIT &&
      frame_count * width * height <= MOST_SHEET_PIXELS) {
    sheet->frame_count = (int32_t)frame_count;
    sheet->frame_width = (int32_t)width;
    sheet->frame_height = (int32_t)height;
    sheet->columns = MIN(sheet->frame_count, PICTURE_SIDE_LIMIT / sheet->frame_width);
    assert(row_count(sheet) * sheet->frame_height <= PICTURE_SIDE_LIMIT);
    return true;
  }
  return error_set(error, ERROR_LIMIT,
                   "It has %zu frames of %zu by %zu pixels. A sheet may have %d frames, %d pixels "
                   "a side, and %d pixels in all.",
                   frame_count, width, height, MOST_SHEET_FRAMES, PICTURE_SIDE_LIMIT,
                   MOST_SHEET_PIXELS);
}

Vec2 sheet_picture_size(const SpriteSheet *sheet) {
  return vec2(sheet->columns * sheet->frame_width, row_count(sheet) * sheet->frame_height);
}

PictureFile sheet_blank_picture(const SpriteSheet *sheet) {
  int width = (int)sheet_picture_size(sheet).x, height = (int)sheet_picture_size(sheet).y;
  return (PictureFile){memory_zeroed((size_t)width * (size_t)height, 4), width, height};
}

uint8_t *sheet_pixel(const SpriteSheet *sheet, const PictureFile *picture, int32_t frame, int x,
                     int y) {
  assert(x >= 0 && x < sheet->frame_width && y >= 0 && y < sheet->frame_height);
  Vec2 corner = sprite_sheet_region(sheet, frame).min;
  return picture->pixels + 4 * (size_t)((corner.y + y) * picture->width + corner.x + x);
}

Clip *sheet_add_clip(SpriteSheet *sheet, const char *name, Error *error) {
  if (sheet->clips.count == MOST_CLIPS) {
    error_fill(error, ERROR_LIMIT, "A sheet may have %d clips.", MOST_CLIPS);
    return NULL;
  }
  if (!*name || sprite_sheet_find_clip(sheet, name)) {
    error_fill(error, ERROR_INVALID_ARGUMENT,
               "Each clip needs a name of its own, whatever its letter case.");
    return NULL;
  }
  array_push(&sheet->clips, (Clip){.name = memory_copy_string(name)});
  return &array_last(&sheet->clips);
}

void clip_add_step(Clip *clip, int32_t frame, double seconds) {
  assert(seconds > 0);
  double start = clip->steps.count ? array_last(&clip->steps).ends_at : 0;
  array_push(&clip->steps, (ClipStep){frame, start + seconds});
}
