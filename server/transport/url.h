/* Percent-encoding as a URL's query has it, where a plus sign is a space. */
#pragma once

#include "base/arena.h"

const char *url_encode(Arena *arena, const char *text);

/* NULL where a percent sign is followed by something other than hexadecimal digits. */
const char *url_decode(Arena *arena, const char *text, size_t length);
