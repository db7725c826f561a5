#include "project/names.h"

#include "project/files/media_file.h"

#include "engine/game/component_api.h"
#include "engine/reflect/language.h"

const Content *names_assets(NameScope *scope) {
  if (!scope->assets) scope->assets = assets_content(scope->project->assets);
  return scope->assets;
}

bool names_each_lua_action(NameScope *scope, ActionVisit *visit, void *context) {
  const Engine *engine = scope->project->engine;
  Game *game = game_create(engine, (Content *)names_assets(scope)); /* it only retains it */
  bool goes_on = true;
  array_each (asset, &game->content->assets) {
    Actions own = {0};
    if (goes_on && (*asset)->kind == ASSET_LUA)
      engine->registry->language->load(game, (*asset)->name, &own, NULL);
    array_each (action, &own) goes_on = goes_on && visit(context, action);
  }
  game_destroy(game);
  return goes_on;
}

static Texts *texts_of(const NameScope *scope) {
  return scope->world ? scope->world->texts : scope->project->engine->texts;
}

typedef struct {
  NameScope *scope;
  NameKind kind;
  NameVisit *visit;
  void *context;
  bool only_declared, is_done;
  Map seen;
  Array(Text) patterns;
} NameList;

static void offer(NameList *list, const char *name) {
  if (!list->is_done && *name) list->is_done = !list->visit(list->context, name);
}

static void offer_once(NameList *list, Text name) {
  if (!name || map_get(&list->seen, name)) return;
  map_set(&list->seen, name, 1);
  const char *chars = text_chars(texts_of(list->scope), name);
  if (list->kind == NAMES_MESSAGE && strstr(chars, TEAM_PLACEHOLDER))
    array_push(&list->patterns, name);
  else
    offer(list, chars);
}

static Text offer_reference(void *context, const Reference *reference) {
  NameList *list = context;
  bool is_heard_of = list->kind != NAMES_TEAM || (reference->field && reference->field->is_team);
  if (reference->kind == list->kind &&
      (reference->declares || (is_heard_of && !list->only_declared)))
    offer_once(list, reference->name);
  return reference->name;
}

static void list_held(NameList *list) {
  Visitor visitor = {offer_reference, list};
  const World *world = list->scope->world;
  if (world) references_in_world(world, visitor);
  array_each (entry, &names_assets(list->scope)->assets) {
    if ((*entry)->prefab) references_in_world((*entry)->prefab, visitor);
    if (world)
      array_each (script, &(*entry)->scripts) references_in_script(world, *script, visitor);
  }
}

static bool offer_filled_patterns(void *context, const char *team) {
  NameList *list = context;
  Texts *texts = texts_of(list->scope);
  array_each (pattern, &list->patterns)
    offer(list, text_chars(texts, pattern_fill(texts, *pattern, text_of(texts, team))));
  return !list->is_done;
}

static void list_names(NameList list, const Field *property);

static void list_messages(NameList *list) {
  list_held(list);
  if (list->patterns.count)
    list_names((NameList){list->scope, .visit = offer_filled_patterns, .context = list,
                          .only_declared = true},
               &(Field){.names = NAMES_TEAM});
}

static void list_entities(NameList *list, const char *needs) {
  const World *world = list->scope->world;
  if (!world) return;
  for (Entity entity = WORLD_ROOT; entity.slot && !list->is_done;
       entity = entity_next_inside(world, entity, WORLD_ROOT))
    if (entity_meets_needs(world, entity, needs))
      offer_once(list, entity_node(world, entity)->name);
}

static bool offer_action(void *context, const Action *action) {
  NameList *list = context;
  offer(list, action->name);
  return !list->is_done;
}

static void list_members(NameList *list) {
  const Registry *registry = list->scope->project->engine->registry;
  const World *world = list->scope->world;
  for (size_t i = 0; i < registry->type_count; i++) {
    const ComponentType *type = registry->types[i];
    if (!type_is_public(type) || (world && !world->pools[i].state.count)) continue;
    if (list->kind == NAMES_ACTION && type->hooks.own_actions)
      names_each_lua_action(list->scope, offer_action, list);
    else if (list->kind == NAMES_ACTION)
      array_each (action, &type->actions) offer(list, action->name);
    else
      array_each (output, &type->outputs) offer(list, output->key);
  }
  if (list->kind == NAMES_ACTION)
    array_each (action, &actions_of_every_entity) offer(list, action->name);
}

static void list_asset(NameList *list, const Asset *asset) {
  AssetKind kind;
  if (name_kind_is_asset(list->kind, &kind) && asset->kind == kind &&
      (kind != ASSET_MEDIA || media_file_kind(asset->name) == list->kind))
    offer(list, asset->name);
  array_each (sheet, &asset->sheets) list_asset(list, *sheet);
  if (list->kind == NAMES_SCRIPT)
    array_each (script, &asset->scripts) offer_once(list, script->name);
  for (int i = 0;
       asset->table && list->kind == NAMES_COLUMN && i < table_column_count(asset->table); i++)
    offer(list, table_column_name(asset->table, i));
  for (int i = 0; asset->table && list->kind == NAMES_ROW && i < table_row_count(asset->table); i++)
    offer(list, table_row_name(asset->table, i));
}

static void list_project(NameList *list) {
  const World *world = list->scope->world;
  if (list->kind == NAMES_SCENE && !(world && world->game)) {
    SceneList scenes = {0};
    project_list_scene_files(list->scope->project, &scenes, NULL);
    array_each (entry, &scenes.entries) offer(list, entry->name);
    scene_list_free(&scenes);
  }
  if (list->kind == NAMES_SCRIPT && world)
    array_each (script, &world->scripts) offer_once(list, script->name);
  if (list->kind == NAMES_INPUT) {
    for (Text word = TEXT_LEFT; word <= TEXT_END_TURN; word++) offer_once(list, word);
    array_each (input, &names_assets(list->scope)->inputs) offer_once(list, *input);
  }
  array_each (asset, &names_assets(list->scope)->assets) list_asset(list, *asset);
}

static void list_kind(NameList *list, NameKind kind, const char *needs) {
  list->kind = kind;
  switch (kind) {
  case NAMES_ENTITY_OR_TEAM:
    list_kind(list, NAMES_TEAM, NULL);
    list_kind(list, NAMES_ENTITY, needs);
    break;
  case NAMES_ENTITY: list_entities(list, needs); break;
  case NAMES_TEAM:
  case NAMES_CARD_KIND:
  case NAMES_FLAG: list_held(list); break;
  case NAMES_MESSAGE: list_messages(list); break;
  case NAMES_ACTION:
  case NAMES_OUTPUT: list_members(list); break;
  default: list_project(list);
  }
}

static void list_names(NameList list, const Field *property) {
  list_kind(&list, property->names, property->needs);
  map_free(&list.seen);
  array_free(&list.patterns);
}

void names_each(NameScope *scope, const Field *property, NameVisit *visit, void *context) {
  list_names((NameList){scope, .visit = visit, .context = context}, property);
}
