/* Packs a snapshot as its differences from a base snapshot. A search keeps one for each position
 * that it has yet to expand, and most differ from the first in a few hundred bytes. It has about a
 * microsecond for each, which is a tenth of what a general compressor with a dictionary takes. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"

/* Any number of threads may use one. */
typedef struct {
  Buffer bytes;
  Map offsets; /* from the hash of a few bytes to 1 + where they first stand */
} DeltaBase;

/* It takes the buffer over. */
DeltaBase delta_base_make(Buffer bytes);
void delta_base_free(DeltaBase *base);

/* The first appends to `packed`. The second replaces what `bytes` holds. */
void delta_pack(const DeltaBase *base, const Buffer *bytes, Buffer *packed);
void delta_unpack(const DeltaBase *base, const char *packed, size_t length, Buffer *bytes);
