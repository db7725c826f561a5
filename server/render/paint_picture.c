/* Pictures and tiles: a region of a decoded picture, flipped and tinted, into a box. */
#include "render/painter.h"

typedef struct {
  Picture *picture;
  Rect region; /* in its pixels */
  Rect box;
  uint32_t flips;
  Color tint;
  bool is_smooth;
  bool has_hard_edges; /* so that neighbours meet without a seam */
  Color flash;
} Stamp;

static void fill_box(Painter *painter, Rect box, Color color) {
  painter->g->cairo_rectangle(painter->cairo, box.min.x, box.min.y, rect_size(box).x,
                              rect_size(box).y);
  painter_set_color(painter, color);
  painter->g->cairo_fill(painter->cairo);
}

/* The chequer that game makers know as a missing picture. */
static void paint_placeholder(Painter *painter, Rect box) {
  painter_set_matrix(painter, painter->to_pixels);
  fill_box(painter, box, 0x2A1030FF);
  fill_box(painter, (Rect){box.min, rect_centre(box)}, 0xFF00FFFF);
  fill_box(painter, (Rect){rect_centre(box), box.max}, 0xFF00FFFF);
}

/* Cairo's own multiply would also colour what is clear, so this one works on the pixels. */
static void recolour_group(Painter *painter, Color tint, Color flash) {
  const Graphics *g = painter->g;
  cairo_surface_t *group = g->cairo_get_group_target(painter->cairo);
  g->cairo_surface_flush(group);
  unsigned char *bytes = g->cairo_image_surface_get_data(group);
  int width = g->cairo_image_surface_get_width(group);
  for (int y = 0; bytes && y < g->cairo_image_surface_get_height(group); y++) {
    uint32_t *row = (void *)(bytes + (size_t)y * g->cairo_image_surface_get_stride(group));
    for (uint32_t *pixel = row; pixel < row + width; pixel++) {
      uint32_t alpha = *pixel >> 24, share = flash & 0xFF, recoloured = alpha << 24;
      for (int shift = 0; shift < 24; shift += 8) {
        uint32_t tinted = (*pixel >> shift & 0xFF) * (tint >> (shift + 8) & 0xFF);
        uint32_t flashed = alpha * (flash >> (shift + 8) & 0xFF);
        recoloured |= ((tinted * (255 - share) + flashed * share) / 255 + 127) / 255 << shift;
      }
      *pixel = recoloured;
    }
  }
  g->cairo_surface_mark_dirty(group);
}

/* From the region's pixels, counted from its corner, to the item's coordinates. */
static Affine stamp_placement(const Stamp *stamp) {
  Vec2 pixels = rect_size(stamp->region), size = rect_size(stamp->box);
  if (stamp->flips & FLIP_X) size.x = -size.x;
  if (stamp->flips & FLIP_Y) size.y = -size.y;
  Vec2 origin = vec2_subtract(rect_centre(stamp->box), vec2_scale(size, 0.5));
  if (stamp->flips & FLIP_DIAGONAL)
    return (Affine){{0, size.y / pixels.x}, {size.x / pixels.y, 0}, origin};
  return (Affine){{size.x / pixels.x, 0}, {0, size.y / pixels.y}, origin};
}

static cairo_filter_t choose_filter(const Stamp *stamp, Affine to_pixels) {
  double zoom = fmin(vec2_length(to_pixels.x), vec2_length(to_pixels.y));
  /* Averaging costs by the size of the region, which is wasted on a speck. */
  bool is_speck = zoom * fmax(rect_size(stamp->region).x, rect_size(stamp->region).y) < 3;
  if (zoom < 0.999) return is_speck ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD;
  return stamp->is_smooth ? CAIRO_FILTER_BILINEAR : CAIRO_FILTER_NEAREST;
}

