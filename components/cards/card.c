/* Card: slides to its place in its holder, and is discarded when it is spent or dead. */
#include "generated/card.h"

#include "components/cards/card.h"
#include "components/cards/carry.h"
#include "components/cards/effects.h"
#include "components/cards/hand.h"
#include "components/cards/holder.h"
#include "components/core/health.h"
#include "components/spatial/motion.h"
#include "engine/check/checker.h"

const char *card_title(const Game *game, const Card *card) {
  return card->title ? game_chars(game, card->title) : entity_name(game->world, card->base.entity);
}

Deck *card_home(const Game *game, const Card *card) {
  if (!card->home.name) return deck_of(game, card->first_deck);
  return deck_of(game, link_peek(game->world, card->base.entity, &card->home));
}

Hand *card_player(const Game *game, Card *card) {
  if (card->player.slot || !card->played_by.name) return hand_of(game, card->player);
  return hand_of(game, link_peek(game->world, card->base.entity, &card->played_by));
}

void card_set_player(Game *game, Card *card, const Hand *hand) {
  Text name = hand ? entity_node(game->world, hand->base.entity)->name : 0;
  if (name != card->played_by.name)
    component_set(game->world, &card->base, &card_type.properties.items[CARD_PLAYED_BY],
                  value_text(name));
  card->player = hand ? hand->base.entity : NO_ENTITY;
  if (hand) card->is_unseen = false;
}

bool card_face_is_seen(const Game *game, Entity entity, Text viewer) {
  Card *card = card_of(game, entity);
  Holder holder = holder_of(game, card);
  if (holder.deck) return holder.deck->face_up;
  if (holder.hand && holder.hand->hidden && !hand_is_viewers(game, holder.hand, viewer))
    return false;
  return card->face_up || (viewer && text_same(game->texts, side_of(game, entity).team, viewer) &&
                           !holder.hand && !card->is_unseen);
}

/* Sliding. */

static void take_pose(Game *game, Card *card, Pose pose) {
  motion_move(game, card->base.entity, pose.position);
  if (entity_node(game->world, card->base.entity)->rotation != pose.angle)
    entity_set(game->world, card->base.entity, ENTITY_ROTATION, value_number(pose.angle));
}

void card_slide(Game *game, Card *card, Pose pose, double seconds) {
  Entity self = card->base.entity;
  Pose now = {entity_position(game->world, self), entity_node(game->world, self)->rotation};
  Pose bound = card_is_sliding(card) ? (Pose){card->slide.to, card->slide.to_angle} : now;
  if (vec2_equal(bound.position, pose.position) && bound.angle == pose.angle) return;
  if (seconds <= 0) {
    card->slide = (Slide){0};
    entity_teleport(game->world, self, pose.position);
    entity_node(game->world, self)->rotation = pose.angle;
    return;
  }
  card->slide = (Slide){.from = now.position,
                        .to = pose.position,
                        .from_angle = now.angle,
                        .to_angle = pose.angle,
                        .frames = MAX(game_frames_in(game, seconds), 1)};
  card->cause = game_cause(game);
  component_wake(game->world, &card->base);
}

void card_put_at(Game *game, Card *card, Vec2 point) {
  Entity self = card->base.entity;
  card->slide = (Slide){0};
  entity_teleport(game->world, self, entity_point_from_world(game->world, self, point));
}

/* With a quadratic ease-out. */
static void advance_slide(Game *game, Card *card) {
  Slide *slide = &card->slide;
  assert(slide->elapsed < slide->frames);
  if (++slide->elapsed >= slide->frames) {
    take_pose(game, card, (Pose){slide->to, slide->to_angle});
    *slide = (Slide){0};
    return;
  }
  double left = 1 - (double)slide->elapsed / slide->frames, fraction = 1 - left * left;
  take_pose(game, card,
            (Pose){vec2_lerp(slide->from, slide->to, fraction),
                   slide->from_angle + (slide->to_angle - slide->from_angle) * fraction});
}

/* Leaving play. */

void card_return(Game *game, Card *card, Deck *deck) {
  Entity self = card->base.entity;
  if (holder_of(game, card).deck != deck && !holder_receive(game, deck->base.entity, card)) return;
  card->face_up = deck->face_up;
  card->chosen = NO_ENTITY;
  card_set_player(game, card, NULL);
  Health *health = health_of(game, self);
  if (health) health_revive(game, self, health);
}

void card_discard(Game *game, Card *card, Deck *pile) {
  Side side = side_of(game, card->base.entity);
  card_return(game, card, pile);
  effects_run(game, card, CARD_EFFECT_WHEN_DISCARDED, side);
}

