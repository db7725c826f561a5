/* The names that a scene can create: by itself, as its name counts tell, and through the files that
 * it uses. The files are read only when the counts do not settle a question. */
#include "base/spelling.h"
#include "engine/check/checker.h"
#include "engine/format/lua_source.h"

enum { MOST_OFFERED = 2000 }; /* of one map, so that a typo in a huge scene is answered quickly */

static void mark(Map *set, Text name) {
  if (name) map_set(set, name, 1);
}

static void add_asset(Checker *checker, const Asset *asset) {
  if (!asset || asset->problem) return;
  Text key = text_format(checker->world->texts, "%d %s", asset->kind, asset->name);
  if (map_get(&checker->files.asset_is_listed, key)) return;
  mark(&checker->files.asset_is_listed, key);
  array_push(&checker->files.assets, asset);
}

static void count_name(Checker *checker, Reference reference) {
  name_counts_add(&checker->files.counts, checker->world, &reference, 1);
}

static void declare(Checker *checker, NameKind kind, const char *name) {
  count_name(checker, (Reference){kind, true, .name = text_of(checker->world->texts, name)});
}

/* Something does this action, and so whatever it sends is sent. */
static void gather_action(Checker *checker, const char *action) {
  const Registry *registry = checker->world->engine->registry;
  const char *dot = strrchr(action, '.');
  for (size_t i = 0; i < registry->type_count; i++) {
    const Action *found = type_find_action(registry->types[i], dot ? dot + 1 : action);
    if (!found) continue;
    declare(checker, NAMES_ACTION, found->name);
    for (const char *const *sent = found->sends; sent && *sent; sent++)
      declare(checker, NAMES_MESSAGE, *sent);
  }
}

/* What follows from the use of a name: the file that it means, or what its action sends. */
static void follow_name(Checker *checker, NameKind kind, const char *name) {
  AssetKind asset;
  if (kind == NAMES_ACTION || kind == NAMES_ACTION_OR_PROPERTY)
    gather_action(checker, name);
  else if (name_kind_is_asset(kind, &asset))
    add_asset(checker, content_find(checker->open_files(checker, asset), asset, name, NULL));
}

static const NameKind FOLLOWED[] = {NAMES_PREFAB, NAMES_TABLE, NAMES_LUA, NAMES_ACTION,
                                    NAMES_ACTION_OR_PROPERTY};

typedef struct {
  Checker *checker;
  const World *world; /* whose texts the names are */
} Gathering;

static Text gather_reference(void *context, const Reference *reference) {
  const Gathering *gathering = context;
  Checker *checker = gathering->checker;
  const char *chars = world_chars(gathering->world, reference->name);
  if (reference->declares && !reference_applies(gathering->world, reference))
    return reference->name;
  Text name = text_of(checker->world->texts, chars);
  for (size_t i = 0; i < COUNT_OF(FOLLOWED); i++)
    if (reference->kind == FOLLOWED[i] &&
        !name_counts_uses(&checker->files.counts, checker->world, FOLLOWED[i], name))
      follow_name(checker, FOLLOWED[i], chars);
  count_name(checker,
             (Reference){reference->kind, reference->declares, name, .field = reference->field});
  return reference->name;
}

static void gather_world(Checker *checker, const World *world, const char *name) {
  Texts *texts = checker->world->texts;
  references_in_world(world, (Visitor){gather_reference, &(Gathering){checker, world}});
  checker->files.spawnable_types =
      type_set_union(checker->files.spawnable_types, world->state.pools);
  mark(&checker->files.spawnable, text_of(texts, name));
  each_entry (entry, &world->slot_by_name)
    mark(&checker->files.spawnable, text_of(texts, world_chars(world, entry->key)));
}

static void mention(Checker *checker, const char *chars, size_t length) {
  Texts *texts = checker->world->texts;
  Text name = text_intern(texts, chars, length), folded = text_folded(texts, name);
  if (!name || map_get(&checker->files.mentioned, folded)) return;
  map_set(&checker->files.mentioned, folded, name);
  follow_name(checker, NAMES_PREFAB, text_chars(texts, name));
}

static void gather_table(Checker *checker, const Table *table) {
  for (int row = 0; row < table_row_count(table); row++)
    for (int column = 0; column < table_column_count(table); column++) {
      const char *cell = table_cell(table, row, column);
      mention(checker, cell, strlen(cell));
    }
}

typedef struct {
  Checker *checker;
  const Asset *script;
} InScript;

static void follow_require(Checker *checker, const char *name) {
  FileNames *files = &checker->files;
  size_t listed = files->assets.count;
  add_asset(checker, lua_source_find_required(checker->open_files(checker, ASSET_LUA), name, NULL));
  if (files->assets.count > listed) array_push(&files->required, array_last(&files->assets));
}

