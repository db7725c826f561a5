/* The face of a playing card. Suits are drawn as shapes, so that they need no font to have them.
 * Measures are for a card of the usual size, from its middle. */
#include "base/number.h"
#include "base/spelling.h"
#include "components/cards/card_style.h"

typedef enum { SPADES, HEARTS, DIAMONDS, CLUBS, NO_SUIT } Suit;
enum { ACE = 1, JACK = 11, QUEEN, KING, HIGH_ACE, MOST_POINTS = 16 };

static const Color IVORY = 0xFDFBF5FF, BLACK = 0x1E2028FF, RED = 0xCB2B35FF, GOLD = 0xE2B13CFF;
static const Color SKIN = 0xF6D7B5FF, BLUE = 0x34569BFF;

typedef struct {
  DrawList *list;
  Vec2 origin, unit; /* a negative `unit.y` draws upside down */
} Pen;

static Vec2 pen_point(Pen pen, Vec2 point) {
  return vec2(pen.origin.x + point.x * pen.unit.x, pen.origin.y + point.y * pen.unit.y);
}

static Pen pen_at(Pen pen, Vec2 point, double size, double upright) {
  return (Pen){pen.list, pen_point(pen, point),
               vec2(pen.unit.x * size, pen.unit.y * size * upright)};
}

static Rect pen_box(Pen pen, Vec2 centre, Vec2 size) {
  return rect_around(pen_point(pen, centre),
                     vec2(fabs(size.x * pen.unit.x), fabs(size.y * pen.unit.y)));
}

static void fill_disc(Pen pen, Vec2 centre, double width, Color color) {
  draw_ellipse(pen.list, pen_box(pen, centre, vec2(width, width)), (Paint){.fill = color});
}

/* A shape that is its own mirror image, from the points of its right half. */
static void fill_mirrored(Pen pen, const Vec2 *half, size_t count, Color color) {
  Vec2 points[2 * MOST_POINTS];
  assert(count <= MOST_POINTS);
  for (size_t i = 0; i < count; i++) {
    points[i] = pen_point(pen, half[i]);
    points[2 * count - 1 - i] = pen_point(pen, vec2(-half[i].x, half[i].y));
  }
  draw_polygon(pen.list, points, 2 * count, (Paint){.fill = color});
}

#define FILL_MIRRORED(pen, half, color) fill_mirrored(pen, half, COUNT_OF(half), color)

/* One unit high, about the pen's origin. */
static void draw_pip(Pen pen, Suit suit, Color ink) {
  static const Vec2 heart[] = {{0, -0.25},    {0.05, -0.37}, {0.13, -0.45}, {0.24, -0.48},
                               {0.36, -0.44}, {0.45, -0.34}, {0.48, -0.2},  {0.44, -0.05},
                               {0.34, 0.1},   {0.15, 0.3},   {0, 0.5}};
  static const Vec2 spade[] = {{0, -0.52},   {0.14, -0.34}, {0.33, -0.16}, {0.43, -0.02},
                               {0.45, 0.11}, {0.4, 0.23},   {0.29, 0.3},   {0.16, 0.29},
                               {0.04, 0.19}, {0.08, 0.38},  {0.17, 0.5}};
  static const Vec2 diamond[] = {{0, -0.52}, {0.18, -0.24}, {0.4, 0}, {0.18, 0.24}, {0, 0.52}};
  static const Vec2 stem[] = {{0.12, -0.12}, {0.04, 0.14}, {0.07, 0.36}, {0.17, 0.5}};
  if (suit == HEARTS) FILL_MIRRORED(pen, heart, ink);
  if (suit == SPADES) FILL_MIRRORED(pen, spade, ink);
  if (suit == DIAMONDS) FILL_MIRRORED(pen, diamond, ink);
  if (suit == NO_SUIT) fill_disc(pen, vec2(0, 0), 0.8, ink);
  if (suit != CLUBS) return;
  FILL_MIRRORED(pen, stem, ink);
  fill_disc(pen, vec2(0, -0.27), 0.46, ink);
  fill_disc(pen, vec2(-0.25, 0.09), 0.46, ink);
  fill_disc(pen, vec2(0.25, 0.09), 0.46, ink);
}

/* The pips of 2 to 10: a column on each side, and one between them. */
static void draw_pips(Pen pen, int rank, Suit suit, Color ink) {
  static const struct {
    int beside, between;
    double heights[3]; /* of those between, from -1 to 1 */
  } patterns[] = {[2] = {0, 2, {-1, 1}},
                  [3] = {0, 3, {-1, 0, 1}},
                  [4] = {2},
                  [5] = {2, 1},
                  [6] = {3},
                  [7] = {3, 1, {-0.5}},
                  [8] = {3, 2, {-0.5, 0.5}},
                  [9] = {4, 1},
                  [10] = {4, 2, {-0.667, 0.667}}};
  int beside = patterns[rank].beside;
  for (int i = 0; i < 2 * beside + patterns[rank].between; i++) {
    int row = i / 2;
    Vec2 at = i < 2 * beside ? vec2(i % 2 ? 1 : -1, 2.0 * row / (beside - 1) - 1)
                             : vec2(0, patterns[rank].heights[i - 2 * beside]);
    draw_pip(pen_at(pen, vec2(at.x * 0.36, 0.17 + at.y * 0.62), 0.37, at.y > 0 ? -1 : 1), suit,
             ink);
  }
}

