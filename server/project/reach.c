#include "project/reach.h"

#include <ctype.h>
#include <strings.h>

#include "base/spelling.h"
#include "engine/check/checker.h"
#include "engine/format/json_file.h"
#include "engine/format/lua_source.h"
#include "project/asset_file.h"
#include "project/files/pack.h"
#include "project/journal/packed_scene.h"

typedef struct {
  const Engine *engine;
  const Content *all;
  Content *reached;
  Array(const Asset *) waiting; /* whose names are still to be followed */
  json_t *followed;             /* the texts that have been tried as names, as keys */
  const World *world;           /* whose references are being visited */

  json_t *words;                     /* of all that is reached, in lower case, as keys */
  bool is_computed[ASSET_MEDIA + 1]; /* a script works out a name of this kind as it runs */
  bool *awaits_name;                 /* that of the kind which the last token of Lua asked for */
} Reach;

static void add(Reach *reach, const Asset *asset) {
  array_each (known, &reach->waiting)
    if (*known == asset) return;
  array_push(&reach->waiting, asset);
  content_add(reach->reached, (Asset *)asset);
}

static void follow_name(Reach *reach, AssetKind kind, const char *name) {
  const Asset *asset = content_lookup(reach->all, kind, name);
  if (asset) add(reach, asset);
}

static void follow_script(Reach *reach, const char *name) {
  array_each (asset, &reach->all->assets)
    array_each (script, &(*asset)->scripts)
      if (strcasecmp(text_chars(reach->engine->texts, script->name), name) == 0) add(reach, *asset);
}

static Text follow_reference(void *context, const Reference *reference) {
  Reach *reach = context;
  const char *name = world_chars(reach->world, reference->name);
  AssetKind kind;
  if (name_kind_is_asset(reference->kind, &kind)) follow_name(reach, kind, name);
  if (reference->kind == NAMES_SCRIPT) follow_script(reach, name);
  return reference->name;
}

/* Texts that no schema explains: cells, data, and Lua's strings. Any of them may be a name. */

static bool can_be_used(const Asset *asset) {
  return !asset->problem &&
         (asset->kind != ASSET_MEDIA || asset_media_info(asset)->problem.code == ERROR_NONE);
}

/* Adds the assets whose names begin and end so. */
static void follow_pattern(Reach *reach, const char *start, size_t length, const char *end) {
  if (!length && !strchr(end, '.')) return; /* it could be anything, and so is likely no name */
  array_each (entry, &reach->all->assets) {
    const Asset *asset = *entry;
    bool begins = strncasecmp(asset->name, start, length) == 0 ||
                  (asset->path && strncasecmp(asset->path, start, length) == 0);
    if (begins && (!*end || path_ends_with(asset->name, end)) && can_be_used(asset))
      add(reach, asset);
  }
}

static void copy_lowered(char *to, const char *from, size_t length) {
  for (size_t i = 0; i < length; i++) to[i] = (char)tolower((unsigned char)from[i]);
  to[length] = '\0';
}

static void note_words(Reach *reach, const char *text, size_t length) {
  bool is_format = memchr(text, '%', length);
  for (size_t start = 0, end; start < length; start = end + 1) {
    for (end = start; end < length && spelling_is_letter(text[end]);) end++;
    if (end == start || end - start >= PATH_SIZE) continue;
    char word[PATH_SIZE];
    copy_lowered(word, text + start, end - start);
    json_object_set_new_nocheck(reach->words, word, json_true());
    if (is_format) json_object_set_new_nocheck(reach->words, word + 1, json_true()); /* %sBoss */
  }
}

/* Whether its letters are the game's words, end to end. Digits and signs may come from anywhere. */
static bool can_be_spelled(const Reach *reach, const char *name) {
  size_t length = MIN(strlen(name), PATH_SIZE - 1);
  bool is_spelled_to[PATH_SIZE] = {true};
  for (size_t start = 0; start < length; start++) {
    if (!is_spelled_to[start]) continue;
    is_spelled_to[start + 1] |= !spelling_is_letter(name[start]);
    for (size_t end = start + 1; end <= length && spelling_is_letter(name[end - 1]); end++) {
      char word[PATH_SIZE];
      copy_lowered(word, name + start, end - start);
      is_spelled_to[end] |= json_object_get(reach->words, word) != NULL;
    }
  }
  return is_spelled_to[length];
}

static void follow_computed_names(Reach *reach) {
  array_each (entry, &reach->all->assets) {
    const Asset *asset = *entry;
    if (reach->is_computed[asset->kind] && can_be_spelled(reach, asset->name) && can_be_used(asset))
      add(reach, asset);
  }
}

static void follow_mention(Reach *reach, const char *text) {
  note_words(reach, text, strlen(text));
  if (!*text || strlen(text) >= PATH_SIZE || json_object_get(reach->followed, text)) return;
  json_object_set_new_nocheck(reach->followed, text, json_true());
  for (AssetKind kind = ASSET_SCENE; kind <= ASSET_MEDIA; kind++) {
    const Asset *asset = content_lookup(reach->all, kind, text);
    if (asset && can_be_used(asset)) add(reach, asset);
  }
  follow_script(reach, text);
  const char *hole = strpbrk(text, "{%"); /* as in "Cards/{0}.png" and "Level%d" */
  const char *ending = hole ? strrchr(hole, '.') : NULL;
  if (hole && hole[1]) follow_pattern(reach, text, (size_t)(hole - text), ending ? ending : "");
}

