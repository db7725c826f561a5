/* A game's life: making it, beginning it, saving and restoring it. */
#include "engine/game/internal.h"

static Game *create_with(const Engine *engine, Content *content, Texts *texts) {
  Game *game = memory_zeroed(1, sizeof *game);
  game->engine = engine;
  game->content = content_retain(content);
  game->texts = texts;
  game->scratch = memory_zeroed(1, sizeof(Arena));
  game->declared = memory_zeroed(1, sizeof(DeclaredMoves));
  return game;
}

Game *game_create(const Engine *engine, Content *content) {
  return create_with(engine, content, texts_create(engine->texts));
}

World *game_create_world(Game *game) {
  World *world = world_create(game->engine);
  world->texts = game->texts;
  world->game = game;
  world->reads = game->reads;
  world->picture_set = game_need_media;
  return world;
}

void game_collect_reads(Game *game, Reads *reads) {
  game->reads = reads;
  declared_moves_forget(game); /* what they read was not noted */
  array_each (world, &game->stack) (*world)->reads = reads;
  array_each (world, &game->remembered) (*world)->reads = reads;
}

static void resize_worlds(Game *game, Worlds *worlds, size_t count) {
  while (worlds->count > count) world_destroy(array_pop(worlds));
  while (worlds->count < count) array_push(worlds, game_create_world(game));
}

void game_destroy(Game *game) {
  if (!game) return;
  if (game->interpreter) game->engine->registry->language->destroy(game->interpreter);
  resize_worlds(game, &game->stack, 0);
  resize_worlds(game, &game->remembered, 0);
  array_free(&game->stack);
  array_free(&game->remembered);
  store_free(&game->flags);
  store_free(&game->variables);
  budget_free(&game->budget);
  array_free(&game->inputs);
  array_free(&game->messages);
  array_free(&game->audience);
  array_free(&game->targets);
  arena_free(game->scratch);
  free(game->scratch);
  declared_moves_destroy(game->declared);
  map_free(&game->real_ids);
  map_free(&game->missing_media);
  if (!game->borrows_texts) texts_destroy(game->texts);
  content_release(game->content);
  free(game);
}

static bool give_flags(Game *game, const json_t *flags, Error *error) {
  static const Field flag = {.kind = KIND_BOOLEAN};
  bool is_well_formed = !flags || json_is_array(flags) || json_is_object(flags);
  for (size_t i = 0; is_well_formed && i < json_array_size(flags); i++) {
    is_well_formed = json_string_length(json_array_get(flags, i));
    game_set_flag(game, text_of(game->texts, json_string_value(json_array_get(flags, i))), true);
  }
  if (!is_well_formed)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "flags: expected names, as [\"MetGuide\"] or {\"MetGuide\": true}.");
  const char *name;
  json_t *json;
  json_object_foreach ((json_t *)flags, name, json) {
    Value value;
    if (!field_parse(game->texts, &flag, json, &value, error))
      return error_within(error, "flags.%.100s: ", name);
    game_set_flag(game, text_of(game->texts, name), value.boolean);
  }
  return true;
}

static bool give_variables(Game *game, const json_t *variables, Error *error) {
  if (variables && !json_is_object(variables))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "variables: expected an object, as {\"gold\": 5}.");
  const char *name;
  json_t *json;
  json_object_foreach ((json_t *)variables, name, json) {
    Value value = value_from_json(game->texts, json);
    if (value.kind == VALUE_DATA)
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "variables.%.100s: expected a number, a text, true or false.", name);
    store_set(&game->variables, game->texts, text_of(game->texts, name), value);
  }
  return true;
}

static bool give_seats(Game *game, const json_t *seats, Error *error) {
  Text teams[MAX_SEATS];
  if (json_array_size(seats) > MAX_SEATS)
    return error_set(error, ERROR_LIMIT, "A game has at most %d seats.", MAX_SEATS);
  for (size_t i = 0; i < json_array_size(seats); i++) {
    teams[i] = text_of(game->texts, json_string_value(json_array_get(seats, i)));
    if (!teams[i] || seat_of_team(game, teams[i]) >= 0)
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "seats: expected the names of different teams, as [\"Blue\", \"Red\"].");
    game->state.seats = text_intern_list(game->texts, teams, i + 1);
  }
  return true;
}

static void add_team(Game *game, Text *list, const char *name) {
  Text team = text_of(game->texts, name);
  if (!team || text_index_in(game->texts, *list, team) >= 0) return;
  TextSpan before = text_items(game->texts, *list);
  Array(Text) teams = {0};
  array_each (other, &before) array_push(&teams, *other);
  array_push(&teams, team);
  *list = text_intern_list(game->texts, teams.items, teams.count);
  array_free(&teams);
}

static void give_teams(Game *game, const GameOptions *options) {
  const char *team;
  const json_t *bot;
  json_object_foreach ((json_t *)options->bots, team, bot) add_team(game, &game->state.bots, team);
  for (size_t i = 0; i < json_array_size(options->until); i++)
    add_team(game, &game->state.winners,
             json_string_value(json_object_get(json_array_get(options->until, i), "winner")));
}