/* `to_pixels` is from the region's pixels, counted from its corner. */
static void paint_pixels(Painter *painter, const Stamp *stamp, Affine to_pixels) {
  const Graphics *g = painter->g;
  cairo_t *cairo = painter->cairo;
  const Picture *picture = stamp->picture;
  int left = (int)floor(stamp->region.min.x), top = (int)floor(stamp->region.min.y);
  int right = MIN((int)ceil(stamp->region.max.x), picture->width);
  int bottom = MIN((int)ceil(stamp->region.max.y), picture->height);
  if (!painter_set_matrix(painter, to_pixels)) return;

  /* A surface of the region alone, so that no filter reaches into its neighbours on the sheet. */
  cairo_surface_t *region = g->cairo_image_surface_create_for_data(
      (unsigned char *)&picture->pixels[(size_t)top * picture->width + left], CAIRO_FORMAT_ARGB32,
      right - left, bottom - top, picture->width * 4);
  bool is_coloured = stamp->tint >> 8 != 0xFFFFFF || stamp->flash & 0xFF;
  g->cairo_save(cairo);
  if (stamp->has_hard_edges) g->cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
  g->cairo_rectangle(cairo, 0, 0, rect_size(stamp->region).x, rect_size(stamp->region).y);
  g->cairo_clip(cairo);
  if (is_coloured) g->cairo_push_group(cairo);
  g->cairo_set_source_surface(cairo, region, left - stamp->region.min.x, top - stamp->region.min.y);
  g->cairo_pattern_set_extend(g->cairo_get_source(cairo), CAIRO_EXTEND_PAD);
  g->cairo_pattern_set_filter(g->cairo_get_source(cairo), choose_filter(stamp, to_pixels));
  if (is_coloured) {
    g->cairo_paint(cairo);
    recolour_group(painter, stamp->tint, stamp->flash);
    g->cairo_pop_group_to_source(cairo);
  }
  g->cairo_paint_with_alpha(cairo, (stamp->tint & 0xFF) / 255.0);
  g->cairo_restore(cairo);
  g->cairo_surface_destroy(region);
}

static Vec2 nearest_corner(Vec2 point) {
  return vec2(floor(point.x + 0.500001), floor(point.y + 0.500001));
}

/* Moves the corners of an upright box, the unit square of `square`, to those of pixels. */
static Affine snapped(Affine square) {
  Vec2 origin = nearest_corner(square.origin);
  return (Affine){vec2_subtract(nearest_corner(vec2_add(square.origin, square.x)), origin),
                  vec2_subtract(nearest_corner(vec2_add(square.origin, square.y)), origin), origin};
}

/* From the unit square to the box. */
static Affine filling(Rect box) {
  return (Affine){{rect_size(box).x, 0}, {0, rect_size(box).y}, box.min};
}

static Affine scaling(Vec2 by) { return (Affine){.x = {by.x, 0}, .y = {0, by.y}}; }

/* Rasterizes an SVG with as many pixels as it covers, or where those are too many, the part of it
 * that can be seen. */
static void paint_svg(Painter *painter, const Stamp *stamp, Affine to_pixels) {
  enum { LONGEST_SIDE = 4096 };
  Painting *painting = painter->painting;
  Affine square = affine_combine(to_pixels, scaling(rect_size(stamp->region)));
  if (stamp->has_hard_edges && !painter->to_pixels.x.y && !painter->to_pixels.y.x)
    square = snapped(square);
  Rect part = {{0, 0}, {1, 1}};
  if (fmax(vec2_length(square.x), vec2_length(square.y)) > LONGEST_SIDE) {
    Rect seen = affine_inverse_bounds(square, (Rect){{0, 0}, {painting->width, painting->height}});
    part = (Rect){{fmax(seen.min.x, 0), fmax(seen.min.y, 0)},
                  {fmin(seen.max.x, 1), fmin(seen.max.y, 1)}};
  }
  square = affine_combine(square, filling(part));
  if (!(part.min.x < part.max.x && part.min.y < part.max.y) || !painter_set_matrix(painter, square))
    return;
  double most = MAX(LONGEST_SIDE, MAX(painting->width, painting->height));
  Vec2 size = vec2(fmin(fmax(round(vec2_length(square.x)), 1), most),
                   fmin(fmax(round(vec2_length(square.y)), 1), most));
  Raster raster = picture_cache_rasterize(&painting->pictures, stamp->picture,
                                          affine_bounds(filling(stamp->region), part), (int)size.x,
                                          (int)size.y);
  Stamp copy = *stamp;
  copy.picture =
      &(Picture){.pixels = raster.pixels, .width = raster.width, .height = raster.height};
  copy.region = (Rect){{0, 0}, size};
  copy.is_smooth = true;
  paint_pixels(painter, &copy, affine_combine(square, scaling(vec2(1 / size.x, 1 / size.y))));
}

static void paint_stamp(Painter *painter, const Stamp *stamp) {
  Affine to_pixels = affine_combine(painter->to_pixels, stamp_placement(stamp));
  (stamp->picture->svg ? paint_svg : paint_pixels)(painter, stamp, to_pixels);
}

/* Whether the region lies inside the picture. If not, the picture gets a `problem`. */
static bool check_region(Picture *picture, Rect region) {
  if (!picture->pixels && !picture->svg) return false;
  Error error;
  if (picture_has_region(vec2(picture->width, picture->height), region,
                         picture->problem ? NULL : &error))
    return true;
  if (!picture->problem) picture->problem = memory_copy_string(error.message);
  return false;
}

