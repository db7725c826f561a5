/* Content in the journal, by hash, so that a run comes back with the scenes and assets that it
 * began with. An asset is stored once, however many runs have it. */
#pragma once

#include "engine/world/content.h"
#include "project/journal/journal.h"

typedef struct {
  char hex[17];
} ContentKey;

/* The same for the same files, in every process. */
ContentKey content_key(const Engine *engine, const Content *content);

bool content_store_has(Journal *journal, ContentKey key);

/* Call these two inside a transaction. */
bool content_store_add(Journal *journal, const Engine *engine, const Content *content,
                       Error *error);
bool content_store_keep_only(Journal *journal, const ContentKey *keys, size_t count, Error *error);

/* A new reference, or NULL. */
Content *content_store_load(Journal *journal, const Engine *engine, ContentKey key, Error *error);
