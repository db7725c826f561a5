/* Texts with holes: "{0}'s turn ({2:0.0})".
 *
 * After a colon a hole may say how a number looks: each 0 is a digit that is always there, each #
 * after the point one that is there unless it is 0, and a comma groups thousands. With no format a
 * number has at most two decimals. "{{" and "}}" are braces, and a hole with no value stays as
 * typed. */
#pragma once

#include "engine/world/world.h"

typedef struct {
  Value value;   /* NO_VALUE leaves the hole empty */
  bool round_up; /* where it is shown with no decimals, as a countdown is */
} FormatArg;

void format_fill(Buffer *out, const World *world, Text format, const FormatArg *holes,
                 size_t count);

/* The same with one hole, for the names of messages: "{0}Turn". */
Text format_name(const World *world, Text format, Text word);