static void gather_token(void *context, const LuaToken *token) {
  if (!token->is_string) return;
  const InScript *in = context;
  Checker *checker = in->checker;
  Texts *texts = checker->world->texts;
  const char *chars = token->chars;
  size_t length = token->length;
  LuaLiteral quoted = {in->script, token->line, text_intern(texts, chars, length),
                       token->is_whole ? token->kind : NAMES_NOTHING};
  if (quoted.kind || memchr(chars, '.', length)) array_push(&checker->files.quoted, quoted);
  if (quoted.kind == NAMES_LUA) follow_require(checker, text_chars(texts, quoted.text));
  /* To ask for a flag is not to set it. */
  if (token->kind == NAMES_FLAG || token->kind == NAMES_VARIABLE) {
    count_name(checker, (Reference){token->kind, .name = quoted.text});
    return;
  }
  mention(checker, chars, length);

  Buffer pattern = {0};
  if (lua_token_print_pattern(&pattern, token))
    mark(&checker->files.fragments, text_of(texts, buffer_string(&pattern)));
  buffer_free(&pattern);
}

static void gather_asset(Checker *checker, const Asset *asset) {
  World *world = checker->world;
  if (asset->kind == ASSET_SCENE) {
    World *scene = game_load_fresh(checker->game, text_of(world->texts, asset->name));
    gather_world(checker, scene, NULL);
    world_destroy(scene);
  }
  if (asset->prefab) gather_world(checker, asset->prefab, asset->name);
  if (asset->table) gather_table(checker, asset->table);
  if (asset->kind == ASSET_LUA)
    lua_source_scan(&asset->bytes, gather_token, &(InScript){checker, asset});
  array_each (script, &asset->scripts)
    references_in_script(world, *script, (Visitor){gather_reference, &(Gathering){checker, world}});
}

static void fill_patterns(Checker *checker, const NameCounts *patterns, const NameCounts *teams) {
  Texts *texts = checker->world->texts;
  each_entry (pattern, &patterns->patterns) {
    each_entry (team, &teams->listed_teams) {
      Text message = pattern_fill(texts, pattern->key, map_get(&teams->spellings, team->key));
      if (!strstr(text_chars(texts, message), TEAM_PLACEHOLDER))
        declare(checker, NAMES_MESSAGE, text_chars(texts, message));
    }
  }
}

const FileNames *checker_files(Checker *checker) {
  FileNames *files = &checker->files;
  if (files->is_gathered) return files;
  files->is_gathered = true;
  for (size_t i = 0; i < COUNT_OF(FOLLOWED); i++)
    each_entry (entry, &checker->counts->used[FOLLOWED[i]])
      follow_name(checker, FOLLOWED[i],
                  world_chars(checker->world, map_get(&checker->counts->spellings, entry->key)));
  array_each (asset, &checker->open_files(checker, ASSET_STEPS)->assets)
    if ((*asset)->kind == ASSET_STEPS || checker == checker->project) add_asset(checker, *asset);
  /* The list grows as one file leads to another. */
  for (size_t i = 0; i < files->assets.count; i++) gather_asset(checker, files->assets.items[i]);

  const NameCounts *both[] = {checker->counts, &files->counts};
  for (size_t i = 0; i < 4; i++) fill_patterns(checker, both[i / 2], both[i % 2]);
  return files;
}

void file_names_free(FileNames *files) {
  name_counts_free(&files->counts);
  map_free(&files->mentioned);
  map_free(&files->fragments);
  map_free(&files->spawnable);
  map_free(&files->asset_is_listed);
  array_free(&files->assets);
  array_free(&files->required);
  array_free(&files->quoted);
}

/* Questions. */

static bool name_counts_has(const Checker *checker, const NameCounts *counts, NameKind kind,
                            Text name) {
  Text folded = text_folded(checker->world->texts, name);
  return map_get(&counts->declared[kind], folded) ||
         (kind == NAMES_TEAM && (map_get(&counts->members, folded) ||
                                 text_same(checker->world->texts, name, TEXT_PLAYER)));
}

