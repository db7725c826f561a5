#include "export/archive.h"

#include <minizip/zip.h>
#include <stdio.h>

#define ZIP_COMMENT "Exported by Diorama"

enum { ROOM_FOR_HEADERS = 1024 };

void archive_gzip(Buffer *out, const Buffer *bytes) {
  enum { GZIP_WINDOW = 16 + MAX_WBITS };
  z_stream stream = {.next_in = (Bytef *)bytes->bytes, .avail_in = (uInt)bytes->length};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
               Z_DEFAULT_STRATEGY);
  stream.avail_out = (uInt)deflateBound(&stream, bytes->length);
  stream.next_out = (Bytef *)buffer_reserve(out, stream.avail_out);
  deflate(&stream, Z_FINISH);
  out->length += stream.total_out;
  deflateEnd(&stream);
}

static voidpf give_file(voidpf file, const void *name, int mode) { return file; }
static int keep_file_open(voidpf file, voidpf stream) { return fflush(file); }

void archive_zip_page(Buffer *out, const Buffer *html) {
  size_t room = compressBound(html->length) + ROOM_FOR_HEADERS;
  FILE *file = fmemopen(buffer_reserve(out, room), room, "wb");
  zlib_filefunc64_def functions;
  fill_fopen64_filefunc(&functions);
  functions.zopen64_file = give_file;
  functions.zclose_file = keep_file_open;
  functions.opaque = file;
  zipFile zip = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &functions);
  /* The earliest date that the format has, so that the same game gives the same bytes. */
  zip_fileinfo info = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
  zipOpenNewFileInZip(zip, "index.html", &info, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                      Z_DEFAULT_COMPRESSION);
  zipWriteInFileInZip(zip, html->bytes, (unsigned)html->length);
  zipClose(zip, ZIP_COMMENT);
  out->length += (size_t)ftell(file);
  fclose(file);
}

bool archive_is_ours(const Buffer *zip) {
  size_t length = strlen(ZIP_COMMENT);
  return zip->length >= length &&
         memcmp(zip->bytes + zip->length - length, ZIP_COMMENT, length) == 0;
}
