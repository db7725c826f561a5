#include "tools/learn/manual.h"

#include "base/spelling.h"

const char *page_topic(Arena *arena, const EmbeddedFile *page) {
  return arena_copy(arena, page->path, strcspn(page->path, "."));
}

const EmbeddedFile *page_named(Arena *arena, const char *topic) {
  array_each (page, &embedded_docs)
    if (spelling_same(page_topic(arena, page), topic) || spelling_same(page->path, topic))
      return page;
  return NULL;
}

const char *heading_text(Arena *arena, const char *line) {
  line += strspn(line, "# ");
  return arena_copy(arena, line, strcspn(line, "\n"));
}

Span line_next(Span *text) {
  const char *start = text->start, *end = memchr(start, '\n', span_length(*text));
  text->start = end ? end + 1 : text->end;
  return (Span){start, text->start};
}

static bool starts_with(Span text, const char *prefix) {
  return span_length(text) >= strlen(prefix) && strncmp(text.start, prefix, strlen(prefix)) == 0;
}

bool block_next(Span *text, Block *block) {
  while (starts_with(*text, "\n") || starts_with(*text, "<!--")) line_next(text);
  if (!span_length(*text)) return false;
  Span first = line_next(text);
  size_t level = strspn(first.start, "#");
  *block = (Block){BLOCK_PARAGRAPH, first};
  if (level && first.start[level] == ' ') {
    *block = (Block){BLOCK_HEADING, first, level};
  } else if (starts_with(first, "```")) {
    block->kind = BLOCK_CODE;
    while (span_length(*text) && !starts_with(line_next(text), "```")) continue;
  } else {
    if (starts_with(first, "|")) block->kind = BLOCK_TABLE;
    while (span_length(*text) && !starts_with(*text, "\n") && !starts_with(*text, "```"))
      line_next(text);
  }
  block->text.end = text->start;
  return true;
}
