#include "project/files/font_file.h"

#include <ft2build.h>
#include FT_FREETYPE_H

#include "engine/format/path.h"
#include "os/shared_library.h"

enum { LARGEST_FONT = 30 << 20 }; /* browsers take no more */
enum { HEADER_BYTES = 12, RECORD_BYTES = 16 };

#define FREETYPE_FUNCTIONS(X)                                                                      \
  X(FT_Done_FreeType) X(FT_Init_FreeType) X(FT_Load_Glyph) X(FT_New_Memory_Face)

typedef struct {
  FREETYPE_FUNCTIONS(LIBRARY_MEMBER)
} FreeType;

static bool freetype_load(FreeType *freetype, Error *error) {
  return LIBRARY_LOAD(LIBRARY_FREETYPE, FREETYPE_FUNCTIONS, freetype, error) ||
         error_within(error, "Checking a font needs FreeType (Debian's libfreetype6): ");
}

const char *font_file_type(const char *name) {
  return path_ends_with(name, ".ttf")   ? "font/ttf"
         : path_ends_with(name, ".otf") ? "font/otf"
                                        : NULL;
}

#define refuse(error, ...) error_set(error, ERROR_INVALID_ARGUMENT, __VA_ARGS__)

static bool begins_with(const Buffer *bytes, const char *tag) {
  return bytes->length >= HEADER_BYTES && memcmp(bytes->bytes, tag, 4) == 0;
}

static bool check_signature(const Buffer *bytes, Error *error) {
  if (begins_with(bytes, "wOFF") || begins_with(bytes, "wOF2"))
    return refuse(error, "is in WOFF. Use its TTF or OTF.");
  if (begins_with(bytes, "ttcf"))
    return refuse(error, "is a collection of several. Use the TTF or OTF of one.");
  if (bytes->length > LARGEST_FONT)
    return error_set(error, ERROR_LIMIT, "is over %d MB, which browsers do not take.",
                     LARGEST_FONT >> 20);
  return begins_with(bytes, "\0\1\0\0") || begins_with(bytes, "OTTO") ||
         begins_with(bytes, "true") || refuse(error, "is not in TrueType or OpenType.");
}

/* FreeType does without a table that is cut short or missing. A browser drops the whole font. */
static bool check_tables(const Buffer *bytes, Error *error) {
  static const char *const needed[] = {"cmap", "head", "hhea", "hmtx",
                                       "maxp", "name", "OS/2", "post"};
  bool has[COUNT_OF(needed)] = {0};
  size_t end = HEADER_BYTES + buffer_big_endian(bytes, 4, 2) * RECORD_BYTES;
  for (size_t at = HEADER_BYTES; at < end; at += RECORD_BYTES) {
    const char *record = bytes->bytes + at; /* a tag, a checksum, an offset and a length */
    if (end > bytes->length ||
        buffer_big_endian(bytes, at + 8, 4) + buffer_big_endian(bytes, at + 12, 4) > bytes->length)
      return refuse(error, "is cut short.");
    for (size_t i = 0; i < COUNT_OF(needed); i++) has[i] |= memcmp(record, needed[i], 4) == 0;
  }
  for (size_t i = 0; i < COUNT_OF(needed); i++)
    if (!has[i]) return refuse(error, "lacks the table \"%s\", which browsers need.", needed[i]);
  return true;
}

static bool check_glyphs(const FreeType *freetype, FT_Library library, const Buffer *bytes,
                         Error *error) {
  FT_Face face; /* it goes with the library */
  if (freetype->FT_New_Memory_Face(library, (const FT_Byte *)bytes->bytes, (FT_Long)bytes->length,
                                   0, &face))
    return refuse(error, "is damaged.");
  if (!FT_IS_SCALABLE(face)) return refuse(error, "has no outlines, so it can't be scaled.");
  if (!face->charmap) return refuse(error, "does not map Unicode's characters to its glyphs.");
  for (FT_Long glyph = 0; glyph < face->num_glyphs; glyph++)
    if (freetype->FT_Load_Glyph(face, (FT_UInt)glyph, FT_LOAD_NO_SCALE))
      return refuse(error, "is damaged in glyph %ld.", glyph);
  return true;
}

bool font_file_check(const char *name, const Buffer *bytes, Error *error) {
  FreeType freetype;
  FT_Library library;
  if (!freetype_load(&freetype, error)) return false;
  if (freetype.FT_Init_FreeType(&library))
    return error_set(error, ERROR_IO, "FreeType could not be started.");
  bool ok = check_signature(bytes, error) && check_tables(bytes, error) &&
            check_glyphs(&freetype, library, bytes, error);
  freetype.FT_Done_FreeType(library);
  return ok || error_within(error, "The font %.300s ", name);
}
