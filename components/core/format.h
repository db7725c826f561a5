/* Format strings with numbered placeholders: "{0}'s turn ({2:0.0})".
 *
 * After a colon comes a number's style: each 0 is a digit that is always there, each # after the
 * point one that is there unless it is 0, and a comma groups thousands. With no style a number has
 * at most two decimals. "{{" and "}}" are braces, and a placeholder with no argument stays as
 * typed. */
#pragma once

#include "engine/world/world.h"

typedef struct {
  Value value;   /* NO_VALUE leaves the placeholder empty */
  bool round_up; /* where it is shown with no decimals, as a countdown is */
} FormatArg;

void format_fill(Buffer *out, const World *world, Text format, const FormatArg *args, size_t count);

/* The same with one argument, for the names of messages: "{0}Turn". */
Text format_name(const World *world, Text format, Text word);
