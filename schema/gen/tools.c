/* tools OUTPUT_DIRECTORY GROUPS.json TOOL.json...: writes handlers.h, which declares each tool's
 * handler, and tool_table.c, which holds its declaration and the text of tools/list.
 * docs/adding-a-tool.md describes the files that it reads. */
#include <stdio.h>
#include <stdlib.h>

#include "base/json_writer.h"
#include "schema/gen/emit.h"
#include "schema/gen/source.h"

/* A model reads the list in every conversation. With the message around it, it stays under 28,000
 * characters. */
enum { MAX_TOOLS = 42, MAX_LIST_SIZE = 27900 };

#define TYPES "string integer number boolean array object entity any"
#define PARAMETER_KEYS                                                                             \
  "type description required minimum maximum enum items arguments include lenient indexed hidden"

typedef struct {
  Arena arena;
  Source groups;
  Buffer header, table, list;
  JsonWriter lister;
} Generator;

/* One argument, and the file that declares it. */
typedef struct {
  const Source *source;
  const char *name;
  const json_t *json;
} Declared;

typedef struct {
  Declared items[64];
  size_t count, own_count;
} Members;

static void add_members(const Source *source, const json_t *owner, Members *members) {
  json_t *arguments = json_object_get(owner, "arguments"), *json;
  if (arguments && !json_is_object(arguments))
    source_fail(source, owner, "arguments", "\"arguments\" must be an object");
  const char *name;
  json_object_foreach (arguments, name, json) {
    for (size_t i = 0; i < members->count; i++)
      if (strcmp(members->items[i].name, name) == 0)
        source_fail(members->items[i].source, members->items[i].json, NULL,
                    "\"%s\" is also in a group that is included", name);
    if (members->count == COUNT_OF(members->items))
      source_fail(source, arguments, name, "too many arguments");
    members->items[members->count++] = (Declared){source, name, json};
  }
}

static void add_groups(Generator *generator, const Source *source, const json_t *owner,
                       Members *members) {
  const json_t *names = source_strings(source, owner, "include");
  for (size_t i = 0; i < json_array_size(names); i++) {
    const char *name = json_string_value(json_array_get(names, i));
    const json_t *group = json_object_get(generator->groups.root, name);
    if (!group) source_fail(source, owner, "include", "there is no group \"%s\"", name);
    add_members(&generator->groups, group, members);
    add_groups(generator, &generator->groups, group, members);
  }
}

static Members members_of(Generator *generator, const Source *source, const json_t *owner) {
  Members members = {0};
  add_members(source, owner, &members);
  members.own_count = members.count;
  add_groups(generator, source, owner, &members);
  return members;
}

static void allow_only_for(Declared declared, const char *type, const char *key,
                           const char *types) {
  if (json_object_get(declared.json, key) && !words_include(types, type))
    source_fail(declared.source, declared.json, key, "\"%s\" is only for: %s", key, types);
}

static const char *checked_type(Declared declared) {
  source_allow_keys(declared.source, declared.json, PARAMETER_KEYS);
  source_string(declared.source, declared.json, "type");
  const char *type = source_word(declared.source, declared.json, "type", TYPES);
  allow_only_for(declared, type, "minimum", "integer number array");
  allow_only_for(declared, type, "maximum", "integer number array");
  allow_only_for(declared, type, "enum", "string");
  allow_only_for(declared, type, "items", "array");
  allow_only_for(declared, type, "indexed", "array");
  allow_only_for(declared, type, "arguments", "object");
  allow_only_for(declared, type, "include", "object");
  if (strcmp(type, "array") == 0 && !json_object_get(declared.json, "items"))
    source_fail(declared.source, declared.json, "type", "an array needs \"items\"");
  return type;
}

static Declared items_of(Declared array) {
  return (Declared){array.source, NULL, json_object_get(array.json, "items")};
}

static const char *c_bound(Generator *generator, Declared declared, const char *key,
                           const char *otherwise) {
  const json_t *bound = json_object_get(declared.json, key);
  if (!bound) return otherwise;
  if (!json_is_number(bound))
    source_fail(declared.source, declared.json, key, "\"%s\" must be a number", key);
  return arena_format(&generator->arena, "%.17g", json_number_value(bound));
}

