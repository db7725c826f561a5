#include "run/bots.h"

#include "base/spelling.h"
#include "engine/game/component_api.h"
#include "engine/game/guess.h"
#include "run/bots/script_bot.h"
#include "run/bots/side.h"
#include "run/bots/tree_search.h"

typedef enum { BOT_IDLE, BOT_FIRST, BOT_RANDOM, BOT_SEARCH, BOT_SCRIPT } BotKind;

static const char *const BOT_NAMES[BOT_SCRIPT] = {"idle", "first", "random", "search"};

typedef struct {
  BotKind kind;
  Text team;        /* empty for the people's side */
  const char *file; /* of a script; the content's */
  bool is_stopped;
} Bot;

struct Bots {
  Array(Bot) all;
  uint64_t seed;
  SearchAim aim;
  bool have_peeked;

  /* About the next frame. */
  size_t next; /* the first that has yet to choose */
  TreeSearch *search;
  Acts acts;
  Moves moves;
  const char *warning_code;
  char *warning;
};

/* Reading a start */

static BotKind kind_of(const char *name) {
  BotKind kind = 0;
  while (kind < BOT_SCRIPT && !spelling_same(name, BOT_NAMES[kind])) kind++;
  return kind;
}

const char *bot_proper_name(const char *name) {
  BotKind kind = kind_of(name);
  return kind == BOT_SCRIPT ? name : BOT_NAMES[kind];
}

static bool refuse_name(const Content *content, const char *name, Error *error) {
  Nearest nearest = {.wanted = name};
  for (BotKind kind = 0; kind < BOT_SCRIPT; kind++) nearest_offer(&nearest, BOT_NAMES[kind]);
  array_each (asset, &content->assets)
    if ((*asset)->kind == ASSET_LUA) nearest_offer(&nearest, (*asset)->path);
  error_fill(error, strstr(name, ".lua") ? ERROR_NOT_FOUND : ERROR_INVALID_ARGUMENT,
             "There is no bot \"%.100s\". A bot is random, first, idle, search, or a file such as "
             "Scripts/Greedy.lua.",
             name);
  return nearest_explain(&nearest, error);
}

static bool add_bot(Bots *bots, Game *game, const char *team, const json_t *json, Error *error) {
  const char *name = json_is_string(json) ? json_string_value(json) : "";
  Bot bot = {kind_of(name), text_of(game->texts, team)};
  if (team && !*team)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "Each key is a team, as {\"Red\": \"search\"}.");
  if (bot.team && text_index_in(game->texts, game->state.seats, bot.team) >= 0)
    return error_set(error, ERROR_CONFLICT, "%.100s has a seat, and so can't have a bot.", team);
  array_each (other, &bots->all)
    if (text_same(game->texts, other->team, bot.team))
      return error_set(error, ERROR_CONFLICT, "%.100s has two bots; case does not count.", team);
  if (bot.kind == BOT_SCRIPT) {
    const Asset *script = content_lookup(game->content, ASSET_LUA, name);
    if (!script) return refuse_name(game->content, name, error);
    bot.file = script->path;
    if (!script_bot_check(game, bot.file, error)) return false;
  }
  if (bot.kind == BOT_SEARCH && !bots->aim.endings.goals.count)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "The search bot needs `until`, the conditions that end the game, as "
                     "[{\"message\": \"Victory\"}, {\"message\": \"Defeat\"}].");
  if (bot.kind == BOT_SEARCH) bots->have_peeked |= game_secrecy(game, bot.team).peeks;
  if (bot.kind != BOT_IDLE) array_push(&bots->all, bot);
  return true;
}

