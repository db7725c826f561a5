/* The draw list: what a game looks like, as plain shapes that any painter can paint. This header is
 * for `draw` hooks; view.h is for whoever builds and paints a list.
 *
 * A hook draws in its entity's own coordinates, and only while the entity is active. It may be
 * asked more than once for one picture, and for a hidden entity to measure it. Items are painted by
 * lift, then by order, then as they were added, which is tree order. Texts and arrays are copied.
 * Whatever is left zero has the plain meaning: no outline, no tint, centred.
 *
 *   draw_box(list, rect_around(vec2(0, 0), zone->size), 0.2, (Paint){.fill = zone->color});
 *   draw_text(list, (DrawText){.chars = "Play a card", .size = 0.4, .color = COLOR_WHITE});
 */
#pragma once

#include "base/arena.h"
#include "engine/world/content.h"

#define COLOR_WHITE ((Color)0xFFFFFFFF)

Color color_mix(Color from, Color to, double fraction);
Color color_faded(Color color, double opacity); /* its alpha times `opacity` */
Color color_ink_on(Color background);           /* near black or near white: whichever reads */

/* Shapes. */

typedef struct {
  Color fill, stroke;
  double width; /* of the stroke, which is centred on the edge. 0 is a thin line at any zoom */
  bool is_dashed;
} Paint;

void draw_box(DrawList *list, Rect box, double corner_radius, Paint paint);
void draw_ellipse(DrawList *list, Rect box, Paint paint);
void draw_polyline(DrawList *list, const Vec2 *points, size_t count, Paint paint);
void draw_polygon(DrawList *list, const Vec2 *points, size_t count, Paint paint);

/* Text. */

typedef enum { ALIGN_CENTRE, ALIGN_START, ALIGN_END } Align;

typedef struct {
  const char *chars; /* UTF-8, with line breaks */
  /* It wraps at the box's width and shrinks until it fits. A side of 0 sets no limit, so a box of
   * no size is a point that the text is aligned on. */
  Rect box;
  double size; /* the font's em; a line is 1.2 of that */
  Color color;
  Color outline; /* around the letters, for text that lies over anything */
  Align across, down;
  bool is_bold;
  const char *font; /* in Assets; NULL or empty for the usual one */
  Vec2 room; /* a further limit on its width and height, which has no say in where it is aligned */
} DrawText;

void draw_text(DrawList *list, DrawText text);

/* Pictures. One that is missing or broken is painted as a placeholder, and reported. */

typedef enum { FIT_STRETCH, FIT_INSIDE, FIT_COVER } Fit;

/* The diagonal flip swaps x and y, and comes first. These are a tile's top bits, as in Tiled. */
#define FLIP_X UINT32_C(0x80000000)
#define FLIP_Y UINT32_C(0x40000000)
#define FLIP_DIAGONAL UINT32_C(0x20000000)
#define TILE_NUMBER UINT32_C(0x0FFFFFFF)

typedef struct {
  const char *image; /* "Sprites/hero.png", in Assets */
  Rect box;
  /* The crop is cut into a sheet, and `frame` is one cell of that, counted from 0. Where the
   * picture declares several frames, `frame` is one of those, and the crop is a part of it. */
  Rect crop; /* in pixels; empty for the whole picture */
  int columns, rows, frame;
  uint32_t flips;
  Color tint;        /* multiplies it, alpha too */
  Color transparent; /* where its alpha is not 0, pixels of this colour are left out */
  Color flash;       /* its tinted colours go toward this one, as far as this one's alpha says */
  Fit fit;
  bool is_smooth; /* when enlarged; otherwise its pixels stay square */
  bool is_tile;   /* others are laid edge to edge with it, so no seam may show */
} DrawPicture;

void draw_picture(DrawList *list, DrawPicture picture);

/* Tiles. */

typedef struct {
  uint32_t first;    /* the number of its first tile */
  const char *image; /* with none, its tiles are boxes of `color` */
  Color color;
  Color transparent;
  /* In pixels. With no tile size the picture is cut into `columns` squares across, and with no
   * columns either it is one tile. With a tile size and no columns, there are as many as fit. */
  int tile_width, tile_height, margin, spacing, columns;
  /* In units. A tile stands on the bottom left corner of its cell, moved by `offset`. */
  Vec2 size; /* 0 for the cell's */
  Vec2 offset;
} TileSheet;

/* Where its picture declares several frames and it has no tile size, makes each frame a tile. */
void tile_sheet_use_frames(TileSheet *sheet, const Content *content);

/* The pixels of a tile, counted from 0, in a picture of that size. They may lie outside it. */
Rect tile_sheet_region(const TileSheet *sheet, Vec2 picture, uint32_t index);

/* Whether a picture of that size has such a region. The error says what it lacks. */
bool picture_has_region(Vec2 picture, Rect region, Error *error);