static Rect frame_region(const DrawPicture *drawn, const Picture *picture) {
  Rect crop = drawn->crop;
  if (!(crop.max.x > crop.min.x && crop.max.y > crop.min.y))
    crop = (Rect){{0, 0}, {picture->width, picture->height}};
  Vec2 cell = vec2(rect_size(crop).x / drawn->columns, rect_size(crop).y / drawn->rows);
  int column = drawn->frame % drawn->columns, row = drawn->frame / drawn->columns;
  Vec2 corner = vec2_add(crop.min, vec2(column * cell.x, row * cell.y));
  return (Rect){corner, vec2_add(corner, cell)};
}

static Vec2 swapped_if(bool is_swapped, Vec2 v) { return is_swapped ? vec2(v.y, v.x) : v; }

/* The largest box of the proportions of `shape` in the middle of `room`. */
static Rect inscribed(Rect room, Vec2 shape) {
  double scale = fmin(rect_size(room).x / shape.x, rect_size(room).y / shape.y);
  Rect box = rect_around(rect_centre(room), vec2_scale(shape, scale));
  return (Rect){{fmax(box.min.x, room.min.x), fmax(box.min.y, room.min.y)}, box.max};
}

void paint_picture(Painter *painter, const DrawPicture *drawn) {
  Picture *picture =
      picture_cache_find(&painter->painting->pictures, drawn->image, drawn->transparent);
  Rect region = frame_region(drawn, picture);
  Stamp stamp = {picture, region, drawn->box, drawn->flips, drawn->tint, drawn->is_smooth};
  if (!check_region(picture, stamp.region)) {
    paint_placeholder(painter, drawn->box);
    return;
  }
  if (!(rect_size(stamp.box).x > 0 && rect_size(stamp.box).y > 0)) return;
  bool is_turned = drawn->flips & FLIP_DIAGONAL;
  if (drawn->fit == FIT_INSIDE)
    stamp.box = inscribed(stamp.box, swapped_if(is_turned, rect_size(stamp.region)));
  if (drawn->fit == FIT_COVER)
    stamp.region = inscribed(stamp.region, swapped_if(is_turned, rect_size(stamp.box)));
  /* Unrotated pixel art is often laid edge to edge. */
  stamp.has_hard_edges =
      (!drawn->is_smooth || drawn->is_tile) && !painter->to_pixels.x.y && !painter->to_pixels.y.x;
  stamp.flash = drawn->flash;
  paint_stamp(painter, &stamp);
}

static void paint_tile(Painter *painter, const ItemTiles *tiles, int column, int row) {
  uint32_t cell = tiles->cells[(size_t)row * tiles->columns + column];
  const TileSheet *sheet = cell & TILE_NUMBER ? tiles_find_sheet(tiles, cell) : NULL;
  if (!sheet) return;
  /* A turned tile swaps its sides as they are in pixels, where cells need not be square. */
  Vec2 size = sheet->size;
  double stretch = painter->stretch;
  if (cell & FLIP_DIAGONAL) size = vec2(size.y * stretch, size.x / stretch);
  Vec2 foot = vec2_add(vec2_add(tiles->origin, sheet->offset),
                       vec2(column * tiles->cell.x, (row + 1) * tiles->cell.y));
  Rect box = {{foot.x, foot.y - size.y}, {foot.x + size.x, foot.y}};
  if (!sheet->image) {
    painter_set_matrix(painter, painter->to_pixels);
    fill_box(painter, box, color_multiply(sheet->color, tiles->tint));
    return;
  }
  Picture *picture =
      picture_cache_find(&painter->painting->pictures, sheet->image, sheet->transparent);
  Rect region = tile_sheet_region(sheet, vec2(picture->width, picture->height),
                                  (cell & TILE_NUMBER) - sheet->first);
  if (!check_region(picture, region))
    paint_placeholder(painter, box);
  else
    paint_stamp(painter, &(Stamp){picture, region, box, cell, tiles->tint, false, true});
}

void paint_tiles(Painter *painter, const ItemTiles *tiles) {
  painter->g->cairo_set_antialias(painter->cairo, CAIRO_ANTIALIAS_NONE);
  for (int y = 0; y < tiles->rows && !painter_is_cancelled(painter); y++) {
    for (int x = 0; x < tiles->columns; x++) {
      paint_tile(painter, tiles, tiles->from_right ? tiles->columns - 1 - x : x,
                 tiles->from_bottom ? tiles->rows - 1 - y : y);
    }
  }
  painter->g->cairo_set_antialias(painter->cairo, CAIRO_ANTIALIAS_DEFAULT);
}
