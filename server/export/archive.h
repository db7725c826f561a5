/* The two ways in which an export is compressed. */
#pragma once

#include "base/buffer.h"

/* Appends a gzip stream, which a browser inflates with DecompressionStream. */
void archive_gzip(Buffer *out, const Buffer *bytes);

/* Appends a ZIP archive whose only file is the page, as index.html. */
void archive_zip_page(Buffer *out, const Buffer *html);

/* Whether `archive_zip_page` made it. */
bool archive_is_ours(const Buffer *zip);
