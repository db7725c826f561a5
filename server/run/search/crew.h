/* Threads that do one job together, again and again. */
#pragma once

#include "base/memory.h"

typedef struct Crew Crew;
typedef void CrewJob(void *state, size_t member);

/* The caller is member 0. Where threads can't be made, it has fewer members. */
Crew *crew_create(size_t members, CrewJob *job, void *state);
void crew_destroy(Crew *crew);

/* Each member calls the job once. Returns when all have. */
void crew_run(Crew *crew);
