/* What every World and Game of a project shares: the registry, the table of texts, and what can be
 * worked out from them once. Apart from the texts it never changes, so threads may share it. */
#pragma once

#include "engine/reflect/schema.h"

#define HOOK(Result, name) TypeSet name;
#define HOOK_WITH(Result, name, Extra, extra) TypeSet name;
typedef struct {
  COMPONENT_HOOKS(HOOK, HOOK_WITH)
} HookSets;
#undef HOOK
#undef HOOK_WITH

typedef struct {
  const Registry *registry;
  Texts *texts;
  void *defaults[MAX_TYPES];             /* a component of each type with nothing set */
  const Field *team_property[MAX_TYPES]; /* of each type in `name_a_team` */
  HookSets with;                         /* the types that have each hook */
  TypeSet in_phase[PHASE_COUNT];
  TypeSet hear_everything, name_a_team, clickable, grounds, remembering, revealing, systems;
} Engine;

Engine *engine_create(const Registry *registry);
void engine_destroy(Engine *engine);

static inline const ComponentType *engine_type(const Engine *engine, uint32_t index) {
  return engine->registry->types[index];
}

/* The schema's default. For a property that follows another, see `component_default`. */
Value engine_default(const Engine *engine, const ComponentType *type, const Field *property);
