/* The names that a scene can bring into being: by itself, as its census tells, and through the
 * files that it uses. Those are read only when the census does not settle a question. */
#include "base/spelling.h"
#include "engine/review.h"

enum { MOST_OFFERED = 2000 }; /* of one map, so that a slip in a huge scene is answered quickly */

static void mark(Map *set, Text name) {
  if (name) map_set(set, name, 1);
}

static void add_asset(Review *review, const Asset *asset) {
  if (!asset || asset->problem) return;
  Text key = text_format(review->world->texts, "%d %s", asset->kind, asset->name);
  if (map_get(&review->files.asset_is_listed, key)) return;
  mark(&review->files.asset_is_listed, key);
  array_push(&review->files.assets, asset);
}

static void count_name(Review *review, Reference reference) {
  Count count = {&review->files.census, review->world, 1};
  census_counter(&count).visit(&count, &reference);
}

static void declare(Review *review, NameKind kind, const char *name) {
  count_name(review, (Reference){kind, true, .name = text_of(review->world->texts, name)});
}

/* Something does this action, and so whatever it sends is sent. */
static void gather_action(Review *review, const char *action) {
  const Registry *registry = review->world->engine->registry;
  const char *dot = strrchr(action, '.');
  for (size_t i = 0; i < registry->type_count; i++) {
    const Action *found = type_find_action(registry->types[i], dot ? dot + 1 : action);
    if (!found) continue;
    declare(review, NAMES_ACTION, found->name);
    for (const char *const *sent = found->sends; sent && *sent; sent++)
      declare(review, NAMES_MESSAGE, *sent);
  }
}

/* What follows from the use of a name: the file that it means, or what its action sends. */
static void follow_name(Review *review, NameKind kind, const char *name) {
  AssetKind asset;
  if (kind == NAMES_ACTION || kind == NAMES_ACTION_OR_PROPERTY)
    gather_action(review, name);
  else if (name_kind_is_asset(kind, &asset))
    add_asset(review, content_find(review->open_files(review, asset), asset, name, NULL));
}

static const NameKind FOLLOWED[] = {NAMES_PREFAB, NAMES_TABLE, NAMES_LUA, NAMES_ACTION,
                                    NAMES_ACTION_OR_PROPERTY};

typedef struct {
  Review *review;
  const World *world; /* whose texts the names are */
} Gathering;

static Text gather_reference(void *context, const Reference *reference) {
  const Gathering *gathering = context;
  Review *review = gathering->review;
  const char *chars = world_chars(gathering->world, reference->name);
  if (reference->declares && !reference_applies(gathering->world, reference))
    return reference->name;
  Text name = text_of(review->world->texts, chars);
  for (size_t i = 0; i < COUNT_OF(FOLLOWED); i++)
    if (reference->kind == FOLLOWED[i] &&
        !census_uses(&review->files.census, review->world, FOLLOWED[i], name))
      follow_name(review, FOLLOWED[i], chars);
  count_name(review,
             (Reference){reference->kind, reference->declares, name, .field = reference->field});
  return reference->name;
}

static void gather_world(Review *review, const World *world, const char *name) {
  Texts *texts = review->world->texts;
  references_in_world(world, (Visitor){gather_reference, &(Gathering){review, world}});
  review->files.spawnable_types |= world->tally.pools;
  mark(&review->files.spawnable, text_of(texts, name));
  each_entry (entry, &world->slot_by_name)
    mark(&review->files.spawnable, text_of(texts, world_chars(world, entry->key)));
}

static void mention(Review *review, const char *chars, size_t length) {
  Texts *texts = review->world->texts;
  Text name = text_intern(texts, chars, length), folded = text_folded(texts, name);
  if (!name || map_get(&review->files.mentioned, folded)) return;
  map_set(&review->files.mentioned, folded, name);
  follow_name(review, NAMES_PREFAB, text_chars(texts, name));
}

static void gather_table(Review *review, const Table *table) {
  for (int row = 0; row < table_row_count(table); row++)
    for (int column = 0; column < table_column_count(table); column++) {
      const char *cell = table_cell(table, row, column);
      mention(review, cell, strlen(cell));
    }
}

/* Whether `word` stands before `at`, but for spaces and opening brackets. */
static bool comes_after(const Buffer *source, const char *at, const char *word) {
  size_t length = strlen(word);
  while (at > source->bytes && (at[-1] == ' ' || at[-1] == '(')) at--;
  return (size_t)(at - source->bytes) >= length && memcmp(at - length, word, length) == 0;
}

/* What a text names if it is the first argument of one of Game's functions. */
static NameKind kind_of_argument(const Buffer *source, const char *quote) {
  static const struct {
    const char *function;
    NameKind kind;
  } FUNCTIONS[] = {{"Game.Flag", NAMES_FLAG},         {"Game.Variable", NAMES_VARIABLE},
                   {"Game.Sound", NAMES_SOUND},       {"Game.Spawn", NAMES_PREFAB},
                   {"Game.Row", NAMES_TABLE},         {"Game.LoadScene", NAMES_SCENE},
                   {"Game.PlayMinigame", NAMES_SCENE}};
  for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
    if (comes_after(source, quote, FUNCTIONS[i].function)) return FUNCTIONS[i].kind;
  return NAMES_NOTHING;
}

