/* A scene_edit with a `rename` that has `everywhere`, and so edits the whole project. */
#pragma once

#include "host/call.h"

bool operations_reach_everywhere(const json_t *operations);

/* The handler of such a call. */
bool call_edit_everywhere(Call *call);
