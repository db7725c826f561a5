/* The names that one edit left dangling. */
#include "engine/steps/script.h"
#include "project/names.h"

typedef struct {
  Checker checker;
  ProblemSink sink;
  NameScope *scope;
  DanglingVisit *visit;
  void *context;
  Content *scenes; /* only their names */

  const Reference *reference; /* that is being checked */
  bool was_written;           /* by the edit, rather than left behind */
  bool was_reported, is_done;
  Map reported;               /* the properties of each component that were reported as written */
  Map gone[NAME_KIND_COUNT];  /* folded names */
  Map valid[NAME_KIND_COUNT]; /* names that exist, of the kinds for which that is one question */
} Search;

/* To load the scenes would cost as much as they are large. */
static const Content *open_files(Checker *checker, AssetKind kind) {
  Search *search = CONTAINER_OF(checker, Search, checker);
  if (kind != ASSET_SCENE || checker->world->game) return names_assets(search->scope);
  if (search->scenes) return search->scenes;
  search->scenes = content_create();
  SceneList list = {0};
  project_list_scene_files(search->scope->project, &list, NULL);
  array_each (entry, &list.entries) {
    Asset *scene = asset_create(ASSET_SCENE, entry->name);
    content_add(search->scenes, scene);
    asset_release(scene);
  }
  scene_list_free(&list);
  return search->scenes;
}

static bool lists_next(ProblemSink *sink) { return !CONTAINER_OF(sink, Search, sink)->is_done; }

static void pass_on(ProblemSink *sink, const Problem *problem, const char *text) {
  Search *search = CONTAINER_OF(sink, Search, sink);
  NameKind kind = search->reference->kind;
  bool may_come_later = search->was_written && (kind == NAMES_MESSAGE || kind == NAMES_CARD_KIND);
  if (may_come_later && !problem->meant) return;
  search->was_reported = true;
  search->is_done = !search->visit(search->context, search->reference, text);
}

static bool is_reported(Search *search, const Reference *reference, bool was_written) {
  search->reference = reference;
  search->was_written = was_written;
  search->was_reported = false;
  checker_reference(&search->checker, reference);
  return search->was_reported;
}

static bool is_same_everywhere(const Reference *reference) {
  return (checker_is_global_kind(reference->kind) || reference->kind == NAMES_MESSAGE ||
          reference->kind == NAMES_CARD_KIND) &&
         !(reference->field && reference->field->applies_json);
}

static uint32_t bit_of(const Search *search, const Reference *reference) {
  return 1U << (reference->field -
                component_type(search->scope->world, reference->component)->properties.items);
}

static Text check_written(void *context, const Reference *reference) {
  Search *search = context;
  Text name = reference->name;
  if (search->is_done || reference->declares || map_get(&search->valid[reference->kind], name))
    return name;
  if (!is_reported(search, reference, true)) {
    if (is_same_everywhere(reference)) map_set(&search->valid[reference->kind], name, 1);
  } else if (reference->component) {
    ComponentId id = reference->component->id;
    map_set(&search->reported, id, map_get(&search->reported, id) | bit_of(search, reference));
  }
  return name;
}

static void check_touched(Search *search, const EditedComponent *touched) {
  World *world = search->scope->world;
  Component *component = component_at(world, touched->component);
  if (!entity_equal(component->entity, touched->entity)) return;
  Fields properties = component_type(world, component)->properties;
  uint32_t due = touched->properties & component_meta(world, component->id)->set &
                 ~map_get(&search->reported, component->id);
  for (size_t i = 0; i < properties.count; i++)
    if (due & (1U << i))
      references_in_property(world, component, &properties.items[i],
                             (Visitor){check_written, search});
}

static void check_scripts(Search *search, const Edit *edit) {
  const World *world = search->scope->world;
  Map touched = {0};
  bool has_slots = false;
  array_each (name, &edit->touched_scripts) {
    if (*name) map_set(&touched, *name, 1);
    has_slots |= !*name;
  }
  if (touched.count)
    array_each (script, &world->scripts)
      if (map_get(&touched, script->name))
        references_in_script(world, *script, (Visitor){check_written, search});
  map_free(&touched);
  const Text slots[] = {world->scene.on_load, world->scene.on_tick};
  for (size_t i = 0; has_slots && i < COUNT_OF(slots); i++)
    if (slots[i]) check_written(search, &(Reference){NAMES_SCRIPT, .name = slots[i]});
}

