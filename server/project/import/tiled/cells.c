/* A tile layer's numbers, from any of Tiled's encodings. */
#include <inttypes.h>
#include <zstd.h>
#include <zstd_errors.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/base64.h"
#include "project/import/tiled/tiled.h"

/* Decoders answer as `cells_decode_list` does, but these two count bytes. */

static size_t inflate_bytes(const Buffer *packed, void *out, size_t size) {
  enum { EITHER_HEADER = 32 };
  z_stream stream = {.next_in = (const Bytef *)packed->bytes,
                     .avail_in = (uInt)packed->length,
                     .next_out = out,
                     .avail_out = (uInt)size};
  if (inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) != Z_OK) return CELLS_DAMAGED;
  int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (status == Z_STREAM_END) return stream.total_out;
  return status == Z_BUF_ERROR && stream.avail_in ? CELLS_TOO_MANY : CELLS_DAMAGED;
}

static size_t unzstd_bytes(const Buffer *packed, void *out, size_t size) {
  size_t found = ZSTD_decompress(out, size, packed->bytes, packed->length);
  if (!ZSTD_isError(found)) return found;
  return ZSTD_getErrorCode(found) == ZSTD_error_dstSize_tooSmall ? CELLS_TOO_MANY : CELLS_DAMAGED;
}

static size_t decode_base64(const char *text, const char *compression, uint32_t *numbers,
                            size_t count) {
  Buffer packed = {0};
  size_t size = count * sizeof *numbers, found;
  if (!base64_decode(&packed, text, strlen(text))) {
    found = CELLS_DAMAGED;
  } else if (strcmp(compression, "zstd") == 0) {
    found = unzstd_bytes(&packed, numbers, size);
  } else if (*compression) {
    found = inflate_bytes(&packed, numbers, size);
  } else {
    found = packed.length > size ? CELLS_TOO_MANY : packed.length;
    memcpy(numbers, buffer_string(&packed), MIN(packed.length, size));
  }
  buffer_free(&packed);
  if (found >= CELLS_TOO_MANY) return found;
  for (size_t i = 0; i < found / sizeof *numbers; i++) {
    const uint8_t *bytes = (const uint8_t *)&numbers[i]; /* the lowest comes first */
    numbers[i] = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
  }
  return found / sizeof *numbers;
}

/* `block` is the layer, or one of its chunks. */
static void decode(Importer *importer, Element layer, Element block, const Cells *cells) {
  const char *encoding = element_text(layer, "encoding"),
             *compression = element_text(layer, "compression");
  const char *place = arena_format(importer->arena, "%.200s: the layer \"%.100s\"", layer.path,
                                   element_text(layer, "name"));
  bool is_base64 = strcmp(encoding, "base64") == 0;
  if (*encoding && !is_base64 && strcmp(encoding, "csv") != 0)
    import_fail(importer, ERROR_INVALID_ARGUMENT,
                "%s has the encoding \"%.40s\". Save it as CSV or base64.", place, encoding);
  if (is_base64 && *compression && strcmp(compression, "zlib") != 0 &&
      strcmp(compression, "gzip") != 0 && strcmp(compression, "zstd") != 0)
    import_fail(importer, ERROR_INVALID_ARGUMENT,
                "%s has the compression \"%.40s\". Save it with zlib, gzip, zstd or none.", place,
                compression);
  if (importer->has_failed) return;

  size_t count = (size_t)(cells->width * cells->height);
  const json_t *data = json_object_get(block.json, "data");
  size_t found =
      is_base64 && !json_is_array(data)
          ? decode_base64(element_text(block, "data"), compression, cells->numbers, count)
          : cells_decode_list(data, cells->numbers, count);
  if (found == count) return;
  const char *fault = found == CELLS_DAMAGED
                          ? "is damaged or truncated: its data does not decode to"
                      : found == CELLS_TOO_MANY
                          ? "holds more than"
                          : arena_format(importer->arena, "is truncated: it holds %zu of", found);
  import_fail(importer, ERROR_INVALID_ARGUMENT,
              "%s %s the %zu tiles (%" PRId64 " by %" PRId64 ") that its size calls for. Save the "
              "map again from Tiled.",
              place, fault, count, cells->width, cells->height);
}

static Cells measure(Importer *importer, Element block, bool is_chunk) {
  Cells cells = {.width = element_whole(importer, block, "width", 0, INT32_MAX)};
  cells.height = element_whole(importer, block, "height", 0, INT32_MAX);
  if (is_chunk) cells.left = element_whole(importer, block, "x", INT32_MIN, INT32_MAX);
  if (is_chunk) cells.top = element_whole(importer, block, "y", INT32_MIN, INT32_MAX);
  return cells;
}

static Cells measure_chunks(Importer *importer, Element chunks) {
  int64_t left = INT64_MAX, top = INT64_MAX, right = INT64_MIN, bottom = INT64_MIN;
  for (size_t i = 0; i < json_array_size(chunks.json); i++) {
    Cells chunk = measure(importer, element_item(chunks, i), true);
    left = MIN(left, chunk.left);
    top = MIN(top, chunk.top);
    right = MAX(right, chunk.left + chunk.width);
    bottom = MAX(bottom, chunk.top + chunk.height);
  }
  return (Cells){left, top, right - left, bottom - top, NULL};
}

static void paste_chunks(Importer *importer, Element layer, Element chunks, Cells *cells) {
  size_t used = 0;
  for (size_t i = 0; i < json_array_size(chunks.json); i++) {
    Cells chunk = measure(importer, element_item(chunks, i), true);
    if (!cells_allocate(importer, element_text(layer, "name"), &chunk, &used)) return;
    decode(importer, layer, element_item(chunks, i), &chunk);
    for (int64_t row = 0; row < chunk.height; row++)
      memcpy(cells->numbers + (chunk.top - cells->top + row) * cells->width + chunk.left -
                 cells->left,
             chunk.numbers + row * chunk.width, (size_t)chunk.width * sizeof *chunk.numbers);
    free(chunk.numbers);
  }
}

Cells cells_read(Importer *importer, Element layer) {
  Element chunks = element_member(layer, "chunks");
  const char *text = element_text(layer, "data");
  bool has_chunks = json_array_size(chunks.json) > 0;
  bool has_data =
      text[strspn(text, " \t\n")] || json_array_size(json_object_get(layer.json, "data"));
  if (importer->tiled->is_infinite && !has_chunks && !has_data) return (Cells){0};
  Cells cells = has_chunks ? measure_chunks(importer, chunks) : measure(importer, layer, false);
  if (!cells_allocate_layer(importer, element_text(layer, "name"), &cells)) return (Cells){0};
  if (has_chunks)
    paste_chunks(importer, layer, chunks, &cells);
  else
    decode(importer, layer, layer, &cells);
  return cells;
}
