#include "engine/reflect/engine.h"

#include <stdio.h>

#include "engine/reflect/field.h"
#include "engine/reflect/field_storage.h"

static void *make_default(Texts *texts, const ComponentType *type) {
  void *bytes = memory_zeroed(1, type->size);
  array_each (property, &type->properties) {
    const Field *source =
        property->follows ? fields_find(type->properties, property->follows) : property;
    if (!source->default_json) continue;
    json_t *json = json_loads(source->default_json, JSON_DECODE_ANY, NULL);
    Value value;
    Error error;
    if (!field_parse(texts, property, json, &value, &error)) {
      fprintf(stderr, "diorama: bad default for %s.%s: %s\n", type->name, property->key,
              error.message);
      abort();
    }
    json_decref(json);
    storage_store(texts, NULL, property, bytes, value);
  }
  return bytes;
}

static void classify(Engine *engine, const ComponentType *type) {
  uint32_t index = type->index;
#define HOOK(Result, name)                                                                         \
  if (type->hooks.name) type_set_add(&engine->with.name, index);
#define HOOK_WITH(Result, name, Extra, extra) HOOK(Result, name)
  COMPONENT_HOOKS(HOOK, HOOK_WITH)
#undef HOOK
#undef HOOK_WITH
  if (type->hooks.update) type_set_add(&engine->in_phase[type->phase], index);
  if (type->hooks.hear) type_set_add(&engine->hear_everything, index);
  if (type->is_clickable) type_set_add(&engine->clickable, index);
  if (type->is_ground) type_set_add(&engine->grounds, index);
  if (type->remembers) type_set_add(&engine->remembering, index);
  if (type->is_system) type_set_add(&engine->systems, index);
  array_each (property, &type->properties) {
    if (property->hears) type_set_remove(&engine->hear_everything, index);
    if (property->reveals) type_set_add(&engine->revealing, index);
    if (!property->is_team) continue;
    /* `entity_team` reads it as it lies, and tells no search of that. */
    assert(!engine->team_property[index] && property->kind == KIND_TEXT && !property->matters &&
           !type->is_looks);
    type_set_add(&engine->name_a_team, index);
    engine->team_property[index] = property;
  }
}

Engine *engine_create(const Registry *registry) {
  Engine *engine = memory_zeroed(1, sizeof *engine);
  engine->registry = registry;
  engine->texts = texts_create(NULL);
  for (size_t i = 0; i < registry->type_count; i++) {
    engine->defaults[i] = make_default(engine->texts, registry->types[i]);
    classify(engine, registry->types[i]);
  }
  /* So that reading an enum never adds to a game's own texts. */
  for (size_t i = 0; i < registry->type_count; i++)
    array_each (property, &registry->types[i]->properties)
      for (const char *const *name = property->values; name && *name; name++)
        text_of(engine->texts, *name);
  return engine;
}

void engine_destroy(Engine *engine) {
  if (!engine) return;
  for (size_t i = 0; i < engine->registry->type_count; i++) free(engine->defaults[i]);
  texts_destroy(engine->texts);
  free(engine);
}

Value engine_default(const Engine *engine, const ComponentType *type, const Field *property) {
  return storage_load(engine->texts, NULL, property, engine->defaults[type->index]);
}
