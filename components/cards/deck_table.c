/* Makes a Deck's cards from its table. The table is first read whole into a Recipe, so that every
 * error is found before a card is made. A check stops there. */
#include "components/cards/deck.h"
#include "components/cards/deck_columns.h"
#include "components/tables/table_row.h"

/* A sort of card: a prefab, or with none a plain one. */
typedef struct CardTemplate CardTemplate;
struct CardTemplate {
  const CardTemplate *next;
  const char *name;
  const World *prefab;
  Entity top;
  double entities; /* in one card, with those that decks inside it would make */
  RowPlan plan;
};

typedef struct {
  const CardTemplate *template;
  const Value *values;
  double copies;
} Batch;

typedef struct Recipe Recipe;
struct Recipe {
  const Deck *deck;
  const Recipe *outer; /* whose prefab `deck` is inside */
  const Asset *making; /* the prefab that is being looked into */
  const Table *table;
  int prefab_column, count_column;
  const CardTemplate *templates;
  Batch *batches; /* by row */
  double entities;
};

static bool read_recipe(Recipe *recipe, Check *check);

static bool count_prefab_entities(Recipe *recipe, const Asset *asset, CardTemplate *template,
                                  Check *check) {
  for (const Recipe *outer = recipe->outer; outer; outer = outer->outer)
    if (outer->making == asset)
      return error_set(check->error, ERROR_INVALID_ARGUMENT,
                       "Prefab \"%s\" contains itself: a Deck inside it makes copies of it.",
                       asset->name);
  recipe->making = asset;
  template->prefab = asset->prefab;
  template->top = entity_first_child(template->prefab, WORLD_ROOT);
  template->entities = template->prefab->state.entities;
  each_inside (entity, template->prefab, template->top) {
    Recipe inner = {(const Deck *)component_find(template->prefab, entity, TYPE_DECK),
                    .outer = recipe};
    if (!inner.deck || !inner.deck->table || inner.deck->started) continue;
    if (!read_recipe(&inner, check))
      return error_within(check->error, "In prefab \"%s\": ", asset->name);
    template->entities += inner.entities;
  }
  return true;
}

static const CardTemplate *find_template(Recipe *recipe, const char *name, Check *check) {
  for (const CardTemplate *template = recipe->templates; template; template = template->next)
    if (strcmp(template->name, name) == 0) return template;
  CardTemplate *template = arena_new(check->scratch, CardTemplate, 1);
  *template = (CardTemplate){.next = recipe->templates, .name = name, .entities = 1};
  if (*name) {
    const Asset *asset = content_find(check->content, ASSET_PREFAB, name, check->error);
    if (!asset || !count_prefab_entities(recipe, asset, template, check)) return NULL;
  }
  template->plan = (RowPlan){.table = recipe->table,
                             .world = template->prefab,
                             .entity = template->top,
                             .added = TYPES(TYPE_CARD),
                             .unused = {recipe->prefab_column + 1, recipe->count_column + 1}};
  if (!row_plan_make(&template->plan, check)) {
    error_prepend(check->error, "In prefab \"%s\": ", name);
    return NULL;
  }
  recipe->templates = template;
  return template;
}

static bool read_copies(const Recipe *recipe, int row, double *copies, Error *error) {
  const char *cell = table_cell(recipe->table, row, recipe->count_column);
  *copies = 1;
  if (!*cell) return true;
  if (!table_number(recipe->table, row, recipe->count_column, copies, error)) return false;
  if (*copies >= 0 && *copies == floor(*copies)) return true;
  error_fill(error, ERROR_INVALID_ARGUMENT,
             "\"%.100s\" is not a number of cards. Write a whole number from 0 up.", cell);
  return table_locate_error(recipe->table, row, recipe->count_column, error);
}

static bool read_batch(Recipe *recipe, int row, const CardTemplate *usual, Check *check) {
  Batch *batch = &recipe->batches[row];
  const char *prefab = table_cell(recipe->table, row, recipe->prefab_column);
  batch->template = *prefab ? find_template(recipe, prefab, check) : usual;
  if (!batch->template)
    return table_locate_error(recipe->table, row, recipe->prefab_column, check->error);
  if (!read_copies(recipe, row, &batch->copies, check->error)) return false;
  recipe->entities += batch->copies * batch->template->entities;
  if (recipe->entities + check->world->state.entities > MAX_ENTITIES) {
    error_fill(check->error, ERROR_LIMIT,
               "with %.15g of this card the scene would pass the limit of 2,000,000 entities.",
               batch->copies);
    return table_locate_error(recipe->table, row, recipe->count_column, check->error);
  }
  batch->values = row_plan_read(&batch->template->plan, row, check);
  return batch->values != NULL;
}

/* A table need not have the usual count column, but one that the deck names itself is meant. */
static bool find_columns(Recipe *recipe, Check *check) {
  const World *world = check->world;
  const Deck *deck = recipe->deck;
  Text usual =
      engine_default(world->engine, &deck_type, &deck_type.properties.items[DECK_COUNT_COLUMN])
          .text;
  bool is_needed = deck->count_column && !text_same(world->texts, deck->count_column, usual);
  recipe->prefab_column =
      table_column(recipe->table, world_chars(world, deck->prefab_column), NULL);
  recipe->count_column = table_column(recipe->table, world_chars(world, deck->count_column),
                                      is_needed ? check->error : NULL);
  return recipe->count_column >= 0 || !is_needed;
}

