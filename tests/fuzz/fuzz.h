/* What a fuzz target defines, and what it may use. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Like assert, but in every build. */
#define require(condition)                                                                         \
  ((condition)                                                                                     \
       ? (void)0                                                                                   \
       : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), abort()))

/* A new, empty folder under $TMPDIR. Removing it frees its name too. */
char *scratch_create(void);
void scratch_write(const char *folder, const char *name, const void *bytes, size_t length);
void scratch_remove(char *folder);
