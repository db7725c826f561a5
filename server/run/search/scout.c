#include "run/search/scout.h"

#include "engine/game/component_api.h"
#include "engine/world/gaps.h"

enum { EFFORT_OF_MOVE = 30, EFFORT_OF_WORK = 3, BYTES_AN_EFFORT = 256 };
enum { WATCH_SECONDS = 30, FRAMES_BETWEEN_LOOKS = 30, MEETING_DISTANCE = 2 };

static const Question *question_of(const Scout *scout) { return scout->rules->puzzle->question; }

static void listen(Observer *observer, const Game *game, const Event *event) {
  Expansion *expansion = CONTAINER_OF(observer, Scout, listener)->expansion;
  if (event->type == EVENT_WARNING && expansion && !expansion->warning &&
      warning_stops_script(game_chars(game, event->name)))
    expansion->warning = text_of(game->texts, event->sentence);
}

static bool is_stopped(Chooser *chooser) {
  Scout *scout = CONTAINER_OF(chooser, Scout, chooser);
  if (scout->expansion && !scout->is_stopped)
    scout->is_stopped = !question_is_open(question_of(scout));
  return scout->is_stopped;
}

Scout *scout_create(const SearchRules *rules) {
  const Puzzle *puzzle = rules->puzzle;
  Scout *scout = memory_zeroed(1, sizeof *scout);
  scout->rules = rules;
  scout->listener.event = listen;
  Game *game = game_copy_with(puzzle->game, texts_create_view(puzzle->texts));
  chooser_init(&scout->chooser, game, &puzzle->question->endings, rules->reads);
  scout->chooser.every = rules->every;
  scout->chooser.is_stopped = is_stopped;
  scout->chooser.listener = &scout->listener;
  return scout;
}

void scout_destroy(Scout *scout) {
  chooser_free(&scout->chooser);
  game_destroy(scout->chooser.game);
  array_free(&scout->options);
  array_free(&scout->children);
  array_free(&scout->facts);
  array_free(&scout->blur.wanderers);
  buffer_free(&scout->packed);
  buffer_free(&scout->parent);
  buffer_free(&scout->snapshot);
  free(scout);
}

void scout_forget(Scout *scout) {
  scout->children.count = scout->facts.count = scout->packed.length = 0;
  scout->is_stopped = false;
}

size_t scout_size(const Scout *scout) {
  return scout->children.count * sizeof(Child) + scout->packed.length +
         scout->facts.count * sizeof(uint64_t);
}

/* Positions */

static bool is_asked_about(const Question *question, Entity entity) {
  array_each (goal, &question->endings.goals)
    if (goal->condition.reading.id == entity.id) return true;
  return false;
}

/* NULL unless the player goes by walks. */
static PositionBlur *blur_of(Scout *scout) {
  const Game *game = scout->chooser.game;
  PositionBlur *blur = &scout->blur;
  blur->wanderers.count = 0;
  blur->omits_walker = false;
  blur->walker = chooser_peek(&scout->chooser)->roamer;
  if (!blur->walker.slot) return NULL;
  if (scout->rules->reads.flags & READS_WANDERERS) return blur;
  each_active (component, game->world, game->engine->with.wanders)
    if (component_type(game->world, component)->hooks.wanders(game, component) &&
        !is_asked_about(question_of(scout), component->entity))
      array_push(&blur->wanderers, component->entity);
  return blur;
}

static PositionHash hash_whole(Scout *scout, const PositionBlur *blur) {
  return position_hash(scout->chooser.hasher, scout->chooser.game, blur);
}

static PositionHash hash_without_walker(Scout *scout) {
  PositionBlur *blur = blur_of(scout);
  if (blur) blur->omits_walker = true;
  return hash_whole(scout, blur);
}

static PositionHash mixed(PositionHash hash, uint64_t bits) {
  return (PositionHash){traits_mix(hash.low, bits), traits_mix(hash.high, ~bits)};
}

static PositionHash hash_readings(Scout *scout) {
  World *world = scout->chooser.game->world;
  PositionHash hash = {1, 2};
  array_each (reading, &question_of(scout)->by)
    hash = mixed(hash, position_hash_value(world, reading_get(world, reading)));
  return hash;
}

/* Then the walker's place is as arbitrary as the wanderer's. */
static bool has_met_wanderer(const Scout *scout, const PositionBlur *blur) {
  const World *world = scout->chooser.game->world;
  array_each (wanderer, &blur->wanderers)
    if (entity_equal(*wanderer, scout->walked_to))
      return vec2_distance(entity_world_position(world, *wanderer),
                           entity_world_position(world, blur->walker)) <= MEETING_DISTANCE;
  return false;
}

