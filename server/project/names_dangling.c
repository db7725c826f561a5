/* The names that one edit left dangling. */
#include "base/spelling.h"
#include "project/names.h"

typedef struct {
  NameScope *scope;
  DanglingVisit *visit;
  void *context;
  bool is_done;
  Map reported;               /* the properties of each component that were reported as written */
  Map gone[NAME_KIND_COUNT];  /* folded names */
  Map sound[NAME_KIND_COUNT]; /* names that exist, of the kinds for which that is one question */
} Hunt;

static bool is_same_everywhere(NameKind kind) {
  return kind != NAMES_ENTITY && kind != NAMES_ENTITY_OR_TEAM && kind != NAMES_ACTION &&
         kind != NAMES_OUTPUT && kind != NAMES_COLUMN && kind != NAMES_ROW;
}

static uint32_t bit_of(const Hunt *hunt, const Reference *reference) {
  return 1U << (reference->field -
                part_type(hunt->scope->world, reference->part)->properties.items);
}

static bool is_slip(const char *name, const Error *why) {
  Nearest nearest = {.wanted = name};
  if (why->choice_count) nearest_offer(&nearest, why->choices[0]);
  return nearest_slip(&nearest);
}

static Text check_written(void *context, const Reference *reference) {
  Hunt *hunt = context;
  NameKind kind = reference->kind;
  Text name = reference->name;
  Error why;
  if (hunt->is_done || reference->declares || map_get(&hunt->sound[kind], name)) return name;
  bool may_come_later = kind == NAMES_MESSAGE || kind == NAMES_CARD_KIND;
  if (name_exists(hunt->scope, reference, &why) ||
      (may_come_later && !is_slip(world_chars(hunt->scope->world, name), &why))) {
    if (is_same_everywhere(kind)) map_set(&hunt->sound[kind], name, 1);
    return name;
  }
  if (reference->part) {
    PartId id = reference->part->id;
    map_set(&hunt->reported, id, map_get(&hunt->reported, id) | bit_of(hunt, reference));
  }
  hunt->is_done = !hunt->visit(hunt->context, reference, &why);
  return name;
}

static void check_touched(Hunt *hunt, const Touched *touched) {
  World *world = hunt->scope->world;
  Part *part = part_at(world, touched->part);
  if (!entity_equal(part->entity, touched->entity)) return;
  Fields properties = part_type(world, part)->properties;
  uint32_t due =
      touched->properties & part_note(world, part->id)->set & ~map_get(&hunt->reported, part->id);
  for (size_t i = 0; i < properties.count; i++)
    if (due & (1U << i))
      references_in_property(world, part, &properties.items[i], (Visitor){check_written, hunt});
}

static void check_scripts(Hunt *hunt, const Edit *edit) {
  const World *world = hunt->scope->world;
  Map touched = {0};
  bool has_slots = false;
  array_each (name, &edit->touched_scripts) {
    if (*name) map_set(&touched, *name, 1);
    has_slots |= !*name;
  }
  if (touched.count)
    array_each (script, &world->scripts)
      if (map_get(&touched, script->name))
        references_in_script(world, *script, (Visitor){check_written, hunt});
  map_free(&touched);
  const Text slots[] = {world->scene.on_load, world->scene.on_tick};
  for (size_t i = 0; has_slots && i < COUNT_OF(slots); i++)
    if (slots[i]) check_written(hunt, &(Reference){NAMES_SCRIPT, .name = slots[i]});
}

/* Notes a name as gone if something still holds it and it may no longer be found. */
static void note_lost(Hunt *hunt, NameKind kind, Text name) {
  const World *world = hunt->scope->world;
  const Census *census = hunt->scope->census;
  Text folded = text_folded(world->texts, name);
  if (!census_uses(census, world, kind, name) || map_get(&hunt->gone[kind], folded)) return;
  bool is_gone = kind == NAMES_ENTITY
                     ? map_get(&census->in_paths, folded) || !map_get(&world->slot_by_name, name)
                     : !name_exists(hunt->scope, &(Reference){kind, .name = name}, NULL);
  if (is_gone) map_set(&hunt->gone[kind], folded, 1);
}

/* A team and a pattern each take with them the messages that were made of the two. */
static void note_lost_messages(Hunt *hunt, const Lost *lost) {
  Texts *texts = hunt->scope->world->texts;
  const Census *census = hunt->scope->census;
  if (lost->kind == NAMES_TEAM) {
    each_entry (pattern, &census->patterns)
      note_lost(hunt, NAMES_MESSAGE, pattern_fill(texts, pattern->key, lost->name));
  } else if (lost->kind == NAMES_MESSAGE && strstr(text_chars(texts, lost->name), TEAM_HOLE)) {
    each_entry (team, &census->declared[NAMES_TEAM])
      note_lost(hunt, NAMES_MESSAGE, pattern_fill(texts, lost->name, team->key));
  }
}

static bool names_gone_entity(const Hunt *hunt, Text name) {
  Texts *texts = hunt->scope->world->texts;
  const Map *gone = &hunt->gone[NAMES_ENTITY];
  const char *at = text_chars(texts, name);
  for (size_t length; *at; at += length + (at[length] == '/')) {
    length = strcspn(at, "/");
    if (length && map_get(gone, text_folded(texts, text_intern(texts, at, length)))) return true;
  }
  return map_get(gone, text_folded(texts, name));
}

static Text check_against_gone(void *context, const Reference *reference) {
  Hunt *hunt = context;
  NameKind kind = reference->kind;
  Text name = reference->name, folded = text_folded(hunt->scope->world->texts, name);
  bool is_entity = kind == NAMES_ENTITY || kind == NAMES_ENTITY_OR_TEAM;
  Error why;
  if (hunt->is_done || (reference->part &&
                        (map_get(&hunt->reported, reference->part->id) & bit_of(hunt, reference))))
    return name;
  if ((map_get(&hunt->gone[kind == NAMES_ENTITY_OR_TEAM ? NAMES_TEAM : kind], folded) ||
       (is_entity && names_gone_entity(hunt, name))) &&
      !name_exists(hunt->scope, reference, &why))
    hunt->is_done = !hunt->visit(hunt->context, reference, &why);
  return name;
}

void names_each_dangling(NameScope *scope, const Edit *edit, DanglingVisit *visit, void *context) {
  Hunt hunt = {scope, visit, .context = context};
  array_each (touched, &edit->touched) check_touched(&hunt, touched);
  check_scripts(&hunt, edit);
  bool has_gone = false;
  for (size_t kind = 0; kind < NAME_KIND_COUNT; kind++) map_free(&hunt.sound[kind]);
  array_each (lost, &edit->lost) {
    note_lost(&hunt, lost->kind, lost->name);
    note_lost_messages(&hunt, lost);
  }
  for (size_t kind = 0; kind < NAME_KIND_COUNT; kind++) has_gone |= hunt.gone[kind].count > 0;
  if (has_gone) references_in_world(scope->world, (Visitor){check_against_gone, &hunt});
  for (size_t kind = 0; kind < NAME_KIND_COUNT; kind++) map_free(&hunt.gone[kind]);
  map_free(&hunt.reported);
}
