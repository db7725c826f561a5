/* A grid of tiles as rows of text. A tile is one character, which may take several bytes. A corner
 * is a column and a row: whole numbers from 0. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "engine/reflect/text.h"
#include "engine/reflect/vector.h"

enum { MAX_TILES = 64000000, MAX_ROWS = 1000000 };

/* Goes past `count` tiles, or to the end of the row. */
const char *tile_row_skip(const char *at, size_t count, size_t *skipped);

/* Whether a grid may grow to hold a stamp at that corner. */
bool tile_rows_check_size(const Texts *texts, Vec2 corner, TextSpan stamp, size_t old_rows,
                          Error *error);

/* The list of rows with the stamp on them, grown with empty cells as needed. Adds the number of the
 * stamp's tiles to `written`. */
Text tile_rows_stamp(Texts *texts, Text rows, Vec2 corner, TextSpan stamp, size_t *written);
