#include "components/cards/holder.h"

#include <assert.h>

#include "components/cards/card.h"
#include "components/cards/carry.h"
#include "components/cards/hand.h"

static const double PICKED_RISE = 0.5, POINTED_RISE = 0.25, WIDEST_FAN = 60, ROUNDING = 1e-9;

Holder holder_at(const Game *game, Entity entity) {
  Deck *deck = deck_of(game, entity);
  if (deck) return (Holder){&deck->base, .deck = deck};
  Hand *hand = hand_of(game, entity);
  if (hand) return (Holder){&hand->base, .hand = hand};
  PlayZone *zone = play_zone_of(game, entity);
  return zone ? (Holder){&zone->base, .zone = zone} : (Holder){0};
}

/* The members that all three have. */
typedef struct {
  int32_t *counted;
  bool *is_counted, *needs_layout;
} HolderFields;

#define FIELDS_OF(owner)                                                                           \
  ((HolderFields){&(owner)->counted, &(owner)->is_counted, &(owner)->needs_layout})

static HolderFields fields_of(Holder holder) {
  assert(holder.component);
  if (holder.deck) return FIELDS_OF(holder.deck);
  return holder.hand ? FIELDS_OF(holder.hand) : FIELDS_OF(holder.zone);
}

static Card *active_card(const Game *game, Entity child) {
  return entity_node(game->world, child)->active ? card_of(game, child) : NULL;
}

Card *holder_card_from(const Game *game, Entity child) {
  for (; child.slot; child = entity_next_sibling(game->world, child)) {
    Card *card = active_card(game, child);
    if (card) return card;
  }
  return NULL;
}

Card *holder_card_down_from(const Game *game, Entity child) {
  for (; child.slot; child = entity_previous_sibling(game->world, child)) {
    Card *card = active_card(game, child);
    if (card) return card;
  }
  return NULL;
}

static int32_t count_of(const Game *game, Holder holder) {
  HolderFields fields = fields_of(holder);
  if (USES_CACHES && *fields.is_counted) return *fields.counted;
  int32_t count = 0;
  each_card (card, game, holder.component->entity) count++;
  return count;
}

int32_t holder_count(const Game *game, Entity holder) {
  return count_of(game, holder_at(game, holder));
}

double holder_total(const Game *game, Entity holder) {
  double total = 0;
  each_card (card, game, holder) total += card->value;
  return saturated(total);
}

Card **holder_list(Game *game, Entity holder) {
  Card **cards = arena_new(game->scratch, Card *, (size_t)holder_count(game, holder) + 1);
  size_t count = 0;
  each_card (card, game, holder) cards[count++] = card;
  assert(count == (size_t)holder_count(game, holder));
  return cards;
}

void holder_invalidate(Game *game, Entity holder) {
  Holder found = holder_at(game, holder);
  HolderFields fields = fields_of(found);
  *fields.is_counted = false;
  *fields.needs_layout = true;
  component_wake(game->world, found.component);
}

bool holder_needs_layout(Holder holder) {
  return holder.component && *fields_of(holder).needs_layout;
}

/* Places. */

/* Card i lies `step` times i from the first, and a hand's cards are turned about their middle. */
typedef struct {
  Vec2 first, step;
  double first_angle, turn, seconds;
  int32_t wraps_at; /* in a grid: the cards in a row */
  double row_step;
  double back_saving; /* in a column: how much nearer a card lies to a face-down one below it */
} Layout;

static Vec2 largest_card(const Game *game, Entity holder) {
  Vec2 largest = {0};
  each_card (card, game, holder) {
    Vec2 scale = entity_node(game->world, card->base.entity)->scale;
    largest = vec2(MAX(largest.x, fabs(card->size.x * scale.x)),
                   MAX(largest.y, fabs(card->size.y * scale.y)));
  }
  return largest;
}

/* The step between `count` cards, narrowed until it fits into `room`. */
static double fitted(double step, double room, double count) {
  return count < 2 ? 0 : MIN(fabs(step), MAX(room, 0) / (count - 1));
}

