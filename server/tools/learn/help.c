/* The help tool and its resources: the pages of docs/, as they are embedded in the program. */
#include <strings.h>

#include "base/embedded.h"
#include "base/spelling.h"
#include "project/project.h"
#include "tools/handlers.h"
#include "tools/learn/resource_methods.h"

extern const EmbeddedFiles embedded_docs;

/* Escapes make a page longer as JSON than it is as text. */
enum { TEXT_LIMIT = REPLY_LIMIT * 5 / 6 };

typedef struct {
  const char *start, *end;
} Span;

static const char *topic_of(Call *call, const EmbeddedFile *page) {
  return arena_copy(&call->arena, page->path, strcspn(page->path, "."));
}

static const char *heading_text(Call *call, const char *line) {
  line += strspn(line, "# ");
  return arena_copy(&call->arena, line, strcspn(line, "\n"));
}

static const EmbeddedFile *find_page(Call *call, const char *topic) {
  for (size_t i = 0; i < embedded_docs.count; i++) {
    const EmbeddedFile *page = &embedded_docs.items[i];
    if (spelling_same(topic_of(call, page), topic) || spelling_same(page->path, topic)) return page;
  }
  return NULL;
}

static bool has_word_like(const char *heading, const char *start) {
  for (const char *at = heading; *at; at++)
    if ((at == heading || at[-1] == ' ') && strncasecmp(at, start, strlen(start)) == 0) return true;
  return false;
}

/* The section under the first heading that is `topic` or, unless `exactly`, has a word that starts
 * with it. */
static Span find_section(Call *call, const char *text, const char *topic, bool exactly) {
  Span section = {0};
  size_t section_level = 0;
  bool in_code = false;
  const char *line = text;
  for (; *line; line = string_find_or_end(line, '\n'), line += *line == '\n') {
    if (strncmp(line, "```", 3) == 0) in_code = !in_code;
    size_t level = strspn(line, "#");
    if (in_code || !level || line[level] != ' ') continue;
    if (level <= section_level) break;
    if (section.start) continue;
    const char *heading = heading_text(call, line);
    if (exactly ? spelling_same(heading, topic) : has_word_like(heading, topic)) {
      section.start = line;
      section_level = level;
    }
  }
  section.end = line;
  return section;
}

static bool refuse_topic(Call *call, const char *topic) {
  Nearest nearest = {.wanted = topic};
  for (size_t i = 0; i < embedded_docs.count; i++)
    nearest_offer(&nearest, topic_of(call, &embedded_docs.items[i]));
  error_fill(&call->error, ERROR_NOT_FOUND, "There is no help on \"%.100s\".", topic);
  if (registry_find(call->workspace->project->engine->registry, topic, NULL))
    error_append(&call->error, " It is a component, which component_describe tells of.");
  return nearest_explain(&nearest, &call->error);
}

static bool find_text(Call *call, const char *topic, Span *text) {
  const EmbeddedFile *page = find_page(call, topic);
  *text = page ? (Span){page->bytes, page->bytes + page->length} : (Span){0};
  for (int exactly = 1; exactly >= 0; exactly--)
    for (size_t i = 0; i < embedded_docs.count && !text->start; i++)
      *text = find_section(call, embedded_docs.items[i].bytes, topic, exactly);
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
  buffer_add_string(text, "Call help with one of these topics, or with a heading in one.\n\n");
  write_array(&call->reply, "topics");
  for (size_t i = 0; i < embedded_docs.count; i++) {
    const EmbeddedFile *page = &embedded_docs.items[i];
    write_string(&call->reply, NULL, topic_of(call, page));
    buffer_format(text, "- %s: %s\n", topic_of(call, page), heading_text(call, page->bytes));
  }
  write_array_end(&call->reply);
  write_chars(&call->reply, "text", text->bytes, text->length);
  return true;
}

bool tool_help(Call *call) {
  const char *topic = call_string(call, "topic");
  if (!topic || !*topic) return write_index(call);
  Span text;
  size_t from;
  if (!find_text(call, topic, &text) && !find_text_by_word(call, topic, &text))
    return refuse_topic(call, topic);
  if (!page_read_cursor(call, &from)) return false;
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
    resources_add(list, topic_of(call, page), heading_text(call, page->bytes));
  }
}

static bool read_page(Call *call, const char *topic) {
  const EmbeddedFile *page = find_page(call, topic);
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
