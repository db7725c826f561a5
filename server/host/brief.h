/* Brief replies, which a client asks for once (`serve --brief`) or with the argument `brief`.
 *
 * A tool's schema names the keys that its brief reply goes without. Where that won't do, its
 * handler tests `call->is_brief`. Either way the reply's `more` says how to get what was left out,
 * and that is never something that went wrong. */
#pragma once

#include "host/call.h"

/* Takes `brief` out of the arguments, which are yet to be checked, and sets `call->is_brief`. */
bool brief_take_argument(Call *call);

/* For a handler that left something out. */
static inline void brief_write_more(Call *call, const char *how_to_get_it) {
  write_string(&call->reply, "more", how_to_get_it);
}

/* Takes the keys that the tool's schema names out of its finished reply. */
void brief_shorten(Call *call);
