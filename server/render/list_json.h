/* Writes a draw list as JSON, for the browser's painter. docs/seeing.md describes the format. */
#pragma once

#include "engine/draw/view.h"
#include "engine/world/content.h"

/* Writes its members into an open object. Each picture that it uses is listed with its hash in
 * `content`, so that a client knows when to read it again. */
void list_json_write(JsonWriter *writer, const DrawList *list, const Content *content);
