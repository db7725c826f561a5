/* What the tools that work on a project's files share. */
#pragma once

#include "engine/world/table.h"
#include "host/call.h"
#include "project/file_versions.h"

/* A path that a client gave, clean; "" for NULL. */
bool call_asset_path(Call *call, const char *given, char path[PATH_SIZE]);

/* Reads the project's file. A `not_found` offers the nearest paths. */
bool call_read_file(Call *call, const char *path, Buffer *bytes);

/* Writes what the engine makes of a file: its `kind`, and the `name` by which scenes know it. */
void call_write_asset_kind(Call *call, const char *path);
void call_write_table_shape(Call *call, const Asset *asset);

/* Writes `warnings`, an array of sentences, and `warningCount` where not all of them fit. */
void call_write_sentences(Call *call, const json_t *warnings);

/* Ends the call with a picture of the file, and its size, frames and clips. It takes over `bytes`.
 */
bool call_preview_picture(Call *call, const char *path, Buffer *bytes);