/* An entity's name and a component's type name no file, but a script may build one from them. */
static void follow_json(Reach *reach, json_t *json) {
  if (json_is_string(json)) follow_mention(reach, json_string_value(json));
  for (size_t i = 0; i < json_array_size(json); i++) follow_json(reach, json_array_get(json, i));
  const char *key;
  json_t *value;
  json_object_foreach (json, key, value) {
    note_words(reach, key, strlen(key));
    if (json_is_string(value) && (strcmp(key, "name") == 0 || strcmp(key, "type") == 0))
      note_words(reach, json_string_value(value), json_string_length(value));
    else
      follow_json(reach, value);
  }
}

static void follow_json_text(Reach *reach, const Buffer *text) {
  json_t *json = json_file_parse("", text, NULL);
  follow_json(reach, json);
  json_decref(json);
}

static void follow_table(Reach *reach, const Table *table) {
  for (int column = 0; column < table_column_count(table); column++)
    note_words(reach, table_column_name(table, column), strlen(table_column_name(table, column)));
  for (int row = 0; row < table_row_count(table); row++)
    for (int column = 0; column < table_column_count(table); column++) {
      const char *cell = table_cell(table, row, column);
      follow_mention(reach, cell);
      if (*cell == '[' || *cell == '{')
        follow_json_text(reach, &(Buffer){(char *)cell, strlen(cell)});
    }
}

/* After a function or a property that takes a file's name, all but one whole string computes it. */
static void note_computed_name(Reach *reach, const LuaToken *token) {
  static const struct {
    const char *word;
    AssetKind kind;
  } takers[] = {{"Spawn", ASSET_PREFAB},
                {"prefab", ASSET_PREFAB},
                {"LoadScene", ASSET_SCENE},
                {"NewGame", ASSET_SCENE},
                {"PlayMinigame", ASSET_SCENE},
                {"scene", ASSET_SCENE},
                {"Row", ASSET_TABLE},
                {"Sound", ASSET_MEDIA},
                {"sound", ASSET_MEDIA},
                {"image", ASSET_MEDIA},
                {"file", ASSET_LUA}};
  if (reach->awaits_name)
    *reach->awaits_name |=
        !token->is_string || token->joins_after || memchr(token->chars, '%', token->length);
  reach->awaits_name = NULL;
  for (size_t i = 0; !token->is_string && i < COUNT_OF(takers); i++)
    if (strlen(takers[i].word) == token->length &&
        memcmp(takers[i].word, token->chars, token->length) == 0)
      reach->awaits_name = &reach->is_computed[takers[i].kind];
}

static void follow_lua_token(void *context, const LuaToken *token) {
  Reach *reach = context;
  note_computed_name(reach, token);
  if (!token->is_string) {
    note_words(reach, token->chars, token->length);
    return;
  }
  Buffer copy = {0};
  buffer_add(&copy, token->chars, token->length);
  const char *text = buffer_string(&copy);
  follow_mention(reach, text);
  if (token->joins_after) follow_pattern(reach, text, token->length, "");
  if (token->joins_before) follow_pattern(reach, "", 0, text);
  const Asset *required =
      token->kind == NAMES_LUA ? lua_source_find_required(reach->all, text, NULL) : NULL;
  if (required) add(reach, required);
  buffer_free(&copy);
}

static void follow_world(Reach *reach, const World *world) {
  reach->world = world;
  references_in_world(world, (Visitor){follow_reference, reach});
  array_each (node, &world->nodes)
    if (node->prefab) follow_name(reach, ASSET_PREFAB, world_chars(world, node->prefab));
}

static void follow_scene(Reach *reach, const Asset *scene) {
  World *world = scene_unpack(reach->engine, reach->all, &scene->source, 0, NULL);
  if (world) follow_world(reach, world);
  world_destroy(world);
  Buffer text = {0};
  unpack_bytes(&text, &scene->source);
  follow_json_text(reach, &text);
  buffer_free(&text);
}

static void follow_steps(Reach *reach, const Asset *asset) {
  World *world = world_create(reach->engine);
  reach->world = world;
  array_each (script, &asset->scripts)
    references_in_script(world, *script, (Visitor){follow_reference, reach});
  world_destroy(world);
}

static void follow_asset(Reach *reach, const Asset *asset) {
  if (asset->problem) return;
  if (asset->kind == ASSET_SCENE) follow_scene(reach, asset);
  if (asset->kind == ASSET_PREFAB) follow_world(reach, asset->prefab);
  if (asset->kind == ASSET_STEPS) follow_steps(reach, asset);
  if (asset->kind == ASSET_PREFAB || asset->kind == ASSET_STEPS)
    follow_json_text(reach, &asset->bytes);
  if (asset->kind == ASSET_TABLE) follow_table(reach, asset->table);
  if (asset->kind == ASSET_LUA) lua_source_scan(&asset->bytes, follow_lua_token, reach);
}

static void follow_bot(Reach *reach, const json_t *bot) {
  if (json_is_string(bot)) follow_name(reach, ASSET_LUA, json_string_value(bot));
}

Content *content_reachable(const Engine *engine, const Content *all, const Asset *scene,
                           json_t *start) {
  Reach reach = {engine, all, content_create(), .followed = json_object(), .words = json_object()};
  reach.reached->fps = all->fps;
  array_assign(&reach.reached->inputs, &all->inputs);
  add(&reach, scene);
  follow_json(&reach, json_object_get(start, "variables"));
  follow_bot(&reach, json_object_get(start, "bot"));
  const char *team;
  json_t *bot;
  json_object_foreach (json_object_get(start, "bots"), team, bot) follow_bot(&reach, bot);
  for (size_t i = 0; i < reach.waiting.count; i++) {
    follow_asset(&reach, reach.waiting.items[i]);
    if (i + 1 == reach.waiting.count) follow_computed_names(&reach);
  }
  json_decref(reach.words);
  array_free(&reach.waiting);
  json_decref(reach.followed);
  return reach.reached;
}
