#include "schema/gen/component_spec.h"

#include "engine/reflect/hooks.h"
#include "schema/gen/emit.h"

enum { MOST_PROPERTIES = 32 }; /* ComponentMeta.set has a bit for each */

static const char phases[] = "begin turns scripts move rules end";

#define WRITER(Result, name) {#name, #Result},
#define WRITER_WITH(Result, name, Extra, extra) {#name, #Result, #Extra, #extra},
#define READER(Result, name) {#name, #Result, .only_reads = true},
#define READER_WITH(Result, name, Extra, extra) {#name, #Result, #Extra, #extra, true},
static const HookSpec known_hooks[] = {WRITING_HOOKS(WRITER, WRITER_WITH)
                                           READING_HOOKS(READER, READER_WITH)};

static void add_hook(ComponentSpec *component, const char *name) {
  for (size_t i = 0; i < COUNT_OF(known_hooks); i++) {
    if (strcmp(known_hooks[i].name, name) != 0) continue;
    array_push(&component->hooks, known_hooks[i]);
    return;
  }
  source_fail(&component->source, component->source.root, "hooks",
              "\"%s\" is not a hook; server/engine/reflect/hooks.h lists them", name);
}

static bool has_hook(const ComponentSpec *component, const char *name) {
  array_each (hook, &component->hooks)
    if (strcmp(hook->name, name) == 0) return true;
  return false;
}

static void read_hooks(ComponentSpec *component) {
  const Source *source = &component->source;
  const json_t *root = source->root, *names = source_strings(source, root, "hooks");
  for (size_t i = 0; i < json_array_size(names); i++)
    add_hook(component, json_string_value(json_array_get(names, i)));
  if (has_hook(component, "update"))
    source_fail(source, root, "hooks", "give a \"phase\" in place of the hook \"update\"");
  if (component->phase) add_hook(component, "update");
  if (source_flag(source, root, "clickable") && !has_hook(component, "area"))
    source_fail(source, root, "clickable", "what is clickable needs the hook \"area\"");
  array_each (property, &component->properties)
    if (source_flag(source, property->json, "hears") && !has_hook(component, "hear"))
      source_fail(source, property->json, "hears", "what hears needs the hook \"hear\"");
}

static void read_actions(ComponentSpec *component) {
  const Source *source = &component->source;
  const json_t *actions = source_array(source, source->root, "actions");
  for (size_t i = 0; i < json_array_size(actions); i++) {
    const json_t *json = json_array_get(actions, i), *takes = json_object_get(json, "takes");
    source_allow_keys(source, json, "name description takes deferred guard sends since");
    source_string(source, json, "description");
    ActionSpec action = {
        .json = json,
        .name = source_string(source, json, "name"),
        .is_deferred = source_flag(source, json, "deferred"),
        .has_guard = source_flag(source, json, "guard"),
    };
    if (takes) action.takes = field_read(source, takes, component->name, ROLE_TAKES);
    if (action.has_guard && !action.is_deferred)
      source_fail(source, json, "guard", "only a deferred action has a guard");
    array_push(&component->actions, action);
  }
}

static void name_getter(const ComponentSpec *component, FieldSpec *field, const char *verb) {
  Arena *arena = component->source.arena;
  field->getter = arena_format(arena, "call_%s_%s", verb, snake_case(arena, field->key));
}

/* An output with a `field` is that property or live field under another name. */
static void resolve_output(const ComponentSpec *component, FieldSpec *output) {
  const Source *source = &component->source;
  const char *out_of = source_optional_string(source, output->json, "outOf");
  if (out_of && !fields_named(&component->properties, out_of))
    source_fail(source, output->json, "outOf", "\"%s\" names no property of this schema", out_of);
  const char *key = source_optional_string(source, output->json, "field");
  if (!key) {
    name_getter(component, output, "output");
    return;
  }
  const FieldSpec *field = fields_named(&component->properties, key);
  if (!field) field = fields_named(&component->live, key);
  if (!field || json_object_get(field->json, "values"))
    source_fail(source, output->json, "field",
                "\"%s\" must be a property or live field of this schema, and no enum", key);
  FieldSpec alias = *field;
  alias.json = output->json;
  alias.key = output->key;
  *output = alias;
}

static FieldSpecs read_fields(const ComponentSpec *component, const char *key, Role role) {
  const Source *source = &component->source;
  return fields_read(source, source_array(source, source->root, key), component->name, role);
}

static void check_mentions(const ComponentSpec *component) {
  const Source *source = &component->source;
  const char *key = source_optional_string(source, source->root, "main");
  if (key && !fields_named(&component->properties, key))
    source_fail(source, source->root, "main", "\"%s\" names no property of this schema", key);
  json_t *example = json_object_get(source->root, "example"), *value;
  json_object_foreach (example, key, value)
    if (!fields_named(&component->properties, key))
      source_fail(source, example, key, "\"%s\" names no property of this schema", key);
}

/* Another schema's records come before this one's own, which may hold them. */
static void borrow_records(const Source *source) {
  const char *lender = source_optional_string(source, source->root, "recordsFrom");
  if (!lender) return;
  const char *slash = strrchr(source->path, '/');
  int folder = slash ? (int)(slash + 1 - source->path) : 0;
  Source other = source_load(
      source->arena, arena_format(source->arena, "%.*s%s.json", folder, source->path, lender));
  json_t *own = json_object_get(source->root, "records");
  json_t *records = json_object_get(other.root, "records");
  if (!records) source_fail(source, source->root, "recordsFrom", "%s has no records", lender);
  json_object_update(records, own);
  json_object_set((json_t *)source->root, "records", records);
}

ComponentSpec component_spec_read(Arena *arena, const char *path) {
  ComponentSpec component = {.source = source_load(arena, path)};
  const Source *source = &component.source;
  const json_t *root = source->root;
  source_allow_keys(
      source, root,
      "type struct module summary worksWith example phase order startOrder hooks repeats "
      "actsOnce clickable ground remembers main system properties actions outputs live state cache "
      "looks ignoresData records recordsFrom since");
  borrow_records(source);
  source_string(source, root, "module");
  source_string(source, root, "summary");
  component.type = source_string(source, root, "type");
  component.name = source_optional_string(source, root, "struct");
  if (!component.name) component.name = component.type;
  component.prefix = snake_case(arena, component.name);
  component.phase = source_word(source, root, "phase", phases);
  component.phase_index = component.phase ? (int)(strstr(phases, component.phase) - phases) : -1;
  component.order = (int)json_integer_value(json_object_get(root, "order"));

  component.properties = read_fields(&component, "properties", ROLE_PROPERTY);
  component.live = read_fields(&component, "live", ROLE_LIVE);
  component.outputs = read_fields(&component, "outputs", ROLE_OUTPUT);
  component.state = read_fields(&component, "state", ROLE_PRIVATE);
  component.cache = read_fields(&component, "cache", ROLE_PRIVATE);
  if (component.properties.count > MOST_PROPERTIES)
    source_fail(source, root, "properties", "a type has at most %d properties", MOST_PROPERTIES);
  array_each (field, &component.live) {
    if (field->member)
      array_push(&component.state, *field);
    else
      name_getter(&component, field, "get");
  }
  array_each (output, &component.outputs) resolve_output(&component, output);
  read_actions(&component);
  read_hooks(&component);
  check_mentions(&component);
  return component;
}
