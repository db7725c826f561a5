/* Base64, as RFC 4648 has it. */
#pragma once

#include "base/json_writer.h"

void base64_encode(Buffer *out, const void *bytes, size_t length);

/* Appends the bytes. White space is skipped, padding may be left out, and the alphabet for URLs is
 * read too. */
bool base64_decode(Buffer *out, const char *chars, size_t length);

void write_base64(JsonWriter *writer, const char *key, const void *bytes, size_t length);
