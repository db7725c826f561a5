/* Prints a playtest's JSON report to stdout as text for people. */
#pragma once

#include <jansson.h>

void playtest_print(const json_t *report);
