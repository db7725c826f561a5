#include "project/files/pack.h"

#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

void pack_bytes(Buffer *packed, const void *bytes, size_t length) {
  ZSTD_CCtx *context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  size_t room = ZSTD_compressBound(length);
  char *out = memory_resize(NULL, room, 1);
  size_t size = ZSTD_compress2(context, out, room, bytes, length);
  packed->length = 0;
  /* With room for the worst case only memory can fail, and an empty result would get stored. */
  if (ZSTD_isError(size)) {
    fputs("diorama: out of memory while compressing\n", stderr);
    abort();
  }
  buffer_add(packed, out, size);
  free(out);
  ZSTD_freeCCtx(context);
}

bool unpack_bytes(Buffer *bytes, const Buffer *packed) {
  unsigned long long length = ZSTD_getFrameContentSize(packed->bytes, packed->length);
  bytes->length = 0;
  if (length > UINT32_MAX) return false; /* its errors are such numbers too */
  size_t size =
      ZSTD_decompress(buffer_reserve(bytes, length), length, packed->bytes, packed->length);
  if (size == length) bytes->length = size;
  return size == length;
}
