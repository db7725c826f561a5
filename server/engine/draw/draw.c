#include "engine/draw/view.h"

#include <assert.h>
#include <utf8proc.h>

/* Colours. */

static double channel(Color color, int index) { return (color >> (24 - 8 * index)) & 0xFF; }

static Color with_channel(Color color, int index, double level) {
  return color | (Color)clamp_to_int(fmin(fmax(level, 0), 255) + 0.5) << (24 - 8 * index);
}

Color color_mix(Color from, Color to, double fraction) {
  Color mixed = 0;
  for (int i = 0; i < 4; i++)
    mixed =
        with_channel(mixed, i, channel(from, i) + (channel(to, i) - channel(from, i)) * fraction);
  return mixed;
}

Color color_multiply(Color a, Color b) {
  if (b == COLOR_WHITE) return a;
  Color product = 0;
  for (int i = 0; i < 4; i++)
    product = with_channel(product, i, channel(a, i) * channel(b, i) / 255);
  return product;
}

Color color_faded(Color color, double opacity) {
  return with_channel(color & 0xFFFFFF00, 3, channel(color, 3) * opacity);
}

Color color_ink_on(Color background) {
  double luma = 0.299 * channel(background, 0) + 0.587 * channel(background, 1) +
                0.114 * channel(background, 2);
  return luma > 140 ? 0x1C1A22FF : 0xFAF7F0FF;
}

/* Items. */

static DrawItem *add_item(DrawList *list, ItemKind kind) {
  array_push(&list->items, (DrawItem){
                               .kind = kind,
                               .layer = list->pen.layer,
                               .has_order = list->pen.has_order,
                               .order = list->pen.order,
                               .sequence = (uint32_t)list->items.count,
                               .entity = list->current.entity.id,
                               .choice = list->pen.choice,
                               .anchor = list->pen.anchor,
                               .transform = list->pen.transform,
                           });
  return &array_last(&list->items);
}

static void *copy_to_list(DrawList *list, const void *bytes, size_t size) {
  return memcpy(arena_alloc(&list->arena, size), bytes, size);
}

static Rect normalized(Rect box) { return rect_between(box.min, box.max); }

static bool paint_shows(Paint paint) { return (paint.fill | paint.stroke) & 0xFF; }

void draw_box(DrawList *list, Rect box, double corner_radius, Paint paint) {
  if (!paint_shows(paint)) return;
  box = normalized(box);
  double radius = fmin(fmax(corner_radius, 0), fmin(rect_size(box).x, rect_size(box).y) / 2);
  add_item(list, ITEM_BOX)->shape = (ItemShape){.box = box, .radius = radius, .paint = paint};
}

void draw_ellipse(DrawList *list, Rect box, Paint paint) {
  if (!paint_shows(paint)) return;
  add_item(list, ITEM_ELLIPSE)->shape = (ItemShape){.box = normalized(box), .paint = paint};
}

static void add_path(DrawList *list, ItemKind kind, const Vec2 *points, size_t count, Paint paint) {
  if (count < 2 || !paint_shows(paint)) return;
  Rect box = {points[0], points[0]};
  for (size_t i = 1; i < count; i++) box = rect_union(box, rect_at(points[i]));
  points = copy_to_list(list, points, count * sizeof *points);
  add_item(list, kind)->shape =
      (ItemShape){.box = box, .points = points, .count = count, .paint = paint};
}

void draw_polyline(DrawList *list, const Vec2 *points, size_t count, Paint paint) {
  paint.fill = 0;
  add_path(list, ITEM_POLYLINE, points, count, paint);
}

void draw_polygon(DrawList *list, const Vec2 *points, size_t count, Paint paint) {
  add_path(list, ITEM_POLYGON, points, count, paint);
}

void draw_text(DrawList *list, DrawText text) {
  enum { LONGEST = 8192 }; /* bytes: more than a picture can show legibly */
  if (!text.chars || !*text.chars || !(text.size > 0)) return;
  size_t length = strnlen(text.chars, LONGEST);
  while (length && (text.chars[length] & 0xC0) == 0x80) length--;
  text.chars = arena_copy(&list->arena, text.chars, length);
  text.font = text.font && *text.font ? arena_string(&list->arena, text.font) : NULL;
  text.box = normalized(text.box);
  add_item(list, ITEM_TEXT)->text = text;
}

static void crop_to_frame(DrawPicture *picture, const SpriteSheet *sheet) {
  Rect frame = sprite_sheet_region(sheet, MAX(picture->frame, 0)), crop = picture->crop;
  picture->crop = rect_has_area(crop)
                      ? (Rect){vec2_add(frame.min, crop.min), vec2_add(frame.min, crop.max)}
                      : frame;
  picture->columns = picture->rows = 1;
}

