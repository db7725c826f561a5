#include "project/rename/renamer.h"

#include <ctype.h>

#include "engine/check/checker.h"
#include "engine/format/text_file.h"
#include "engine/reflect/field.h"

/* "/Table/Deck#2" has the steps Table and Deck. */
static Text map_path(const Renamer *renamer, Text name) {
  Texts *texts = renamer->scratch->texts;
  if (name == renamer->from) return renamer->to;
  const char *from = text_chars(texts, renamer->from);
  size_t length = strlen(from);
  Buffer path = {0};
  for (const char *step = text_chars(texts, name), *end; *step; step = end) {
    end = string_find_or_end(step, '/');
    end += *end != '\0';
    if (strncmp(step, from, length) == 0 && strchr("/#", step[length])) {
      buffer_add_string(&path, text_chars(texts, renamer->to));
      step += length;
    }
    buffer_add(&path, step, (size_t)(end - step));
  }
  name = text_of(texts, buffer_string(&path));
  buffer_free(&path);
  return name;
}

static Text map_file(const Renamer *renamer, NameKind kind, Text name) {
  Texts *texts = renamer->scratch->texts;
  const Asset *old = renamer->old;
  const char *chars = text_chars(texts, name);
  AssetKind named;
  if (!name_kind_is_asset(kind, &named) || named != old->kind) return name;
  if (content_lookup(renamer->names, named, chars) == old) return renamer->to;
  size_t length = strlen(old->name);
  bool is_sheet = path_ends_with(old->path, WORKBOOK_ENDING) &&
                  strncmp(chars, old->name, length) == 0 && chars[length] == '/' &&
                  !content_lookup(renamer->names, named, chars);
  return is_sheet ? text_format(texts, "%s%s", text_chars(texts, renamer->to), chars + length)
                  : name;
}

Text renamer_map(const Renamer *renamer, NameKind kind, Text name, bool is_in_list) {
  Texts *texts = renamer->scratch->texts;
  if (!name) return name;
  if (renamer->old) return map_file(renamer, kind, name);
  Text made = kind == NAMES_MESSAGE ? map_get(&renamer->messages, text_folded(texts, name)) : 0;
  if (made) return made;
  bool is_entity = renamer->kind == NAMES_ENTITY;
  bool is_either = kind == NAMES_ENTITY_OR_TEAM && (is_entity || renamer->kind == NAMES_TEAM);
  /* A reference of no kind is to an entity of another scene. */
  if (kind != renamer->kind && !is_either && !(is_entity && kind == NAMES_NOTHING)) return name;
  if (is_either && is_in_list && renamer->is_namesake && name == renamer->from &&
      name != renamer->to)
    return text_format(texts, "%s, %s", text_chars(texts, name), text_chars(texts, renamer->to));
  if (is_entity) return map_path(renamer, name);
  return text_same(texts, name, renamer->from) ? renamer->to : name;
}

Text renamer_visit(void *renamer, const Reference *reference) {
  return renamer_map(renamer, reference->kind, reference->name,
                     reference->field && reference->field->kind == KIND_NAMES);
}

Text renamer_visit_and_note(void *context, const Reference *reference) {
  Renamer *renamer = context;
  const World *world = renamer->scratch;
  Text to = renamer_visit(renamer, reference);
  if (to != reference->name)
    renamer_note(renamer, reference->step ? world_chars(world, reference->step) : "",
                 world_chars(world, reference->name), world_chars(world, to));
  return to;
}

const char *renamer_map_chars(Renamer *renamer, NameKind kind, const char *chars, bool is_list,
                              const char *place) {
  Texts *texts = renamer->scratch->texts;
  Text whole = text_of(texts, chars), mapped = renamer_map(renamer, kind, whole, is_list);
  if (mapped == whole && is_list && strchr(chars, ',')) {
    Buffer joined = {0};
    bool has_changed = false;
    TextSpan items = text_items(texts, names_make(texts, whole).items);
    array_each (item, &items) {
      Text name = renamer_map(renamer, kind, *item, true);
      has_changed |= name != *item;
      buffer_format(&joined, "%s%s", joined.length ? ", " : "", text_chars(texts, name));
    }
    if (has_changed) mapped = text_of(texts, buffer_string(&joined));
    buffer_free(&joined);
  }
  if (mapped == whole) return NULL;
  renamer_note(renamer, place, chars, text_chars(texts, mapped));
  return text_chars(texts, mapped);
}

void renamer_note(Renamer *renamer, const char *place, const char *from, const char *to) {
  json_array_append_new(renamer->report.rewrote,
                        json_pack("{ss? ss? ss? ss?}", "file", renamer->file->path, "place", place,
                                  "from", from, "to", to));
}

void renamer_mention(Renamer *renamer, size_t line, const char *text, size_t length) {
  enum { LONGEST = 160 };
  json_array_append_new(renamer->report.mentions,
                        json_pack("{ss? sI so}", "file", renamer->file->path, "line",
                                  (json_int_t)line, "text",
                                  json_stringn_nocheck(text, MIN(length, LONGEST))));
}

bool renamer_has_word(const Renamer *renamer, const char *text, Text name) {
  const char *word = world_chars(renamer->scratch, name);
  for (const char *at = text; (at = strcasestr(at, word)); at++) {
    unsigned char before = at > text ? at[-1] : ' ', after = at[strlen(word)];
    if (!isalnum(before) && before != '_' && !isalnum(after) && after != '_') return true;
  }
  return false;
}

static bool holds_name(const Renamer *renamer, const char *text) {
  /* A team's name is also a part of its messages' names. */
  return renamer->kind == NAMES_TEAM
             ? strcasestr(text, world_chars(renamer->scratch, renamer->from)) != NULL
             : renamer_has_word(renamer, text, renamer->from);
}

bool renamer_may_skip(Renamer *renamer, const DraftFile *file) {
  Buffer text = buffer_copy(&file->text);
  bool may_hold =
      text_file_decode(file->path, &text, NULL) && holds_name(renamer, buffer_string(&text));
  buffer_free(&text);
  return !may_hold ||
         error_within(renamer->error, "A file that holds the name is broken, so mend it first. ");
}

Buffer text_to_patch(const Buffer *bytes) {
  Buffer text = buffer_copy(bytes);
  if (!text_is_utf8(text.bytes, text.length) || strlen(buffer_string(&text)) < text.length)
    text_file_decode("", &text, NULL);
  return text;
}
