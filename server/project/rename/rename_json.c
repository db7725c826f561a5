/* Renames in the JSON files that are no scenes or prefabs, which keep their layout and comments:
 * step scripts, tests, project.json, and the sheets that are cut from a picture. */
#include "base/spelling.h"
#include "engine/format/json_file.h"
#include "engine/reflect/json_text.h"
#include "project/rename/renamer.h"

/* Patching the text */

typedef Array(const char *) Strings;

/* Keys too, in the order in which a file has them. */
static void list_strings(json_t *json, Strings *strings) {
  if (json_is_string(json)) array_push(strings, json_string_value(json));
  for (size_t i = 0; i < json_array_size(json); i++) list_strings(json_array_get(json, i), strings);
  const char *key;
  json_t *value;
  json_object_foreach (json, key, value) {
    array_push(strings, key);
    list_strings(value, strings);
  }
}

/* Past a string, a comment, or else one character. */
static const char *skip_token(const char *at) {
  if (at[0] == '/' && at[1] == '/') return at + strcspn(at, "\r\n");
  if (at[0] == '/' && at[1] == '*' && strstr(at + 2, "*/")) return strstr(at + 2, "*/") + 2;
  if (*at++ != '"') return at;
  while (*at && *at != '"') at += at[0] == '\\' && at[1] ? 2 : 1;
  return at + (*at != '\0');
}

Buffer json_text_patch(const Buffer *text, json_t *parsed, json_t *changed) {
  Strings old = {0}, new = {0};
  list_strings(parsed, &old);
  list_strings(changed, &new);
  Buffer source = text_to_patch(text), patched = {0};
  size_t index = 0;
  for (const char *at = buffer_string(&source), *end; *at; at = end) {
    end = skip_token(at);
    size_t nth = *at == '"' ? index++ : SIZE_MAX;
    if (nth < MIN(old.count, new.count) && strcmp(old.items[nth], new.items[nth]) != 0)
      write_string(&(JsonWriter){.out = &patched}, NULL, new.items[nth]);
    else
      buffer_add(&patched, at, (size_t)(end - at));
  }
  if (index != old.count || old.count != new.count) { /* two keys have become one */
    patched.length = 0;
    write_json(&(JsonWriter){.out = &patched, .pretty = true}, NULL, changed);
    buffer_add_char(&patched, '\n');
  }
  array_free(&old);
  array_free(&new);
  buffer_free(&source);
  return patched;
}

/* Rewriting the values */

static void rewrite_string(Renamer *renamer, NameKind kind, json_t *string, const char *place) {
  const char *chars = json_string_value(string);
  const char *to = chars ? renamer_map_chars(renamer, kind, chars, true, place) : NULL;
  if (to) json_string_set(string, to);
}

/* A string, an array of them, or an object whose keys they are. */
static void rewrite_member(Renamer *renamer, NameKind kind, json_t *object, const char *key) {
  json_t *names = json_file_member(object, key), *value;
  rewrite_string(renamer, kind, names, key);
  for (size_t i = 0; i < json_array_size(names); i++)
    rewrite_string(renamer, kind, json_array_get(names, i), key);
  if (!json_is_object(names)) return;
  json_t *old = json_copy(names);
  const char *name;
  json_object_clear(names);
  json_object_foreach (old, name, value) {
    const char *to = renamer_map_chars(renamer, kind, name, false, key);
    json_object_set(names, to ? to : name, value);
  }
  json_decref(old);
}

static const char *string_at(const json_t *object, const char *key) {
  return json_string_value(json_file_member(object, key));
}

/* What the value of a field such as "Sprite.image" or "image" names. */
static NameKind kind_of_field(const Registry *registry, const char *field) {
  const char *dot = strchr(field, '.');
  char type_name[64] = "";
  memcpy(type_name, field, MIN(strcspn(field, ".#"), sizeof type_name - 1));
  if (spelling_same(field, "name")) return NAMES_ENTITY;
  for (size_t i = 0; i < registry->type_count; i++) {
    const ComponentType *type = registry->types[i];
    if (dot && !spelling_same(type->name, type_name)) continue;
    const Field *property = type_find_property(type, dot ? dot + 1 : field, NULL);
    if (property) return property->names;
  }
  return NAMES_NOTHING;
}

/* A SET's, or a condition's. */
static void rewrite_field_value(Renamer *renamer, json_t *entry) {
  const char *field = string_at(entry, "field");
  NameKind kind = field ? kind_of_field(renamer->scratch->engine->registry, field) : NAMES_NOTHING;
  if (kind) rewrite_string(renamer, kind, json_file_member(entry, "value"), field);
}

void rename_in_step_values(Renamer *renamer, json_t *steps) {
  for (size_t i = 0; i < json_array_size(steps); i++)
    rename_in_step_values(renamer, json_array_get(steps, i));
  if (!json_is_object(steps)) return;
  rewrite_field_value(renamer, steps);
  const char *key;
  json_t *value;
  json_object_foreach (steps, key, value) rename_in_step_values(renamer, value);
}

static void rewrite_steps(Renamer *renamer, const char *name, json_t *steps) {
  if (!json_is_array(steps)) return;
  rename_in_step_values(renamer, steps);
  Texts *texts = renamer->scratch->texts;
  SceneScript script = {text_of(texts, name), json_to_text(texts, steps)};
  Text rewritten =
      references_in_script(renamer->scratch, script, (Visitor){renamer_visit_and_note, renamer});
  if (rewritten == script.steps) return;
  json_t *new = json_from_text(texts, rewritten);
  json_array_clear(steps);
  json_array_extend(steps, new);
  json_decref(new);
}