/* The pile that its zone names, else its player's, else the scene's first. */
static Deck *discard_pile_of(Game *game, Card *card) {
  Holder holder = holder_of(game, card);
  if (!holder.hand && !holder.zone) return NULL;
  Hand *hand = holder.hand ? holder.hand : card_player(game, card);
  if (holder.zone && (holder.zone->discard_pile.name || !hand))
    return deck_find(game, holder.component->entity, &holder.zone->discard_pile, true);
  return deck_find(game, hand->base.entity, &hand->discard_pile, true);
}

/* The card is discarded in its own update, so one death's effects never run inside another's. */
bool card_notify(Game *game, Entity self, Card *card, const Notice *notice) {
  if (notice->kind != NOTICE_DIED || !discard_pile_of(game, card)) return false;
  card->is_dying = true;
  card->cause = game_cause(game);
  component_wake(game->world, &card->base);
  return true;
}

static void discard_dead(Game *game, Card *card) {
  card->is_dying = false;
  Deck *pile = discard_pile_of(game, card);
  game_note(game, "%s died", card_title(game, card));
  if (pile) card_discard(game, card, pile);
}

static void leave_zone(Game *game, Card *card, PlayZone *zone) {
  assert(zone);
  Deck *pile = deck_require(game, zone->base.entity, &zone->discard_pile, true);
  game_note(game, "%s had lain on %s for its discardAfter", card_title(game, card),
            entity_name(game->world, zone->base.entity));
  if (pile) card_discard(game, card, pile);
}

/* Hooks. */

bool card_busy(const Game *game, Entity self, const Card *card) {
  return card_is_sliding(card) || card->leaves_in || card->is_dying;
}

void card_start(Game *game, Entity self, Card *card) {
  Deck *deck = holder_of(game, card).deck;
  if (deck) card->first_deck = deck->base.entity;
  if (!card_busy(game, self, card)) component_sleep(game->world, &card->base);
}

void card_changed(Game *game, Entity self, Card *card, int property) {
  if (property == CARD_FACE_UP) count_up(&card->alias_generation);
  if (property == CARD_PLAYED_BY) card->player = NO_ENTITY;
  Holder holder = holder_of(game, card);
  if (property == CARD_FACE_UP && card->face_up) card->is_unseen = false;
  bool turned = property == CARD_FACE_UP && holder.zone &&
                (holder.zone->turn_top_up || holder.zone->layout == PLAY_ZONE_LAYOUT_COLUMN);
  if (turned || (property == CARD_SIZE && holder.component))
    holder_invalidate(game, holder.component->entity);
}

void card_update(Game *game, Entity self, Card *card) {
  Holder holder = holder_of(game, card);
  /* An edit or a script may have taken it out of where it was going. */
  if (!holder.component) card->slide = (Slide){0};
  if (!holder.zone) card->leaves_in = 0;

  if (card_busy(game, self, card)) game_resume_cause(game, card->cause);
  if (card_is_sliding(card)) advance_slide(game, card);
  if (card->is_dying)
    discard_dead(game, card);
  else if (card->leaves_in && --card->leaves_in == 0)
    leave_zone(game, card, holder.zone);
  if (!card_busy(game, self, card)) component_sleep(game->world, &card->base);
}

/* A prefab's card gets its name as it is made. */
void card_parts(const Game *game, Entity self, const Card *card, PartList *list) {
  if (list->world->game)
    list->add(list, &(Reached){REACHED_CARD, entity_name(list->world, self)}, NULL);
}

Rect card_area(const Game *game, Entity self, const Card *card) {
  return rect_around(vec2(0, 0), card->size);
}

Entity card_get_zone(const Game *game, Entity self, const Card *card) {
  Holder holder = holder_of(game, card);
  return holder.component ? holder.component->entity : NO_ENTITY;
}

bool card_get_is_top(const Game *game, Entity self, const Card *card) {
  Holder holder = holder_of(game, card);
  return holder.component && holder_top(game, holder.component->entity) == card;
}

bool card_get_is_resting(const Game *game, Entity self, const Card *card) {
  Holder holder = holder_of(game, card);
  if (holder.hand && holder.hand->grip == GRIP_DRAGGED && entity_equal(holder.hand->pointed, self))
    return false;
  if (carry_of_card(game, card)) return false;
  return !card_is_sliding(card) && !holder_needs_layout(holder);
}

void card_lint(const Game *game, Entity self, const Card *card, Checker *checker) {
  checker_words(checker, checker_site_of(checker, &card->base, "title"), card_title(game, card),
                "");
  checker_words(checker, checker_site_of(checker, &card->base, "text"),
                game_chars(game, card->text), "");
}
