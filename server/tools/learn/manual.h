/* The pages of docs/ as they are embedded in the program, and their Markdown cut into blocks. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/embedded.h"

extern const EmbeddedFiles embedded_docs;

typedef struct {
  const char *start, *end;
} Span;

static inline size_t span_length(Span span) { return (size_t)(span.end - span.start); }

static inline Span page_text(const EmbeddedFile *page) {
  return (Span){page->bytes, page->bytes + page->length};
}

/* "lua", for lua.md. */
const char *page_topic(Arena *arena, const EmbeddedFile *page);

/* By its topic or its file's name; NULL where there is none. */
const EmbeddedFile *page_named(Arena *arena, const char *topic);

typedef struct {
  enum { BLOCK_PARAGRAPH, BLOCK_HEADING, BLOCK_CODE, BLOCK_TABLE } kind;
  Span text;    /* with the end of its last line */
  size_t level; /* of a heading */
} Block;

/* Takes the first block off `text`. False once there is none. */
bool block_next(Span *text, Block *block);

/* Takes the first line off `text`, and returns it with its end. */
Span line_next(Span *text);

/* The words of the heading that starts at `line`. */
const char *heading_text(Arena *arena, const char *line);