static bool read_aim(SearchAim *aim, World *world, const json_t *start, Error *error) {
  const json_t *think = json_object_get(start, "think"), *score = json_object_get(start, "score");
  aim->think = think ? (int32_t)json_number_value(think) : DEFAULT_THINK;
  aim->every = (int32_t)json_number_value(json_object_get(start, "every"));
  aim->has_score = score;
  if (aim->think < 1 || aim->every < 0)
    return error_set(error, ERROR_INVALID_ARGUMENT, "`think` and `every` are 1 or more.");
  if (!endings_parse(world, json_object_get(start, "until"), &aim->endings, error)) return false;
  if (!score) return true;
  if (!reading_parse(world, score, &aim->score, error)) return error_within(error, "score: ");
  double number;
  Value value = reading_get(world, &aim->score);
  return !value.kind || value_as_number(value, &number) ||
         error_set(error, ERROR_INVALID_ARGUMENT,
                   "score: it must read a number, which is higher the better the bot stands.");
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Teams go by name, since the order of an object's keys may not outlast a trip through a client. */
static bool add_bots(Bots *bots, Game *game, const json_t *start, Error *error) {
  json_t *one = json_object_get(start, "bot"), *by_team = json_object_get(start, "bots"), *bot;
  bool has_team_bot = false;
  const char *team;
  json_object_foreach (by_team, team, bot)
    has_team_bot |= !json_is_string(bot) || kind_of(json_string_value(bot)) != BOT_IDLE;
  if (one && has_team_bot)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "Give `bot`, which plays every team that people would, or `bots`, not both.");
  if (one) return add_bot(bots, game, NULL, one, error) || error_within(error, "bot: ");
  Array(const char *) teams = {0};
  json_object_foreach (by_team, team, bot) array_push(&teams, team);
  if (teams.count) qsort(teams.items, teams.count, sizeof *teams.items, compare_names);
  bool ok = true;
  array_each (name, &teams)
    ok = ok && (add_bot(bots, game, *name, json_object_get(by_team, *name), error) ||
                error_within(error, "bots.%.100s: ", *name));
  array_free(&teams);
  return ok;
}

bool bots_create(Bots **made, Game *game, const json_t *start, uint64_t seed, Error *error) {
  Error unread;
  Bots *bots = memory_zeroed(1, sizeof *bots);
  bots->seed = seed;
  bool ok = read_aim(&bots->aim, game->world, start, error ? error : &unread) &&
            add_bots(bots, game, start, error ? error : &unread);
  *made = ok && bots->all.count ? bots : NULL;
  if (!*made) bots_destroy(bots);
  return ok;
}

void bots_retire(json_t *start) {
  json_t *idle = json_object(), *bot;
  const char *team;
  json_object_foreach (json_object_get(start, "bots"), team, bot)
    json_object_set_new(idle, team, json_string(BOT_NAMES[BOT_IDLE]));
  if (json_object_size(idle)) json_object_set(start, "bots", idle);
  json_decref(idle);
  json_object_del(start, "bot");
}

Bots *bots_copy(const Bots *bots) {
  if (!bots) return NULL;
  Bots *copy = memory_zeroed(1, sizeof *copy);
  *copy = (Bots){.seed = bots->seed, .aim = bots->aim, .have_peeked = bots->have_peeked};
  copy->aim.endings = endings_copy(&bots->aim.endings);
  array_assign(&copy->all, &bots->all);
  return copy;
}

void bots_destroy(Bots *bots) {
  if (!bots) return;
  bots_forget(bots);
  array_free(&bots->all);
  endings_free(&bots->aim.endings);
  array_free(&bots->acts);
  array_free(&bots->moves.acts);
  free(bots);
}

/* Choosing */

/* Not the game's generator: replaying the acts without the bot must give the same game. */
static Random generator_for(const Bots *bots, const Bot *bot, const Game *game) {
  Random random = {~bots->seed};
  if (bot->team) random.state ^= text_hash(game->texts, text_folded(game->texts, bot->team));
  random.state = random_next(&random) + (uint64_t)game->state.frame;
  return random;
}

static void add_act(Bots *bots, const Bot *bot, Act act) {
  if (bot->team) act.team = bot->team;
  array_push(&bots->acts, act);
}

static void note_warning(Bots *bots, const char *code, const char *sentence) {
  if (bots->warning || !sentence) return;
  bots->warning_code = code;
  bots->warning = memory_copy_string(sentence);
}

