/* Numbers as text, the same in every locale and on every machine. */
#pragma once

#include "base/memory.h"

enum { NUMBER_SIZE = 32 };

/* Writes the shortest text that reads back as exactly `number`, which must be finite, and returns
 * its length. */
size_t number_format(double number, char out[NUMBER_SIZE]);

/* Reads a finite decimal number that is the whole of the text, apart from spaces around it. */
bool number_parse(const char *chars, size_t length, double *number);
