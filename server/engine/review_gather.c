/* The names that a scene can bring into being: by itself, and through the files that it uses. */
#include "engine/review.h"

typedef struct {
  Review *review;
  const World *world; /* whose texts the names are */
} Gathering;

static void mark(Map *set, Text name) {
  if (name) map_set(set, name, 1);
}

bool review_applies(const World *world, const Part *part, const Field *property) {
  if (!property->applies_json) return true;
  json_t *rule = json_loads(property->applies_json, 0, NULL);
  const Field *other = fields_find(part_type(world, part)->properties,
                                   json_string_value(json_object_get(rule, "key")));
  Value value = field_shown(other, part_get(world, part, other));
  const json_t *values = json_object_get(rule, "is");
  double number = 0;
  bool applies =
      !values &&
      (value_as_number(value, &number) ? number != 0 : value.kind != VALUE_NONE && value.text);
  for (size_t i = 0; i < json_array_size(values); i++)
    applies |= value_equal(value, value_from_json(world->texts, json_array_get(values, i)));
  json_decref(rule);
  return applies;
}

static void use_asset(Review *review, AssetKind kind, const char *name) {
  const Asset *asset = content_find(review->game->content, kind, name, NULL);
  if (!asset) return;
  Text key = text_format(review->game->texts, "%d %s", kind, asset->name);
  if (map_get(&review->asset_is_listed, key)) return;
  mark(&review->asset_is_listed, key);
  array_push(&review->assets, asset);
}

static void declare(Review *review, NameKind kind, Text name) {
  map_set(&review->declared[kind], text_folded(review->game->texts, name), name);
}

/* Something does this action, and so whatever it sends is sent. */
static void gather_action(Review *review, const char *action) {
  Texts *texts = review->game->texts;
  const Registry *registry = review->game->engine->registry;
  Text key = text_format(texts, "does %s", action);
  if (map_get(&review->answers, key)) return;
  mark(&review->answers, key);
  const char *dot = strrchr(action, '.');
  for (size_t i = 0; i < registry->type_count; i++) {
    const Action *found = type_find_action(registry->types[i], dot ? dot + 1 : action);
    if (!found) continue;
    declare(review, NAMES_ACTION, text_of(texts, found->name));
    for (const char *const *sent = found->sends; sent && *sent; sent++)
      declare(review, NAMES_MESSAGE, text_of(texts, *sent));
  }
}

static Text gather_reference(void *context, const Reference *reference) {
  const Gathering *gathering = context;
  Review *review = gathering->review;
  Texts *texts = review->game->texts;
  const char *chars = world_chars(gathering->world, reference->name);
  if (reference->kind == NAMES_PREFAB) use_asset(review, ASSET_PREFAB, chars);
  if (reference->kind == NAMES_TABLE) use_asset(review, ASSET_TABLE, chars);
  if (reference->kind == NAMES_LUA) use_asset(review, ASSET_LUA, chars);
  if (reference->kind == NAMES_ACTION || reference->kind == NAMES_ACTION_OR_PROPERTY)
    gather_action(review, chars);
  if (!reference->declares && !(reference->field && reference->field->is_team))
    return reference->name;
  if (reference->part && !review_applies(gathering->world, reference->part, reference->field))
    return reference->name;

  Text name = text_of(texts, chars), folded = text_folded(texts, name);
  declare(review, reference->kind, name);
  if (reference->kind == NAMES_TEAM && !reference->field->is_team)
    map_set(&review->lineups, folded, name);
  if (reference->kind == NAMES_MESSAGE && strstr(chars, TEAM_HOLE)) mark(&review->patterns, name);
  return reference->name;
}

static void gather_world(Review *review, const World *world) {
  references_in_world(world, (Visitor){gather_reference, &(Gathering){review, world}});
}

