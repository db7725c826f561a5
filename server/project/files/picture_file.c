#include "project/files/picture_file.h"

#include <libexif/exif-data.h>
#include <stb_image.h>
#include <zlib.h>

const char *picture_file_type(const Buffer *bytes) {
  static const char *const types[][2] = {{"\x89PNG", "image/png"},
                                         {"GIF8", "image/gif"},
                                         {"\xFF\xD8\xFF", "image/jpeg"},
                                         {"BM", "image/bmp"}};
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (bytes->length >= 4 && memcmp(bytes->bytes, types[i][0], strlen(types[i][0])) == 0)
      return types[i][1];
  return NULL;
}

static bool is_damaged(const char *name, Error *error) {
  return error_set(error, ERROR_INVALID_ARGUMENT, "The picture %.300s is damaged or cut short.",
                   name);
}

/* stb_image calls a PNG that is too large for it unknown, so its size is read from the header. */
static int png_side(const Buffer *bytes, size_t offset) {
  if (bytes->length < 24 || memcmp(bytes->bytes + 12, "IHDR", 4) != 0) return 0;
  return (int)MIN(buffer_big_endian(bytes, offset, 4), INT32_MAX);
}

/* Sets the size, as stored, where the header is good. */
static bool read_header(const char *name, const Buffer *bytes, PictureFile *picture, Error *error) {
  if (!picture_file_type(bytes))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "%.300s is not a picture in PNG, GIF, JPEG or BMP%s.", name,
                     bytes->length ? "" : ": it is empty");
  int width = png_side(bytes, 16), height = png_side(bytes, 20);
  bool is_known = stbi_info_from_memory((const stbi_uc *)bytes->bytes, (int)bytes->length, &width,
                                        &height, NULL);
  if (height < 0 && height > INT32_MIN) height = -height; /* a BMP stored from the top down */
  if (MAX(width, height) > PICTURE_SIDE_LIMIT)
    return error_set(error, ERROR_LIMIT,
                     "The picture %.300s is %d by %d pixels, and a side may have %d.", name, width,
                     height, PICTURE_SIDE_LIMIT);
  if (!is_known || MIN(width, height) <= 0) return is_damaged(name, error);
  *picture = (PictureFile){NULL, width, height};
  return true;
}

/* stb_image reads zeros past the end of a GIF or BMP without a word, so it is given the bytes as a
 * stream that notices. */
typedef struct {
  const Buffer *bytes;
  size_t at;
  bool is_overrun;
} Stream;

static int stream_read(void *context, char *out, int size) {
  Stream *stream = context;
  size_t count = MIN((size_t)size, stream->bytes->length - stream->at);
  memcpy(out, stream->bytes->bytes + stream->at, count);
  stream->at += count;
  stream->is_overrun |= size && !count;
  return (int)count;
}

static void stream_skip(void *context, int count) {
  Stream *stream = context;
  stream->at = MIN(stream->at + (size_t)count, stream->bytes->length);
}

static int stream_is_at_end(void *context) {
  const Stream *stream = context;
  return stream->at == stream->bytes->length;
}

typedef enum { CHUNKS_WHOLE, CHUNKS_MISMATCHED, CHUNKS_CUT_SHORT } Chunks;

/* What stb_image passes over in a PNG and a browser does not: whether the file holds each chunk,
 * since stb_image allocates whatever length one claims; the checksums of the chunks that hold the
 * picture; and Exif data before the pixels, which this adds to `exif`. */
