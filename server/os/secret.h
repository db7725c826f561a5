/* Tokens and handles that can't be guessed. */
#pragma once

#include "base/memory.h"

enum { SECRET_SIZE = 33 };

/* 128 bits from the system, as hex. */
void secret_make(char secret[SECRET_SIZE]);

/* 53 bits, so that JSON carries it exactly. */
uint64_t secret_number(void);

/* Takes as long wherever the two differ. */
bool secret_matches(const char *given, const char *secret);