PositionHash scout_hash(Scout *scout, int ending) {
  PositionHash hash;
  if (question_of(scout)->by.count) {
    hash = hash_readings(scout);
  } else {
    PositionBlur *blur = blur_of(scout);
    if (blur) blur->omits_walker = has_met_wanderer(scout, blur);
    hash = hash_whole(scout, blur);
    if (blur && blur->omits_walker) hash = mixed(hash, scout->walked_to.id);
    /* Of two places that are blurred into one, only one may be in reach of something. */
    if (blur)
      array_each (act, &chooser_peek(&scout->chooser)->acts)
        hash = mixed(hash, (uint64_t)act->name << 32 | act->entity.id);
  }
  return ending == NOT_ENDED ? hash : mixed(hash, (uint64_t)ending);
}

/* Options */

void scout_list_options(Scout *scout) {
  Chooser *chooser = &scout->chooser;
  arena_reset(chooser->game->scratch);
  chooser_list(chooser, 0);
  array_assign(&scout->options, &chooser->moves);
  /* A team that could always wait would never lose. */
  if (chooser->moves.count &&
      (chooser->moves.items[0].is_real_time || question_of(scout)->ask == ASK_BEST_PLAY))
    return;
  array_push(&scout->options, (Move){MOVE_WAIT});
  array_push(&scout->options, (Move){MOVE_LONG_WAIT});
}

static bool is_walk(const Move *move) {
  return move->type == MOVE_ACT && move->act.type == ACT_WALK;
}

int scout_make(Scout *scout, const Move *move) {
  scout->walked_to = is_walk(move) ? move->act.entity : NO_ENTITY;
  return chooser_make(&scout->chooser, move);
}

static size_t count_moves_of(Scout *scout, Text team) {
  chooser_list(&scout->chooser, team);
  return scout->chooser.moves.count;
}

/* A move that is open to both teams goes with those that are open to only one. */
static MoverSide find_mover(Scout *scout, Expansion *expansion) {
  const Texts *texts = scout->chooser.game->texts;
  const Text *teams = question_of(scout)->teams;
  size_t all = scout->chooser.moves.count;
  bool moves[2] = {false, false}, is_unsure = false;
  array_each (move, &scout->chooser.moves) {
    Text team = move->type == MOVE_ACT ? move->act.team : 0;
    if (!team)
      is_unsure = true;
    else if (text_same(texts, team, teams[0]))
      moves[MOVER_FIRST] = true;
    else if (!teams[1] || text_same(texts, team, teams[1]))
      moves[MOVER_SECOND] = true;
    else
      expansion->stranger = team;
  }
  if (is_unsure) moves[MOVER_SECOND] |= count_moves_of(scout, teams[0]) < all;
  if (is_unsure && teams[1]) moves[MOVER_FIRST] |= count_moves_of(scout, teams[1]) < all;
  if (moves[MOVER_FIRST] != moves[MOVER_SECOND])
    return moves[MOVER_FIRST] ? MOVER_FIRST : MOVER_SECOND;
  if (all > 1) expansion->met |= MET_UNKNOWN_MOVER;
  return MOVER_UNKNOWN;
}

/* Children */

static double distance_from_goal(Scout *scout) {
  const Condition *goal = &scout->chooser.endings.goals.items[THE_GOAL].condition;
  if (goal->message || goal->value.kind != VALUE_NUMBER || goal->comparison == COMPARE_CHANGED ||
      goal->comparison == COMPARE_NOT_EQUAL)
    return INFINITY;
  Value value = reading_get(scout->chooser.game->world, &goal->reading);
  return value.kind == VALUE_NUMBER ? fabs(value.number - goal->value.number) : INFINITY;
}

static Child *add_child(Scout *scout, const Graph *graph, uint32_t move, int ending) {
  const SearchRules *rules = scout->rules;
  Game *game = scout->chooser.game;
  Child child = {scout_hash(scout, ending), move, ending, .distance = INFINITY};
  child.known = graph_find(graph, child.hash);
  if (child.known == NO_POSITION && ending == NOT_ENDED) {
    child.distance = distance_from_goal(scout);
    if (rules->by_novelty)
      child.traits = traits_of(game, rules->reads, chooser_peek(&scout->chooser)->steered,
                               &rules->usual_facts, &scout->facts);
    scout->snapshot.length = 0;
    game_save(game, &scout->snapshot);
    child.packed_at = scout->packed.length;
    delta_pack(&rules->puzzle->start, &scout->snapshot, &scout->packed);
    child.packed_length = scout->packed.length - child.packed_at;
  }
  array_push(&scout->children, child);
  return &array_last(&scout->children);
}

