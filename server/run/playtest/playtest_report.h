/* Summarizes a playtest: outcome shares, statistics of the readings, warnings and moves. */
#pragma once

#include "run/playtest/playtest.h"

/* Writes the members of playtest's reply. The games are in the order of their seeds. */
void playtest_write_report(JsonWriter *writer, const Playtest *playtest);
