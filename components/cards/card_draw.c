/* How a card looks: its face, its back, and what shows that it is held, aimed at or playable. */
#include "base/number.h"
#include "components/cards/card.h"
#include "components/cards/card_style.h"
#include "components/cards/carry.h"
#include "components/cards/hand.h"
#include "components/cards/holder.h"
#include "components/cards/play_rules.h"
#include "components/cards/sides.h"

static const Color INK = 0x241C17FF, PAPER = 0xF6EEDAFF, PLAIN_BACK = 0x2D4F8AFF;
static const Color MANA = 0x2F6FD6FF, GOLD = 0xB9791AFF, BLOOD = 0xC0362CFF, WOUNDED = 0xFFD0A0FF;
static const Color PLAYABLE = 0x7DF59AD0;
static const double CORNER = 0.12, LUNGE_SECONDS = 0.2;

double card_scale(Vec2 card_size) { return MIN(fabs(card_size.x) / 1.6, fabs(card_size.y) / 2.24); }

double fading_since(const Game *game, int32_t since, double seconds) {
  double elapsed = ((double)game->world->state.frame - since) * game->dt;
  return since && elapsed < seconds ? 1 - elapsed / seconds : 0;
}

void draw_blank_card(DrawList *list, Rect box, Color color) {
  double scale = card_scale(rect_size(box));
  Vec2 drop = vec2(0.02 * scale, 0.04 * scale);
  draw_box(list, (Rect){vec2_add(box.min, drop), vec2_add(box.max, drop)}, CORNER * scale,
           (Paint){.fill = 0x00000048});
  draw_box(list, box, CORNER * scale,
           (Paint){color, color_mix(color, COLOR_BLACK, 0.65), .width = 0.025 * scale});
}

static void draw_diamond(DrawList *list, Vec2 centre, double radius, Paint paint) {
  const Vec2 corners[] = {{centre.x, centre.y - radius * 1.4},
                          {centre.x + radius, centre.y},
                          {centre.x, centre.y + radius * 1.4},
                          {centre.x - radius, centre.y}};
  draw_polygon(list, corners, COUNT_OF(corners), paint);
}

/* Pixel art stays sharp and whole. Any other picture is smoothed, and fitted as asked. */
static void draw_art(const Game *game, DrawList *list, Text image, Rect box, Fit fit) {
  DrawPicture picture = {.image = game_chars(game, image), .box = box, .fit = fit};
  picture.is_smooth = !content_find_sprite_sheet(game->content, picture.image);
  if (!picture.is_smooth && fit == FIT_COVER) picture.fit = FIT_INSIDE;
  draw_picture(list, picture);
}

void draw_card_back(const Game *game, DrawList *list, Rect box, const Deck *deck) {
  double scale = card_scale(rect_size(box));
  Color color = deck ? deck->back_color : PLAIN_BACK;
  draw_blank_card(list, box, color);
  if (deck && deck->back) {
    draw_art(game, list, deck->back, rect_expanded(box, -0.06 * scale), FIT_STRETCH);
    return;
  }
  Color line = color_mix(color, COLOR_WHITE, 0.5);
  draw_box(list, rect_expanded(box, -0.12 * scale), 0.07 * scale,
           (Paint){.stroke = line, .width = 0.025 * scale});
  draw_diamond(list, rect_centre(box), 0.44 * scale,
               (Paint){color_mix(color, COLOR_BLACK, 0.25), line, .width = 0.025 * scale});
  draw_diamond(list, rect_centre(box), 0.17 * scale, (Paint){.fill = line});
}

/* The face. */

typedef struct {
  DrawList *list;
  Rect box;
  double scale;
} Face;

/* A band across the face, between two fractions of its height. */
static Rect band(Face face, double top, double bottom, double margin) {
  double height = rect_size(face.box).y;
  return (Rect){{face.box.min.x + margin * face.scale, face.box.min.y + top * height},
                {face.box.max.x - margin * face.scale, face.box.min.y + bottom * height}};
}

static void draw_number(Face face, Rect box, double number, double size, Color color) {
  char digits[NUMBER_SIZE];
  number_format(number, digits);
  draw_text(face.list, (DrawText){digits, box, size * face.scale, color, .is_bold = true});
}

/* `corner` is -1 or 1 on each axis. */
static void draw_badge(Face face, Vec2 corner, double number, Color fill, Color ink) {
  Vec2 half = vec2_scale(rect_size(face.box), 0.5);
  double inset = 0.16 * face.scale, width = 0.46 * face.scale;
  Rect box = rect_around(vec2(corner.x * (half.x - inset), corner.y * (half.y - inset)),
                         vec2(width, width));
  draw_ellipse(face.list, box, (Paint){fill, PAPER, .width = 0.03 * face.scale});
  draw_number(face, rect_expanded(box, -0.03 * face.scale), number, 0.31, ink);
}

/* How far to the right it can be seen along its top, where the next card of a row overlaps it. */
static double uncovered_to(const Game *game, const Card *card) {
  const World *world = game->world;
  Entity self = card->base.entity, sibling = entity_next_sibling(world, self);
  const Card *next = sibling.slot ? card_of(game, sibling) : NULL;
  const Hand *hand = holder_of(game, card).hand;
  if (!next || !game_shows(game, sibling) || (hand && hand_pointed(game, hand) == card))
    return INFINITY;
  Vec2 corner = vec2_scale(next->size, -0.5);
  corner.x -= (next->cost ? 0.1 : 0.03) * card_scale(next->size); /* its badge juts out */
  corner = affine_apply_inverse(entity_to_world(world, self),
                                affine_apply(entity_to_world(world, sibling), corner));
  return fabs(corner.y + card->size.y / 2) < 0.15 * card->size.y ? corner.x : INFINITY;
}

