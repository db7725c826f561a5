/* How decks, zones and hands look. Their cards draw themselves, but for those deep in a pile. */
#include "components/cards/card.h"
#include "components/cards/card_style.h"
#include "components/cards/carry.h"
#include "components/cards/holder.h"
#include "components/cards/play_rules.h"

enum { MOST_LAYERS = 40 };

static const double SHAKE_SECONDS = 0.4, SHAKES = 3, CARD_ASPECT = 1.4;
static const Color EDGE = 0xD9CFB8FF, OUTLINE = 0xFFFFFF50, DROP_TINT = 0xFFE9A0FF;
static const Vec2 EMPTY_HAND = {1.6, 2.24}; /* the place of one card */

/* Deck. */

static void shake(const Game *game, const Deck *deck, DrawList *list) {
  /* The shuffle of the scene's first frame is left out, so that a still of it is straight. */
  double left = deck->shaken_at > 1 ? fading_since(game, deck->shaken_at, SHAKE_SECONDS) : 0;
  if (left == 0) return;
  double swing = left * vec2_from_angle(left * SHAKES * 360).x;
  draw_entity_moved(list, affine_make(vec2(swing * 0.1, 0), swing * 6, vec2(1, 1)));
}

static Rect layer_box(const Deck *deck, int32_t index) {
  return rect_around(vec2(0, -deck->spread * index), deck->size);
}

/* However thick the pile, it is some edges and one card. */
static void draw_pile(const Game *game, const Deck *deck, int32_t count, DrawList *list) {
  double scale = card_scale(deck->size);
  if (count > 1) draw_blank_card(list, layer_box(deck, 0), EDGE);
  for (int32_t index = 1, stride = count / MOST_LAYERS + 1; index < count - 1; index += stride)
    draw_box(list, layer_box(deck, index), 0.12 * scale,
             (Paint){EDGE, color_mix(EDGE, COLOR_BLACK, 0.45), .width = 0.008 * scale});
  if (!deck->face_up) draw_card_back(game, list, layer_box(deck, count - 1), deck);
}

/* A shuffle makes cards slide too, but only up and down the pile. */
static bool is_off_pile(const Game *game, const Card *card) {
  return (card_is_sliding(card) && card->slide.from.x != 0) || carry_of_card(game, card);
}

void deck_draw(const Game *game, Entity self, const Deck *deck, DrawList *list) {
  shake(game, deck, list);
  bool is_lit = rules_highlights(game, self);
  if (is_lit) draw_entity_tint(list, DROP_TINT);
  double scale = card_scale(deck->size);
  draw_box(list, rect_expanded(layer_box(deck, 0), is_lit ? 0.08 * scale : 0), 0.14 * scale,
           (Paint){is_lit ? color_faded(COLOR_DROP_TARGET, 0.6) : 0x00000028, OUTLINE, 0.03 * scale,
                   .is_dashed = !is_lit});

  /* From the cached count, since a seat's view of a face-down deck has no cards in it. */
  int32_t settled = holder_count(game, self), arriving = 0;
  const Card *top = NULL;
  each_card (card, game, self) {
    if (is_off_pile(game, card))
      settled--;
    else
      top = card;
  }
  if (settled) draw_pile(game, deck, settled, list);

  draw_skip_children(list);
  if (top && deck->face_up) draw_child(list, top->base.entity);
  each_child (child, game->world, self) {
    const Card *card = card_of(game, child);
    if (!card || (is_off_pile(game, card) && arriving++ < MOST_LAYERS)) draw_child(list, child);
  }
}

/* PlayZone. */

/* A label tells its own side what to do there. */
static bool is_anothers(const Game *game, Entity zone, Text viewer) {
  Text team = entity_team(game->world, zone);
  return viewer && team && !text_same(game->texts, team, viewer);
}

void play_zone_draw(const Game *game, Entity self, const PlayZone *zone, DrawList *list) {
  Rect box = rect_around(vec2(0, 0), zone->size);
  Color color = rules_highlights(game, self) ? zone->hover_color : zone->color;
  if (zone->layout == PLAY_ZONE_LAYOUT_COLUMN && color == zone->color)
    box.max.y = MIN(box.max.y, box.min.y + zone->size.x * CARD_ASPECT); /* its first place */
  if (color & 0xFF) draw_box(list, box, 0.2, (Paint){color, color, .width = 0.04});
  if (!zone->label || holder_top(game, self) || is_anothers(game, self, draw_viewer(list))) return;
  draw_text(list, (DrawText){game_chars(game, zone->label), rect_expanded(box, -0.12), 0.36,
                             0xFFFFFF90, .is_bold = true});
}

/* Hand. Zones, decks and creatures light up by themselves, but a hero knows nothing of cards. */

void hand_draw(const Game *game, Entity self, const Hand *hand, DrawList *list) {
  if (!holder_top(game, self))
    draw_box(list, rect_around(vec2(0, 0), EMPTY_HAND), 0.14,
             (Paint){.stroke = OUTLINE, .width = 0.03, .is_dashed = true});
  Entity aim = hand->aim;
  if (!entity_exists(game->world, aim) || holder_at(game, aim).component || card_of(game, aim) ||
      !rules_highlights(game, aim))
    return;
  Rect bounds = rect_around(entity_world_position(game->world, aim), vec2(1.6, 1.6));
  game_bounds(game, aim, &bounds);
  Affine to_world = entity_to_world(game->world, self);
  bounds = rect_expanded(bounds, 0.12);
  Vec2 a = draw_flipped(list, affine_apply_inverse(to_world, bounds.min)),
       b = draw_flipped(list, affine_apply_inverse(to_world, bounds.max));
  draw_box(list, rect_between(a, b), 0.25, (Paint){.stroke = COLOR_DROP_TARGET, .width = 0.1});
}
