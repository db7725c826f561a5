/* iconv converts, and utf8proc validates. The encoding is chosen by a fixed rule, since the
 * detectors of ICU and uchardet miss unmarked UTF-16 in Japanese or Russian, and take short
 * Windows-1252 for other code pages: a byte-order mark decides; else a NUL byte means UTF-16 or
 * UTF-32; else the text is UTF-8 or, failing that, Windows-1252. */
#include "engine/format/text_file.h"

#include <assert.h>
#include <errno.h>
#include <iconv.h>
#include <utf8proc.h>

#define UTF8_MARK "\xEF\xBB\xBF"
#define STARTS_WITH(buffer, literal)                                                               \
  ((buffer)->length >= sizeof(literal) - 1 &&                                                      \
   !memcmp((buffer)->bytes, literal, sizeof(literal) - 1))

typedef struct {
  size_t valid, invalid; /* sequences outside ASCII */
  size_t first_invalid;
} Utf8Scan;

static Utf8Scan scan_utf8(const char *chars, size_t length) {
  Utf8Scan scan = {0};
  for (size_t at = 0; at < length; at++) {
    if ((unsigned char)chars[at] < 0x80) continue;
    utf8proc_int32_t point;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)chars + at,
                                             (utf8proc_ssize_t)(length - at), &point);
    if (size > 0) {
      scan.valid++;
      at += (size_t)size - 1;
    } else if (!scan.invalid++) {
      scan.first_invalid = at;
    }
  }
  return scan;
}

bool text_is_utf8(const char *chars, size_t length) { return !scan_utf8(chars, length).invalid; }

bool text_file_locate_error(const char *name, const char *text, size_t offset, Error *error) {
  assert(name && text);
  size_t line = 1, column = 0;
  for (size_t at = 0; at < offset; at++) {
    if (text[at] == '\n') {
      line++;
      column = 0;
    } else if ((text[at] & 0xC0) != 0x80) {
      column++;
    }
  }
  return error_within(error, "%.300s, line %zu, column %zu: ", name, line, MAX(column, 1));
}

bool text_is_merge_conflict(const char *line, Error *error) {
  if (strncmp(line, "<<<<<<< ", 8) != 0 && strncmp(line, "<<<<<<<\n", 8) != 0) return false;
  error_fill(error, ERROR_INVALID_ARGUMENT,
             "a merge left a conflict here. Keep one side, and remove the lines that start with "
             "<<<<<<<, ======= and >>>>>>>.");
  return true;
}

/* Appends as much as is valid in the encoding, as UTF-8. False if that is not all. */
static bool decode(const char *encoding, const Buffer *bytes, Buffer *text) {
  buffer_string(text);
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) return false;
  char *in = bytes->bytes;
  size_t left = bytes->length;
  for (bool needs_room = true; needs_room;) {
    size_t room = left + 16;
    char *out = buffer_reserve(text, room);
    needs_room = iconv(converter, &in, &left, &out, &room) == (size_t)-1 && errno == E2BIG;
    text->length = (size_t)(out - text->bytes);
  }
  iconv_close(converter);
  return !left;
}

/* What shows that a wide encoding is the right one, weakest first. In the wrong byte order, ASCII
 * turns into other characters. */
typedef enum { SIGN_NONE, SIGN_ASCII_START, SIGN_DELIMITER, SIGN_LINE_BREAK } Sign;

static Sign sign_of(const char *encoding, const Buffer *bytes) {
  Buffer text = {0};
  decode(encoding, bytes, &text);
  const char *chars = buffer_string(&text);
  Sign sign = !*chars || strlen(chars) < text.length ? SIGN_NONE
              : strpbrk(chars, "\n\r")               ? SIGN_LINE_BREAK
              : strpbrk(chars, ",;\t")               ? SIGN_DELIMITER
              : (unsigned char)*chars < 0x80         ? SIGN_ASCII_START
                                                     : SIGN_NONE;
  buffer_free(&text);
  return sign;
}