void draw_picture(DrawList *list, DrawPicture picture) {
  if (!picture.image || !*picture.image) return;
  const SpriteSheet *sheet =
      list->is_measuring ? NULL : content_find_sprite_sheet(list->content, picture.image);
  if (sheet && sheet->frame_count > 1) crop_to_frame(&picture, sheet);
  picture.image = arena_string(&list->arena, picture.image);
  picture.box = normalized(picture.box);
  picture.columns = MAX(picture.columns, 1);
  picture.rows = MAX(picture.rows, 1);
  picture.frame = (int)(MAX(picture.frame, 0) % ((int64_t)picture.columns * picture.rows));
  if (!picture.tint) picture.tint = COLOR_WHITE;
  add_item(list, ITEM_PICTURE)->picture = picture;
}

/* Tiles. */

static TileSheet *copy_sheets(DrawList *list, const DrawTiles *tiles, double *reach) {
  TileSheet *sheets = copy_to_list(list, tiles->sheets, tiles->sheet_count * sizeof *sheets);
  for (TileSheet *sheet = sheets; sheet < sheets + tiles->sheet_count; sheet++) {
    sheet->image = sheet->image && *sheet->image ? arena_string(&list->arena, sheet->image) : NULL;
    tile_sheet_use_frames(sheet, list->content);
    if (!sheet->size.x || !sheet->size.y) sheet->size = tiles->cell;
    *reach = fmax(*reach, fmax(sheet->size.x, sheet->size.y) + vec2_length(sheet->offset));
  }
  return sheets;
}

/* The cells whose tiles may show: from `min`, up to but not including `max`. */
static Rect cells_in_view(const DrawList *list, const DrawTiles *tiles, double reach) {
  Rect all = {{0, 0}, {tiles->columns, tiles->rows}};
  Rect seen;
  if (!draw_seen_box(list, &seen)) return all;
  seen = (Rect){vec2_subtract(seen.min, tiles->origin), vec2_subtract(seen.max, tiles->origin)};
  return (Rect){{fmax(floor((seen.min.x - reach) / tiles->cell.x), 0),
                 fmax(floor((seen.min.y - reach) / tiles->cell.y), 0)},
                {fmin(ceil((seen.max.x + reach) / tiles->cell.x), all.max.x),
                 fmin(ceil((seen.max.y + reach) / tiles->cell.y), all.max.y)}};
}

/* Cells smaller than a pixel can't be told apart, so one then stands for a square of them. */
static int sampling_step(const DrawList *list, Rect cells) {
  double room = fmin(MAX_DRAW_CELLS, fmax(PREVIEW_CELLS, (double)list->width * list->height));
  if (list->options.is_preview) room = PREVIEW_CELLS;
  return clamp_to_int(ceil(sqrt(rect_size(cells).x * rect_size(cells).y / room)));
}

static void read_cells(DrawList *list, const DrawTiles *tiles, ItemTiles *item) {
  assert(tiles->tile_at && !list->is_measuring);
  double reach = 0;
  TileSheet *sheets = copy_sheets(list, tiles, &reach);
  Rect seen = cells_in_view(list, tiles, reach);
  item->columns = item->rows = 0;
  if (!rect_has_area(seen)) return;

  int step = sampling_step(list, seen);
  int left = (int)seen.min.x, top = (int)seen.min.y;
  item->origin = vec2_add(tiles->origin, vec2(left * tiles->cell.x, top * tiles->cell.y));
  item->cell = vec2_scale(tiles->cell, step);
  item->columns = (int)ceil(rect_size(seen).x / step);
  item->rows = (int)ceil(rect_size(seen).y / step);
  for (size_t i = 0; step > 1 && i < tiles->sheet_count; i++) sheets[i].size = item->cell;
  item->sheets = sheets;
  item->sheet_count = tiles->sheet_count;

  uint32_t *cell = arena_new(&list->arena, uint32_t, (size_t)item->columns * item->rows);
  item->cells = cell;
  for (int row = 0; row < item->rows; row++)
    for (int column = 0; column < item->columns; column++)
      *cell++ = tiles->tile_at(tiles->context, left + column * step, top + row * step);
}

void draw_tiles(DrawList *list, DrawTiles tiles) {
  if (tiles.columns <= 0 || tiles.rows <= 0 || !(tiles.cell.x > 0 && tiles.cell.y > 0)) return;
  ItemTiles item = {
      .origin = tiles.origin,
      .cell = tiles.cell,
      .columns = tiles.columns,
      .rows = tiles.rows,
      .tint = tiles.tint ? tiles.tint : COLOR_WHITE,
      .from_right = tiles.from_right,
      .from_bottom = tiles.from_bottom,
  };
  if (!list->is_measuring) {
    if (tiles.sheet_count) read_cells(list, &tiles, &item);
    if (!item.cells) return;
  }
  add_item(list, ITEM_TILES)->tiles = item;
}

