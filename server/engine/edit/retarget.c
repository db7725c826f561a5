#include "engine/edit/retarget.h"

#include "engine/edit/data_references.h"
#include "engine/edit/reference.h"
#include "engine/format/reader.h"
#include "engine/format/writer.h"
#include "engine/reflect/field.h"
#include "engine/steps/script.h"

enum { MOST_WARNINGS = 200 }; /* more than a reply has room for */

#define MISSES_COPY "will not lead into the copy. "

void copy_pair(Copy *copy, Entity original, Entity top) {
  Entity from = original;
  for (Entity entity = top; entity.slot && from.slot;
       entity = entity_next_inside(copy->world, entity, top)) {
    array_push(&copy->pairs, (CopyPair){from, entity});
    from = entity_next_inside(copy->from, from, original);
    if (copy->from == copy->world && entity_equal(from, top))
      from = entity_skip_inside(copy->from, from, original);
  }
}

void copy_drop_deleted(Copy *copy) {
  size_t kept = 0;
  array_each (pair, &copy->pairs)
    if (entity_exists(copy->world, pair->copy)) copy->pairs.items[kept++] = *pair;
  copy->pairs.count = kept;
}

typedef struct {
  const Copy *copy;
  CopyPair top, holder;
  Map copy_by_slot;
  Entities meant, found; /* by the reference at hand: the copies that it should find, and does */
  const Reference *slot; /* the property that names the script being looked through */
  Map scripts_seen;
} Retargeting;

static bool is_id(const char *name) {
  const char *slash = strrchr(name, '/');
  return *(slash ? slash + 1 : name) == '#';
}

/* Fills `meant`. False where the reference leads nowhere, or out of the branch. */
static bool find_meant(Retargeting *work, const Reference *reference) {
  const Copy *copy = work->copy;
  if (reference->kind != NAMES_ENTITY && reference->kind != NAMES_ENTITY_OR_TEAM) return false;
  Entities *meant = &work->meant;
  meant->count = 0;
  lookup_all_meant(copy->from, work->holder.original, world_chars(copy->world, reference->name),
                   copy->from == copy->world ? work->top.copy : NO_ENTITY, meant);
  if (!meant->count || !entity_is_inside(copy->from, meant->items[0], work->top.original))
    return false;
  if (reference->kind == NAMES_ENTITY_OR_TEAM &&
      text_same(copy->world->texts, reference->name, entity_team(copy->from, meant->items[0])))
    return false;
  if (reference->field->kind != KIND_NAMES) meant->count = 1;
  size_t kept = 0;
  array_each (original, meant) {
    Entity pair = entity_in_slot(copy->world, map_get(&work->copy_by_slot, original->slot));
    if (pair.slot) meant->items[kept++] = pair;
  }
  meant->count = kept;
  return true;
}

/* A copy of a prefab has other ids and another place, and may have another name at its top. */
static bool is_portable(const Retargeting *work, Text name, Entity target) {
  const World *world = work->copy->world;
  if (name == entity_node(world, target)->name) return true;
  const char *chars = world_chars(world, name);
  int steps = 1;
  for (const char *at = chars; *at; at++) steps += *at == '/';
  return !strchr(chars, '#') && steps < entity_depth(world, target);
}

static bool leads_to(Retargeting *work, const Reference *reference, Text name,
                     const Entity *targets, size_t count) {
  const World *world = work->copy->world;
  bool is_list = reference->field->kind == KIND_NAMES;
  if (!count || (work->copy->kind == COPY_TO_PREFAB && !is_portable(work, name, *targets)) ||
      (is_list && text_items(world->texts, names_make(world->texts, name).items).count != 1))
    return false;
  work->found.count = 0;
  lookup_all_meant(world, work->holder.copy, world_chars(world, name), NO_ENTITY, &work->found);
  if (is_list ? work->found.count != count : !work->found.count) return false;
  for (size_t i = 0; i < count; i++)
    if (!entity_equal(work->found.items[i], targets[i])) return false;
  return true;
}

/* The shortest tail of the targets' path that finds them and nothing else; 0 if none does. */
static Text shortest_path(Retargeting *work, const Reference *reference, const Entity *targets,
                          size_t count) {
  const World *world = work->copy->world;
  Text path = 0;
  for (Entity step = *targets; entity_is_inside(world, step, work->top.copy);
       step = entity_parent(world, step)) {
    if (!entity_node(world, step)->name) break;
    path = path ? text_format(world->texts, "%s/%s", entity_name(world, step),
                              world_chars(world, path))
                : entity_node(world, step)->name;
    if (leads_to(work, reference, path, targets, count)) return path;
  }
  return 0;
}

/* An id stays an id where it can, since a name may come to fit more than it does today. */
static Text name_for(Retargeting *work, const Reference *reference, const Entity *target) {
  const World *world = work->copy->world;
  if (work->copy->kind == COPY_TO_PREFAB) return shortest_path(work, reference, target, 1);
  Text path =
      is_id(world_chars(world, reference->name)) ? 0 : shortest_path(work, reference, target, 1);
  return path ? path : text_format(world->texts, "#%u", target->id);
}