typedef struct {
  Vec2 origin, cell; /* the top left corner of the layer, and the size of a cell */
  int columns, rows;
  const TileSheet *sheets; /* sorted by `first`; a tile is of the last one that is not above it */
  size_t sheet_count;
  Color tint;
  bool from_right, from_bottom; /* the corner that is painted first, where tiles overlap */

  /* A tile's number and flips, or 0 for none. It is asked only for cells in view. */
  uint32_t (*tile_at)(const void *context, int column, int row);
  const void *context;
} DrawTiles;

void draw_tiles(DrawList *list, DrawTiles tiles);

/* Light. All that is not lifted is multiplied by the camera's `ambient`, which each light brightens
 * toward white: by `color`, times its alpha, at its centre, and by nothing at its radius. */

void draw_light(DrawList *list, Vec2 centre, double radius, Color color);

/* The pen. These hold for what this hook draws from here on. */

void draw_at_order(DrawList *list, double order);     /* in place of its entity's order */
void draw_transformed(DrawList *list, Affine affine); /* replaces the last one */

/* Moves the pen so that what it draws scrolls this many times as fast as the world, as the camera
 * goes from (0, 0), or from the frame's `parallax_origin`. With no camera it stays. */
void draw_with_parallax(DrawList *list, Vec2 factor);

/* The box, in the pen's coordinates, that holds all that is in view. False while the view is still
 * being chosen, and where the pen is on the screen. */
bool draw_seen_box(const DrawList *list, Rect *box);

/* On the screen, over the whole world. (0, 0) is then at `anchor`, which goes from (0, 0) at the
 * top left to (1, 1) at the bottom right, and the screen is at least this many units in size. */
enum { SCREEN_WIDTH = 16, SCREEN_HEIGHT = 9 };
void draw_on_screen(DrawList *list, Vec2 anchor);

/* A click on it answers a dialogue with this choice, counted from 1. 0 ends that. */
void draw_as_choice(DrawList *list, int choice);

/* Tells a page that a dialogue waits for Interact. */
void draw_note_dialog(DrawList *list);

/* Whether the `vectors` overlay is on. If so, the pen now draws on it: over the world, untinted,
 * and with no say in what the view fits. So a hook ends with `if (!draw_vectors(list)) return;` and
 * its debug shapes, in these colours. */
bool draw_vectors(DrawList *list);

#define VECTOR_SOLID ((Color)0xFF5D5DFF)   /* what blocks */
#define VECTOR_TRIGGER ((Color)0xFFD24AFF) /* what is set off by entering it */
#define VECTOR_SHAPE ((Color)0x4FD8FFFF)   /* geometry, rooms and ranges */
#define VECTOR_PATH ((Color)0x7DFF8AFF)    /* where something will go */

/* A thin line around a faint fill. */
static inline Paint vector_paint(Color color) {
  return (Paint){.fill = color_faded(color, 0.16), .stroke = color};
}

/* The entity. These hold for all that its components draw, before or after this hook. */

void draw_entity_order(DrawList *list, double order); /* 0 unless this is called */

/* These also hold for all that is inside it. */
void draw_entity_tint(DrawList *list, Color tint); /* multiplies every colour */
void draw_entity_moved(DrawList *list,
                       Affine affine); /* in its own coordinates: a shake, a swell */

typedef enum { LIFT_NONE, LIFT_PINNED, LIFT_MOVING, LIFT_HELD, LIFT_PANEL } Lift;
void draw_entity_lift(DrawList *list, Lift lift); /* over all that is lifted less */

/* Its children are not drawn, or even visited, but for those that `draw_child` then names, in the
 * order that it names them. */
void draw_skip_children(DrawList *list);
void draw_child(DrawList *list, Entity child);

/* The view. */

/* `centre` is in the world. The first camera in tree order counts; with none the view fits what is
 * drawn. */
void draw_camera(DrawList *list, Vec2 centre, double half_height, Color background, Color ambient,
                 bool flips);

/* A camera that `flips` has top and bottom change places about its centre, while each entity stays
 * upright. This is where a point of the entity's own coordinates then shows. */
Vec2 draw_flipped(const DrawList *list, Vec2 point);

/* With no camera, the view is exactly this box, with no margin and whatever is drawn outside it.
 * A unit is then painted `stretch` times as high as it is wide, for a map whose tiles are not
 * square. A `background` of 0 is clear, as in Tiled. The first frame in tree order counts. */
void draw_frame(DrawList *list, Rect box, double stretch, Color background, Vec2 parallax_origin);

typedef struct {
  const char *sound; /* in Assets; empty for silence */
  double volume, fade;
} DrawMusic;

/* What loops while this is seen. The last in tree order counts. */
void draw_music(DrawList *list, DrawMusic music);

/* The team that is looking. Empty for a person at the keyboard, who plays every team that the
 * computer does not. */
Text draw_viewer(const DrawList *list);

/* Memory that lasts at least until the hook returns. */
Arena *draw_arena(DrawList *list);
