/* Renames, which rewrite whatever held the old name. */
#include <assert.h>

#include "engine/edit/edit.h"

#include "base/spelling.h"
#include "engine/reflect/field.h"

typedef struct Renaming Renaming;

struct Renaming {
  Edit *edit;
  EditResult *result;
  Text from, to;

  Entity entity;
  NameKind kind;
  Map messages; /* from the folded messages made of a team's old name to those of its new */
  Nearest nearest;
  bool was_found;
};

typedef struct {
  Visitor visitor;
  EditResult *result;
} Rewriting;

static Text rewrite_and_note(void *context, const Reference *reference) {
  Rewriting *rewriting = context;
  Text to = rewriting->visitor.visit(rewriting->visitor.context, reference);
  if (to != reference->name) array_push(&rewriting->result->rewrote, (Rewrite){*reference, to});
  return to;
}

void edit_rewrite(Edit *edit, Visitor rewriter, EditResult *result) {
  World *world = edit->world;
  Visitor visitor = {rewrite_and_note, &(Rewriting){rewriter, result}};
  for (Component *component = NULL; (component = references_next_component(world, component));) {
    array_each (field, &component_type(world, component)->properties) {
      size_t rewrites = result->rewrote.count;
      Value value = references_in_property(world, component, field, visitor);
      if (result->rewrote.count > rewrites) change_property(edit, component, field, value);
    }
  }
  for (size_t i = 0; i < world->scripts.count; i++) {
    SceneScript script = world->scripts.items[i];
    Text steps = references_in_script(world, script, visitor);
    if (steps != script.steps) change_script(edit, script.name, steps, i);
  }
}

/* Entities. The references are resolved under the old name and under the new in turn. */

static void set_trial_name(const Renaming *renaming, Text name) {
  World *world = renaming->edit->world;
  uint8_t set = entity_node(world, renaming->entity)->set;
  entity_set(world, renaming->entity, ENTITY_NAME, value_text(name));
  entity_node(world, renaming->entity)->set = set;
}

/* The name or path with its step for the entity renamed, as it leads to `found`; else 0. */
static Text with_new_step(const Renaming *renaming, Text name, Entity found) {
  const World *world = renaming->edit->world;
  const char *path = world_chars(world, name), *end = path + strlen(path);
  if (name == renaming->from) return entity_equal(found, renaming->entity) ? renaming->to : 0;
  for (; found.slot && end > path; found = entity_parent(world, found)) {
    const char *slash = bytes_find_last(path, '/', (size_t)(end - path)),
               *step = slash ? slash + 1 : path;
    if (entity_equal(found, renaming->entity) &&
        text_find(world->texts, step, (size_t)(end - step)) == renaming->from)
      return text_format(world->texts, "%.*s%s%s", (int)(step - path), path,
                         world_chars(world, renaming->to), end);
    end = slash ? slash : path;
  }
  return 0;
}

/* The new name may not fit a list, or may find something nearer. A path or an id will do then. */
static Text unambiguous_name(const Renaming *renaming, const Reference *reference, Text name,
                             Entity from, Entity target) {
  const World *world = renaming->edit->world;
  set_trial_name(renaming, renaming->to);
  Buffer path = {0};
  entity_print_path(&path, world, target);
  const Text candidates[] = {name, text_of(world->texts, buffer_string(&path))};
  buffer_free(&path);
  Text chosen = 0;
  for (size_t i = 0; !chosen && i < COUNT_OF(candidates); i++) {
    bool splits =
        reference->field && reference->field->kind == KIND_NAMES &&
        text_items(world->texts, names_make(world->texts, candidates[i]).items).count != 1;
    if (!splits && entity_equal(lookup_nearest(world, from, candidates[i]), target))
      chosen = candidates[i];
  }
  set_trial_name(renaming, renaming->from);
  return chosen ? chosen : text_format(world->texts, "#%u", target.id);
}

static Text rewrite_entity(void *context, const Reference *reference) {
  const Renaming *renaming = context;
  const World *world = renaming->edit->world;
  Text name = reference->name;
  if ((reference->kind != NAMES_ENTITY && reference->kind != NAMES_ENTITY_OR_TEAM) ||
      !strstr(world_chars(world, name), world_chars(world, renaming->from)))
    return name;
  Entity from = reference->component ? reference->component->entity : WORLD_ROOT,
         target = NO_ENTITY;
  bool is_list = reference->field && reference->field->kind == KIND_NAMES;
  Entities found = {0};
  if (is_list)
    lookup_all_nearest(world, from, name, &found);
  else
    array_push(&found, lookup_nearest(world, from, name));
  Text renamed = 0;
  /* In a list a name means all its matches, and perhaps a team, and goes on meaning the others. */
  const NameCounts *counts = renaming->edit->counts;
  bool means_others = is_list && reference->kind == NAMES_ENTITY_OR_TEAM &&
                      name_counts_declares(counts, world, NAMES_TEAM, name);
  array_each (entity, &found) {
    Text text = with_new_step(renaming, name, *entity);
    bool is_ours = entity->slot && entity_is_inside(world, *entity, renaming->entity) &&
                   (text || (!renaming->to && entity_equal(*entity, renaming->entity)));
    means_others |= !is_ours;
    if (is_ours && !target.slot) target = *entity, renamed = text;
  }
  array_free(&found);
  if (!target.slot) return name;
  renamed = unambiguous_name(renaming, reference, renamed, from, target);
  if (!means_others) return renamed;
  return text_format(world->texts, "%s, %s", world_chars(world, name), world_chars(world, renamed));
}