static void emit_parameters(Generator *generator, const Members *members, size_t count);

static void emit_parameter(Generator *generator, Declared declared) {
  Arena *arena = &generator->arena;
  const Source *source = declared.source;
  const char *type = checked_type(declared);
  buffer_format(&generator->table,
                "\n  {.name = %s, .type = PARAMETER_%s, .required = %d, .lenient = %d, "
                ".indexed = %d, .minimum = %s, .maximum = %s, .choices = %s, .members = ",
                c_string(arena, declared.name), upper_case(arena, type),
                source_flag(source, declared.json, "required"),
                source_flag(source, declared.json, "lenient"),
                source_flag(source, declared.json, "indexed"),
                c_bound(generator, declared, "minimum", "-INFINITY"),
                c_bound(generator, declared, "maximum", "INFINITY"),
                c_strings(arena, source_strings(source, declared.json, "enum")));
  Members members = members_of(generator, source, declared.json);
  if (strcmp(type, "array") == 0) members.items[members.count++] = items_of(declared);
  emit_parameters(generator, &members, members.count);
  buffer_add_string(&generator->table, "},");
}

static void emit_parameters(Generator *generator, const Members *members, size_t count) {
  buffer_add_string(&generator->table, count ? "{(const Parameter[]){" : "{NULL");
  for (size_t i = 0; i < count; i++) emit_parameter(generator, members->items[i]);
  buffer_format(&generator->table, "%s, %zu}", count ? "}" : "", count);
}

static void publish_members(Generator *generator, const Members *members);

static void publish_parameter(Generator *generator, const char *key, Declared declared) {
  JsonWriter *writer = &generator->lister;
  const char *type = checked_type(declared);
  write_object(writer, key);
  write_string(writer, "type", words_include("entity any", type) ? "string" : type);
  const char *description = source_optional_string(declared.source, declared.json, "description");
  if (description) write_string(writer, "description", description);
  const json_t *choices = json_object_get(declared.json, "enum");
  if (choices) write_json(writer, "enum", choices);
  if (strcmp(type, "array") == 0) publish_parameter(generator, "items", items_of(declared));
  Members members = members_of(generator, declared.source, declared.json);
  if (members.count && !source_flag(declared.source, declared.json, "hidden"))
    publish_members(generator, &members);
  write_object_end(writer);
}

static void publish_members(Generator *generator, const Members *members) {
  JsonWriter *writer = &generator->lister;
  write_object(writer, "properties");
  for (const Declared *member = members->items; member < members->items + members->count; member++)
    if (!source_flag(member->source, member->json, "hidden"))
      publish_parameter(generator, member->name, *member);
  write_object_end(writer);
  JsonMark mark = write_mark(writer);
  write_array(writer, "required");
  for (const Declared *member = members->items; member < members->items + members->count; member++)
    if (source_flag(member->source, member->json, "required"))
      write_string(writer, NULL, member->name);
  if (writer->needs_comma)
    write_array_end(writer);
  else
    write_undo(writer, mark);
}

static void publish_tool(Generator *generator, const Source *source, const char *name,
                         const Members *members) {
  JsonWriter *writer = &generator->lister;
  bool reads = strcmp(source_string(source, source->root, "effect"), "reads") == 0;
  bool destructive = source_flag(source, source->root, "destructive");
  if (reads && destructive)
    source_fail(source, source->root, "destructive", "a tool that only reads destroys nothing");
  write_object(writer, NULL);
  write_string(writer, "name", name);
  write_string(writer, "description", source_string(source, source->root, "description"));
  write_object(writer, "inputSchema");
  write_string(writer, "type", "object");
  publish_members(generator, members);
  write_object_end(writer);
  write_object(writer, "annotations");
  write_boolean(writer, "readOnlyHint", reads);
  write_boolean(writer, "destructiveHint", destructive);
  /* No tool reaches beyond the project. Left out, the hint means that it may. */
  write_boolean(writer, "openWorldHint", false);
  write_object_end(writer);
  if (json_object_get(source->root, "page")) {
    write_object(writer, "_meta");
    write_object(writer, "ui");
    write_string(writer, "resourceUri", source_string(source, source->root, "page"));
    write_object_end(writer);
    write_object_end(writer);
  }
  write_object_end(writer);
}

