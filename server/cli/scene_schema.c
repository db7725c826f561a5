#include "cli/scene_schema.h"

#include "base/json_writer.h"
#include "engine/format/unknown.h"
#include "engine/steps/script.h"

/* Draft 7 ignores whatever stands beside a $ref, such as a description, so it goes in an allOf. */
static json_t *like(const char *definition) {
  return json_pack("{s[{ss+}]}", "allOf", "$ref", "#/definitions/", definition);
}

static json_t *number_schema(const Field *field) {
  json_t *schema = json_pack("{s[ss]}", "type", kind_name(field->kind), "null");
  if (field->has_min) json_object_set_new(schema, "minimum", json_real(field->min));
  if (field->has_max) json_object_set_new(schema, "maximum", json_real(field->max));
  return schema;
}

static json_t *enum_schema(const Field *field) {
  json_t *values = json_array();
  for (const char *const *value = field->values; *value; value++)
    json_array_append_new(values, json_string(*value));
  json_array_append_new(values, json_null());
  return json_pack("{so}", "enum", values);
}

static json_t *kind_schema(const Field *field) {
  switch (field->kind) {
  case KIND_INTEGER:
  case KIND_NUMBER: return number_schema(field);
  case KIND_ENUM: return enum_schema(field);
  case KIND_NAMES: return like("names");
  case KIND_DATA:
  case KIND_ANY: return like("any");
  default: return like(kind_name(field->kind));
  }
}

static json_t *step_key_schema(const StepKey *key) {
  static const char *const definitions[] = {
      [FORM_DURATION] = "duration",   [FORM_COMPARISON] = "comparison",
      [FORM_CONDITION] = "condition", [FORM_SPEECH] = "text",
      [FORM_CHOICES] = "choices",     [FORM_STEPS] = "steps"};
  return key->form == FORM_FIELD ? kind_schema(&key->field) : like(definitions[key->form]);
}

static void add_field(json_t *properties, const Field *field, json_t *schema) {
  if (field->description)
    json_object_set_new(schema, "description", json_string(field->description));
  if (field->default_json)
    json_object_set_new(schema, "default", json_loads(field->default_json, JSON_DECODE_ANY, NULL));
  json_object_set_new(properties, field->key, schema);
}

/* One case of a union: where its `tag` fits `name`, an object has these properties and no others.
 * It takes over all but `cases`. */
static void add_case(json_t *cases, const char *tag, json_t *name, json_t *properties,
                     json_t *required) {
  json_t *names = json_object_get(json_object_get(cases, "properties"), tag);
  json_array_append(json_object_get(names, "anyOf"), name);
  json_object_set_new(properties, tag, json_object());
  json_array_append_new(json_object_get(cases, "allOf"),
                        json_pack("{s{s[s] s{so}} s{so so* sb}}", "if", "required", tag,
                                  "properties", tag, name, "then", "properties", properties,
                                  "required", required, "additionalProperties", false));
}

static void add_component(json_t *cases, const ComponentType *type) {
  json_t *properties = json_object();
  array_each (property, &type->properties) add_field(properties, property, kind_schema(property));
  json_t *name = json_pack("{ss ss}", "const", type->name, "description", type->summary);
  if (type->repeats) {
    json_object_set_new(properties, "added",
                        json_pack("{ss ss}", "type", "boolean", "description",
                                  "In a copy: one more, beside those of the prefab."));
    name = json_pack("{s[o{ss ss++}]}", "anyOf", name, "type", "string", "pattern", "^", type->name,
                     "#[1-9][0-9]*$");
  }
  add_case(cases, "type", name, properties, NULL);
}

static void add_step(json_t *cases, const StepType *type) {
  json_t *properties = json_object(), *required = json_array();
  for (size_t i = 0; step_key(type, i); i++) {
    const StepKey *key = step_key(type, i);
    add_field(properties, &key->field, step_key_schema(key));
    if (key->is_required) json_array_append_new(required, json_string(key->field.key));
  }
  add_case(cases, "action", json_pack("{ss}", "const", type->name), properties, required);
}

void scene_schema_write(Buffer *out, const char *frame, const Registry *registry) {
  json_t *schema = json_parse_written(frame);
  json_t *definitions = json_object_get(schema, "definitions");
  json_t *keys = json_object_get(json_object_get(definitions, "entity"), "properties");
  for (size_t i = 0; i < ENTITY_KEY_COUNT; i++)
    add_field(keys, &entity_fields[i], kind_schema(&entity_fields[i]));
  for (size_t i = 0; i < registry->type_count; i++)
    if (type_is_public(registry->types[i]))
      add_component(json_object_get(definitions, "component"), registry->types[i]);
  for (size_t i = 0; i < registry->steps->count; i++)
    add_step(json_object_get(definitions, "step"), &registry->steps->types[i]);
  write_json(&(JsonWriter){.out = out, .pretty = true}, NULL, schema);
  buffer_add_char(out, '\n');
  json_decref(schema);
}
