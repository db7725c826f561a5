/* The limit that the system sets on this process's memory, and how much is left below it. */
#pragma once

#include "base/memory.h"

/* The bytes that the process may map (`ulimit -v` or `-d`); SIZE_MAX where it has no limit. */
size_t memory_limit(void);

/* Whether this much more fits within that limit, and leaves a share of it for everything else. The
 * answer depends on the machine, so it may refuse a request but must never steer a game. */
bool memory_has_room(size_t bytes);

/* Under a limit, keeps the allocator from setting address space aside. Call it before any thread
 * starts. */
void memory_respect_limit(void);
