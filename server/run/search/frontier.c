#include "run/search/frontier.h"

typedef enum { NEW_FACT, NEW_IN_STORY, NEW_POSE, NOT_NEW, NOVELTIES } Novelty;

enum { RANKS = 512, SEEN_BITS = 1 << 27, BYTES_OF_ALLOCATION = 16 };

/* In 16ths, how often each is drawn from first. */
static const uint8_t shares[NOVELTIES] = {6, 7, 2, 1};

typedef struct {
  Array(OpenPosition) entries;
  size_t head;
} Queue;

typedef struct {
  Queue by_rank[RANKS];
  Array(uint16_t) ranks; /* whose queues are not empty, lowest first */
} Tier;

struct Frontier {
  Tier tiers[NOVELTIES];
  size_t count, bytes;

  /* By novelty. */
  uint64_t *seen; /* a bit for each hash. One that is set by chance only delays a position */
  Map level_by_story;
  double first_own;
  Random random;
};

Frontier *frontier_create(bool by_novelty) {
  Frontier *frontier = memory_zeroed(1, sizeof *frontier);
  if (by_novelty) frontier->seen = memory_zeroed(SEEN_BITS / 64, sizeof(uint64_t));
  return frontier;
}

void frontier_destroy(Frontier *frontier) {
  if (!frontier) return;
  for (Tier *tier = frontier->tiers; tier < frontier->tiers + NOVELTIES; tier++) {
    for (Queue *queue = tier->by_rank; queue < tier->by_rank + RANKS; queue++) {
      while (queue->head < queue->entries.count) free(queue->entries.items[queue->head++].packed);
      array_free(&queue->entries);
    }
    array_free(&tier->ranks);
  }
  free(frontier->seen);
  map_free(&frontier->level_by_story);
  free(frontier);
}

static size_t size_of(const OpenPosition *open) {
  return open->length + 2 * sizeof *open + BYTES_OF_ALLOCATION;
}

size_t frontier_size(const Frontier *frontier) {
  return frontier->bytes + (frontier->seen ? SEEN_BITS / 8 : 0) +
         frontier->level_by_story.capacity * sizeof(MapEntry);
}

/* Pushing */

static bool is_first_sight(Frontier *frontier, uint64_t hash) {
  uint64_t *word = &frontier->seen[hash % SEEN_BITS / 64], bit = UINT64_C(1) << hash % 64;
  bool is_new = !(*word & bit);
  *word |= bit;
  return is_new;
}

static Novelty novelty_of(Frontier *frontier, const Traits *traits, const uint64_t *facts) {
  uint64_t story = traits_mix(traits->story, (uint32_t)clamp_to_int(traits->own));
  Novelty novelty = NOT_NEW;
  if (is_first_sight(frontier, traits_mix(~story, traits->pose))) novelty = NEW_POSE;
  if (is_first_sight(frontier, story)) novelty = NEW_IN_STORY;
  for (const uint64_t *fact = facts; fact < facts + traits->fact_count; fact++) {
    if (is_first_sight(frontier, *fact)) novelty = NEW_FACT;
    if (is_first_sight(frontier, traits_mix(story, *fact))) novelty = MIN(novelty, NEW_IN_STORY);
    /* The first fact is where the steered entity is: this is for waiting on what moves. */
    if (is_first_sight(frontier, traits_mix(*facts, *fact))) novelty = MIN(novelty, NEW_POSE);
  }
  return novelty;
}

static uint16_t level_of(Frontier *frontier, uint64_t story, uint16_t parents_level) {
  uint32_t key = (uint32_t)story | 1;
  if (!map_get(&frontier->level_by_story, key))
    map_set(&frontier->level_by_story, key, (uint32_t)MIN(parents_level + 1, RANKS));
  return (uint16_t)map_get(&frontier->level_by_story, key);
}

static void enqueue(Tier *tier, uint16_t rank, OpenPosition open) {
  Queue *queue = &tier->by_rank[rank];
  if (!queue->entries.count) {
    array_push(&tier->ranks, rank);
    for (uint16_t *at = &array_last(&tier->ranks); at > tier->ranks.items && at[-1] > rank; at--) {
      at[0] = at[-1];
      at[-1] = rank;
    }
  }
  array_push(&queue->entries, open);
}

int frontier_push(Frontier *frontier, OpenPosition open, const Traits *traits,
                  const uint64_t *facts, bool is_nearer) {
  enum { FIRST_RANK = RANKS / 4 };
  Novelty novelty = NEW_FACT;
  int rank = 0;
  if (frontier->seen) {
    if (!open.id) frontier->first_own = traits->own;
    open.level = level_of(frontier, traits->story, open.level);
    novelty = traits->has_fallen ? NOT_NEW : novelty_of(frontier, traits, facts);
    if (is_nearer) novelty = NEW_FACT;
    /* What the player has, such as health, is worth keeping. */
    rank = clamp_to_int(FIRST_RANK + open.level + traits->own - frontier->first_own);
    rank = MIN(MAX(rank, 0), RANKS - 1);
  }
  enqueue(&frontier->tiers[novelty], (uint16_t)rank, open);
  frontier->count++;
  frontier->bytes += size_of(&open);
  return open.level;
}

/* Popping */

static Tier *draw_tier(Frontier *frontier) {
  Novelty novelty = 0;
  for (uint32_t share = random_below(&frontier->random, 16); share >= shares[novelty];)
    share -= shares[novelty++];
  if (frontier->tiers[novelty].ranks.count) return &frontier->tiers[novelty];
  Tier *tier = frontier->tiers;
  while (!tier->ranks.count) tier++;
  return tier;
}

/* Each rank is half as likely as the one above it, but now and then any is as likely as another. */
static size_t draw_rank(Frontier *frontier, const Tier *tier) {
  size_t count = tier->ranks.count;
  uint64_t bits = random_next(&frontier->random);
  if (bits % 4 == 0) return (bits >> 8) % count;
  return count - 1 - (size_t)__builtin_ctzll(bits >> 2 | UINT64_C(1) << 62) % count;
}

bool frontier_pop(Frontier *frontier, OpenPosition *open) {
  if (!frontier->count) return false;
  Tier *tier = frontier->seen ? draw_tier(frontier) : frontier->tiers;
  size_t place = frontier->seen ? draw_rank(frontier, tier) : 0;
  Queue *queue = &tier->by_rank[tier->ranks.items[place]];
  *open = queue->entries.items[queue->head++];
  if (queue->head * 2 >= queue->entries.count) {
    queue->entries.count -= queue->head;
    memmove(queue->entries.items, queue->entries.items + queue->head,
            queue->entries.count * sizeof *open);
    queue->head = 0;
  }
  if (!queue->entries.count) array_remove(&tier->ranks, place);
  frontier->count--;
  frontier->bytes -= size_of(open);
  return true;
}