static bool read_recipe(Recipe *recipe, Check *check) {
  const Deck *deck = recipe->deck;
  const Asset *asset = content_find(check->content, ASSET_TABLE,
                                    world_chars(check->world, deck->table), check->error);
  if (!asset) return check_fail_at(check, "table");
  recipe->table = asset->table;
  if (!find_columns(recipe, check)) return check_fail_at(check, "countColumn");
  const CardTemplate *usual = find_template(recipe, world_chars(check->world, deck->prefab), check);
  if (!usual) return check_fail_at(check, "prefab");
  int rows = table_row_count(recipe->table);
  recipe->batches = arena_new(check->scratch, Batch, (size_t)rows);
  for (int row = 0; row < rows; row++)
    if (!read_batch(recipe, row, usual, check)) return check_fail_at(check, "table");
  return true;
}

static void warn_of_table(const Recipe *recipe, Check *check) {
  int count = table_column_count(recipe->table);
  bool *is_used = arena_new(check->scratch, bool, (size_t)count);
  for (int column = 0; column < count; column++)
    for (const CardTemplate *template = recipe->templates; template; template = template->next)
      is_used[column] |= row_plan_uses(&template->plan, column);
  deck_check_columns(&(DeckColumns){recipe->table, world_chars(check->world, recipe->deck->table),
                                    recipe->count_column, recipe->prefab_column, is_used},
                     check);
  Map reported = {0};
  for (int row = 0; row < table_row_count(recipe->table); row++)
    if (recipe->batches[row].copies > 0)
      row_plan_check_media(&recipe->batches[row].template->plan, row, &reported, check);
  map_free(&reported);
}

bool deck_check(const Game *game, Entity self, const Deck *deck, Check *check) {
  if (!deck->table || deck->started) return true;
  Recipe recipe = {.deck = deck};
  if (!read_recipe(&recipe, check)) return false;
  if (check->warn) warn_of_table(&recipe, check);
  return true;
}

static Component *find_or_add(World *world, Entity entity, const ComponentType *type) {
  Component *component = component_find(world, entity, type->index);
  return component ? component : component_add(world, entity, type, NULL);
}

static bool make_card(World *world, const Deck *deck, const Batch *batch, Text name, Error *error) {
  const CardTemplate *template = batch->template;
  Entity parent = deck->base.entity;
  Entity entity = template->prefab ? entity_copy(world, parent, NO_ENTITY, template->prefab,
                                                 template->top, error)
                                   : entity_create(world, parent, NO_ENTITY, 0, error);
  if (!entity.slot) return false;
  entity_set(world, entity, ENTITY_NAME, value_text(name));
  Card *card = (Card *)find_or_add(world, entity, &card_type);
  if (!component_is_set(world, &card->base, &card_type.properties.items[CARD_SIZE]))
    card->size = deck->size;
  TableValues *values = (TableValues *)find_or_add(world, entity, &table_values_type);
  values->table = deck->table;
  values->row = name;
  values->is_applied = true;
  row_plan_apply(&template->plan, batch->values, world, entity);
  return true;
}

enum { CARD_BYTES = sizeof(Node) + sizeof(Placement) + sizeof(Card) + sizeof(TableValues) };

bool deck_make_cards(Game *game, Deck *deck, Check *check) {
  Recipe recipe = {.deck = deck};
  if (!read_recipe(&recipe, check)) return false;
  /* The cards of a scene's own deck count as the scene's, and not as the game's growth. */
  size_t bytes = (size_t)recipe.entities * CARD_BYTES;
  if (!entity_was_spawned(game->world, deck->base.entity))
    game->world->state.scene_size += bytes;
  else if (!budget_grow(game, deck->table, bytes, check->error))
    return false;
  game->work += (uint64_t)recipe.entities;
  for (int row = 0; row < table_row_count(recipe.table); row++) {
    Text name = text_of(game->texts, table_row_name(recipe.table, row));
    for (int copy = 0; copy < (int)recipe.batches[row].copies; copy++)
      if (!make_card(game->world, deck, &recipe.batches[row], name, check->error)) return false;
  }
  return true;
}

bool deck_make_card(Game *game, Deck *deck, Text row, Check *check) {
  if (!deck->table) return error_set(check->error, ERROR_NOT_FOUND, "It has no `table`.");
  Recipe recipe = {.deck = deck};
  if (!read_recipe(&recipe, check)) return false;
  game->work += (uint64_t)table_row_count(recipe.table);
  int index = table_row(recipe.table, game_chars(game, row), check->error);
  if (index < 0) return false;
  const Batch *batch = &recipe.batches[index];
  Text name = text_of(game->texts, table_row_name(recipe.table, index));
  return budget_grow(game, deck->table, (size_t)batch->template->entities * CARD_BYTES,
                     check->error) &&
         make_card(game->world, deck, batch, name, check->error);
}

void deck_parts(const Game *game, Entity self, const Deck *deck, PartList *list) {
  const char *name = world_chars(list->world, deck->table);
  const Asset *file = *name ? content_find(game->content, ASSET_TABLE, name, NULL) : NULL;
  for (int row = 0; file && row < table_row_count(file->table); row++)
    list->add(list, &(Reached){REACHED_CARD, table_row_name(file->table, row)}, file);
}