static void rewrite_properties(Renamer *renamer, const char *label, json_t *values) {
  char name[64] = "";
  if (label) memcpy(name, label, MIN(strcspn(label, "#"), sizeof name - 1));
  const ComponentType *type = registry_find(renamer->scratch->engine->registry, name, NULL);
  const char *key;
  json_t *value;
  json_object_foreach (type ? values : NULL, key, value) {
    const Field *field = type_find_property(type, key, NULL);
    if (field && field->names) rewrite_member(renamer, field->names, values, key);
  }
}

/* An act, a condition, an operation of scene_edit, or an entity inside one. */
static void rewrite_entry(Renamer *renamer, json_t *entry) {
  static const struct {
    const char *key;
    NameKind kind;
  } members[] = {{"entity", NAMES_ENTITY},   {"parent", NAMES_ENTITY}, {"copyOf", NAMES_ENTITY},
                 {"team", NAMES_TEAM},       {"winner", NAMES_TEAM},   {"scene", NAMES_SCENE},
                 {"message", NAMES_MESSAGE}, {"prefab", NAMES_PREFAB}};
  for (size_t i = 0; i < COUNT_OF(members); i++)
    rewrite_member(renamer, members[i].kind, entry, members[i].key);
  json_t *steps = json_file_member(entry, "steps"), *item;
  if (!steps) rewrite_member(renamer, NAMES_ENTITY, entry, "name");
  if (!json_file_member(entry, "op")) { /* a rename's are names of any kind */
    rewrite_member(renamer, NAMES_ENTITY, entry, "from");
    rewrite_member(renamer, NAMES_ENTITY, entry, "to");
  }
  rewrite_steps(renamer, string_at(entry, "name"), steps);
  const char *action = string_at(entry, "action");
  const Field *takes = action ? references_taken_by(renamer->scratch->engine->registry, action) : 0;
  if (takes) rewrite_member(renamer, takes->names, entry, "with");
  rewrite_field_value(renamer, entry);
  Reference place = {.step = text_of(renamer->scratch->texts, "expect")};
  references_in_reading(renamer->scratch, entry, place, (Visitor){renamer_visit_and_note, renamer});
  rewrite_properties(renamer, string_at(entry, "component"), json_file_member(entry, "values"));
  size_t index;
  json_array_foreach (json_file_member(entry, "components"), index, item)
    rewrite_properties(renamer, string_at(item, "type"), item);
  static const char *const lists[] = {"acts", "expect", "edits", "ops", "children"};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    json_array_foreach (json_file_member(entry, lists[i]), index, item)
      rewrite_entry(renamer, item);
}

static void rewrite_test(Renamer *renamer, json_t *test) {
  rewrite_member(renamer, NAMES_FLAG, test, "flags");
  rewrite_member(renamer, NAMES_VARIABLE, test, "variables");
  rewrite_member(renamer, NAMES_TEAM, test, "seats");
  rewrite_member(renamer, NAMES_TEAM, test, "bots");
  rewrite_entry(renamer, test);
}

/* A sheet names its picture by a path from its own folder, and either may have moved. */
static void rewrite_source(Renamer *renamer, const DraftFile *sheet, json_t *image) {
  const char *folder = "Assets/";
  bool is_moved = strcmp(sheet->path, renamer->old->path) == 0;
  char source[PATH_SIZE];
  if (!json_is_string(image) || !path_beside(sheet->path, json_string_value(image), source, NULL) ||
      !path_is_within(source, "Assets") || (!is_moved && strcmp(source, renamer->old->path) != 0))
    return;
  const char *to = world_chars(renamer->scratch, renamer->to);
  const char *here = is_moved ? to : sheet->path + strlen(folder);
  const char *there = is_moved ? source + strlen(folder) : to;
  for (size_t step; here[step = strcspn(here, "/")] && strncmp(here, there, step + 1) == 0;)
    here += step + 1, there += step + 1;
  Buffer path = {0};
  for (; (here = strchr(here, '/')); here++) buffer_add_string(&path, "../");
  buffer_add_string(&path, there);
  if (strcmp(buffer_string(&path), json_string_value(image)) != 0)
    renamer_note(renamer, "meta.image", json_string_value(image), path.bytes);
  json_string_set(image, path.bytes);
  buffer_free(&path);
}

bool rename_in_json(Renamer *renamer, DraftFile *file) {
  bool is_media = path_is_within(file->path, "Assets");
  json_t *parsed = json_file_parse(file->path, &file->text, renamer->error), *steps;
  if (!parsed) return is_media || renamer_may_skip(renamer, file);
  json_t *changed = json_deep_copy(parsed);
  const char *name;
  if (file->kind == DRAFT_TEST)
    rewrite_test(renamer, changed);
  else if (file->kind == DRAFT_SETTINGS)
    rewrite_member(renamer, NAMES_SCENE, changed, "startScene");
  else if (is_media)
    rewrite_source(renamer, file, json_object_get(json_object_get(changed, "meta"), "image"));
  else
    json_object_foreach (json_file_member(changed, "scripts"), name, steps)
      rewrite_steps(renamer, name, steps);
  if (!json_equal(parsed, changed))
    draft_replace(file, json_text_patch(&file->text, parsed, changed));
  json_decref(parsed);
  json_decref(changed);
  return true;
}
