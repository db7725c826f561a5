#include "tools/scene/edit_checks.h"

#include "engine/game/component_api.h"

typedef struct {
  Check check;
  Warnings *warnings;
  Component *component;
} EditCheck;

static void add_warning(Check *check, const char *code, const char *property,
                        const char *sentence) {
  const EditCheck *of = CONTAINER_OF(check, EditCheck, check);
  const Field *field =
      fields_find(component_type(check->world, of->component)->properties, property);
  Buffer place = {0};
  reference_print_place(&place, check->world,
                        &(Reference){.component = of->component, .field = field});
  warnings_add(of->warnings, "%.300s: %s", buffer_string(&place), sentence);
  buffer_free(&place);
}

/* A look at the project's files is wasted on an edit of, say, a tint. What bears on files is a
 * name, a property that applies only with another, or lines, which may hold names. */
static bool bears_on_files(Fields properties, uint32_t changed) {
  for (size_t i = 0; i < properties.count; i++) {
    const Field *property = &properties.items[i];
    if ((changed & (1U << i)) && (name_kind_is_asset(property->names, &(AssetKind){0}) ||
                                  property->applies_json || property->kind == KIND_LINES))
      return true;
  }
  return false;
}

void warnings_add_checks(Warnings *warnings, NameScope *scope, const Edit *edit) {
  World *world = edit->world;
  Arena scratch = {0};
  Map checked = {0};
  array_each (touched, &edit->touched) {
    Component *component = component_at(world, touched->component);
    if (warnings->is_full || !entity_equal(component->entity, touched->entity)) continue;
    const ComponentType *type = component_type(world, component);
    if (!type->hooks.check || map_get(&checked, component->id) ||
        !bears_on_files(type->properties,
                        touched->properties & component_meta(world, component->id)->set))
      continue;
    map_set(&checked, component->id, true);
    Error error;
    EditCheck of = {
        {world, names_assets(scope), &scratch, &error, .warn = add_warning}, warnings, component};
    /* What fails the check fails the game's start too, and scene_check reports it. */
    type->hooks.check(NULL, component, &of.check);
    arena_reset(&scratch);
  }
  map_free(&checked);
  arena_free(&scratch);
}
