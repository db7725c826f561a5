/* Compressed bytes with a checksum: how the journal keeps whole scenes. */
#pragma once

#include "base/buffer.h"

/* Both replace what their first buffer holds. */
void pack_bytes(Buffer *packed, const void *bytes, size_t length);
bool unpack_bytes(Buffer *bytes, const Buffer *packed); /* false where they are damaged */