static void draw_court(Pen pen, int rank, Suit suit, Color ink) {
  static const Vec2 robe[] = {{0.14, 0.2}, {0.42, 0.34}, {0.54, 0.56}, {0.56, 0.94}};
  static const Vec2 collar[] = {{0.16, 0.19}, {0.34, 0.3}, {0, 0.5}};
  static const Vec2 beard[] = {{0, 0.08}, {0.23, 0.02}, {0.18, 0.24}, {0, 0.38}};
  static const Vec2 crown[] = {{0, -0.54}, {0.13, -0.35}, {0.3, -0.5}, {0.24, -0.16}};
  static const Vec2 tiara[] = {{0, -0.48},   {0.08, -0.33}, {0.16, -0.42},
                               {0.19, -0.3}, {0.29, -0.34}, {0.21, -0.18}};
  static const Vec2 cap[] = {{0.18, -0.42}, {0.34, -0.3}, {0.25, -0.15}};
  Color cloth = ink == RED ? RED : BLUE, hair = rank == KING ? 0xC9C9CFFF : 0x7A4A26FF;
  draw_box(pen.list, pen_box(pen, vec2(0, 0.18), vec2(1.28, 1.54)), 0.06 * pen.unit.x,
           (Paint){color_mix(IVORY, GOLD, 0.18), cloth, .width = 0.02 * pen.unit.x});
  draw_ellipse(
      pen.list,
      pen_box(pen, vec2(0, rank == QUEEN ? 0.08 : -0.04), vec2(0.62, rank == QUEEN ? 0.76 : 0.48)),
      (Paint){.fill = hair});
  FILL_MIRRORED(pen, robe, cloth);
  FILL_MIRRORED(pen, collar, GOLD);
  fill_disc(pen, vec2(0, 0), 0.48, SKIN);
  if (rank == KING) FILL_MIRRORED(pen, beard, hair);
  if (rank == KING) FILL_MIRRORED(pen, crown, GOLD);
  if (rank == QUEEN) FILL_MIRRORED(pen, tiara, GOLD);
  if (rank == JACK) FILL_MIRRORED(pen, cap, cloth);
  fill_disc(pen, vec2(-0.09, -0.03), 0.055, BLACK);
  fill_disc(pen, vec2(0.09, -0.03), 0.055, BLACK);
  draw_ellipse(pen.list, pen_box(pen, vec2(0, 0.13), vec2(0.11, 0.04)), (Paint){.fill = RED});
  draw_pip(pen_at(pen, vec2(0, 0.71), 0.3, 1), suit, IVORY);
}

static Suit suit_of(const char *kind) {
  static const char *const names[] = {"Spades", "Hearts", "Diamonds", "Clubs"};
  Suit suit = SPADES;
  while (suit < NO_SUIT && !spelling_same(kind, names[suit])) suit++;
  return suit;
}

/* Rank and suit stand along the top edge, which is all that shows in a column. */
void draw_classic_face(const Game *game, DrawList *list, const Card *card, Rect box) {
  static const char *const letters[] = {
      [ACE] = "A", [JACK] = "J", [QUEEN] = "Q", [KING] = "K", [HIGH_ACE] = "A"};
  double scale = card_scale(card->size);
  Pen pen = {list, rect_centre(box), vec2(scale, scale)};
  Suit suit = suit_of(game_chars(game, card->kind));
  Color ink = suit == HEARTS || suit == DIAMONDS ? RED : BLACK;
  bool is_rank = card->value >= ACE && card->value <= HIGH_ACE && card->value == floor(card->value);
  int rank = is_rank ? (int)card->value : 0;
  char digits[NUMBER_SIZE];
  number_format(card->value, digits);
  draw_blank_card(list, box, IVORY);
  draw_text(list, (DrawText){letters[rank] ? letters[rank] : digits,
                             pen_box(pen, vec2(-0.3, -0.85), vec2(0.8, 0.52)), 0.43 * scale, ink,
                             .across = ALIGN_START, .is_bold = true});
  draw_pip(pen_at(pen, vec2(0.52, -0.85), 0.34, 1), suit, ink);
  if (rank >= JACK && rank <= KING)
    draw_court(pen, rank, suit, ink);
  else if (rank > ACE && rank < JACK)
    draw_pips(pen, rank, suit, ink);
  else
    draw_pip(pen_at(pen, vec2(0, 0.15), 0.95, 1), suit, ink);
}