/* The text between the quotes at `open` and `close`. `line` is 0 in a comment. */
static void gather_string(Review *review, const Asset *script, int line, const char *open,
                          const char *close) {
  const Buffer *source = &script->bytes;
  Texts *texts = review->world->texts;
  const char *chars = open + 1, *next = close + 1, *end = source->bytes + source->length;
  size_t length = (size_t)(close - chars);
  while (next < end && *next == ' ') next++;
  NameKind kind = kind_of_argument(source, open);
  bool is_whole = next < end && (*next == ')' || *next == ',') && !memchr(chars, '\\', length);
  Quoted quoted = {script, line, text_intern(texts, chars, length),
                   is_whole ? kind : NAMES_NOTHING};
  if (line && length && (quoted.kind || memchr(chars, '.', length)))
    array_push(&review->files.quoted, quoted);
  /* To ask for a flag is not to set it. */
  if (kind == NAMES_FLAG || kind == NAMES_VARIABLE) {
    count_name(review, (Reference){kind, .name = quoted.text});
    return;
  }
  mention(review, chars, length);

  const char *format = memchr(chars, '%', length);
  bool has_more = format || (end - next >= 2 && memcmp(next, "..", 2) == 0);
  bool is_joined = comes_after(source, open, "..");
  if (format) length = (size_t)(format - chars);
  if ((has_more || is_joined) && length && !memchr(chars, '*', length))
    mark(&review->files.fragments, text_format(texts, "%s%.*s%s", is_joined ? "*" : "", (int)length,
                                               chars, has_more ? "*" : ""));
}

/* Whatever stands between two quotes of a kind on one line. An apostrophe in a comment only adds
 * a name that nothing asks for. */
static void gather_lua(Review *review, const Asset *script) {
  const Buffer *source = &script->bytes;
  const char *end = source->bytes + source->length, *double_quote = NULL, *single_quote = NULL;
  int line = 1;
  const char *comment_end = source->bytes;
  for (const char *at = source->bytes; at < end; at++) {
    if (*at == '\n') double_quote = single_quote = NULL, line++;
    if (at >= comment_end && end - at >= 4 && memcmp(at, "--", 2) == 0) {
      const char *closer = memcmp(at, "--[[", 4) == 0 ? "]]" : "\n";
      comment_end = memmem(at, (size_t)(end - at), closer, strlen(closer));
      if (!comment_end) comment_end = end;
    }
    if (*at != '"' && *at != '\'') continue;
    const char **open = *at == '"' ? &double_quote : &single_quote;
    if (*open) gather_string(review, script, at < comment_end ? 0 : line, *open, at);
    *open = at;
  }
}

static void gather_asset(Review *review, const Asset *asset) {
  World *world = review->world;
  if (asset->kind == ASSET_SCENE) {
    World *scene = game_load_afresh(review->game, text_of(world->texts, asset->name));
    gather_world(review, scene, NULL);
    world_destroy(scene);
  }
  if (asset->prefab) gather_world(review, asset->prefab, asset->name);
  if (asset->table) gather_table(review, asset->table);
  if (asset->kind == ASSET_LUA && asset->bytes.length) gather_lua(review, asset);
  array_each (script, &asset->scripts)
    references_in_script(world, *script, (Visitor){gather_reference, &(Gathering){review, world}});
}

static void fill_patterns(Review *review, const Census *patterns, const Census *teams) {
  Texts *texts = review->world->texts;
  each_entry (pattern, &patterns->patterns) {
    each_entry (team, &teams->lineups) {
      Text message = pattern_fill(texts, pattern->key, map_get(&teams->spellings, team->key));
      if (!strstr(text_chars(texts, message), TEAM_HOLE))
        declare(review, NAMES_MESSAGE, text_chars(texts, message));
    }
  }
}

const FileNames *review_files(Review *review) {
  FileNames *files = &review->files;
  if (files->is_gathered) return files;
  files->is_gathered = true;
  for (size_t i = 0; i < COUNT_OF(FOLLOWED); i++)
    each_entry (entry, &review->census->used[FOLLOWED[i]])
      follow_name(review, FOLLOWED[i],
                  world_chars(review->world, map_get(&review->census->spellings, entry->key)));
  array_each (asset, &review->open_files(review, ASSET_STEPS)->assets)
    if ((*asset)->kind == ASSET_STEPS || review == review->project) add_asset(review, *asset);
  /* The list grows as one file leads to another. */
  for (size_t i = 0; i < files->assets.count; i++) gather_asset(review, files->assets.items[i]);

  const Census *both[] = {review->census, &files->census};
  for (size_t i = 0; i < 4; i++) fill_patterns(review, both[i / 2], both[i % 2]);
  return files;
}

void file_names_free(FileNames *files) {
  census_free(&files->census);
  map_free(&files->mentioned);
  map_free(&files->fragments);
  map_free(&files->spawnable);
  map_free(&files->asset_is_listed);
  array_free(&files->assets);
  array_free(&files->quoted);
}

