/* Puts the files of server/web together as one HTML page that asks for nothing else. */
#pragma once

#include "base/buffer.h"

typedef struct {
  const char *id;
  const Buffer *bytes; /* which the page gets in base64, as the text of the element with that id */
} PageData;

/* `entry` is a module's path below server/web. The title may be any text. */
void page_build(Buffer *html, const char *title, const char *entry, const PageData *data,
                size_t data_count);

/* Whether `page_build` made it, in this version or another. */
bool page_is_ours(const Buffer *html);
