#include "engine/edit/tagged_names.h"

#include "engine/reflect/tag.h"

typedef struct {
  Texts *texts;
  Reference reference;
  Visitor visitor;
} Tagged;

/* The visitor's name for the one in these characters; NULL where it stays. */
static const char *visit(Tagged tagged, const char *chars, size_t length) {
  Text old = tagged.reference.name = text_intern(tagged.texts, chars, length);
  Text name = old ? tagged.visitor.visit(tagged.visitor.context, &tagged.reference) : old;
  return name == old ? NULL : text_chars(tagged.texts, name);
}

/* A picture's path takes the rest of its line. Another name with a space in it stands between
 * double quotes. */
static Text visit_line(Tagged tagged, Text line) {
  bool takes_rest = tagged.reference.kind == NAMES_IMAGE;
  const char *copied = text_chars(tagged.texts, line);
  Buffer changed = {0};
  for (const char *word = copied; *word; word += strspn(word, " \t")) {
    const char *start = tag_skip(word, tagged.reference.field->tag);
    const char *quote = start && *start == '"' ? strchr(start + 1, '"') : NULL;
    word = quote ? quote + 1 : word + strcspn(word, start && takes_rest ? "" : " \t");
    const char *name = quote   ? visit(tagged, start + 1, (size_t)(quote - start - 1))
                       : start ? visit(tagged, start, (size_t)(word - start))
                               : NULL;
    if (!name) continue;
    buffer_add(&changed, copied, (size_t)(start - copied));
    buffer_format(&changed, !takes_rest && strpbrk(name, " \t") ? "\"%s\"" : "%s", name);
    copied = word;
  }
  if (changed.length) line = text_format(tagged.texts, "%s%s", buffer_string(&changed), copied);
  buffer_free(&changed);
  return line;
}

static Text visit_lines(Tagged tagged, Text list) {
  TextSpan lines = text_items(tagged.texts, list);
  Array(Text) visited = {0};
  bool has_changed = false;
  array_each (line, &lines) {
    array_push(&visited, visit_line(tagged, *line));
    has_changed |= array_last(&visited) != *line;
  }
  if (has_changed) list = text_intern_list(tagged.texts, visited.items, visited.count);
  array_free(&visited);
  return list;
}

bool tagged_names_visit(const World *world, Component *component, const Field *property,
                        Visitor visitor, Value *value) {
  Tagged tagged = {
      world->texts, {property->tag_names, .component = component, .field = property}, visitor};
  if (property->kind == KIND_LINES) {
    value->text = visit_lines(tagged, value->text);
    return true;
  }
  const char *start = tag_skip(world_chars(world, value->text), property->tag);
  if (!start) return false;
  start += strspn(start, " ");
  if (!*start) return false;
  const char *name = visit(tagged, start, strlen(start));
  if (name) value->text = text_format(world->texts, "%s%s", property->tag, name);
  return true;
}