/* What finds all that are meant: one path, or a list with an item for each. 0 if nothing does. */
static Text new_name(Retargeting *work, const Reference *reference) {
  const World *world = work->copy->world;
  const Entities *meant = &work->meant;
  Text names = meant->count > 1 ? shortest_path(work, reference, meant->items, meant->count) : 0;
  if (names) return names;
  Buffer list = {0};
  size_t named = 0;
  for (Text name; named < meant->count && (name = name_for(work, reference, &meant->items[named]));)
    buffer_format(&list, "%s%s", named++ ? ", " : "", world_chars(world, name));
  if (named == meant->count) names = text_of(world->texts, buffer_string(&list));
  buffer_free(&list);
  return names;
}

static void warn(const Retargeting *work, const Reference *reference, const char *sentence) {
  const Copy *copy = work->copy;
  const World *world = copy->world;
  if (!copy->warnings || copy->warnings->count >= MOST_WARNINGS) return;
  const Reference *property = reference->script ? work->slot : reference;
  Buffer text = {0};
  reference_print_place(&text, world, property);
  buffer_format(&text, ": \"%s\"", world_chars(world, reference->name));
  if (reference->script) buffer_format(&text, ", in %s,", world_chars(world, reference->step));
  buffer_format(&text, " %s", sentence);
  array_push(copy->warnings, text_of(world->texts, buffer_string(&text)));
  buffer_free(&text);
}

/* Whether a reference means an entity of the branch, and in the copy misses that entity's copy. */
static bool misses_copy(Retargeting *work, const Reference *reference) {
  return find_meant(work, reference) &&
         !leads_to(work, reference, reference->name, work->meant.items, work->meant.count);
}

static void look_through_script(Retargeting *work, Text name);

/* Others run the same script, so it can't be rewritten. */
static Text check_step(void *context, const Reference *reference) {
  if (reference->kind == NAMES_SCRIPT) look_through_script(context, reference->name);
  if (misses_copy(context, reference))
    warn(context, reference,
         MISSES_COPY
         "The script is shared: have it use a name alone, which finds the nearest, or " SELF_ENTITY
         ".");
  return reference->name;
}

static void look_through_script(Retargeting *work, Text name) {
  const Copy *copy = work->copy;
  const World *scene = copy->kind == COPY_OF_PREFAB ? copy->world : copy->from;
  const SceneScript *script = script_find(scene, copy->content, name, NULL);
  if (!script || map_get(&work->scripts_seen, script->name)) return;
  map_set(&work->scripts_seen, script->name, 1);
  references_in_script(scene, *script, (Visitor){check_step, work});
}

static Text check_data(void *context, const Reference *reference) {
  if (misses_copy(context, reference))
    warn(context, reference, MISSES_COPY "As a value {\"$entity\": NAME} it would.");
  return reference->name;
}

static Text rewrite(Retargeting *work, const Reference *reference) {
  const char *why = MISSES_COPY "Give what it means a name that nothing else in the branch has.";
  Text name = 0;
  if (work->copy->kind == COPY_OF_PREFAB && is_id(world_chars(work->copy->world, reference->name)))
    why = MISSES_COPY "An id in a prefab means an entity of the scene: have the prefab use a name.";
  else if (!work->meant.count)
    why = MISSES_COPY "What it means was left out of the copy.";
  else
    name = new_name(work, reference);
  if (!name) warn(work, reference, why);
  return name ? name : reference->name;
}

static void warn_of_top_name(const Retargeting *work, const Reference *reference) {
  const World *world = work->copy->world;
  Text why =
      text_format(world->texts,
                  "finds the prefab's top entity by its name. The edit tools keep that working, "
                  "but a copy that a file, a %s or a script gives another name loses it.",
                  world->engine->registry->words->names_copies);
  warn(work, reference, world_chars(world, why));
}

static Text retarget(void *context, const Reference *reference) {
  Retargeting *work = context;
  if (reference->kind == NAMES_SCRIPT && work->copy->warnings) {
    work->slot = reference;
    look_through_script(work, reference->name);
    map_free(&work->scripts_seen);
    work->slot = NULL;
  }
  Text name = misses_copy(work, reference) ? rewrite(work, reference) : reference->name;
  if (work->copy->kind == COPY_TO_PREFAB && reference->kind != NAMES_SCRIPT &&
      name == entity_node(work->copy->world, work->top.copy)->name && find_meant(work, reference))
    warn_of_top_name(work, reference);
  return name;
}

static bool may_name_entities(const Field *property) {
  return property->kind == KIND_DATA || references_may_be_in(property);
}

