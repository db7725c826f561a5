/* help's `query`: the few paragraphs of the manual, and properties of components, that fit it. */
#pragma once

#include "host/call.h"
#include "tools/learn/manual.h"

/* Writes the reply. With a `page`, only that is searched. */
bool help_search(Call *call, const char *query, const EmbeddedFile *page);
