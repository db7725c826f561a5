/* What a field of the kind `data` holds: JSON as it was given, and once a script has run on it a
 * tree (data_tree.h). data_field.h reads and sets it. */
#pragma once

#include "engine/reflect/heap.h"

typedef struct {
  List json;       /* compact. While there is any, the tree is out of date */
  uint32_t room;   /* the size as JSON for which the game's budget was asked */
  uint64_t root;   /* a Packed table, or nil */
  uint64_t layout; /* a hash of where each table was ever put, by which caches know the tree */
  uint32_t long_bytes,
      longest;   /* of strings of LONG_STRING bytes or more: all, and a bound on one */
  bool is_exact; /* sizes count each float's digits, which is slow, and not the most it may have */
} Data;
