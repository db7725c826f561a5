/* Content in the journal, by hash, so that a run comes back with the scenes and assets that it
 * began with. An asset is stored once, however many runs have it. */
#pragma once

#include "engine/content.h"
#include "project/journal.h"

typedef struct {
  char hex[17];
} ContentKey;

/* The same for the same files, in every process. */
ContentKey content_key(const Content *content);

bool content_store_has(Journal *journal, ContentKey key);

/* Stores `content`, and removes all that neither it nor one of `in_use` needs. */
bool content_store_add(Journal *journal, const Content *content, const ContentKey *in_use,
                       size_t count, Error *error);

/* A new reference, or NULL. */
Content *content_store_load(Journal *journal, const Engine *engine, ContentKey key, Error *error);
