/* Which differences between a playtest's variants are more than chance.
 *
 * Variants play the same seeds, so games are compared in pairs, by an exact sign test (for outcomes
 * that is McNemar's). Bonferroni's correction keeps the chance of any false finding under 5%. */
#pragma once

#include "run/playtest/playtest.h"

/* Writes `comparisons` and `differences`. */
void differences_write(JsonWriter *writer, const Playtest *playtest);
