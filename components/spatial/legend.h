/* Reads the options of a line of a Tilemap's legend, such as "open color=#3366CC cost=2", and the
 * words that its tilesets are written in too. */
#pragma once

#include "engine/draw/draw.h"

/* Plain colours are sheets too, numbered from the top down. */
enum { PLAIN_TILE = TILE_NUMBER, LAST_PICTURED_TILE = TILE_NUMBER - 0x110000 };

/* Of auto=N: N, plus 1 for a like cell above, 2 to the right, 4 below and 8 to the left. */
enum { AUTO_TILES = 16 };

/* What a character stands for. It is interned as bytes, so its members leave no padding. */
typedef struct {
  uint32_t character;
  uint32_t tile; /* a number and flips, as the draw list takes them; 0 is nothing */
  uint32_t is_open;
  Text prefabs; /* an interned list of those that take the cell's place when the game starts */
  double cost;  /* of a step into the cell; 0 where the legend gives none */
  uint32_t is_one_way, is_ladder; /* both are open too */
  Rect slab;                      /* the part of the cell that it fills, from 0 to 1; zero is all */
  Vec2 slope;    /* the height of its top at the cell's left and right, from 0 to 1; zero is none */
  double damage; /* to what touches it */
  Text frames;   /* an interned array of TileFrames, where it is animated */
  uint32_t is_auto; /* `tile`, or each frame, is the first of AUTO_TILES */
} TileKind;

typedef struct {
  double tile;    /* its number */
  double ends_at; /* in milliseconds from the start of the first; infinite where it stays */
} TileFrame;

typedef struct {
  const TileFrame *items;
  size_t count;
} TileFrames;

TileFrames tile_kind_frames(const Texts *texts, const TileKind *kind);

/* The number and flips that show at a time. */
uint32_t tile_kind_shown(const Texts *texts, const TileKind *kind, double milliseconds);

typedef struct {
  Texts *texts;
  TileKind kind; /* at first, what the character stands for without a line */
  bool has_look; /* it has said which tile or colour shows */
  bool has_color;
  Color color;
} LegendLine;

/* `options` is what follows the line's character. */
bool legend_read_options(LegendLine *line, const char *options, Error *error);

/* One word of a line: open, size=2,3 or prefab="Big Rock". An image's path is the rest of the
 * line. */
typedef struct {
  char key[16];
  const char *value;
  size_t length;
} Word;

/* Moves `at` past the next word. False at the end of the line. */
bool word_take(const char **at, Word *word);

/* A word's value. A count is a whole number from `least`, which is 0 or 1. */
bool word_count(const Word *word, double least, double *count, Error *error);
bool word_color(Texts *texts, const Word *word, Color *color, Error *error);
bool word_pair(Texts *texts, const Word *word, Vec2 *pair, Error *error);