/* Questions. */

static bool census_has(const Review *review, const Census *census, NameKind kind, Text name) {
  Text folded = text_folded(review->world->texts, name);
  return map_get(&census->declared[kind], folded) ||
         (kind == NAMES_TEAM && (map_get(&census->members, folded) ||
                                 text_same(review->world->texts, name, TEXT_PLAYER)));
}

static bool is_mentioned(Review *review, Text name) {
  const World *world = review->world;
  const FileNames *files = review_files(review);
  if (map_get(&files->mentioned, text_folded(world->texts, name))) return true;
  each_entry (fragment, &files->fragments)
    if (spelling_matches(world_chars(world, fragment->key), world_chars(world, name))) return true;
  return false;
}

/* With `spellings`, the names are folded. */
static void offer(const Review *review, Nearest *nearest, const Map *names, const Map *spellings) {
  size_t offered = 0;
  each_entry (entry, names) {
    if (offered++ == MOST_OFFERED) return;
    const char *name =
        world_chars(review->world, spellings ? map_get(spellings, entry->key) : entry->key);
    if (!strstr(name, TEAM_HOLE)) nearest_offer(nearest, name);
  }
}

/* What is only mentioned is of no known kind, so it is offered only for a slip. */
static bool explain_nearest(const Review *review, NameKind kind, Nearest nearest, Error *error) {
  const FileNames *files = &review->files;
  Nearest mentioned = {.wanted = nearest.wanted};
  offer(review, &mentioned, &files->mentioned, &files->mentioned);
  if (nearest_slip(&mentioned)) nearest_offer(&nearest, nearest_slip(&mentioned));
  if (kind == NAMES_ENTITY) offer(review, &nearest, &files->spawnable, NULL);
  if (kind == NAMES_TEAM) nearest_offer(&nearest, world_chars(review->world, TEXT_PLAYER));
  const Census *both[] = {review->census, &files->census};
  for (size_t i = 0; i < COUNT_OF(both); i++) {
    offer(review, &nearest, &both[i]->declared[kind], &both[i]->spellings);
    if (kind == NAMES_TEAM) offer(review, &nearest, &both[i]->members, &both[i]->spellings);
  }
  return nearest_explain(&nearest, error);
}

bool review_is_declared(Review *review, NameKind kind, Text name, Error *error) {
  if (census_has(review, review->census, kind, name) ||
      census_has(review, &review_files(review)->census, kind, name) ||
      (kind == NAMES_ENTITY && map_get(&review->files.spawnable, name)) ||
      (kind != NAMES_ACTION && is_mentioned(review, name)))
    return true;
  if (!error) return false;
  const char *chars = world_chars(review->world, name);
  error_fill(error, ERROR_NOT_FOUND, "Nothing %s the %s \"%.100s\".",
             kind == NAMES_MESSAGE                          ? "sends"
             : kind == NAMES_FLAG || kind == NAMES_VARIABLE ? "sets"
                                                            : "has",
             kind == NAMES_ENTITY ? "name" : name_kind_name(kind), chars);
  return explain_nearest(review, kind, (Nearest){.wanted = chars}, error);
}

bool review_is_held(Review *review, NameKind kind, Text name, Error *error) {
  const Census *census = &review_files(review)->census;
  if (census_uses(census, review->world, kind, name) ||
      review_is_declared(review, kind, name, NULL))
    return true;
  Nearest nearest = {.wanted = world_chars(review->world, name)};
  offer(review, &nearest, &census->used[kind], &census->spellings);
  error_fill(error, ERROR_NOT_FOUND, "Nothing uses the %s \"%.100s\".", name_kind_name(kind),
             nearest.wanted);
  return explain_nearest(review, kind, nearest, error);
}

bool review_has_turn(Review *review, Text team, Error *error) {
  const Census *own = review->census;
  Text folded = text_folded(review->world->texts, team);
  if (map_get(&own->lineups, folded)) return true;
  const Census *others = &review_files(review)->census;
  if (map_get(&others->lineups, folded) || !(own->lineups.count + others->lineups.count))
    return true;
  if (!error) return false;
  Nearest nearest = {.wanted = world_chars(review->world, team)};
  offer(review, &nearest, &own->lineups, &own->spellings);
  offer(review, &nearest, &others->lineups, &others->spellings);
  error_fill(error, ERROR_NOT_FOUND,
             "It is on the team \"%.100s\", which no TurnOrder lists, so it never has a turn.",
             nearest.wanted);
  return nearest_explain(&nearest, error);
}

static const Content *no_files(Review *review, AssetKind kind) {
  static const Content NONE;
  return &NONE;
}

bool asset_holds_name(const Asset *asset, const World *world, NameKind kind, Text name) {
  Review review = {(World *)world, .open_files = no_files};
  if (asset->kind != ASSET_SCENE) gather_asset(&review, asset);
  const Census *census = &review.files.census;
  bool holds = census_uses(census, world, kind, name) ||
               census_declares(census, world, kind, name) ||
               map_get(&review.files.mentioned, text_folded(world->texts, name));
  review_free(&review);
  return holds;
}
