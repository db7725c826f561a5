#include "run/playtest/coverage.h"

#include "engine/game/component_api.h"
#include "engine/steps/script.h"
#include "project/reach.h"

/* Keys. Each of these replaces what the buffer holds. */

static const char *make_key(Buffer *key, const char *kind, const char *place, const char *name,
                            const char *detail) {
  key->length = 0;
  buffer_format(key, "%s\n%s\n%s\n%s", kind, place, name, detail);
  return buffer_string(key);
}

static const char *key_in_scene(Buffer *key, const World *world, const Component *trigger) {
  size_t ordinal = 0;
  each_component (other, world, trigger->entity) {
    if (other == trigger) break;
    ordinal++;
  }
  make_key(key, "trigger", world_chars(world, world->scene.name), "", "");
  buffer_format(key, "%u %zu", trigger->entity.id, ordinal);
  return buffer_string(key);
}

/* A copy does not remember its prefab, so a prefab's Trigger is known by what it hears and does. */
static const char *key_in_prefab(Buffer *key, const Reached *trigger) {
  return make_key(key, "trigger", "", trigger->name, trigger->detail);
}

/* The scene's name for a script of its own, and the empty one for a script in Scripts/. */
static const char *home_of(const World *world, const SceneScript *script) {
  array_each (own, &world->scripts)
    if (own == script) return world_chars(world, world->scene.name);
  return "";
}

/* Noting */

static void note(Coverage *coverage, const char *key) {
  if (!coverage->keys) coverage->keys = json_object();
  json_object_set_new_nocheck(coverage->keys, key, json_true());
}

static void note_in_script(Coverage *coverage, const Game *game, const char *kind,
                           const Reached *reached) {
  const World *world = game->world;
  Text name = text_find(game->texts, reached->name, strlen(reached->name));
  const SceneScript *script = script_find(world, game->content, name, NULL);
  if (script)
    note(coverage,
         make_key(&coverage->key, kind, home_of(world, script), world_chars(world, script->name),
                  reached->detail ? reached->detail : ""));
}

void coverage_note(Coverage *coverage, const Game *game, const Reached *reached) {
  Buffer *key = &coverage->key;
  switch (reached->kind) {
  case REACHED_TRIGGER:
    if (!entity_was_spawned(game->world, reached->component->entity))
      note(coverage, key_in_scene(key, game->world, reached->component));
    note(coverage, key_in_prefab(key, reached));
    break;
  case REACHED_SCRIPT: note_in_script(coverage, game, "script", reached); break;
  case REACHED_CHOICE: note_in_script(coverage, game, "choice", reached); break;
  case REACHED_FUNCTION:
    note(coverage, make_key(key, "function", reached->name, reached->detail, ""));
    break;
  case REACHED_CARD: note(coverage, make_key(key, "card", "", reached->name, "")); break;
  }
}

void coverage_note_scene(Coverage *coverage, const char *scene) {
  note(coverage, make_key(&coverage->key, "scene", "", scene, ""));
}

void coverage_end(Coverage *coverage, json_t *never) {
  const char *key;
  json_t *value;
  json_object_foreach (coverage->keys, key, value) json_object_del(never, key);
  json_decref(coverage->keys);
  buffer_free(&coverage->key);
}

/* Listing */

typedef struct {
  PartList list;
  Game *game;         /* of the scene whose parts are being listed */
  const Asset *asset; /* that holds them */
  json_t *parts;
  Buffer key;
} Lister;

/* Under the key that was made last. It returns the entry, for more to be added. */
static json_t *add_part(Lister *lister, const char *kind, const char *name) {
  const Asset *asset = lister->asset;
  json_t *part = json_object();
  json_object_set_new(part, "kind", json_string(kind));
  json_object_set_new(part, "name", json_string_nocheck(name));
  if (strcmp(kind, "scene") != 0)
    json_object_set_new(part, asset->path ? "file" : "scene",
                        json_string_nocheck(asset->path ? asset->path : asset->name));
  json_object_set_new_nocheck(lister->parts, buffer_string(&lister->key), part);
  return part;
}