/* A replayed edit keeps no name counts, but must come out as it did with them. */
static void rewrite_with_counts(Renaming *renaming) {
  Edit *edit = renaming->edit;
  NameCounts own = {0}, *kept = edit->counts;
  if (!kept) name_counts_build(edit->counts = &own, edit->world);
  if (name_counts_uses(edit->counts, edit->world, NAMES_ENTITY, renaming->from))
    edit_rewrite(edit, (Visitor){rewrite_entity, renaming}, renaming->result);
  edit->counts = kept;
  name_counts_free(&own);
}

void edit_rename_entity(Edit *edit, Entity entity, Value name, EditResult *result) {
  assert(entity_exists(edit->world, entity));
  Renaming renaming = {edit, result, entity_node(edit->world, entity)->name, name.text,
                       .entity = entity};
  result->has_renamed = true;
  if (renaming.from != renaming.to) rewrite_with_counts(&renaming);
  change_key(edit, entity, ENTITY_NAME, name);
}

/* Teams, messages and kinds. */

static bool is_of_kind(const Reference *reference, NameKind kind) {
  return reference->kind == kind || (kind == NAMES_TEAM && reference->kind == NAMES_ENTITY_OR_TEAM);
}

static Text find_uses(void *context, const Reference *reference) {
  Renaming *renaming = context;
  Texts *texts = renaming->edit->world->texts;
  Text name = reference->name;
  if (is_of_kind(reference, renaming->kind)) {
    renaming->was_found |= text_same(texts, name, renaming->from);
    if (!renaming->was_found) nearest_offer(&renaming->nearest, text_chars(texts, name));
  }
  if (renaming->kind == NAMES_TEAM && reference->kind == NAMES_MESSAGE &&
      strstr(text_chars(texts, name), TEAM_PLACEHOLDER))
    map_set(&renaming->messages, text_folded(texts, pattern_fill(texts, name, renaming->from)),
            pattern_fill(texts, name, renaming->to));
  return name;
}

static Text rewrite_name(void *context, const Reference *reference) {
  const Renaming *renaming = context;
  const World *world = renaming->edit->world;
  Text name = reference->name, folded = text_folded(world->texts, name);
  if (reference->kind == NAMES_MESSAGE && map_get(&renaming->messages, folded))
    return map_get(&renaming->messages, folded);
  if (!is_of_kind(reference, renaming->kind) || !text_same(world->texts, name, renaming->from))
    return name;
  bool is_entity_too = reference->kind == NAMES_ENTITY_OR_TEAM && reference->field &&
                       reference->field->kind == KIND_NAMES &&
                       lookup_nearest(world, WORLD_ROOT, name).slot;
  if (!is_entity_too) return renaming->to;
  return text_format(world->texts, "%s, %s", world_chars(world, name),
                     world_chars(world, renaming->to));
}

bool edit_name_implied_team(Edit *edit, Text to, EditResult *result) {
  World *world = edit->world;
  size_t before = result->rewrote.count;
  for (Component *component = NULL; (component = references_next_component(world, component));) {
    array_each (field, &component_type(world, component)->properties) {
      if (!field->is_team || component_get(world, component, field).text ||
          entity_team(world, component->entity) != TEXT_PLAYER || to == TEXT_PLAYER)
        continue;
      change_property(edit, component, field, value_text(to));
      Reference where = {NAMES_TEAM, true, TEXT_PLAYER, component, .field = field};
      array_push(&result->rewrote, (Rewrite){where, to});
    }
  }
  return result->rewrote.count > before;
}

bool edit_parse_name(Texts *texts, const char *given, Text *name, Error *error) {
  TextSpan items = text_items(texts, names_make(texts, text_of(texts, given)).items);
  if (items.count != 1 || strchr(given, ','))
    return error_set(
        error, ERROR_INVALID_ARGUMENT,
        "\"%.100s\" can't be a name: one is not empty, and has no comma or line break.", given);
  *name = items.items[0];
  return true;
}

bool edit_rename(Edit *edit, NameKind kind, const char *from, const char *to, EditResult *result,
                 Error *error) {
  Texts *texts = edit->world->texts;
  Renaming renaming = {
      edit, result, text_of(texts, from), text_of(texts, to), .kind = kind, .nearest.wanted = from};
  if (kind != NAMES_SCENE && !edit_parse_name(texts, to, &renaming.to, error)) return false;
  result->has_renamed = true;
  references_in_world(edit->world, (Visitor){find_uses, &renaming});
  if (renaming.was_found) edit_rewrite(edit, (Visitor){rewrite_name, &renaming}, result);
  if (kind == NAMES_TEAM && text_same(texts, renaming.from, TEXT_PLAYER))
    renaming.was_found |= edit_name_implied_team(edit, renaming.to, result);
  map_free(&renaming.messages);
  if (renaming.was_found && !text_same(texts, renaming.from, renaming.to))
    array_push(&edit->renamed, (RemovedName){kind, renaming.from});
  if (renaming.was_found) return true;
  error_fill(error, ERROR_NOT_FOUND, "Nothing in the scene names the %s \"%.100s\".",
             name_kind_name(kind), from);
  return nearest_explain(&renaming.nearest, error);
}
