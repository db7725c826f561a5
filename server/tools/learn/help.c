/* The help tool and its resources: the pages of docs/, as they are embedded in the program. */
#include <strings.h>

#include "base/spelling.h"
#include "host/brief.h"
#include "project/project.h"
#include "tools/handlers.h"
#include "tools/learn/help_search.h"
#include "tools/learn/resource_methods.h"

/* Escapes make a page longer as JSON than it is as text. */
enum { TEXT_LIMIT = REPLY_LIMIT * 5 / 6 };

static bool has_word_like(const char *heading, const char *start) {
  for (const char *at = heading; *at; at++)
    if ((at == heading || at[-1] == ' ') && strncasecmp(at, start, strlen(start)) == 0) return true;
  return false;
}

/* The section under the first heading that is `topic` or, unless `exactly`, has a word that starts
 * with it. */
static Span find_section(Call *call, const EmbeddedFile *page, const char *topic, bool exactly) {
  Span rest = page_text(page), section = {.end = rest.end};
  size_t level = 0;
  for (Block block; block_next(&rest, &block);) {
    if (block.kind != BLOCK_HEADING) continue;
    if (block.level <= level) return (Span){section.start, block.text.start};
    const char *heading = heading_text(&call->arena, block.text.start);
    if (!level && (exactly ? spelling_same(heading, topic) : has_word_like(heading, topic))) {
      section.start = block.text.start;
      level = block.level;
    }
  }
  return section;
}

static bool refuse_topic(Call *call, const char *topic) {
  Nearest nearest = {.wanted = topic};
  for (size_t i = 0; i < embedded_docs.count; i++)
    nearest_offer(&nearest, page_topic(&call->arena, &embedded_docs.items[i]));
  error_fill(&call->error, ERROR_NOT_FOUND, "There is no help on \"%.100s\".", topic);
  if (registry_find(call->workspace->project->engine->registry, topic, NULL))
    error_append(&call->error, " It is a component, which component_describe tells of.");
  nearest_explain(&nearest, &call->error);
  error_append(&call->error, " `query` searches the whole manual.");
  return false;
}

/* A page, a heading in any page, or "page#heading". */
static bool find_text(Call *call, const char *topic, Span *text) {
  const char *mark = strchr(topic, '#');
  const EmbeddedFile *page =
      page_named(&call->arena, arena_copy(&call->arena, topic, strcspn(topic, "#")));
  bool is_in_page = page && mark;
  *text = page && !mark ? page_text(page) : (Span){0};
  for (int exactly = 1; exactly >= 0; exactly--)
    array_each (other, &embedded_docs)
      if (!text->start && (!is_in_page || other == page))
        *text = find_section(call, other, is_in_page ? mark + 1 : topic, exactly);
  return text->start;
}

/* "script steps" and "Lua API" are no headings, but a word of each is. The last counts most. */
static bool find_text_by_word(Call *call, const char *topic, Span *text) {
  enum { LONGEST_TOPIC = 100, SHORTEST_WORD = 3 };
  if (strlen(topic) > LONGEST_TOPIC) return false;
  char *words = arena_string(&call->arena, topic);
  for (char *space; (space = strrchr(words, ' ')); *space = '\0')
    if (strlen(space + 1) >= SHORTEST_WORD && find_text(call, space + 1, text)) return true;
  return strlen(words) >= SHORTEST_WORD && find_text(call, words, text);
}

static bool write_index(Call *call) {
  Buffer *text = call_buffer(call);
  buffer_add_string(text, "Call help with one of these topics, with a heading in one, or with a "
                          "`query`. \"quickstart\" makes a whole game.\n\n");
  write_array(&call->reply, "topics");
  for (size_t i = 0; i < embedded_docs.count; i++) {
    const EmbeddedFile *page = &embedded_docs.items[i];
    write_string(&call->reply, NULL, page_topic(&call->arena, page));
    if (!call->is_brief)
      buffer_format(text, "- %s: %s\n", page_topic(&call->arena, page),
                    heading_text(&call->arena, page->bytes));
  }
  write_array_end(&call->reply);
  write_chars(&call->reply, "text", text->bytes, text->length);
  if (call->is_brief) brief_write_more(call, "brief: false adds their titles");
  return true;
}

