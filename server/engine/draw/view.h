/* Building a draw list, and what a painter finds in it. A finished list refers to nothing in the
 * game, so it can be painted on any thread while the game goes on. */
#pragma once

#include "engine/draw/draw.h"
#include "engine/world/lookup.h"

/* Past these, the rest of what is in view is counted in `left_out`, and a tile layer is sampled.
 * The second pair is for a list that is sent to a browser in every frame. */
enum { MAX_DRAW_ITEMS = 200000, MAX_DRAW_CELLS = 1 << 20 };
enum { PREVIEW_ITEMS = 20000, PREVIEW_CELLS = 1 << 16 };

enum { MAX_LIGHTS = 256 }; /* in view */

enum { DEFAULT_VIEW_WIDTH = 960 };
#define DEFAULT_BACKGROUND ((Color)0x1B1F2AFF)

typedef enum {
  ITEM_BOX,
  ITEM_ELLIPSE,
  ITEM_POLYLINE,
  ITEM_POLYGON,
  ITEM_TEXT,
  ITEM_PICTURE,
  ITEM_TILES,
} ItemKind;

/* The fade covers the world and nothing else. */
typedef enum { LAYER_WORLD, LAYER_OVERLAY, LAYER_SCREEN } Layer;

typedef struct {
  Rect box;
  double radius;
  const Vec2 *points;
  size_t count;
  Paint paint;
} ItemShape;

/* The part of a tile layer that is in view. */
typedef struct {
  Vec2 origin, cell;
  int columns, rows;
  const uint32_t *cells;   /* row by row */
  const TileSheet *sheets; /* each with its `size` filled in */
  size_t sheet_count;
  Color tint;
  bool from_right, from_bottom;
} ItemTiles;

/* Its entity's tint is in its colours already, and a tint of its own is never 0. */
typedef struct {
  ItemKind kind;
  Layer layer;
  Lift lift;
  bool has_order;
  double order;
  uint32_t sequence;
  uint32_t entity; /* an id */
  int choice;
  Vec2 anchor;      /* on the screen */
  Affine transform; /* to the world, or to the screen's units */
  union {
    ItemShape shape;
    DrawText text;
    DrawPicture picture;
    ItemTiles tiles;
  };
} DrawItem;

/* At a distance d from its centre, where its edge is 1, it has (1 - d²)² of its colour. */
typedef struct {
  Affine transform; /* from the unit circle to the world */
  Color color;      /* opaque */
} DrawLight;

/* An entity in view, whether or not it draws anything. */
typedef struct {
  Entity entity;
  uint32_t parent; /* an id */
  const char *name;
  const char *says; /* the first text that it draws, or NULL */
  Vec2 position;    /* in the world */
  Rect bounds;      /* of what it draws, else of its areas, else its position */
  Affine parent_to_world;
  bool is_drawn, is_clickable;
} DrawnEntity;

typedef struct {
  int width;  /* in pixels */
  int height; /* 0 for the height that suits the camera or the scene */
  bool has_area;
  Rect area;    /* of the world, to show in place of what the camera sees */
  Entity focus; /* to fill the view, with what is inside it */
  bool vectors;
  bool is_preview;
} ViewOptions;

/* What an entity's hooks have set for it, and its children inherit. */
typedef struct {
  Affine to_world;
  Color tint;
  Lift lift;
  bool is_flipped; /* see `draw_flipped` */
} InheritedStyle;

/* Goes on into coordinates that lie within the style's. */
static inline void style_move(InheritedStyle *style, Affine by) {
  if (style->is_flipped)
    by = (Affine){{by.x.x, -by.x.y}, {-by.y.x, by.y.y}, {by.origin.x, -by.origin.y}};
  style->to_world = affine_combine(style->to_world, by);
}

struct DrawList {
  int width, height;
  Rect area;      /* what the picture shows of the world */
  double stretch; /* how many times as high as wide a unit is painted */
  Color background;
  Color ambient; /* opaque, or 0; see `view_is_dark` */
  Array(DrawLight) lights;
  Color fade;                  /* over the world */
  Array(DrawItem) items;       /* in the order of painting */
  Array(DrawnEntity) entities; /* in tree order */
  DrawMusic music;             /* with no `sound` where there is none */
  size_t left_out;
  bool has_pins; /* what a click is on then depends on `area` */
  bool has_dialog;
  bool is_flipped; /* about the height `found.centre.y` */
  Arena arena;

  /* While it is being built. */
  ViewOptions options;
  const Content *content;
  Text viewer;
  Entity measured;    /* by `view_measure` */
  bool counts_hidden; /* as that does */
  bool is_measuring;  /* the first walk, which finds the area and keeps no item */
  struct {
    Affine transform;
    Layer layer;
    Vec2 anchor;
    bool has_order;
    double order;
    int choice;
  } pen;
  struct {
    Entity entity;
    InheritedStyle style;
    double order;
    bool skips_children;
  } current;
  Map gestures;    /* by id, what a person can do with an entity */
  Entities chosen; /* a stack of the children that `draw_child` has named */
  struct {
    bool has_camera, has_frame, has_drawn, has_focus;
    Vec2 centre, parallax_origin;
    double half_height;
    Rect frame, drawn, focus;
  } found;
};

/* Fills a zeroed list with the game's top World. It changes nothing in the game but caches. */
void view_build(DrawList *list, const Game *game, const ViewOptions *options);
void view_free(DrawList *list);

/* What the game shows of the world in a picture of the shape that suits it. */
Rect view_own_area(const Game *game);

/* The box around what an entity draws, with all inside it, were it at (0, 0) with no parent.
 * What is active counts, visible or not. */
Rect view_measure(const Game *game, Entity entity);

/* Points the pen at the overlay, in the world's coordinates, for adding to a finished list.
 * `view_sort` then puts what was added in its place. */
void view_begin_overlay(DrawList *list);
void view_sort(DrawList *list);

static inline bool view_is_dark(const DrawList *list) {
  return list->ambient && list->ambient != COLOR_WHITE;
}

/* Whether the darkness and the lights fall on it. Such items come first. */
static inline bool item_is_lit(const DrawItem *item) {
  return item->layer == LAYER_WORLD && item->lift == LIFT_NONE;
}

/* Pixels across a unit of the world. */
static inline double view_scale(const DrawList *list) {
  return list->width / rect_size(list->area).x;
}

/* From the world, and from an item's own coordinates, to the picture's pixels. */
Affine view_to_pixels(const DrawList *list);
Affine view_item_to_pixels(const DrawList *list, const DrawItem *item);

/* In its own coordinates. For a text with no box this is an estimate, since fonts are the
 * painter's. */
Rect item_bounds(const DrawItem *item);

/* The width and height that it must fit in. 0 is no limit. */
Vec2 text_item_room(const DrawText *text);

/* The sheet of a cell that is not empty; NULL where its number is below them all. */
const TileSheet *tiles_find_sheet(const ItemTiles *tiles, uint32_t cell);

Color color_multiply(Color a, Color b);