static void draw_title(const Game *game, Face face, const Card *card) {
  Rect box = band(face, 0.02, 0.155, 0.08);
  if (card->cost) box.min.x += 0.33 * face.scale;
  double end = uncovered_to(game, card);
  if (end > box.min.x + 0.3 * face.scale) box.max.x = fmin(box.max.x, end);
  draw_text(face.list, (DrawText){card_title(game, card), box, 0.19 * face.scale,
                                  color_ink_on(card->color), .is_bold = true});
}

/* With no picture the text takes its room, and with neither the value does. */
static void draw_body(const Game *game, Face face, const Card *card) {
  double split = !card->image ? 0.17 : card->text ? 0.56 : 0.96;
  if (card->image) {
    Rect box = band(face, 0.17, split, 0.08);
    draw_box(face.list, box, 0,
             (Paint){color_mix(card->color, INK, 0.6), INK, .width = 0.03 * face.scale});
    draw_art(game, face.list, card->image, box, FIT_COVER);
    if (!card->text) return;
    split += 0.015;
  }
  draw_box(face.list, band(face, split, 0.965, 0.08), 0.06 * face.scale, (Paint){.fill = PAPER});
  Rect box = band(face, split + 0.01, card->kind ? 0.865 : 0.95, 0.13);
  if (card->text)
    draw_text(face.list, (DrawText){game_chars(game, card->text), box, 0.175 * face.scale, INK,
                                    .is_bold = false});
  else if (card->value != 0)
    draw_number(face, box, card->value, 0.9, color_mix(card->color, INK, 0.35));
  if (card->kind)
    draw_text(face.list, (DrawText){game_chars(game, card->kind), band(face, 0.875, 0.955, 0.4),
                                    0.12 * face.scale, color_faded(INK, 0.6), .is_bold = true});
}

static void draw_face(const Game *game, DrawList *list, const Card *card, Rect box) {
  Face face = {list, box, card_scale(card->size)};
  draw_blank_card(list, box, card->color);
  draw_title(game, face, card);
  draw_body(game, face, card);
  if (card->cost) draw_badge(face, vec2(-1, -1), card->cost, MANA, COLOR_WHITE);
  if (card->value != 0 && (card->image || card->text))
    draw_badge(face, vec2(-1, 1), card->value, GOLD, COLOR_WHITE);
  const Health *health = health_of(game, card->base.entity);
  if (!health) return;
  bool is_hurt = health->current < health->max;
  draw_badge(face, vec2(1, 1), health->current, is_hurt ? color_mix(BLOOD, INK, 0.45) : BLOOD,
             is_hurt ? WOUNDED : COLOR_WHITE);
}

/* The colour around it, or 0. A card that can be played shows it, to its own player alone. */
static Color halo_of(const Game *game, const Card *card, Hand *hand, bool shows_face) {
  if (carry_of_card(game, card)) return COLOR_DROP_TARGET;
  if (!hand) return rules_highlights(game, card->base.entity) ? COLOR_DROP_TARGET : 0;
  if (hand_pointed(game, hand) == card) return COLOR_DROP_TARGET;
  bool is_playable = shows_face && !hand_turn_state(game, hand).is_automatic &&
                     hand_may_act(game, hand) && rules_next_aim(game, hand, card, NULL);
  return is_playable ? PLAYABLE : 0;
}

/* A card that is dragged over its target shrinks, so that the target stays in sight. */
static void lift_and_scale(const Game *game, const Card *card, const Hand *hand, DrawList *list) {
  double lunge = fading_since(game, card->acted_at, LUNGE_SECONDS), scale = 1 + lunge * 0.18;
  const Carry *carry = carry_of_card(game, card);
  if (carry && carry->is_dragged) {
    Affine to_world = entity_to_world(game->world, card->base.entity);
    Vec2 at = vec2_add(entity_world_position(game->world, card->base.entity), carry->shift);
    draw_entity_moved(list, affine_make(affine_apply_inverse(to_world, at), 0, vec2(1, 1)));
    draw_entity_lift(list, LIFT_HELD);
  } else if (hand && hand_pointed(game, hand) == card) {
    draw_entity_lift(list, LIFT_HELD);
    if (hand->grip == GRIP_DRAGGED && target_is_in_play(game, hand->aim)) scale = 0.45;
  } else if (card_is_sliding(card) && !hand) {
    draw_entity_lift(list, LIFT_MOVING);
  }
  if (scale != 1) draw_entity_moved(list, affine_make(vec2(0, 0), lunge * -6, vec2(scale, scale)));
}

void card_draw(const Game *game, Entity self, const Card *card, DrawList *list) {
  Holder holder = holder_of(game, card);
  lift_and_scale(game, card, holder.hand, list);
  Rect box = rect_around(vec2(0, 0), card->size);
  double scale = card_scale(card->size);
  bool shows_face = card->face_up && card_face_is_seen(game, self, draw_viewer(list));
  Color halo = halo_of(game, card, holder.hand, shows_face);
  if (halo)
    draw_box(list, rect_expanded(box, 0.06 * scale), (CORNER + 0.06) * scale,
             (Paint){.fill = halo});
  if (shows_face) {
    if (card->style == CARD_STYLE_CLASSIC)
      draw_classic_face(game, list, card, box);
    else
      draw_face(game, list, card, box);
    return;
  }
  Deck *deck = holder.deck ? holder.deck : card_home(game, card);
  draw_card_back(game, list, box, !deck && holder.hand ? hand_deck(game, holder.hand) : deck);
  draw_skip_children(list);
}