/* Wanderers may be left out only so long as nothing else comes of their rounds. */
static void watch_wanderers(Scout *scout, PositionHash still) {
  Game *game = scout->chooser.game;
  for (int32_t frame = 1; frame <= WATCH_SECONDS * game->state.fps; frame++) {
    chooser_pass_frame(&scout->chooser);
    if (frame % FRAMES_BETWEEN_LOOKS) continue;
    if (is_stopped(&scout->chooser)) return;
    if (chooser_judge(&scout->chooser) == NOT_ENDED &&
        position_hash_equal(still, hash_whole(scout, blur_of(scout))))
      continue;
    world_note_read(game->world, READS_WANDERERS);
    return;
  }
}

/* What is known of the position that is being expanded. */
typedef struct {
  const OpenPosition *open;
  PositionHash whole, without_walker;
  bool has_wanderers;
} Parent;

/* Whether the game is where it was after a wait, so that no wait leads anywhere. */
static bool stands_still(Scout *scout, const Parent *parent) {
  if (!position_hash_equal(parent->whole, hash_whole(scout, blur_of(scout)))) {
    scout->expansion->met |= MET_WAITING;
    return false;
  }
  if (parent->has_wanderers && parent->open->is_news && chooser_peek(&scout->chooser)->walker.slot)
    watch_wanderers(scout, parent->whole);
  return true;
}

static void try_options(Scout *scout, const Graph *graph, const Parent *parent) {
  Chooser *chooser = &scout->chooser;
  Expansion *expansion = scout->expansion;
  for (uint32_t i = 0; i < scout->options.count && !scout->is_stopped; i++) {
    const Move *move = &scout->options.items[i];
    if (move->type == MOVE_LONG_WAIT && parent->open->has_waited) break;
    if (i) chooser_restore(chooser, scout->parent.bytes);
    int ending = scout_make(scout, move);
    expansion->effort += EFFORT_OF_MOVE + scout->parent.length / BYTES_AN_EFFORT;
    if (move->type <= MOVE_HOLD)
      expansion->met |= move->is_real_time ? MET_REAL_TIME : is_walk(move) ? MET_WALKS : MET_TURNS;
    if (chooser->was_refused) continue;
    if (move->type == MOVE_WAIT && ending == NOT_ENDED && stands_still(scout, parent)) break;
    Child *child = add_child(scout, graph, i, ending);
    child->has_waited = move->type == MOVE_WAIT;
    child->is_news = !parent->has_wanderers ||
                     !position_hash_equal(parent->without_walker, hash_without_walker(scout));
  }
}

/* Expanding */

static void open_expansion(Scout *scout, Expansion *expansion) {
  *expansion = (Expansion){.first_child = scout->children.count, .mover = MOVER_UNKNOWN};
  scout->work_before = scout->chooser.game->work;
  scout->expansion = expansion;
  scout->chooser.reads = scout->rules->reads;
}

static bool close_expansion(Scout *scout, Expansion *expansion) {
  expansion->child_count = scout->children.count - expansion->first_child;
  expansion->effort += (scout->chooser.game->work - scout->work_before) * EFFORT_OF_WORK;
  expansion->reads = scout->chooser.reads;
  expansion->met |= expansion->reads.flags & ALL_GAPS;
  expansion->reads.flags &= ~(uint32_t)ALL_GAPS;
  expansion->scout = scout->is_stopped ? NULL : scout;
  scout->expansion = NULL;
  return expansion->scout;
}

bool scout_begin(Scout *scout, Expansion *expansion) {
  open_expansion(scout, expansion);
  add_child(scout, &(Graph){0}, 0, chooser_settle(&scout->chooser))->is_news = true;
  const Moves *moves = chooser_peek(&scout->chooser);
  if (moves->is_real_time) expansion->met |= MET_REAL_TIME;
  if (moves->roamer.slot) expansion->met |= MET_WALKS;
  return close_expansion(scout, expansion);
}

bool scout_expand(Scout *scout, const Graph *graph, const OpenPosition *open,
                  Expansion *expansion) {
  open_expansion(scout, expansion);
  delta_unpack(&scout->rules->puzzle->start, open->packed, open->length, &scout->parent);
  chooser_restore(&scout->chooser, scout->parent.bytes);
  const PositionBlur *blur = blur_of(scout);
  Parent parent = {open, graph->positions.items[open->id].hash,
                   .has_wanderers = blur && blur->wanderers.count};
  if (blur || question_of(scout)->by.count) parent.whole = hash_whole(scout, blur);
  if (blur) expansion->met |= MET_WALKS;
  if (parent.has_wanderers) {
    expansion->met |= MET_WANDERERS;
    parent.without_walker = hash_without_walker(scout);
  }
  scout_list_options(scout);
  if (question_of(scout)->ask == ASK_BEST_PLAY) expansion->mover = find_mover(scout, expansion);
  try_options(scout, graph, &parent);
  return close_expansion(scout, expansion);
}