/* The name of the encoding if it is UTF-16 or UTF-32, else NULL. */
static const char *wide_encoding(const Buffer *bytes) {
  static const char *const WIDE[] = {"UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE"};
  if (STARTS_WITH(bytes, "\xFF\xFE\0\0")) return "UTF-32LE";
  if (STARTS_WITH(bytes, "\0\0\xFE\xFF")) return "UTF-32BE";
  if (STARTS_WITH(bytes, "\xFF\xFE")) return "UTF-16LE";
  if (STARTS_WITH(bytes, "\xFE\xFF")) return "UTF-16BE";
  const char *nul = memchr(bytes->bytes, '\0', bytes->length), *best = NULL;
  /* Past a few words, a lone NUL is damage to 8-bit text, which would decode to nonsense. */
  if (!nul || (bytes->length >= 32 && nul == bytes_find_last(bytes->bytes, '\0', bytes->length)))
    return NULL;
  Sign strongest = SIGN_NONE;
  for (size_t i = 0; i < COUNT_OF(WIDE); i++) {
    Sign sign = sign_of(WIDE[i], bytes);
    if (sign <= strongest) continue;
    strongest = sign;
    best = WIDE[i];
  }
  return best;
}

static bool convert(const char *name, const char *encoding, Buffer *bytes, Error *error) {
  Buffer text = {0};
  bool is_whole = decode(encoding, bytes, &text);
  buffer_free(bytes);
  *bytes = text;
  if (is_whole) return true;
  error_fill(error, ERROR_INVALID_ARGUMENT,
             "what follows is neither UTF-8 nor %s. Save the file as UTF-8.", encoding);
  return text_file_locate_error(name, text.bytes, text.length, error);
}

/* Windows-1252 now and then looks like UTF-8 by chance, but not most of the time: text that does is
 * UTF-8 with damage in it, and to convert it would garble every accent. */
static bool convert_narrow(const char *name, Buffer *bytes, Error *error) {
  Utf8Scan scan = scan_utf8(bytes->bytes, bytes->length);
  if (!scan.invalid) return true;
  if (scan.valid <= scan.invalid && !STARTS_WITH(bytes, UTF8_MARK))
    return convert(name, "WINDOWS-1252", bytes, error);
  error_fill(error, ERROR_INVALID_ARGUMENT,
             "this character is not UTF-8, though the rest of the file is. Type it again.");
  return text_file_locate_error(name, bytes->bytes, scan.first_invalid + 1, error);
}

/* "\r\r\n" is one line end: it is what a Windows program makes of a "\r\n" that it writes. */
static void unify_line_ends(Buffer *text) {
  const char *in = buffer_string(text), *end = in + text->length;
  char *out = text->bytes;
  while (strncmp(in, UTF8_MARK, 3) == 0) in += 3;
  if (in < end && end[-1] == '\x1A') end--; /* the end-of-file mark of DOS */
  if (in == out && !memchr(in, '\r', text->length)) in = out += end - in;
  for (; in < end; in++) {
    if (*in != '\r')
      *out++ = *in;
    else if (in[1] != '\n' && strncmp(in, "\r\r\n", 3) != 0)
      *out++ = '\n';
  }
  text->length = (size_t)(out - text->bytes);
  *out = '\0';
}

static bool is_not_text(const char *name, Error *error) {
  return error_set(error, ERROR_INVALID_ARGUMENT,
                   "%.300s is not text: it holds zero bytes. Save it as UTF-8 text.", name);
}

bool text_file_decode(const char *name, Buffer *bytes, Error *error) {
  buffer_string(bytes);
  if (STARTS_WITH(bytes, "PK\3\4") || STARTS_WITH(bytes, "\xD0\xCF\x11\xE0"))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "%.300s is a workbook or an archive, not text. From a spreadsheet, save it "
                     "as CSV.",
                     name);
  const char *wide = wide_encoding(bytes);
  if (wide && !convert(name, wide, bytes, error)) return false;
  if (memchr(bytes->bytes, '\0', bytes->length)) return is_not_text(name, error);
  if (!wide && !convert_narrow(name, bytes, error)) return false;
  unify_line_ends(bytes);
  return true;
}
