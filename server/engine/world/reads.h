/* Much of a game's state can matter only if something looks at it: a count of beats, the frame's
 * number, the way that an entity faces. Whatever looks at such a thing notes it here. A search
 * leaves out of its positions what is never noted, which is then proved to make no difference. */
#pragma once

#include "engine/reflect/type_set.h"

typedef enum {
  READS_CLOCK = 1 << 0,     /* the frame's number */
  READS_FACING = 1 << 1,    /* of any entity */
  READS_POINTER = 1 << 2,   /* where it is */
  READS_TRAILS = 1 << 3,    /* how an entity moved in the frame before */
  READS_PRESSES = 1 << 4,   /* whether a direction that is down went down just now */
  READS_FREE_ROWS = 1 << 5, /* the order in which new components fill the gaps in a pool */
  READS_WANDERERS = 1 << 6, /* where they are */
  READS_ALL_TYPES = 1 << 7, /* as if every type were in `types` */
} ReadsFlag;

typedef struct {
  TypeSet types; /* of which a field was read that matters only then */
  uint32_t flags;
} Reads;

/* Whether that added anything. */
static inline bool reads_add(Reads *reads, Reads more) {
  bool is_new = (more.flags & ~reads->flags) ||
                !type_set_is_empty(type_set_without(more.types, reads->types));
  *reads = (Reads){type_set_union(reads->types, more.types), reads->flags | more.flags};
  return is_new;
}
