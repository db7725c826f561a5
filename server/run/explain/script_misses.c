#include "run/explain/script_misses.h"

#include <strings.h>

#include "engine/edit/reference.h"
#include "engine/format/lua_source.h"
#include "engine/world/content.h"

typedef struct {
  const char *start, *end;
} Passage;

static Passage whole(const Asset *file) {
  return (Passage){file->bytes.bytes, file->bytes.bytes + file->bytes.length};
}

static Passage body_of(const Asset *file, const ScriptFunction *function) {
  Passage all = whole(file), body = all;
  int line = 1;
  for (const char *at = all.start; at < all.end; at++) {
    if (*at != '\n') continue;
    if (line == function->last_line) return (Passage){body.start, at};
    if (++line == function->line) body.start = at + 1;
  }
  return body;
}

/* Just past the word, in any letter case; NULL where it is not there. */
static const char *find_word(Passage passage, const char *word, size_t length) {
  for (const char *at = passage.start; length && length <= (size_t)(passage.end - at); at++)
    if (!strncasecmp(at, word, length) && (at == passage.start || !lua_source_is_in_word(at[-1])) &&
        (at + length == passage.end || !lua_source_is_in_word(at[length])))
      return at + length;
  return NULL;
}

static bool mentions(Passage passage, const char *word) {
  return find_word(passage, word, strlen(word));
}

/* Whether it names what is read: a key of `values`, a variable, a field, or an action on that. */
static bool concerns(Passage passage, const World *world, const Reading *reading) {
  if (reading->inside && reading->field && reading->field->kind == KIND_DATA) {
    const char *path = world_chars(world, reading->inside);
    return find_word(passage, path, strcspn(path, ".["));
  }
  if (reading->argument) return mentions(passage, world_chars(world, reading->argument));
  if (reading->source == READ_SCENE)
    return mentions(passage, "LoadScene") || mentions(passage, "NewGame");
  if (reading->source == READ_EXISTS) return mentions(passage, "Destroy");
  if (reading->type)
    array_each (action, &reading->type->actions)
      if (mentions(passage, action->name)) return true;
  return reading->field && mentions(passage, reading->field->key);
}

static void add(NearMisses *misses, NearMiss miss) {
  if (misses->count < MOST_NEAR_MISSES) misses->items[misses->count++] = miss;
}

static void add_script(NearMisses *misses, World *world, const Reading *reading,
                       const Component *component, const ScriptOutline *outline) {
  Entity subject = reading->id ? lookup_id(world, reading->id) : NO_ENTITY;
  bool is_read = reading->type && reading_component(world, reading) == component;
  bool may_reach = !subject.slot || entity_equal(subject, component->entity) ||
                   mentions(whole(outline->file), entity_name(world, subject));
  if (!is_read && !(may_reach && concerns(whole(outline->file), world, reading))) return;
  NearMiss miss = {component->entity.id, entity_node(world, component->entity)->name,
                   component_type(world, component),
                   .file = text_of(world->texts, outline->file->path)};
  if (outline->is_stopped) {
    miss.kind = MISS_STOPPED;
    add(misses, miss);
    return;
  }
  /* Where no function names it, a handler may do so by way of a helper. */
  size_t before = misses->count;
  for (int pass = 0; pass < 2 && misses->count == before; pass++) {
    array_each (function, &outline->functions) {
      if (pass ? !function->message : !concerns(body_of(outline->file, function), world, reading))
        continue;
      miss.message = text_of(world->texts, function->message);
      miss.function = text_of(world->texts, function->label);
      miss.line = function->line;
      miss.kind = miss.message ? MISS_NEVER_SENT : MISS_NEVER_CALLED;
      add(misses, miss);
    }
  }
}

void script_misses_add(NearMisses *misses, World *world, const Reading *reading) {
  for (int pass = 0; pass < 2; pass++) { /* the entity's own first, since there is room for few */
    for (Component *component = NULL; misses->count < MOST_NEAR_MISSES &&
                                      (component = references_next_component(world, component));) {
      ScriptOutline outline = {0};
      if ((component->entity.id == reading->id) != pass &&
          world_language(world)->outline(world->game, component, &outline))
        add_script(misses, world, reading, component, &outline);
      array_free(&outline.functions);
    }
  }
}

bool script_sends(const World *world, const Component *component, Text message) {
  ScriptOutline outline = {0};
  if (!world_language(world)->outline(world->game, component, &outline)) return false;
  array_free(&outline.functions);
  size_t length = text_length(world->texts, message);
  for (Passage rest = whole(outline.file);
       (rest.start = find_word(rest, "Send", strlen("Send")));) {
    const char *quote = rest.start + strspn(rest.start, "( \t");
    if ((*quote == '"' || *quote == '\'') &&
        !strncasecmp(quote + 1, world_chars(world, message), length) && quote[length + 1] == *quote)
      return true;
  }
  return false;
}

bool script_is_read(const World *world, const Reading *reading) {
  const Component *component = reading->type ? reading_component(world, reading) : NULL;
  ScriptOutline outline = {0};
  bool is_script = component && world_language(world)->outline(world->game, component, &outline);
  array_free(&outline.functions);
  return is_script;
}