static Layout column_layout(const Game *game, const PlayZone *zone) {
  Entity self = zone->base.entity;
  double face = fabs(zone->spacing), back = zone->back_spacing > 0 ? zone->back_spacing : face;
  double room = MAX(fabs(zone->size.y) - largest_card(game, self).y, 0), length = 0;
  const Card *top = holder_top(game, self);
  each_card (card, game, self) length += card == top ? 0 : card->face_up ? face : back;
  double squeeze = length > room ? room / length : 1;
  return (Layout){
      .first = {0, -room / 2}, .step = {0, face * squeeze}, .back_saving = (face - back) * squeeze};
}

static Layout grid_layout(const Game *game, const PlayZone *zone) {
  Vec2 card = largest_card(game, zone->base.entity);
  Vec2 room = vec2(MAX(fabs(zone->size.x) - card.x, 0), MAX(fabs(zone->size.y) - card.y, 0));
  double count = holder_count(game, zone->base.entity), spacing = fabs(zone->spacing);
  double fit = spacing > 0 ? floor(room.x / spacing + ROUNDING) + 1 : 1;
  int32_t columns = zone->columns ? zone->columns : clamp_to_int(fit);
  double across = fitted(spacing, room.x, columns);
  return (Layout){.first = {-across * (columns - 1) / 2, -room.y / 2},
                  .step = {across, 0},
                  .wraps_at = columns,
                  .row_step =
                      fitted(card.y + MAX(spacing - card.x, 0), room.y, ceil(count / columns))};
}

static Layout row_layout(Game *game, Entity holder, double spacing, double width) {
  double gaps = holder_count(game, holder) - 1;
  if (gaps < 1) return (Layout){0};
  double widest = largest_card(game, holder).x;
  double gap = copysign(fitted(spacing, width - widest, gaps + 1), spacing);
  return (Layout){.first = {-gap * gaps / 2, 0}, .step = {gap, 0}};
}

static Layout layout_of(Game *game, Holder holder) {
  assert(holder.component);
  Entity self = holder.component->entity;
  if (holder.deck)
    return (Layout){.step = {0, -holder.deck->spread}, .seconds = holder.deck->slide_time};
  Layout layout = {0};
  if (holder.zone) {
    if (holder.zone->layout == PLAY_ZONE_LAYOUT_ROW)
      layout = row_layout(game, self, holder.zone->spacing, fabs(holder.zone->size.x));
    if (holder.zone->layout == PLAY_ZONE_LAYOUT_COLUMN) layout = column_layout(game, holder.zone);
    if (holder.zone->layout == PLAY_ZONE_LAYOUT_GRID) layout = grid_layout(game, holder.zone);
    layout.seconds = holder.zone->slide_time;
    return layout;
  }
  const Hand *hand = holder.hand;
  double gaps = count_of(game, holder) - 1;
  layout = row_layout(game, self, hand->spacing, hand->max_width > 0 ? hand->max_width : INFINITY);
  layout.turn = gaps < 1 ? 0 : copysign(MIN(fabs(hand->fan), WIDEST_FAN / gaps), hand->fan);
  layout.first_angle = -layout.turn * gaps / 2;
  layout.seconds = hand->slide_time;
  return layout;
}

/* Adding 0 turns the -0 of a middle or bottom card into 0. */
static Pose layout_pose(const Layout *layout, int32_t index) {
  int32_t row = layout->wraps_at ? index / layout->wraps_at : 0;
  index -= row * layout->wraps_at;
  Pose pose = {vec2_add(layout->first, vec2_scale(layout->step, index)),
               layout->first_angle + layout->turn * index + 0.0};
  /* A fan's cards stand on an arc, which at these angles is as good as a parabola. */
  pose.position.y += pose.position.x * pose.angle * RADIANS_PER_DEGREE / 2 + 0.0;
  pose.position.x += 0.0;
  pose.position.y += layout->row_step * row;
  return pose;
}