static void add_block(Buffer *out, Span block) {
  if (out->length) buffer_add_char(out, '\n');
  buffer_add(out, block.start, span_length(block));
}

/* The first block of code, with a paragraph that leads up to it. */
static Span find_example(Span text) {
  Block before = {BLOCK_HEADING};
  for (Block block; block_next(&text, &block); before = block)
    if (block.kind == BLOCK_CODE)
      return (Span){before.kind == BLOCK_PARAGRAPH ? before.text.start : block.text.start,
                    block.text.end};
  return (Span){0};
}

/* A text with headings in it is cut to its first example and what stands before the first of them,
 * and those are listed. Returns what is left. */
static Span shorten(Call *call, Span whole) {
  Buffer *out = call_buffer(call);
  Span rest = whole, example = find_example(whole);
  Block block;
  block_next(&rest, &block);
  add_block(out, block.text);
  if (example.start) add_block(out, example);
  size_t level = 0;
  while (block_next(&rest, &block)) {
    bool is_example =
        example.start && block.text.start >= example.start && block.text.end <= example.end;
    if (block.kind != BLOCK_HEADING) {
      if (!level && !is_example) add_block(out, block.text);
    } else if (!level || block.level <= level) {
      if (!level) write_array(&call->reply, "sections");
      level = block.level;
      write_string(&call->reply, NULL, heading_text(&call->arena, block.text.start));
    }
  }
  if (!level) return whole;
  write_array_end(&call->reply);
  brief_write_more(call, "topic \"PAGE#SECTION\", or brief: false");
  return (Span){out->bytes, out->bytes + out->length};
}

bool tool_help(Call *call) {
  const char *topic = call_string(call, "topic"), *query = call_string(call, "query");
  if (topic && !*topic) topic = NULL;
  if (query && *query) {
    const EmbeddedFile *page = topic ? page_named(&call->arena, topic) : NULL;
    if (topic && !page)
      return call_fail(call, ERROR_NOT_FOUND,
                       "With a `query`, `topic` names the page to search, and \"%.100s\" is none. "
                       "Leave it out to search them all.",
                       topic);
    return help_search(call, query, page);
  }
  if (!topic) return write_index(call);
  Span text;
  size_t from;
  if (!find_text(call, topic, &text) && !find_text_by_word(call, topic, &text))
    return refuse_topic(call, topic);
  if (!page_read_cursor(call, &from)) return false;
  if (call->is_brief && !from) text = shorten(call, text);
  const char *start = text.start + MIN(from, (size_t)(text.end - text.start)), *end = text.end;
  if (end - start > TEXT_LIMIT) {
    const char *line_end = bytes_find_last(start, '\n', TEXT_LIMIT);
    end = line_end ? line_end + 1 : start + TEXT_LIMIT;
  }
  write_chars(&call->reply, "text", start, (size_t)(end - start));
  if (end < text.end) page_write_cursor(call, (size_t)(end - text.start));
  return true;
}

static void list_pages(Call *call, ResourceList *list) {
  for (size_t i = 0; i < embedded_docs.count; i++) {
    const EmbeddedFile *page = &embedded_docs.items[i];
    resources_add(list, page_topic(&call->arena, page), heading_text(&call->arena, page->bytes));
  }
}

static bool read_page(Call *call, const char *topic) {
  const EmbeddedFile *page = page_named(&call->arena, topic);
  if (!page) return refuse_topic(call, topic);
  call_attach(call, help_resources.media_type, page->bytes, page->length);
  return true;
}

const ResourceFamily help_resources = {
    .prefix = "diorama://help/",
    .description = "A page of the manual",
    .media_type = "text/markdown",
    .seat = true,
    .list = list_pages,
    .read = read_page,
};