static void list_choices(Lister *lister, const Step *step, const char *home, const char *script) {
  const StepType *type = &lister->game->engine->registry->steps->types[step->type];
  for (size_t i = 0; i < type->key_count; i++) {
    if (type->keys[i].form != FORM_CHOICES) continue;
    const Text *choices = step_member((Step *)step, &type->keys[i]);
    each_interned (Choice, choice, lister->game->texts, *choices) {
      const char *words = game_chars(lister->game, choice->speech.shown);
      make_key(&lister->key, "choice", home, script, words);
      json_object_set_new(add_part(lister, "choice", words), "script", json_string_nocheck(script));
    }
  }
}

static void list_script(Lister *lister, const SceneScript *script) {
  Game *game = lister->game;
  const char *name = game_chars(game, script->name), *home = home_of(game->world, script);
  make_key(&lister->key, "script", home, name, "");
  add_part(lister, "script", name);
  Program program = {0};
  if (program_compile(&program, game->engine->registry->steps, game->texts, name,
                      game_chars(game, script->steps), NULL))
    for (size_t i = 1; i < program.steps.count; i++)
      list_choices(lister, &program.steps.items[i], home, name);
  program_free(&program);
}

static void list_part(PartList *list, const Reached *part, const Asset *file) {
  Lister *lister = CONTAINER_OF(list, Lister, list);
  const Asset *holder = lister->asset;
  if (file) lister->asset = file;
  if (part->kind == REACHED_CARD) {
    make_key(&lister->key, "card", "", part->name, "");
    add_part(lister, "card", part->name);
  } else {
    if (holder->kind == ASSET_PREFAB)
      key_in_prefab(&lister->key, part);
    else
      key_in_scene(&lister->key, list->world, part->component);
    json_t *entry = add_part(lister, "trigger", entity_name(list->world, part->component->entity));
    json_object_set_new(entry, "message", json_string_nocheck(part->name));
  }
  lister->asset = holder;
}

static void list_world(Lister *lister, const World *world) {
  lister->list = (PartList){world, list_part};
  each_inside (entity, world, WORLD_ROOT)
    each_component (component, world, entity) {
      const Hooks *hooks = &component_type(world, component)->hooks;
      if (hooks->parts) hooks->parts(lister->game, component, &lister->list);
    }
}

static void list_function(void *context, const char *label, int line) {
  Lister *lister = context;
  make_key(&lister->key, "function", lister->asset->path, label, "");
  json_object_set_new(add_part(lister, "function", label), "line", json_integer(line));
}

static void list_scene(Lister *lister) {
  Game *outer = lister->game;
  Game *game = lister->game = game_preview(outer->engine, outer->content, lister->asset);
  make_key(&lister->key, "scene", "", lister->asset->name, "");
  add_part(lister, "scene", lister->asset->name);
  list_world(lister, game->world);
  array_each (script, &game->world->scripts) list_script(lister, script);
  game_destroy(game);
  lister->game = outer;
}

static void ignore(Observer *observer, const Game *game, const Reached *reached) {}

json_t *coverage_list(const Engine *engine, Content *content, const char *scene, json_t *start) {
  const Asset *first = content_find(content, ASSET_SCENE, scene, NULL);
  json_t *without_bots = json_pack("{sO*}", "variables", json_object_get(start, "variables"));
  Content *reachable = content_reachable(engine, content, first, without_bots);
  Lister lister = {.game = game_preview(engine, content, first), .parts = json_object()};
  Observer covering = {.reach = ignore}; /* which has Lua's files list their functions */
  lister.game->observer = &covering;
  array_each (entry, &reachable->assets) {
    const Asset *asset = lister.asset = *entry;
    if (asset->problem) continue;
    if (asset->kind == ASSET_SCENE) list_scene(&lister);
    if (asset->kind == ASSET_PREFAB) list_world(&lister, asset->prefab);
    if (asset->kind == ASSET_LUA)
      engine->registry->language->visit_functions(lister.game, asset->path, list_function, &lister);
    array_each (script, &asset->scripts) list_script(&lister, script);
  }
  game_destroy(lister.game);
  content_release(reachable);
  json_decref(without_bots);
  buffer_free(&lister.key);
  return lister.parts;
}
