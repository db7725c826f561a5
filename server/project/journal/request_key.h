/* Request keys: the first reply to each, kept so that a retry gets it again and changes nothing. */
#pragma once

#include "project/journal/journal.h"

enum { REQUESTS_KEPT = 10000 };

typedef struct {
  const char *key;
  uint64_t fingerprint; /* of the tool and its arguments */
  const Buffer *reply;
} KeyedRequest;

/* `reply` is left empty for a key that is new. One with another fingerprint is a `conflict`. */
bool request_key_find(Journal *journal, const KeyedRequest *request, Buffer *reply, Error *error);

/* Forgets the oldest beyond REQUESTS_KEPT. */
bool request_key_store(Journal *journal, const KeyedRequest *request, Error *error);
