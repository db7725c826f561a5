/* The MCP methods that list and read resources. Each runs as a call, like a tool. */
#pragma once

#include "tools/resources.h"

extern const ResourceFamily help_resources, component_resources, step_resources;

/* By its MCP name, such as "resources/read"; NULL if there is none. */
const Tool *resources_find_method(const char *method);