/* Notes a name as gone if something still holds it and it may no longer be found. */
static void note_lost(Search *search, NameKind kind, Text name) {
  const World *world = search->scope->world;
  const NameCounts *counts = search->checker.counts;
  Text folded = text_folded(world->texts, name);
  if (!name_counts_uses(counts, world, kind, name) || map_get(&search->gone[kind], folded)) return;
  bool is_gone = kind == NAMES_ENTITY
                     ? map_get(&counts->in_paths, folded) || !map_get(&world->slot_by_name, name)
                 : kind == NAMES_SCRIPT
                     ? !script_find(world, names_assets(search->scope), name, NULL)
                 : kind == NAMES_TEAM ? !name_counts_declares(counts, world, kind, name)
                                      : !checker_is_declared(&search->checker, kind, name, NULL);
  if (is_gone) map_set(&search->gone[kind], folded, 1);
}

/* A team and a pattern each take with them the messages that were made of the two. */
static void note_lost_messages(Search *search, const RemovedName *lost) {
  Texts *texts = search->scope->world->texts;
  const NameCounts *counts = search->checker.counts;
  if (lost->kind == NAMES_TEAM) {
    each_entry (pattern, &counts->patterns)
      note_lost(search, NAMES_MESSAGE, pattern_fill(texts, pattern->key, lost->name));
  } else if (lost->kind == NAMES_MESSAGE &&
             strstr(text_chars(texts, lost->name), TEAM_PLACEHOLDER)) {
    each_entry (team, &counts->declared[NAMES_TEAM])
      note_lost(search, NAMES_MESSAGE, pattern_fill(texts, lost->name, team->key));
  }
}

static bool names_gone_entity(const Search *search, Text name) {
  Texts *texts = search->scope->world->texts;
  const Map *gone = &search->gone[NAMES_ENTITY];
  const char *at = text_chars(texts, name);
  for (size_t length; *at; at += length + (at[length] == '/')) {
    length = strcspn(at, "/");
    if (length && map_get(gone, text_folded(texts, text_intern(texts, at, length)))) return true;
  }
  return map_get(gone, text_folded(texts, name));
}

static Text check_against_gone(void *context, const Reference *reference) {
  Search *search = context;
  NameKind kind = reference->kind;
  Text name = reference->name, folded = text_folded(search->scope->world->texts, name);
  bool is_entity = kind == NAMES_ENTITY || kind == NAMES_ENTITY_OR_TEAM;
  if (search->is_done ||
      (reference->component &&
       (map_get(&search->reported, reference->component->id) & bit_of(search, reference))))
    return name;
  if (map_get(&search->gone[kind == NAMES_ENTITY_OR_TEAM ? NAMES_TEAM : kind], folded) ||
      (is_entity && names_gone_entity(search, name)))
    is_reported(search, reference, false);
  return name;
}

void names_each_dangling(NameScope *scope, const Edit *edit, DanglingVisit *visit, void *context) {
  Search search = {
      .sink = {lists_next, pass_on}, .scope = scope, .visit = visit, .context = context};
  search.checker = (Checker){scope->world, edit->counts, &search.sink, .open_files = open_files};
  array_each (touched, &edit->touched) check_touched(&search, touched);
  check_scripts(&search, edit);
  bool has_gone = false;
  array_each (lost, &edit->lost) {
    note_lost(&search, lost->kind, lost->name);
    note_lost_messages(&search, lost);
  }
  for (size_t kind = 0; kind < NAME_KIND_COUNT; kind++) has_gone |= search.gone[kind].count > 0;
  if (has_gone) references_in_world(scope->world, (Visitor){check_against_gone, &search});
  for (size_t kind = 0; kind < NAME_KIND_COUNT; kind++) {
    map_free(&search.gone[kind]);
    map_free(&search.valid[kind]);
  }
  map_free(&search.reported);
  checker_free(&search.checker);
  content_release(search.scenes);
}