static void ask_script(Bots *bots, Bot *bot, Game *game, Random random) {
  ScriptChoice choice;
  Error error;
  if (script_bot_choose(game, bot->file, bot->team, &bots->moves, random, &choice, &error)) {
    if (choice.has_act) add_act(bots, bot, choice.act);
    return;
  }
  bot->is_stopped = true;
  error_append(&error, "%s The bot is stopped.", error_missing_stop(&error));
  note_warning(bots, error.code == ERROR_LIMIT ? "script_budget" : "script_error", error.message);
}

/* In real time it chooses once in `every` frames, and its keys stay down between. */
static void begin_search(Bots *bots, const Bot *bot, Game *game, Random random) {
  int32_t every = bots->aim.every ? bots->aim.every : bots->moves.is_real_time ? DEFAULT_EVERY : 0;
  if (every ? game->state.frame % every == 0 : game_is_idle(game))
    bots->search = tree_search_create(game, &bots->aim, bot->team,
                                      side_to_move(bot->team, &bots->moves), random);
}

static void end_search(Bots *bots, Game *game) {
  tree_search_give_acts(bots->search, game, &bots->acts);
  bots->have_peeked |= tree_search_has_peeked(bots->search);
  note_warning(bots, "script_error", tree_search_warning(bots->search));
  tree_search_destroy(bots->search);
  bots->search = NULL;
}

static void begin_choice(Bots *bots, Bot *bot, Game *game) {
  if (bot->is_stopped || (bot->kind != BOT_SEARCH && !game_is_idle(game))) return;
  side_list_moves(game, bot->team, &bots->moves);
  const Act *acts = bots->moves.acts.items;
  uint32_t count = (uint32_t)bots->moves.acts.count;
  if (!count) return;
  Random random = generator_for(bots, bot, game);
  switch (bot->kind) {
  case BOT_IDLE: break;
  case BOT_FIRST: add_act(bots, bot, acts[0]); break;
  case BOT_RANDOM: add_act(bots, bot, acts[random_below(&random, count)]); break;
  case BOT_SEARCH: begin_search(bots, bot, game, random); break;
  case BOT_SCRIPT: ask_script(bots, bot, game, random); break;
  }
}

bool bots_think(Bots *bots, Game *game) {
  for (; bots->next < bots->all.count; bots->next++) {
    if (!bots->search) begin_choice(bots, &bots->all.items[bots->next], game);
    if (!bots->search) continue;
    if (!tree_search_advance(bots->search)) return false;
    end_search(bots, game);
  }
  return true;
}

const Act *bots_acts(Bots *bots, Game *game, size_t *count) {
  while (!bots_think(bots, game)) continue;
  *count = bots->acts.count;
  return bots->acts.items;
}

void bots_forget(Bots *bots) {
  if (!bots) return;
  tree_search_destroy(bots->search);
  free(bots->warning);
  bots->search = NULL;
  bots->warning = NULL;
  bots->next = bots->acts.count = 0;
}

void bots_revive(Bots *bots) {
  bots_forget(bots);
  for (size_t i = 0; bots && i < bots->all.count; i++) bots->all.items[i].is_stopped = false;
}

void bots_warn(Bots *bots, Game *game) {
  if (bots->warning) game_warn(game, NO_ENTITY, bots->warning_code, "%s", bots->warning);
}

bool bots_play_teams(const Bots *bots) { return bots->all.items[0].team; }
bool bots_have_peeked(const Bots *bots) { return bots && bots->have_peeked; }

bool bots_have_moves(Bots *bots, Game *game) {
  for (size_t i = 0; bots && i < bots->all.count; i++) {
    const Bot *bot = &bots->all.items[i];
    if (!bot->team || bot->is_stopped) continue;
    side_list_moves(game, bot->team, &bots->moves);
    if (bots->moves.acts.count) return true;
  }
  return false;
}

static bool plays_team(const Bots *bots, const Game *game, Text team) {
  array_each (bot, &bots->all)
    if (text_same(game->texts, bot->team, team)) return true;
  return false;
}

bool bots_alone_may_move(Bots *bots, Game *game) {
  if (!bots_have_moves(bots, game)) return false;
  side_list_moves(game, 0, &bots->moves);
  array_each (act, &bots->moves.acts)
    if (!plays_team(bots, game, act->team) && (act->type != ACT_CLICK || !act->is_listed_last))
      return false;
  return true;
}
