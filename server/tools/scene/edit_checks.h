/* The warnings of components' `check` hooks, for the components that an edit changed. */
#pragma once

#include "project/names.h"
#include "tools/report.h"

void warnings_add_checks(Warnings *warnings, NameScope *scope, const Edit *edit);