/* Returns whether the component changed. */
static bool rewrite_property(World *world, Component *component, const Field *property,
                             Visitor visitor, Visitor others) {
  Value value = property->kind == KIND_DATA
                    ? references_in_data(world, component, property, visitor, others)
                    : references_in_property(world, component, property, visitor);
  if (value_equal(value, component_get(world, component, property))) return false;
  component_set(world, component, property, value);
  return true;
}

/* A value that was laid over the copy means what it says where the copy stands. */
static bool was_copied(const Retargeting *work, const Component *component, const Field *property) {
  const Copy *copy = work->copy;
  Value value = component_get(copy->world, component, property);
  if (!value.kind || !value.text) return false;
  each_component (other, copy->from, work->holder.original)
    if (component_id_type(other->id) == component_id_type(component->id) &&
        value_equal(component_get(copy->from, other, property), value))
      return true;
  return false;
}

static bool retarget_component(Retargeting *work, Component *component) {
  World *world = work->copy->world;
  bool has_changed = false;
  array_each (property, &component_type(world, component)->properties)
    if (may_name_entities(property) && was_copied(work, component, property))
      has_changed |= rewrite_property(world, component, property, (Visitor){retarget, work},
                                      (Visitor){check_data, work});
  return has_changed;
}

bool copy_retarget(Copy *copy) {
  Retargeting work = {.copy = copy};
  bool has_changed = false;
  array_each (pair, &copy->pairs) {
    pair->copy = entity_in_slot(copy->world, pair->copy.slot);
    pair->original = entity_in_slot(copy->from, pair->original.slot);
    map_set(&work.copy_by_slot, pair->original.slot, pair->copy.slot);
  }
  array_each (pair, &copy->pairs) {
    work.top = copy->pairs.items[0];
    work.holder = *pair;
    each_component (component, copy->world, pair->copy)
      has_changed |= retarget_component(&work, component);
  }
  map_free(&work.copy_by_slot);
  array_free(&work.meant);
  array_free(&work.found);
  array_free(&copy->pairs);
  return has_changed;
}

static void pair_with_prefab(Copy *copy, Entity entity, Original original) {
  if (!original.world) return;
  array_push(&copy->pairs, (CopyPair){original.entity, entity});
  each_child (child, copy->world, entity)
    if (!entity_node(copy->world, child)->prefab)
      pair_with_prefab(copy, child, original_below(copy->content, copy->world, child, original));
}

void retarget_prefab_copies(World *world, const Content *prefabs, Entity top, Sentences *warnings) {
  each_inside (entity, world, top) {
    if (!entity_node(world, entity)->prefab) continue;
    Original original = original_of(prefabs, world, entity);
    Copy copy = {COPY_OF_PREFAB, original.world, world, prefabs, .warnings = warnings};
    pair_with_prefab(&copy, entity, original);
    copy_retarget(&copy);
  }
}

typedef struct {
  const World *world;
  const Map *slot_by_written_id;
} Renumbering;

static Text renumber(void *context, const Reference *reference) {
  const Renumbering *ids = context;
  const char *name = world_chars(ids->world, reference->name);
  if (*name != '#' || (reference->kind != NAMES_ENTITY && reference->kind != NAMES_ENTITY_OR_TEAM))
    return reference->name;
  char *end;
  unsigned long long id = strtoull(name + 1, &end, 10);
  uint32_t slot = !*end && id && id <= MAX_ID ? map_get(ids->slot_by_written_id, (uint32_t)id) : 0;
  return slot ? text_format(ids->world->texts, "#%u", entity_in_slot(ids->world, slot).id)
              : reference->name;
}

void retarget_written_ids(World *world, Entity top, const Map *slot_by_written_id) {
  Visitor visitor = {renumber, &(Renumbering){world, slot_by_written_id}};
  each_inside (entity, world, top)
    each_component (component, world, entity)
      array_each (property, &component_type(world, component)->properties)
        if (may_name_entities(property))
          rewrite_property(world, component, property, visitor, (Visitor){0});
}

/* The file is read back into a World of its own, where the branch stands alone as a copy's will. */
void prefab_write_portable(Buffer *out, const Content *prefabs, const World *world, Entity entity,
                           const char *name, Sentences *warnings) {
  size_t start = out->length;
  prefab_write(out, prefabs, world, entity, name);
  json_t *file = json_parse_written(buffer_string(out) + start);
  World *alone = world_create(world->engine);
  alone->texts = world->texts;
  Reader reader = {alone, prefabs, .keeps_unknown = true};
  Entity top;
  bool is_read =
      reader_entity(&reader, json_object_get(file, "entity"), WORLD_ROOT, NO_ENTITY, &top, NULL);
  top = reader_finish(&reader, top);
  Copy copy = {COPY_TO_PREFAB, world, alone, prefabs, .warnings = warnings};
  if (is_read) copy_pair(&copy, entity, top);
  if (copy_retarget(&copy)) {
    out->length = start;
    prefab_write(out, prefabs, alone, top, name);
  }
  world_destroy(alone);
  json_decref(file);
}
