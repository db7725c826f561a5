#include "project/files/zip_xml.h"

#include <expat.h>
#include <minizip/unzip.h>

enum { BLOCK_SIZE = 1 << 16, ANY_CASE = 2 };

static voidpf open_bytes(voidpf bytes, const void *name, int mode) {
  return fmemopen(((Buffer *)bytes)->bytes, ((Buffer *)bytes)->length, "rb");
}

bool zip_xml_open(ZipXml *zip, const Buffer *bytes) {
  zlib_filefunc64_def functions;
  fill_fopen64_filefunc(&functions);
  functions.zopen64_file = open_bytes;
  functions.opaque = (Buffer *)bytes;
  *zip = (ZipXml){bytes->length ? unzOpen2_64("", &functions) : NULL};
  return zip->archive;
}

void zip_xml_close(ZipXml *zip) { unzClose(zip->archive); }

bool zip_xml_has(ZipXml *zip, const char *path) {
  return unzLocateFile(zip->archive, path, ANY_CASE) == UNZ_OK;
}

static const char *without_prefix(const char *name) {
  const char *colon = strchr(name, ':');
  return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name) {
  for (; *attributes; attributes += 2)
    if (strcmp(without_prefix(*attributes), name) == 0) return attributes[1];
  return "";
}

typedef struct {
  XML_Parser parser;
  XmlVisitor visitor;
  Buffer text;
  Error *error;
  bool has_failed;
} Reading;

static void fail(Reading *reading) {
  reading->has_failed = true;
  XML_StopParser(reading->parser, false);
}

static void on_open(void *context, const char *name, const char **attributes) {
  Reading *reading = context;
  reading->text.length = 0;
  reading->visitor.open(reading->visitor.context, without_prefix(name), attributes);
}

static void on_text(void *context, const char *chars, int length) {
  buffer_add(&((Reading *)context)->text, chars, (size_t)length);
}

static void on_close(void *context, const char *name) {
  Reading *reading = context;
  XmlVisitor visitor = reading->visitor;
  if (visitor.close && !reading->has_failed &&
      !visitor.close(visitor.context, without_prefix(name), buffer_string(&reading->text),
                     reading->error))
    fail(reading);
  reading->text.length = 0;
}

/* Entities could expand past the limit, and no office document has any. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset) {
  error_fill(((Reading *)context)->error, ERROR_INVALID_ARGUMENT, "its XML has a DOCTYPE.");
  fail(context);
}

static bool parse_current_file(ZipXml *zip, Reading *reading) {
  for (int length = 1; length;) {
    void *block = XML_GetBuffer(reading->parser, BLOCK_SIZE);
    length = block ? unzReadCurrentFile(zip->archive, block, BLOCK_SIZE) : -1;
    if (length < 0 || XML_ParseBuffer(reading->parser, length, !length) != XML_STATUS_OK)
      return false;
  }
  return true;
}

bool zip_xml_read(ZipXml *zip, const char *path, XmlVisitor visitor, Error *error) {
  unz_file_info64 info;
  if (!zip_xml_has(zip, path) ||
      unzGetCurrentFileInfo64(zip->archive, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
    return error_set(error, ERROR_INVALID_ARGUMENT, "it lacks its part %.200s.", path);
  /* Minizip gives no more bytes than the archive states. */
  if (info.uncompressed_size > ZIP_MOST_EXPANDED - zip->expanded)
    return error_set(error, ERROR_LIMIT, "it expands to more than %d MiB.",
                     ZIP_MOST_EXPANDED >> 20);
  zip->expanded += info.uncompressed_size;

  Reading reading = {XML_ParserCreate(NULL), visitor, .error = error};
  XML_SetUserData(reading.parser, &reading);
  XML_SetElementHandler(reading.parser, on_open, on_close);
  XML_SetCharacterDataHandler(reading.parser, on_text);
  XML_SetStartDoctypeDeclHandler(reading.parser, on_doctype);
  bool ok = unzOpenCurrentFile(zip->archive) == UNZ_OK && parse_current_file(zip, &reading);
  ok &= unzCloseCurrentFile(zip->archive) == UNZ_OK; /* which compares the checksum */
  XML_ParserFree(reading.parser);
  buffer_free(&reading.text);
  if (!ok && !reading.has_failed)
    error_fill(error, ERROR_INVALID_ARGUMENT, "its part %.200s is damaged.", path);
  return ok;
}