const TileSheet *tiles_find_sheet(const ItemTiles *tiles, uint32_t cell) {
  size_t low = 0, high = tiles->sheet_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (tiles->sheets[middle].first <= (cell & TILE_NUMBER))
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &tiles->sheets[low - 1] : NULL;
}

void tile_sheet_use_frames(TileSheet *sheet, const Content *content) {
  if (!sheet->image || sheet->tile_width > 0) return;
  const SpriteSheet *frames = content_find_sprite_sheet(content, sheet->image);
  if (!frames || frames->frame_count == 1) return;
  sheet->tile_width = frames->frame_width;
  sheet->tile_height = frames->frame_height;
  sheet->columns = frames->columns;
}

Rect tile_sheet_region(const TileSheet *sheet, Vec2 picture, uint32_t index) {
  Vec2 size = vec2(sheet->tile_width, sheet->tile_height);
  double columns = sheet->columns;
  if (size.x <= 0 || size.y <= 0) {
    if (columns <= 0) return (Rect){{0, 0}, picture};
    size = vec2(picture.x / columns, picture.x / columns);
  } else if (columns <= 0) {
    columns = (picture.x - sheet->margin + sheet->spacing) / (size.x + sheet->spacing);
    columns = fmax(floor(columns), 1);
  }
  Vec2 corner = vec2(sheet->margin + fmod(index, columns) * (size.x + sheet->spacing),
                     sheet->margin + floor(index / columns) * (size.y + sheet->spacing));
  return (Rect){corner, vec2_add(corner, size)};
}

bool picture_has_region(Vec2 picture, Rect region, Error *error) {
  if (region.min.x >= 0 && region.min.y >= 0 && region.min.x < region.max.x &&
      region.min.y < region.max.y && region.max.x <= picture.x + 1e-6 &&
      region.max.y <= picture.y + 1e-6)
    return true;
  return error_set(error, ERROR_INVALID_ARGUMENT,
                   "It is %g by %g pixels, so it has no part of %g by %g at (%g, %g).", picture.x,
                   picture.y, rect_size(region).x, rect_size(region).y, region.min.x, region.min.y);
}

/* Light. */

void draw_light(DrawList *list, Vec2 centre, double radius, Color color) {
  if (list->is_measuring || !view_is_dark(list) || !(radius > 0)) return;
  Affine pen = affine_combine(list->current.style.to_world, list->pen.transform);
  Affine from_circle = affine_combine(pen, affine_make(centre, 0, vec2(radius, radius)));
  Rect box = affine_bounds(from_circle, rect_around(vec2(0, 0), vec2(2, 2)));
  if (!rect_intersects(box, list->area) || !isfinite(vec2_length(rect_size(box)))) return;
  color = color_mix(COLOR_BLACK, color | 0xFF, channel(color, 3) / 255);
  if (list->lights.count < MAX_LIGHTS)
    array_push(&list->lights, (DrawLight){from_circle, color});
  else
    list->left_out++;
}

/* Bounds. */

/* The lesser of two limits, where 0 is none. */
static double tighter(double a, double b) { return a > 0 && b > 0 ? fmin(a, b) : fmax(a, b); }

Vec2 text_item_room(const DrawText *text) {
  Vec2 size = rect_size(text->box);
  return vec2(tighter(size.x, text->room.x), tighter(size.y, text->room.y));
}

static Vec2 estimate_text(const DrawText *text) {
  const double advance = text->is_bold ? 0.68 : 0.6, line_height = 1.2; /* in ems */
  double limit = text_item_room(text).x / text->size, widest = 0, line = 0, lines = 1;
  const utf8proc_uint8_t *at = (const utf8proc_uint8_t *)text->chars;
  while (*at) {
    utf8proc_int32_t character;
    utf8proc_ssize_t length = utf8proc_iterate(at, -1, &character);
    at += MAX(length, 1);
    double width = advance * utf8proc_charwidth(MAX(character, 0));
    if (character == '\n' || (limit > 0 && line + width > limit)) lines++, line = 0;
    line += width;
    widest = fmax(widest, line);
  }
  return vec2(tighter(widest * text->size, text->room.x),
              tighter(lines * line_height * text->size, text->room.y));
}

