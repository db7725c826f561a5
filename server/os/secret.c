#include "os/secret.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static void fill(void *bytes, size_t size) {
  if (uv_random(NULL, NULL, bytes, size, 0, NULL) == 0) return;
  fputs("diorama: the system gives no random numbers\n", stderr);
  abort();
}

void secret_make(char secret[SECRET_SIZE]) {
  unsigned char bytes[SECRET_SIZE / 2];
  fill(bytes, sizeof bytes);
  for (size_t i = 0; i < sizeof bytes; i++) snprintf(secret + 2 * i, 3, "%02x", bytes[i]);
}

uint64_t secret_number(void) {
  uint64_t bits;
  fill(&bits, sizeof bits);
  return bits >> 11;
}

bool secret_matches(const char *given, const char *secret) {
  size_t length = strlen(secret);
  if (strlen(given) != length) return false;
  volatile unsigned difference = 0;
  for (size_t i = 0; i < length; i++) difference |= (unsigned char)(given[i] ^ secret[i]);
  return !difference;
}