static Chunks read_png_chunks(const Buffer *bytes, Buffer *exif) {
  enum { SIGNATURE = 8, HEAD = 8, FRAMING = 12 }; /* a length and a type, the data, then a CRC */
  bool has_pixels = false, is_matched = true;
  for (size_t at = SIGNATURE, length; at + HEAD <= bytes->length; at += FRAMING + length) {
    const char *type = bytes->bytes + at + 4, *data = type + 4;
    length = buffer_big_endian(bytes, at, 4);
    if (memcmp(type, "IEND", 4) == 0) break;
    if ((uint64_t)length + FRAMING > bytes->length - at) return CHUNKS_CUT_SHORT;
    bool is_critical = !(*type & 0x20);
    uint64_t checksum = buffer_big_endian(bytes, at + HEAD + length, 4);
    is_matched &= !is_critical || crc32_z(0, (const Bytef *)type, 4 + length) == checksum;
    has_pixels |= memcmp(type, "IDAT", 4) == 0;
    if (has_pixels || !is_matched || memcmp(type, "eXIf", 4) != 0) continue;
    buffer_add(exif, "Exif\0\0", 6);
    buffer_add(exif, data, length);
  }
  return is_matched ? CHUNKS_WHOLE : CHUNKS_MISMATCHED;
}

/* From 1, which is upright, to 8. `bytes` is a JPEG, or Exif data as it stands in one. */
static int read_orientation(const Buffer *bytes) {
  ExifData *exif = exif_data_new_from_data((const uint8_t *)bytes->bytes, (unsigned)bytes->length);
  if (!exif) return 1;
  const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  int orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->components == 1
                        ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                        : 1;
  exif_data_unref(exif);
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

/* False for want of memory. */
static bool turn_upright(PictureFile *picture, int orientation) {
  static const struct {
    bool is_transposed, from_right, from_bottom; /* the last two are of the picture as stored */
  } turns[] = {[2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
               [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
               [8] = {true, true, false}};
  if (orientation == 1) return true;
  size_t width = (size_t)picture->width, height = (size_t)picture->height;
  uint8_t *upright = malloc(width * height * 4);
  for (size_t y = 0; upright && y < height; y++) {
    for (size_t x = 0; x < width; x++) {
      size_t across = turns[orientation].from_right ? width - 1 - x : x;
      size_t down = turns[orientation].from_bottom ? height - 1 - y : y;
      size_t to = turns[orientation].is_transposed ? across * height + down : down * width + across;
      memcpy(upright + to * 4, picture->pixels + (y * width + x) * 4, 4);
    }
  }
  free(picture->pixels);
  picture->pixels = upright;
  if (turns[orientation].is_transposed) *picture = (PictureFile){upright, (int)height, (int)width};
  return upright;
}

static bool lacks_memory(const char *name, Error *error) {
  return error_set(error, ERROR_LIMIT,
                   "The picture %.300s is too large to decode. Save it with fewer pixels.", name);
}

bool picture_file_decode(const char *name, const Buffer *bytes, PictureFile *picture,
                         Error *error) {
  *picture = (PictureFile){0};
  if (!read_header(name, bytes, picture, error)) return false;
  const char *type = picture_file_type(bytes);
  Buffer exif = {0};
  Chunks chunks = strcmp(type, "image/png") == 0 ? read_png_chunks(bytes, &exif) : CHUNKS_WHOLE;
  int orientation = read_orientation(strcmp(type, "image/jpeg") == 0 ? bytes : &exif);
  buffer_free(&exif);
  if (chunks == CHUNKS_CUT_SHORT) return is_damaged(name, error);

  Stream stream = {bytes};
  picture->pixels =
      stbi_load_from_callbacks(&(stbi_io_callbacks){stream_read, stream_skip, stream_is_at_end},
                               &stream, &picture->width, &picture->height, NULL, STBI_rgb_alpha);
  if (!picture->pixels) {
    const char *reason = stbi_failure_reason();
    bool is_too_large = reason && (!strcmp(reason, "outofmem") || !strcmp(reason, "too large"));
    return is_too_large ? lacks_memory(name, error) : is_damaged(name, error);
  }
  if (!turn_upright(picture, orientation)) return lacks_memory(name, error);
  return (chunks == CHUNKS_WHOLE && !stream.is_overrun) || is_damaged(name, error);
}