static void align_span(double *min, double *max, double length, Align align) {
  if (*max > *min) return;
  *min -= align == ALIGN_START ? 0 : align == ALIGN_END ? length : length / 2;
  *max = *min + length;
}

Rect item_bounds(const DrawItem *item) {
  switch (item->kind) {
  case ITEM_TEXT: {
    Rect box = item->text.box;
    if (rect_has_area(box)) return box;
    Vec2 size = estimate_text(&item->text);
    align_span(&box.min.x, &box.max.x, size.x, item->text.across);
    align_span(&box.min.y, &box.max.y, size.y, item->text.down);
    return box;
  }
  case ITEM_PICTURE: return item->picture.box;
  case ITEM_TILES: {
    const ItemTiles *tiles = &item->tiles;
    Vec2 size = vec2(tiles->columns * tiles->cell.x, tiles->rows * tiles->cell.y);
    return (Rect){tiles->origin, vec2_add(tiles->origin, size)};
  }
  default: return item->shape.box;
  }
}

/* The pen. */

void draw_at_order(DrawList *list, double order) {
  list->pen.has_order = true;
  list->pen.order = order;
}

void draw_transformed(DrawList *list, Affine affine) { list->pen.transform = affine; }

void draw_with_parallax(DrawList *list, Vec2 factor) {
  if (!list->found.has_camera || vec2_equal(factor, vec2(1, 1))) return;
  Vec2 camera = vec2_subtract(list->found.centre, list->found.parallax_origin);
  Affine axes = list->current.style.to_world;
  axes.origin = vec2(0, 0);
  Vec2 lag = affine_apply_inverse(axes, vec2(camera.x * (1 - factor.x), camera.y * (1 - factor.y)));
  list->pen.transform.origin = vec2_add(list->pen.transform.origin, lag);
}

bool draw_seen_box(const DrawList *list, Rect *box) {
  if (list->is_measuring || list->pen.layer == LAYER_SCREEN) return false;
  Affine to_world = affine_combine(list->current.style.to_world, list->pen.transform);
  *box = affine_inverse_bounds(to_world, list->area);
  return true;
}

void draw_on_screen(DrawList *list, Vec2 anchor) {
  list->pen.layer = LAYER_SCREEN;
  list->pen.anchor = anchor;
}

void draw_as_choice(DrawList *list, int choice) { list->pen.choice = choice; }

bool draw_vectors(DrawList *list) {
  if (!list->options.vectors || list->is_measuring) return false;
  list->pen.layer = LAYER_OVERLAY;
  return true;
}

/* The entity. */

void draw_entity_order(DrawList *list, double order) { list->current.order = order; }

void draw_entity_tint(DrawList *list, Color tint) {
  list->current.style.tint = color_multiply(list->current.style.tint, tint);
}

void draw_entity_moved(DrawList *list, Affine affine) {
  /* The view must not follow a shake. */
  if (list->is_measuring) return;
  style_move(&list->current.style, affine);
}

Vec2 draw_flipped(const DrawList *list, Vec2 point) {
  return list->current.style.is_flipped ? vec2(point.x, -point.y) : point;
}

void draw_note_dialog(DrawList *list) { list->has_dialog = true; }

void draw_entity_lift(DrawList *list, Lift lift) {
  list->current.style.lift = MAX(list->current.style.lift, lift);
}

void draw_skip_children(DrawList *list) { list->current.skips_children = true; }

void draw_child(DrawList *list, Entity child) {
  list->current.skips_children = true;
  array_push(&list->chosen, child);
}

/* The view. */

void draw_camera(DrawList *list, Vec2 centre, double half_height, Color background, Color ambient,
                 bool flips) {
  if (list->found.has_camera) return;
  list->is_flipped = flips;
  list->found.has_camera = true;
  list->found.centre = centre;
  list->found.half_height = half_height;
  list->ambient = color_mix(COLOR_WHITE, ambient | 0xFF, channel(ambient, 3) / 255);
  list->background = background;
}

void draw_frame(DrawList *list, Rect box, double stretch, Color background, Vec2 parallax_origin) {
  if (list->found.has_frame) return;
  list->found.has_frame = true;
  list->found.parallax_origin = parallax_origin;
  list->found.frame = affine_bounds(list->current.style.to_world, box);
  list->stretch = stretch > 0 ? stretch : 1;
  if (!list->found.has_camera) list->background = background;
}

void draw_music(DrawList *list, DrawMusic music) {
  if (list->is_measuring) return;
  music.sound = *music.sound ? arena_string(&list->arena, music.sound) : NULL;
  list->music = music;
}

Text draw_viewer(const DrawList *list) { return list->viewer; }

Arena *draw_arena(DrawList *list) { return &list->arena; }
