/* `requestKey`, for every tool that takes one. A repeat of a call that succeeded gets the first
 * reply again, and its handler never runs; one that comes while the first is under way waits for
 * it. Failures and dry runs changed nothing, and are not remembered. */
#pragma once

#include "host/call.h"
#include "project/journal/request_key.h"

/* Runs the handler of a call whose arguments are checked, unless the call is a repeat. */
bool retry_dispatch(Call *call);

/* A key is kept when its call ends. A handler that writes to the journal should instead keep it in
 * the same transaction, once all of the reply is written: this hands the KeyedRequest over for
 * that, and is NULL where there is none. It also works in a `call_at_end` cleanup. */
const KeyedRequest *retry_take(Call *call);

/* A file can't change in the journal's transaction. So a handler that is about to make one hold
 * `after`, or with NULL to delete it, says so first, with its reply as good as written. If the
 * server dies before the call ends, a repeat that finds the file so gets that reply. */
bool retry_announce(Call *call, const char *path, const Buffer *after);
