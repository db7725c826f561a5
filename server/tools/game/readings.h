/* A list of readings among a call's arguments, and their values in its reply. */
#pragma once

#include "tools/name_warnings.h"

typedef struct {
  Reading *items;
  size_t count;
} Readings;

/* From the call's argument of that name, which may be absent. */
bool readings_parse(Call *call, World *world, const char *argument, Readings *readings);

/* Warns of what is misspelt in the readings of that argument. */
void readings_check(NameWarnings *warnings, World *world, const char *argument, Readings readings);

/* Writes `values`, as many as the reply has room for. */
void readings_write(Call *call, World *world, Readings readings);
