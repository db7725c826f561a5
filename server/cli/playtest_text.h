/* A playtest's report as a person reads it. */
#pragma once

#include <jansson.h>

void playtest_print(const json_t *report);