static void mention(Review *review, const char *chars, size_t length) {
  Texts *texts = review->game->texts;
  Text name = text_intern(texts, chars, length), folded = text_folded(texts, name);
  if (!name || map_get(&review->mentioned, folded)) return;
  mark(&review->mentioned, folded);
  use_asset(review, ASSET_PREFAB, text_chars(texts, name));
}

static void gather_table(Review *review, const Table *table) {
  for (int row = 0; row < table_row_count(table); row++)
    for (int column = 0; column < table_column_count(table); column++) {
      const char *cell = table_cell(table, row, column);
      mention(review, cell, strlen(cell));
    }
}

/* A script may show or play any file that it names. */
static void review_quoted_media(Review *review, const Asset *script, const char *chars,
                                size_t length) {
  Game *game = review->game;
  if (!memchr(chars, '.', length)) return;
  const char *name = arena_copy(&game->scratch, chars, length);
  Error error;
  if (content_find(game->content, ASSET_MEDIA, name, NULL) &&
      !content_find_media(game->content, NAMES_NOTHING, name, &error))
    review_report(review, (Problem){SEVERITY_WARNING, "asset_not_found", .site.file = script->path},
                  "%s", error.message);
}

/* Whatever stands between two quotes of a kind on one line. An apostrophe in a comment only adds
 * a name that nothing asks for. */
static void gather_lua(Review *review, const Asset *script) {
  const Buffer *source = &script->bytes;
  const char *end = source->bytes + source->length, *double_quote = NULL, *single_quote = NULL;
  for (const char *at = source->bytes; at < end; at++) {
    if (*at == '\n') double_quote = single_quote = NULL;
    if (*at != '"' && *at != '\'') continue;
    const char **open = *at == '"' ? &double_quote : &single_quote;
    if (*open) {
      mention(review, *open + 1, (size_t)(at - *open - 1));
      review_quoted_media(review, script, *open + 1, (size_t)(at - *open - 1));
    }
    *open = at;
  }
}

static void gather_prefab(Review *review, const Asset *asset) {
  Texts *texts = review->game->texts;
  gather_world(review, asset->prefab);
  review->spawnable_types |= asset->prefab->tally.pools;
  mark(&review->spawnable, text_of(texts, asset->name));
  each_inside (entity, asset->prefab, WORLD_ROOT)
    mark(&review->spawnable, text_of(texts, entity_name(asset->prefab, entity)));
}

static void fill_patterns(Review *review) {
  Texts *texts = review->game->texts;
  Map *messages = &review->declared[NAMES_MESSAGE];
  each_entry (pattern, &review->patterns) {
    map_set(messages, text_folded(texts, pattern->key), 0);
    each_entry (team, &review->lineups) {
      declare(review, NAMES_MESSAGE, pattern_fill(texts, pattern->key, team->value));
    }
  }
}

void review_gather(Review *review) {
  const World *world = review->game->world;
  map_set(&review->declared[NAMES_TEAM], text_folded(world->texts, TEXT_PLAYER), TEXT_PLAYER);
  gather_world(review, world);
  array_each (asset, &review->game->content->assets)
    array_each (script, &(*asset)->scripts)
      references_in_script(world, *script,
                           (Visitor){gather_reference, &(Gathering){review, world}});
  /* The list grows as one file leads to another. */
  for (size_t i = 0; i < review->assets.count; i++) {
    const Asset *asset = review->assets.items[i];
    if (asset->prefab)
      gather_prefab(review, asset);
    else if (asset->table)
      gather_table(review, asset->table);
    else if (asset->bytes.length)
      gather_lua(review, asset);
  }
  fill_patterns(review);
}

bool review_is_declared(const Review *review, NameKind kind, Text name) {
  Text folded = text_folded(review->game->texts, name);
  if (map_get(&review->mentioned, folded)) return true;
  return kind == NAMES_ENTITY ? map_get(&review->spawnable, name)
                              : map_get(&review->declared[kind], folded);
}
