/* What a person has selected in an inspector, for project_info. The page makes the request
 * "diorama/select", which is never answered, and the selection holds for as long as that is open.
 * So it ends with the page's connection, and is passed between servers as any call is. */
#pragma once

#include "host/call.h"

extern const Tool selection_method;

/* Writes the latest as `selection`, if there is one. */
void selection_write(Call *call);
