/* A position is a game less what can't matter to its future: the frame's number, looks, stale
 * fields, counts that nothing reads. Schemas mark such fields, and reads.h says which of them have
 * turned out to matter after all. Searches tell positions apart by a hash. */
#pragma once

#include "engine/game/game.h"

/* Only for comparing, and only among games that have the same texts under the same numbers. */
typedef struct {
  uint64_t low, high;
} PositionHash;

static inline bool position_hash_equal(PositionHash a, PositionHash b) {
  return a.low == b.low && a.high == b.high;
}

/* What more to leave out of the scene on top, where a player goes by walks. */
typedef struct {
  Entity walker;     /* its place counts to the nearest half unit, */
  bool omits_walker; /* or not at all */
  Entities wanderers;
} PositionBlur;

typedef struct PositionHasher PositionHasher;

/* One thread uses it at a time. `reads` is what to take as read. */
PositionHasher *position_hasher_create(const Engine *engine, Reads reads);
void position_hasher_destroy(PositionHasher *hasher);

/* `blur` may be NULL. Places and changing vectors count to about a millionth. */
PositionHash position_hash(PositionHasher *hasher, const Game *game, const PositionBlur *blur);

/* Whether a stored field is part of a position, apart from its `matters_while`. */
bool position_has_field(Reads reads, const ComponentType *type, const Field *field);

/* Of one value, and of a property that is data. These are the same in every process. */
uint64_t position_hash_value(const World *world, Value value);
uint64_t position_hash_data(const World *world, const Component *component, const Field *property);