void holder_lay_out(Game *game, Entity holder, LayoutMode mode) {
  Holder found = holder_at(game, holder);
  holder_restore_state(found, holder_save_state(game, found));
  Layout layout = layout_of(game, found);
  const Card *pointed = found.hand ? hand_pointed(game, found.hand) : NULL;
  int32_t index = 0;
  each_card (card, game, holder) {
    Pose pose = layout_pose(&layout, index++);
    if (!card->face_up) layout.first.y -= layout.back_saving;
    if (found.deck) card->face_up = found.deck->face_up;
    if (card == pointed) {
      if (found.hand->grip == GRIP_DRAGGED) continue;
      pose.position.y -= found.hand->grip == GRIP_PICKED ? PICKED_RISE : POINTED_RISE;
    }
    card_slide(game, card, pose, mode == LAYOUT_INSTANT ? 0 : layout.seconds);
  }
  *fields_of(found).needs_layout = false;
}

/* Moving cards. */

HolderState holder_save_state(Game *game, Holder holder) {
  if (!holder.component) return (HolderState){0};
  return (HolderState){count_of(game, holder), holder_needs_layout(holder)};
}

void holder_restore_state(Holder holder, HolderState saved) {
  if (!holder.component) return;
  HolderFields fields = fields_of(holder);
  assert(saved.count >= 0);
  *fields.counted = saved.count;
  *fields.is_counted = true;
  *fields.needs_layout = saved.needs_layout;
}

/* Whether a card can come to its top, or leave it, with no other card moving. */
static bool is_pile(Holder holder) {
  return holder.deck || (holder.zone && holder.zone->layout == PLAY_ZONE_LAYOUT_PILE);
}

bool holder_receive(Game *game, Entity holder, Card *card) {
  World *world = game->world;
  Entity entity = card->base.entity;
  Holder from = holder_of(game, card), to = holder_at(game, holder);
  assert(to.component);
  HolderState left = holder_save_state(game, from), joined = holder_save_state(game, to);
  left.needs_layout |= !is_pile(from) || holder_top(game, from.component->entity) != card;
  joined.needs_layout |= !is_pile(to);

  Vec2 on_table = entity_world_position(world, entity);
  Error error;
  if (!entity_reparent(world, entity, holder, NO_ENTITY, &error)) {
    game_warn(game, entity, "card_cannot_move", "%s", error.message);
    return false;
  }
  if (to.zone) game_reach(game, REACHED_CARD, entity_name(world, entity));
  left.count--;
  joined.count += to.component != from.component;
  holder_restore_state(from, left);
  holder_restore_state(to, joined);

  if (from.hand && entity_equal(from.hand->pointed, entity)) hand_release_card(game, from.hand);
  carry_release(from);
  card_put_at(game, card, on_table);
  card->is_unseen = !card->face_up && (from.deck || (from.zone && to.zone && card->is_unseen));
  card->leaves_in = 0;
  count_up(&card->alias_generation);
  card->is_dying = false;
  card->cause = game_cause(game);
  if (is_pile(to)) {
    Layout layout = layout_of(game, to);
    card_slide(game, card, layout_pose(&layout, joined.count - 1), layout.seconds);
  }
  return true;
}

/* Finding decks. */

Deck *deck_find(const Game *game, Entity from, const Link *link, bool face_up) {
  if (link->name) return deck_of(game, link_peek(game->world, from, link));
  Deck *deck = deck_first(game);
  while (deck && deck->face_up != face_up) deck = deck_next(game, deck);
  return deck;
}

Deck *deck_require(Game *game, Entity from, Link *link, bool face_up) {
  Deck *deck = deck_find(game, from, link, face_up);
  if (deck) return deck;
  const char *name = entity_name(game->world, from);
  if (link->name)
    game_warn(game, from, "no_deck", "\"%s\" names \"%s\", but no such entity has a Deck.", name,
              game_chars(game, link->name));
  else if (face_up)
    game_warn(game, from, "no_deck",
              "\"%s\" has nowhere to discard to. Add a Deck with faceUp, or set its discardPile.",
              name);
  else
    game_warn(game, from, "no_deck",
              "\"%s\" has nothing to draw from. Add a face-down Deck, or set its deck.", name);
  return NULL;
}