/* Asked once the scene has started, since a Multiplayer makes teams. */
static bool are_teams(Game *game, Text list, const char *argument, Error *error) {
  TextSpan teams = text_items(game->texts, list);
  array_each (team, &teams)
    if (!act_check_team(game, *team, error)) return error_within(error, "%s: ", argument);
  return true;
}

bool game_begin(Game *game, const GameOptions *options, Error *error) {
  const Asset *scene = content_find(game->content, ASSET_SCENE, options->scene, error);
  if (!scene) return false;
  int fps = options->fps ? options->fps : game->content->fps;
  if (fps < 1 || fps > MAX_FPS)
    return error_set(error, ERROR_INVALID_ARGUMENT, "fps must be from 1 to %d, not %d.", MAX_FPS,
                     fps);

  game->state = (GameState){
      .fps = fps,
      .random = {options->seed},
      .warp_state = text_of(game->texts, options->warp_state),
      .player_control = true,
  };
  game->dt = 1.0 / fps;
  game->inputs.count = 0;
  map_free(&game->missing_media);
  game->deliveries = game->causes = game->scripted_spawns = 0;
  budget_clear(&game->budget);
  budget_begin_frame(game);
  store_free(&game->flags);
  store_free(&game->variables);
  resize_worlds(game, &game->remembered, 0);
  resize_worlds(game, &game->stack, 1);
  game->world = game->stack.items[0];
  if (!give_seats(game, options->seats, error) || !give_flags(game, options->flags, error) ||
      !give_variables(game, options->variables, error))
    return false;
  give_teams(game, options);

  arena_reset(game->scratch);
  Error failure;
  failure.code = ERROR_NONE;
  game->failure = &failure;
  game->is_in_frame = true;
  scene_load(game, game->world, scene);
  game_flush(game);
  game_end_phase(game);
  declared_moves_check(game);
  game->is_in_frame = false;
  game->failure = NULL;
  if (failure.code && error) *error = failure;
  return !failure.code && are_teams(game, game->state.seats, "seats", error) &&
         are_teams(game, game->state.bots, "bots", error);
}

Game *game_preview(const Engine *engine, Content *content, const Asset *scene) {
  Game *game = game_create(engine, content);
  game->state = (GameState){.fps = content->fps, .player_control = true};
  game->dt = 1.0 / content->fps;
  resize_worlds(game, &game->stack, 1);
  game->world = game->stack.items[0];
  scene_load(game, game->world, scene);
  game_refresh_caches(game);
  return game;
}

static void transfer_worlds(Transfer *transfer, Game *game, Worlds *worlds) {
  size_t count = worlds->count;
  transfer_value(transfer, &count);
  resize_worlds(game, worlds, count);
  array_each (world, worlds) world_transfer(transfer, *world);
}

static void transfer_game(Transfer *transfer, Game *game) {
  transfer_value(transfer, &game->state);
  transfer_value(transfer, &game->causes);
  transfer_value(transfer, &game->deliveries);
  transfer_value(transfer, &game->scripted_spawns);
  store_transfer(transfer, &game->flags);
  store_transfer(transfer, &game->variables);
  budget_transfer(transfer, &game->budget);
  transfer_array(transfer, &game->inputs);
  transfer_worlds(transfer, game, &game->stack);
  transfer_worlds(transfer, game, &game->remembered);
}

void game_save(Game *game, Buffer *snapshot) {
  size_t size = game_footprint(game);
  buffer_reserve(snapshot, size + size / 8); /* or it would grow to as much as twice its size */
  transfer_game(&(Transfer){.saving = snapshot}, game);
}

void game_restore(Game *game, const char *snapshot) {
  transfer_game(&(Transfer){.restoring = snapshot}, game);
  game->world = array_last(&game->stack);
  game->dt = 1.0 / game->state.fps;
  game->messages.count = 0;
  map_free(&game->missing_media);
  game->seal = 0;
  declared_moves_forget(game);
}

Game *game_copy_with(Game *game, Texts *texts) {
  Game *fork = create_with(game->engine, game->content, texts);
  fork->viewer = game->viewer;
  if (game->viewer) /* a view can't work these out for itself */
    array_each (move, &game->declared->all) array_push(&fork->declared->all, *move);
  Buffer snapshot = {0};
  game_save(game, &snapshot);
  game_restore(fork, snapshot.bytes);
  buffer_free(&snapshot);
  return fork;
}

Game *game_fork(Game *game) { return game_copy_with(game, texts_clone(game->texts)); }

void game_mark_texts(Game *game, TextMarks *marks) {
  if (game->interpreter) game->engine->registry->language->destroy(game->interpreter);
  game->interpreter = NULL;
  declared_moves_forget(game);
  map_free(&game->missing_media);
  Buffer snapshot = {0};
  game_save(game, &snapshot);
  texts_mark_bytes(marks, snapshot.bytes, snapshot.length);
  buffer_free(&snapshot);
}
