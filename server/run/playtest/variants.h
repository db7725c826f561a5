/* The variants of a playtest: a copy of the project's content for each combination of the values
 * that `vary` lists. The last entry of `vary` changes fastest. No file is touched. */
#pragma once

#include "engine/world/content.h"

enum { MAX_VARIANTS = 64 };

/* 1 with no `vary`; past MAX_VARIANTS, any greater number. */
size_t variants_count(const json_t *vary);

/* The value that a variant gives to one entry of `vary`. */
json_t *variant_value(const json_t *vary, size_t variant, size_t entry);

bool variants_check(const json_t *vary, Error *error);

/* A new reference. Entities are those of `scene`, unless an entry names another. */
Content *variant_create(const Engine *engine, Content *content, const char *scene,
                        const json_t *vary, size_t variant, Error *error);