static const char *name_of(Arena *arena, const Source *source) {
  const char *slash = strrchr(source->path, '/'), *file = slash ? slash + 1 : source->path;
  size_t length = strspn(file, "abcdefghijklmnopqrstuvwxyz_");
  if (!length || strcmp(file + length, ".json") != 0)
    source_fail(source, source->root, NULL, "a tool's file is named lower_case.json");
  return arena_copy(arena, file, length);
}

static void emit_brief_form(Generator *generator, const Source *source) {
  const json_t *brief = json_object_get(source->root, "brief");
  if (!brief) return;
  source_allow_keys(source, brief, "omits more");
  buffer_format(&generator->table, ", .brief_omits = %s, .brief_more = %s",
                c_strings(&generator->arena, source_strings(source, brief, "omits")),
                c_string(&generator->arena, source_string(source, brief, "more")));
}

static void add_tool(Generator *generator, const Source *source) {
  Arena *arena = &generator->arena;
  const json_t *root = source->root;
  source_allow_keys(source, root,
                    "description effect destructive seat page include arguments brief");
  const char *name = name_of(arena, source);
  Members members = members_of(generator, source, root);
  publish_tool(generator, source, name, &members);
  buffer_format(&generator->header, "bool tool_%s(Call *call);\n", name);
  buffer_format(&generator->table,
                "{.name = \"%s\", .handler = tool_%s, .effect = EFFECT_%s, .seat = %d, "
                ".own_count = %zu, .parameters = ",
                name, name,
                upper_case(arena, source_word(source, root, "effect", "reads plays edits writes")),
                source_flag(source, root, "seat"), members.own_count);
  emit_parameters(generator, &members, members.count);
  emit_brief_form(generator, source);
  buffer_add_string(&generator->table, "},\n");
}

static void add_group_tables(Generator *generator) {
  const char *name;
  json_t *group;
  json_object_foreach ((json_t *)generator->groups.root, name, group) {
    source_allow_keys(&generator->groups, group, "include arguments");
    Members members = members_of(generator, &generator->groups, group);
    const char *symbol = snake_case(&generator->arena, name);
    buffer_format(&generator->header, "extern const Parameters parameters_%s;\n", symbol);
    buffer_format(&generator->table, "const Parameters parameters_%s = ", symbol);
    emit_parameters(generator, &members, members.count);
    buffer_add_string(&generator->table, ";\n");
  }
}

int main(int count, char **words) {
  if (count < 4) {
    fputs("usage: tools OUTPUT_DIRECTORY GROUPS.json TOOL.json...\n", stderr);
    return EXIT_FAILURE;
  }
  Generator generator = {.lister.out = &generator.list};
  generator.groups = source_load(&generator.arena, words[2]);
  buffer_add_string(&generator.header, "#pragma once\n\n#include \"host/call.h\"\n\n");
  buffer_add_string(
      &generator.table,
      "#include <math.h>\n\n#include \"tools/catalog.h\"\n#include \"tools/handlers.h\"\n\n");
  add_group_tables(&generator);
  buffer_add_string(&generator.table, "\nconst Tool tools[] = {\n");
  write_array(&generator.lister, NULL);
  for (int i = 3; i < count; i++) {
    Source source = source_load(&generator.arena, words[i]);
    if (i - 3 == MAX_TOOLS)
      source_fail(&source, source.root, NULL, "there may be at most %d tools", MAX_TOOLS);
    add_tool(&generator, &source);
    if (generator.list.length > MAX_LIST_SIZE)
      source_fail(&source, source.root, NULL, "tools/list reaches %zu bytes here; the limit is %d",
                  generator.list.length, MAX_LIST_SIZE);
  }
  write_array_end(&generator.lister);
  buffer_format(&generator.table,
                "};\nconst size_t tools_count = COUNT_OF(tools);\nconst char tools_list[] = %s;\n",
                c_string(&generator.arena, buffer_string(&generator.list)));
  emit_file(words[1], "handlers.h", &generator.header);
  emit_file(words[1], "tool_table.c", &generator.table);
  return EXIT_SUCCESS;
}
