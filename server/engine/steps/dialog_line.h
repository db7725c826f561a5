/* Lines of dialogue, and the tags in them that act and are not shown. */
#pragma once

#include "engine/steps/script.h"

/* Brackets that hold anything but a tag are part of the line. */
DialogLine dialog_line_parse(Texts *texts, const char *line);