static bool is_mentioned(Checker *checker, Text name) {
  const World *world = checker->world;
  const FileNames *files = checker_files(checker);
  if (map_get(&files->mentioned, text_folded(world->texts, name))) return true;
  each_entry (fragment, &files->fragments)
    if (spelling_matches(world_chars(world, fragment->key), world_chars(world, name))) return true;
  return false;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* With `spellings`, the names are folded. Sorted, since a map's order follows interning. */
static void offer(const Checker *checker, Nearest *nearest, const Map *names,
                  const Map *spellings) {
  const char *sorted[MOST_OFFERED];
  size_t count = 0;
  each_entry (entry, names) {
    if (count == MOST_OFFERED) break;
    sorted[count++] =
        world_chars(checker->world, spellings ? map_get(spellings, entry->key) : entry->key);
  }
  qsort(sorted, count, sizeof *sorted, compare_names);
  for (size_t i = 0; i < count; i++)
    if (!strstr(sorted[i], TEAM_PLACEHOLDER)) nearest_offer(nearest, sorted[i]);
}

/* What is only mentioned is of no known kind, so it is offered only for a typo. */
static bool explain_nearest(const Checker *checker, NameKind kind, Nearest nearest, Error *error) {
  const FileNames *files = &checker->files;
  Nearest mentioned = {.wanted = nearest.wanted};
  offer(checker, &mentioned, &files->mentioned, &files->mentioned);
  if (nearest_typo(&mentioned)) nearest_offer(&nearest, nearest_typo(&mentioned));
  if (kind == NAMES_ENTITY) offer(checker, &nearest, &files->spawnable, NULL);
  if (kind == NAMES_TEAM) nearest_offer(&nearest, world_chars(checker->world, TEXT_PLAYER));
  const NameCounts *both[] = {checker->counts, &files->counts};
  for (size_t i = 0; i < COUNT_OF(both); i++) {
    offer(checker, &nearest, &both[i]->declared[kind], &both[i]->spellings);
    if (kind == NAMES_TEAM) offer(checker, &nearest, &both[i]->members, &both[i]->spellings);
  }
  return nearest_explain(&nearest, error);
}

bool checker_is_declared(Checker *checker, NameKind kind, Text name, Error *error) {
  if (name_counts_has(checker, checker->counts, kind, name) ||
      name_counts_has(checker, &checker_files(checker)->counts, kind, name) ||
      (kind == NAMES_ENTITY && map_get(&checker->files.spawnable, name)) ||
      (kind != NAMES_ACTION && is_mentioned(checker, name)))
    return true;
  if (!error) return false;
  const char *chars = world_chars(checker->world, name);
  error_fill(error, ERROR_NOT_FOUND, "Nothing %s the %s \"%.100s\".",
             kind == NAMES_MESSAGE                          ? "sends"
             : kind == NAMES_FLAG || kind == NAMES_VARIABLE ? "sets"
                                                            : "has",
             kind == NAMES_ENTITY ? "name" : name_kind_name(kind), chars);
  return explain_nearest(checker, kind, (Nearest){.wanted = chars}, error);
}

bool checker_is_known(Checker *checker, NameKind kind, Text name, Error *error) {
  const NameCounts *counts = &checker_files(checker)->counts;
  if (name_counts_uses(counts, checker->world, kind, name) ||
      checker_is_declared(checker, kind, name, NULL))
    return true;
  Nearest nearest = {.wanted = world_chars(checker->world, name)};
  offer(checker, &nearest, &counts->used[kind], &counts->spellings);
  error_fill(error, ERROR_NOT_FOUND, "Nothing uses the %s \"%.100s\".", name_kind_name(kind),
             nearest.wanted);
  return explain_nearest(checker, kind, nearest, error);
}

bool checker_has_turn(Checker *checker, Text team, Error *error) {
  const NameCounts *own = checker->counts;
  Text folded = text_folded(checker->world->texts, team);
  if (map_get(&own->listed_teams, folded)) return true;
  const NameCounts *others = &checker_files(checker)->counts;
  if (map_get(&others->listed_teams, folded) ||
      !(own->listed_teams.count + others->listed_teams.count))
    return true;
  if (!error) return false;
  Nearest nearest = {.wanted = world_chars(checker->world, team)};
  offer(checker, &nearest, &own->listed_teams, &own->spellings);
  offer(checker, &nearest, &others->listed_teams, &others->spellings);
  error_fill(error, ERROR_NOT_FOUND,
             "It is on the team \"%.100s\", which no %s lists, so it never has a turn.",
             nearest.wanted, checker->world->engine->registry->words->takes_turns);
  return nearest_explain(&nearest, error);
}

static const Content *no_files(Checker *checker, AssetKind kind) {
  static const Content NONE;
  return &NONE;
}

bool asset_holds_name(const Asset *asset, const World *world, NameKind kind, Text name) {
  Checker checker = {(World *)world, .open_files = no_files};
  if (asset->kind != ASSET_SCENE) gather_asset(&checker, asset);
  const NameCounts *counts = &checker.files.counts;
  bool holds = name_counts_uses(counts, world, kind, name) ||
               name_counts_declares(counts, world, kind, name) ||
               map_get(&checker.files.mentioned, text_folded(world->texts, name));
  checker_free(&checker);
  return holds;
}
