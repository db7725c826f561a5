/* For a bot's simulations: the cards that its team can't see are dealt again among the places that
 * they have. A card's back shows which deck it belongs to, so decks don't mix. */
#include "components/cards/card.h"
#include "components/cards/holder.h"
#include "engine/game/guess.h"

/* Where a hidden card lies, with all that goes with the place and not with the card. */
typedef struct {
  Card *card;
  uint32_t home;
  Entity parent, next;
  Vec2 position;
  double rotation;
  Card was;
  HolderState holder;
} Place;

static int compare_ids(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

static int compare_cards(const void *a, const void *b) {
  const Place *first = a, *second = b;
  return first->home != second->home
             ? compare_ids(first->home, second->home)
             : compare_ids(first->card->base.entity.id, second->card->base.entity.id);
}

/* In tree order. A card that another lies inside stays where it is. */
static size_t list_places(Game *game, Text team, Place *places) {
  const World *world = game->world;
  size_t count = 0;
  each_inside (entity, world, WORLD_ROOT) {
    Card *card = entity_is_active(world, entity) ? card_of(game, entity) : NULL;
    if (!card || card_face_is_seen(game, entity, team)) continue;
    if (count && entity_is_inside(world, entity, places[count - 1].card->base.entity)) count--;
    const Deck *home = card_home(game, card);
    places[count++] = (Place){card,
                              home ? home->base.entity.id : 0,
                              entity_parent(world, entity),
                              entity_next_sibling(world, entity),
                              entity_position(world, entity),
                              entity_node(world, entity)->rotation,
                              *card,
                              holder_save_state(game, holder_of(game, card))};
  }
  return count;
}

/* Takes any of the cards of that home that are left. `pack` is sorted by home and then by id, so
 * what is drawn does not depend on how the cards really lie. */
static Card *draw(Game *game, Place *pack, size_t count, uint32_t home) {
  size_t first = 0, end = count;
  while (first < end && (pack[first].home != home || !pack[first].card)) first++;
  while (pack[end - 1].home != home) end--;
  Place *pick = &pack[first + random_below(&game->state.random, (uint32_t)(end - first))];
  Card *card = pick->card;
  pick->card = pack[first].card;
  pack[first].card = NULL;
  return card;
}

static void put_in_place(Game *game, Card *card, const Place *place, Entity next) {
  Entity entity = card->base.entity;
  if (!entity_reparent(game->world, entity, place->parent, next, NULL)) return;
  entity_teleport(game->world, entity, place->position);
  entity_node(game->world, entity)->rotation = place->rotation;
  card->face_up = place->was.face_up;
  card->is_unseen = place->was.is_unseen;
  card->slide = place->was.slide;
  card->leaves_in = place->was.leaves_in;
  card->chosen = place->was.chosen;
  card_set_player(game, card, card_player(game, (Card *)&place->was));
  if (card_busy(game, entity, card)) component_wake(game->world, &card->base);
}

void card_guess(Game *game, Entity self, Card *card, Guess *guess) {
  if (guess->has_dealt) return;
  guess->has_dealt = true;
  size_t most = game->world->pools[TYPE_CARD].rows.count;
  Place *places = arena_new(game->scratch, Place, most);
  Place *pack = arena_new(game->scratch, Place, most);
  size_t count = list_places(game, guess->team, places);
  memcpy(pack, places, count * sizeof *pack);
  qsort(pack, count, sizeof *pack, compare_cards);

  /* From the last, so that whatever comes next in a place is there already. */
  for (size_t i = count; i--;) {
    Card *drawn = draw(game, pack, count, places[i].home);
    map_set(&guess->stand_ins, places[i].card->base.entity.id, drawn->base.entity.id);
    put_in_place(game, drawn, &places[i], guess_stand_in(guess, game->world, places[i].next));
  }
  for (size_t i = 0; i < count; i++)
    holder_restore_state(holder_at(game, places[i].parent), places[i].holder);
}
