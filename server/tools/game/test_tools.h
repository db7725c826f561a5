/* Recorded tests, for tools other than test_save and test_run. */
#pragma once

#include "host/call.h"

/* Makes the acts and edits of the test with that name, off the loop and checking nothing, and then
 * calls `next` with the Run that made them, which lasts until the call ends. */
bool call_perform_test(Call *call, const char *name, CallStep *next);
